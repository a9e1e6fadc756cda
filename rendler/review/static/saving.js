// Sends forms in the background, in order, each as it was when it was submitted.
/* global ask, complain, drawn, inTurn, refresh, remember, replaceParts, returnToDraft, setDraft */
"use strict";

const KEEPALIVE_BYTES = 60000; // A request that outlives its page may be no larger.
let saving = Promise.resolve(true); // gives whether all was saved
let unsaved = 0;
let isSaving = false;
let isBetweenPages = true; // This one is not ready yet, or the next one is on its way.

function beginLeaving() {
  isBetweenPages = true;
  document.body.classList.add("leaving");
}

function stay() {
  isBetweenPages = false;
  document.body.classList.remove("leaving");
  document.dispatchEvent(new Event("stayed"));
}

// Once one has failed, those behind it are dropped: they counted on it.
function save(send) {
  const before = isSaving ? saving : Promise.resolve(true);
  [unsaved, isSaving] = [unsaved + 1, true];
  saving = before.then(async (isSaved) => {
    const isAnswer = () => unsaved === 1;
    try {
      if (isSaved) await send().then(() => complain(null));
    } catch (error) {
      isSaved = false;
      complain(error);
    }
    await inTurn(() => refresh({ isAnswer })).catch((error) => {
      replaceParts(drawn, { isAnswer: isAnswer() });
      if (isSaved) complain(error);
    });
    isSaving = --unsaved > 0;
    return isSaved;
  });
  return saving;
}

function requestOf(form, submitter) {
  const body = new URLSearchParams(new FormData(form, submitter));
  const keepalive = body.toString().length < KEEPALIVE_BYTES;
  return () => ask(form.getAttribute("action"), { method: "POST", body, keepalive, redirect: "manual" });
}

// A quick "a", "u" must undo that approval, and not what the footer still shows.
const undoInTurn = () => save(async () => {
  const button = document.querySelector("#undo");
  if (!button) return;
  await requestOf(button.form)();
  if (button.dataset.text) returnToDraft(button.dataset.form, button.dataset.text);
});

// At once, so that the same key again takes it back, however slow the answer is.
function showChoice(button) {
  const isMade = button.value !== "clear";
  button.form.setAttribute("aria-busy", "true");
  for (const each of button.form.querySelectorAll("[data-choice]")) {
    each.setAttribute("aria-pressed", isMade && each === button);
    each.value = isMade && each === button ? "clear" : each.dataset.choice;
  }
}

// A page is left only once all is saved, or a refusal would not be seen.
async function leave(address) {
  beginLeaving();
  let isSaved = true;
  while (isSaving) isSaved = await saving;
  if (isSaved) location.assign(address);
  else stay();
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (form.method !== "post") return;
  event.preventDefault();
  if (form.querySelector("#undo")) return undoInTurn();
  if (isBetweenPages) return; // It is meant for a page that nobody has seen yet.
  const saved = save(requestOf(form, submitter));
  const [address, field] = [form.getAttribute("action"), form.querySelector("textarea")];
  if (submitter?.dataset.choice) showChoice(submitter);
  if (!form.matches("[data-in-place]")) {
    leave(form.elements.back.value);
    if (await saved) remember("localStorage", address, null);
  } else if (field) {
    const text = field.value;
    setDraft(address, "");
    field.blur();
    if (!(await saved)) returnToDraft(address, text);
  }
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([target], [download], [href^='#'])");
  const { defaultPrevented, ctrlKey, metaKey, shiftKey, altKey } = event;
  if (!link || defaultPrevented || ctrlKey || metaKey || shiftKey || altKey) return;
  const address = new URL(link.getAttribute("href"), location.href);
  if (address.hash && address.pathname + address.search === location.pathname + location.search) return;
  event.preventDefault();
  leave(address);
});
addEventListener("beforeunload", beginLeaving);
document.addEventListener("DOMContentLoaded", stay);
// Back may show the page as it was left, and going on may have been stopped.
addEventListener("pageshow", ({ persisted }) => persisted && stay());
addEventListener("pointerdown", () => isSaving || stay());
addEventListener("keydown", ({ key }) => key === "Escape" && !isSaving && stay());
