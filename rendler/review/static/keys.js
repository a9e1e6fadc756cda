// The keys. Each presses the control that names it in data-key, so none can do more than a click.
/* global isBetweenPages, isSaving, recall, remember, undoInTurn */
"use strict";

const FIELD_KEYS = "n/";
const PAUSE_MILLISECONDS = 1000;
const commands = new Set([...document.querySelectorAll("#keys kbd")].map((each) => each.textContent));
let proseUntil = 0;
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
  else if (key === "u" && isSaving) undoInTurn();
  else return press(key) ||
    !document.dispatchEvent(new CustomEvent("key", { detail: key, cancelable: true }));
  return true;
}

// What is typed while the next page loads, from a key that opens a field, goes into that field there.
// Otherwise the rest of a note would arrive as commands.
function typeAhead(key) {
  const typed = recall("sessionStorage", "typed") ?? "";
  const isText = key.length === 1 && Boolean(typed || FIELD_KEYS.includes(key));
  if (isText) remember("sessionStorage", "typed", typed + key);
  return isText;
}

function takeTypedAhead() {
  const [key, ...text] = recall("sessionStorage", "typed") ?? "";
  remember("sessionStorage", "typed", null);
  if (!key || !press(key)) return;
  document.activeElement.value += text.join("");
  document.activeElement.dispatchEvent(new Event("input", { bubbles: true }));
}

// A letter that is no command shows that someone takes a field to be open. That lasts until they pause.
function isProse({ key, timeStamp }) {
  const goesOn = timeStamp < proseUntil && !FIELD_KEYS.includes(key);
  const isText = key.length === 1 && (goesOn || (/\p{L}/u.test(key) && !commands.has(key)));
  if (key !== "Shift") proseUntil = isText ? timeStamp + PAUSE_MILLISECONDS : 0;
  return isText;
}

document.addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  if (isField(target)) {
    if (key === "Escape") {
      event.preventDefault(); // Some browsers would empty a search field.
      target.blur();
    }
    if (key === "Enter" && (ctrlKey || metaKey)) target.form?.requestSubmit();
  } else if (!(ctrlKey || metaKey || altKey || document.querySelector("dialog[open]"))) {
    if ((isBetweenPages && typeAhead(key)) || isProse(event) || act(event)) event.preventDefault();
  }
});
document.addEventListener("stayed", takeTypedAhead);

document.addEventListener("click", ({ target }) => {
  if (target.matches("#help")) document.querySelector("#keys").showModal();
});
