// Text that is not saved yet stays in the browser, for its run and its page.
/* global shown */
"use strict";

// A browser may refuse storage. The page then works without it.
function remembered(storage, name, ...value) {
  try {
    const key = `rendler ${shown.run} ${name}`;
    if (!value.length) return JSON.parse(window[storage].getItem(key));
    if (value[0]) window[storage].setItem(key, JSON.stringify(value[0]));
    else window[storage].removeItem(key);
  } catch {
    return null;
  }
}

const setDraft = (field, text) => remembered("localStorage", field.form.getAttribute("action"), text);

function restoreDrafts() {
  for (const field of document.querySelectorAll("form textarea")) {
    field.value = remembered("localStorage", field.form.getAttribute("action")) ?? field.defaultValue;
  }
}

document.addEventListener("input", ({ target }) => {
  if (target.matches("form textarea")) setDraft(target, target.value);
});
addEventListener("pageshow", ({ persisted }) => persisted && restoreDrafts());
restoreDrafts();
