// Keeps a page up to date. The server draws everything: this only puts in the parts that changed.
// A page stays with the run, the analysis and the order that it was opened with.
"use strict";

const POLL_MILLISECONDS = 1500;
const LOST = "The review does not answer. Is `rendler review` still running?";
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const liveParts = (root) =>
  new Map([...root.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));
const shown = document.body.dataset;
let drawn = liveParts(document);
let pollError = null;

// One request at a time, so that an older answer never replaces a newer one.
let queue = Promise.resolve();
const inTurn = (work) => (queue = queue.then(work, work));

function complain(error) {
  const trouble = document.querySelector("#trouble");
  trouble.textContent = error instanceof TypeError ? LOST : (error?.message ?? "");
  trouble.hidden = !error;
}

const reasonIn = (text) => new Error(parse(text).querySelector("#reason")?.textContent ?? text);

async function ask(address, options) {
  const answer = await fetch(address, options);
  const text = await answer.text();
  if (!answer.ok && answer.type !== "opaqueredirect") throw reasonIn(text);
  return text;
}

function withDefaults(address, fields) {
  const url = new URL(address, location.href);
  for (const [name, value] of Object.entries(fields)) {
    if (value && !url.searchParams.has(name)) url.searchParams.set(name, value);
  }
  return url.href;
}

const asShown = (address) =>
  withDefaults(address, { run: shown.run, analysis: shown.analysis, as_of: shown.asOf });

// A newer analysis has begun, and addresses that name none would now lead there.
function nameTheAnalysis() {
  const named = (address) => withDefaults(address, { analysis: shown.analysis });
  if (named(location.href) !== location.href) history.replaceState(null, "", named(location.href));
  for (const link of document.links) {
    if (link.origin === location.origin && !link.hash) link.href = named(link.href);
  }
}

// A part whose form is being saved is left alone, unless this is that form's answer.
function replaceParts(parts, { isAnswer }) {
  const focused = document.activeElement;
  const items = () => [...document.querySelectorAll("[data-item]")];
  const item = focused.closest("[data-item]");
  const place = items().indexOf(item);
  for (const [id, html] of parts) {
    const part = document.getElementById(id);
    if (part.querySelector("[aria-busy]") ? isAnswer : drawn.get(id) !== html) part.innerHTML = html;
  }
  drawn = parts;
  if (!focused.isConnected) {
    // Only a row that one has decided on oneself hands the focus to the one that takes its place.
    const next = isAnswer && item ? items()[Math.min(place, items().length - 1)] : null;
    const heir = document.getElementById(focused.id) ?? document.getElementById(item?.id) ?? next;
    heir?.focus({ preventScroll: true });
  }
  if (document.querySelector("#newest")) nameTheAnalysis();
  document.dispatchEvent(new Event("replaced"));
}

async function refresh({ isAnswer = () => false, canWait = false } = {}) {
  const text = await (await fetch(asShown(location.href))).text();
  const fresh = parse(text);
  const { shape, version, progress } = fresh.body.dataset;
  if (!shape) throw reasonIn(text);
  if (shape !== shown.shape) {
    if (document.body.matches(".waiting")) return location.reload();
    throw new Error("This page is being checked again, or has been. Reload it to go on.");
  }
  // Not under an open menu, or in the middle of a click.
  if (canWait && document.querySelector("[data-live] :is(select:focus, :active)")) return;
  Object.assign(shown, { version, progress });
  replaceParts(liveParts(fresh), { isAnswer: isAnswer() });
}

async function poll() {
  try {
    if ((await ask(asShown("/version"))) !== shown.version) await refresh({ canWait: true });
    if (pollError) complain((pollError = null));
  } catch (error) {
    complain((pollError = error));
  }
}

async function pollForever() {
  if (!document.hidden) await inTurn(poll);
  setTimeout(pollForever, POLL_MILLISECONDS);
}

// The address's other fields stay, since scripts keep some of the page's state there.
function addressOf(form) {
  const fields = new URLSearchParams(location.search);
  for (const name of ["start", "as_of"]) fields.delete(name);
  for (const { name, value } of form.querySelectorAll("select, [type=search]")) {
    fields.delete(name);
    if (value) fields.set(name, value);
  }
  return location.pathname + (fields.size ? `?${fields}` : "");
}

function filter(form) {
  if (!form.matches(".filters")) return location.assign(addressOf(form));
  history.replaceState(null, "", addressOf(form));
  const address = location.href;
  inTurn(() => address === location.href && refresh().catch(complain));
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-instant]")) return;
  event.preventDefault();
  filter(event.target);
});
document.addEventListener("input", ({ target: { form } }) => form?.matches("[data-instant]") && filter(form));
document.addEventListener("visibilitychange", () => document.hidden || inTurn(poll));
// Back may show the page as it was left, with another analysis chosen.
addEventListener("pageshow", () => document.querySelector("#analysis")?.form.reset());
for (const part of document.querySelectorAll("[data-load]")) {
  ask(part.dataset.load).then((html) => part.replaceChildren(...parse(html).body.childNodes), complain);
}
setTimeout(pollForever, POLL_MILLISECONDS);
