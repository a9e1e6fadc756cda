// Text that is not saved yet stays in the browser, by its run and its form's address.
/* global shown */
/* exported returnToDraft */
"use strict";

// A browser may refuse storage. The page then works without it.
function recall(storage, name) {
  try {
    return JSON.parse(window[storage].getItem(`rendler ${shown.run} ${name}`));
  } catch {
    return null;
  }
}

function remember(storage, name, value) {
  try {
    if (value) window[storage].setItem(`rendler ${shown.run} ${name}`, JSON.stringify(value));
    else window[storage].removeItem(`rendler ${shown.run} ${name}`);
  } catch {
    // as above
  }
}

const draftField = document.querySelector("form textarea");
const draftAddress = draftField?.form.getAttribute("action");

function setDraft(address, text) {
  remember("localStorage", address, text);
  if (address === draftAddress) draftField.value = text;
}

// For a note that was refused or undone.
function returnToDraft(address, text) {
  const typed = address === draftAddress ? draftField.value : recall("localStorage", address);
  setDraft(address, [text, typed].filter(Boolean).join("\n"));
}

if (draftField) {
  const restore = () => (draftField.value = recall("localStorage", draftAddress) ?? draftField.defaultValue);
  draftField.addEventListener("input", () => remember("localStorage", draftAddress, draftField.value));
  addEventListener("pageshow", ({ persisted }) => persisted && restore());
  restore();
}
