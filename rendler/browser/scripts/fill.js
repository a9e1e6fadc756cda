// Types into a field. Frameworks such as React notice only the prototype's setter.
(selector, text) => {
  const field = [...document.querySelectorAll(selector)].find((x) => x.getClientRects().length);
  field.focus();
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, text);
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
}
