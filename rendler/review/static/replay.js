// The replay: pictures of a page that runs in the server's browser, and the way back for gestures.
/* global ask, LOST */
"use strict";

const replay = document.querySelector("#replay");
const [room, picture, notice] = ["#room", "#screen", "#replay-status"].map((css) =>
  replay.querySelector(css));
const LINE_PIXELS = 40;
let address = null; // of the replay that is running
const waiting = [];
let isSending = false;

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

function showMissing(urls) {
  const missing = replay.querySelector("#missing");
  missing.hidden = !urls.length;
  missing.querySelector("summary").textContent = `${urls.length} not in the archive`;
  const items = urls.map((url) => Object.assign(document.createElement("li"), { textContent: url }));
  const list = missing.querySelector("ul");
  if (list.textContent !== urls.join("")) list.replaceChildren(...items);
}

async function watch() {
  const size = { width: room.clientWidth, height: room.clientHeight };
  address = `/replays/${await post(replay.dataset.begin, size)}`;
  for (let number = 0; ; ) {
    const frame = JSON.parse(await ask(`${address}/frame?after=${number}`));
    if (frame.ending) throw new Error(frame.ending);
    number = frame.number;
    replay.querySelector("#address").textContent = frame.url;
    showMissing(frame.missing);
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
    notice.textContent = `${error instanceof TypeError ? LOST : error.message} ↻ starts it again.`;
  });
}

function mouse(action, event, more) {
  const { x, y, width } = picture.getBoundingClientRect();
  const scale = picture.naturalWidth / width;
  const place = { x: (event.clientX - x) * scale, y: (event.clientY - y) * scale };
  send({ type: "mouse", action, ...place, is_held: event.buttons === 1, ...more });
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
picture.addEventListener("mousemove", (event) => mouse("Moved", event));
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
