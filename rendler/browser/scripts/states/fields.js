// What steps do to fields without the keyboard. Each gives a problem, or nothing.
(() => {
  const TYPED = /^(text|search|email|url|tel|number|password|textarea)$/;
  const PICKED = /^(color|date|datetime-local|month|range|time|week)$/;
  const announce = (field) => {
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
  };
  const focus = (element) => {
    element.focus({ preventScroll: true, focusVisible: true });
    return element.matches(":focus, :focus-within") ? null : "takes-no-focus";
  };
  return {
    focus,
    // Selects what the field holds, so that typing replaces it. No two browsers type a date alike.
    fill(element, text) {
      const field = element.control ?? element;
      if (PICKED.test(field.type)) {
        Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, text);
        announce(field);
        return field.value || !text ? "done" : "takes-no-text";
      }
      if (!(TYPED.test(field.type) || field.isContentEditable) || field.readOnly) return "takes-no-text";
      const problem = focus(field);
      if (field.select) field.select();
      else getSelection().selectAllChildren(field);
      return problem;
    },
    // A select's list is a window of the system's, which no browser lets a driver click in.
    select(element, text) {
      const field = element.control ?? element;
      const options = [...(field.options ?? [])].filter((each) => !each.disabled);
      const option =
        options.find((each) => each.label === text) ?? options.find((each) => each.value === text);
      if (!option) return "lacks-option";
      focus(field);
      field.selectedIndex = option.index;
      announce(field);
      return null;
    },
  };
})()
