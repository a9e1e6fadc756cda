// The replay: pictures of a page that runs in the server's browser, and the way back for gestures.
/* global ask, LOST */
"use strict";

const replay = document.querySelector("#replay");
const [picture, notice] = ["#screen", "#replay-status"].map((css) => replay.querySelector(css));
const LINE_PIXELS = 40;
const TAP_PIXELS = 8; // that a finger may slip. A shrunken picture would make a scroll of them.
const TONES = { missing: "rejected", loose: "changed" };
let address = null; // of the replay that is running
const waiting = [];
let isSending = false;
let finger = null; // the pointer that touches the replayed page
let listed = "";

const post = (to, fields) => ask(to, { method: "POST", body: new URLSearchParams(fields) });

// One request at a time keeps the gestures in order.
async function send(gesture) {
  if (gesture.action === "Moved" && waiting.at(-1)?.action === "Moved") waiting.pop();
  waiting.push(gesture);
  if (isSending) return;
  isSending = true;
  while (waiting.length) {
    const gestures = JSON.stringify(waiting.splice(0));
    if (address) await post(`${address}/gestures`, { gestures }).catch(() => {}); // `watch` tells why.
  }
  isSending = false;
}

function showPlace({ url, is_elsewhere, page }) {
  const link = replay.querySelector("#review-this");
  replay.querySelector("#address").textContent = url;
  replay.querySelector("#elsewhere").hidden = !is_elsewhere;
  link.hidden = page === null;
  link.href = `/pages/${page}${link.dataset.query}`;
}

function showRequests(requests) {
  if (listed === (listed = JSON.stringify(requests))) return; // That keeps a selection in the list.
  const make = (tag, textContent, className = "") =>
    Object.assign(document.createElement(tag), { textContent, className });
  replay.querySelector("#requests").hidden = !requests.total;
  replay.querySelector("#total").textContent = `${requests.total} request${requests.total > 1 ? "s" : ""}`;
  for (const name of ["missing", "loose"]) {
    const chip = replay.querySelector(`#${name}`);
    [chip.textContent, chip.hidden] = [`${requests[name]} ${name}`, !requests[name]];
  }
  const items = requests.listed.map(([remark, url]) => {
    const item = make("li");
    item.append(make("span", remark, `chip plain ${TONES[remark] ?? ""}`), make("code", url));
    return item;
  });
  if (!items.length) items.push(make("li", "The archive has each of them exactly.", "faint"));
  replay.querySelector("#requests ul").replaceChildren(...items);
}

async function watch() {
  address = `/replays/${await post(replay.dataset.begin)}`;
  for (let number = 0; ; ) {
    const frame = JSON.parse(await ask(`${address}/frame?after=${number}`));
    if (frame.ending) throw new Error(frame.ending);
    number = frame.number;
    showPlace(frame);
    showRequests(frame.requests);
    if (!frame.picture) continue;
    picture.src = `data:image/jpeg;base64,${frame.picture}`;
    await picture.decode();
    [picture.hidden, notice.hidden] = [false, true];
  }
}

function begin() {
  notice.textContent = "Starting the replay…";
  watch().catch((error) => {
    [address, picture.hidden, notice.hidden] = [null, true, false];
    showPlace({ url: "" });
    showRequests({ total: 0, listed: [] });
    notice.textContent = `${error instanceof TypeError ? LOST : error.message} ↻ starts it again.`;
  });
}

function placeOf(event) {
  const { x, y, width } = picture.getBoundingClientRect();
  const scale = picture.dataset.width / width;
  return { x: (event.clientX - x) * scale, y: (event.clientY - y) * scale };
}

// A replayed phone has no mouse, so there the reviewer's mouse is a finger too.
const isFinger = (event) => event.pointerType !== "mouse" || "touch" in picture.dataset;

function mouse(action, event, more) {
  send({ type: "mouse", action, ...placeOf(event), is_held: event.buttons === 1, ...more });
}

function touch(action, event) {
  if (event.pointerId !== finger?.id) return;
  finger.hasMoved ||= Math.hypot(event.clientX - finger.x, event.clientY - finger.y) > TAP_PIXELS;
  if (action !== "Move" || finger.hasMoved) send({ type: "touch", action, ...placeOf(event) });
  if (action === "End" || action === "Cancel") finger = null;
}

function key(action, event) {
  if (event.key === "Escape" || event.ctrlKey || event.metaKey || /^F\d/.test(event.key)) return;
  event.preventDefault();
  const modifiers = event.altKey + 8 * event.shiftKey;
  send({ type: "key", action, key: event.key, code: event.code, number: event.keyCode, modifiers });
}

const onButton = (action) => (event) => event.button || mouse(action, event, { clicks: event.detail });
picture.addEventListener("mousedown", onButton("Pressed"));
picture.addEventListener("mouseup", onButton("Released"));
picture.addEventListener("pointerdown", (event) => {
  if (!isFinger(event) || !event.isPrimary || event.button) return;
  event.preventDefault(); // No mouse events follow.
  picture.focus({ preventScroll: true });
  picture.setPointerCapture(event.pointerId);
  finger = { id: event.pointerId, x: event.clientX, y: event.clientY };
  touch("Start", event);
});
picture.addEventListener("pointermove", (event) =>
  isFinger(event) ? touch("Move", event) : mouse("Moved", event));
picture.addEventListener("pointerup", (event) => touch("End", event));
picture.addEventListener("pointercancel", (event) => touch("Cancel", event));
picture.addEventListener("contextmenu", (event) => finger && event.preventDefault());
picture.addEventListener("wheel", (event) => {
  event.preventDefault();
  const unit = event.deltaMode ? LINE_PIXELS : 1;
  mouse("Wheel", event, { right: event.deltaX * unit, down: event.deltaY * unit });
});
picture.addEventListener("keydown", (event) => key("Down", event));
picture.addEventListener("keyup", (event) => key("Up", event));
replay.addEventListener("click", ({ target }) => {
  if (target.dataset.go && address) send({ type: "go", to: target.dataset.go });
  else if (target.dataset.go === "start") begin();
});
addEventListener("pagehide", () => address && navigator.sendBeacon(`${address}/end`));
begin();
