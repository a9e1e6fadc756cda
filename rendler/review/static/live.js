// Keeps a page up to date. The server draws everything: this only puts in the parts that changed.
"use strict";

const POLL_MILLISECONDS = 1500;
const LOST = "The review does not answer. Is `rendler review` still running?";
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const drawn = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));

// One request at a time, so that an older answer never replaces a newer one.
let queue = Promise.resolve();
let isSaving = false;
const inTurn = (work) => (queue = queue.then(work).catch(complain));

function complain(error) {
  const trouble = document.querySelector("#trouble");
  trouble.textContent = error instanceof TypeError ? LOST : (error?.message ?? "");
  trouble.hidden = !error;
}

async function ask(address, options) {
  const answer = await fetch(address, options);
  const text = await answer.text();
  if (!answer.ok) throw new Error(parse(text).querySelector("#reason")?.textContent ?? text);
  return text;
}

function replaceParts(html) {
  const fresh = parse(html);
  if (fresh.body.dataset.shape !== document.body.dataset.shape) return location.reload();
  const focused = document.activeElement;
  const items = () => [...document.querySelectorAll("[data-item]")];
  const place = items().indexOf(focused.closest("[data-item]"));
  for (const part of fresh.querySelectorAll("[data-live]")) {
    if (drawn.get(part.id) === part.innerHTML) continue;
    drawn.set(part.id, part.innerHTML);
    document.getElementById(part.id).replaceChildren(...part.childNodes);
  }
  document.body.dataset.version = fresh.body.dataset.version;
  if (!focused.isConnected) {
    // A row that has left the list hands the focus to the one that takes its place.
    const heir = document.getElementById(focused.id) ?? items()[Math.min(place, items().length - 1)];
    heir?.focus({ preventScroll: true });
  }
  document.dispatchEvent(new Event("replaced"));
}

async function poll() {
  const version = await ask(document.body.dataset.poll);
  if (document.querySelector("#trouble").textContent === LOST) complain(null);
  if (version === document.body.dataset.version) return;
  const html = await ask(location.href);
  // Not under an open menu, or in the middle of a click.
  if (!document.querySelector("[data-live] :is(select:focus, :active)")) replaceParts(html);
}

async function pollForever() {
  if (!document.hidden) await inTurn(poll);
  setTimeout(pollForever, POLL_MILLISECONDS);
}

function addressOf(form) {
  const fields = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  return form.getAttribute("action") + (fields.size ? `?${fields}` : "");
}

function filter(form) {
  if (!form.matches(".filters")) return location.assign(addressOf(form));
  history.replaceState(null, "", addressOf(form));
  const address = location.href;
  inTurn(async () => address === location.href && replaceParts(await ask(address)));
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.matches("[data-instant], [data-in-place]")) return;
  event.preventDefault();
  if (form.matches("[data-instant]")) return filter(form);
  if (isSaving) return;
  if (submitter?.dataset.confirm && !confirm(submitter.dataset.confirm)) return;
  const body = new URLSearchParams(new FormData(form, submitter));
  body.set("back", location.pathname + location.search);
  isSaving = true;
  // The request outlives this page, should the next click already lead to another.
  const sent = ask(form.getAttribute("action"), { method: "POST", body, keepalive: !body.has("text") });
  inTurn(async () => {
    replaceParts(await sent.finally(() => (isSaving = false)));
    complain(null);
    const note = form.querySelector("textarea");
    if (note) note.value = "";
    note?.blur();
  });
});

document.addEventListener("input", ({ target: { form } }) => form?.matches("[data-instant]") && filter(form));
document.addEventListener("visibilitychange", () => document.hidden || inTurn(poll));
for (const part of document.querySelectorAll("[data-load]")) {
  ask(part.dataset.load).then((html) => part.replaceChildren(...parse(html).body.childNodes), complain);
}
setTimeout(pollForever, POLL_MILLISECONDS);
