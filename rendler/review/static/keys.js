// The keys. Each presses the control that names it in data-key, so none can do more than a click.
/* global inTurn, isSaving */
"use strict";

const isField = (node) => node.matches("textarea, select, input:not([type]), [type=search], [data-typing]");

function moveMark(items, step) {
  const at = items.indexOf(document.activeElement.closest("[data-item]"));
  const firstInView = items.find((item) => item.getBoundingClientRect().bottom > 100);
  const item = at < 0 ? firstInView : items[at + step];
  if (!item) return document.querySelector(step > 0 ? "#later" : "#earlier")?.click();
  item.focus({ preventScroll: true });
  item.scrollIntoView({ block: "nearest" });
}

function press(key) {
  const named = `[data-key="${CSS.escape(key)}"]`;
  const control =
    document.activeElement.closest("[data-item]")?.querySelector(named) ??
    document.querySelector(`${named}:not([data-item] *)`);
  if (control && isField(control)) control.focus();
  else control?.click();
  if (control?.type === "search") control.select();
  return Boolean(control);
}

// Gives true if the key meant something.
function act({ key, repeat }) {
  const target = document.activeElement;
  const items = [...document.querySelectorAll("[data-item]")];
  if (items.length && (key === "j" || key === "k")) moveMark(items, key === "j" ? 1 : -1);
  else if (key === "Enter" && target.matches("[data-item]")) target.querySelector("[data-open]").click();
  else if (repeat && "aru".includes(key)) return false; // A held key must not decide on and on.
  else return press(key) ||
    !document.dispatchEvent(new CustomEvent("key", { detail: key, cancelable: true }));
  return true;
}

document.addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  if (isField(target)) {
    if (key === "Escape") target.blur();
    if (key === "Enter" && (ctrlKey || metaKey)) target.form?.requestSubmit();
  } else if (!(ctrlKey || metaKey || altKey || document.querySelector("dialog[open]"))) {
    // A quick "a", "u" must undo that approval, and not the one that the page still shows.
    if (isSaving && key.length === 1) inTurn(() => act(event));
    else if (act(event)) event.preventDefault();
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("#help")) document.querySelector("#keys").showModal();
});
