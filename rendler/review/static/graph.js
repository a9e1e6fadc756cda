// The link graph. It pans and zooms by changing the part of the drawing that is in view.
/* global ask, asShown, recall, remember, shown */
"use strict";

const canvas = document.querySelector("#canvas");
const DRAG_PIXELS = 5;
const REST_PER_DRAWING = 4; // times as long as it took, so that a large graph does not slow its run
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const VIEW_NAME = `graph ${shown.analysis}`;
let svg = null;
let whole = null;
let view = recall("sessionStorage", VIEW_NAME); // null shows the whole, however that grows

function show(wanted) {
  remember("sessionStorage", VIEW_NAME, (view = wanted));
  const { x, y, width, height } = view ?? whole;
  svg.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
}

const scale = () => svg.getScreenCTM().a;

function middle(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return new DOMPoint(x + width / 2, y + height / 2);
}

function pan(right, down) {
  const from = view ?? whole;
  show({ ...from, x: from.x - right / scale(), y: from.y - down / scale() });
}

function zoom(wanted, about = middle(canvas)) {
  const from = view ?? whole;
  const factor = Math.min(Math.max(wanted, from.width / whole.width / 2), Math.max(1, 4 / scale()));
  const { x, y } = about.matrixTransform(svg.getScreenCTM().inverse());
  show({
    x: x - (x - from.x) / factor,
    y: y - (y - from.y) / factor,
    width: from.width / factor,
    height: from.height / factor,
  });
}

function listen() {
  let [pointer, dragged] = [null, 0];
  canvas.addEventListener("pointerdown", (event) => {
    if (event.isPrimary && !event.button) [pointer, dragged] = [event, 0];
  });
  for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => (pointer = null));
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerId !== pointer?.pointerId) return;
    const [right, down] = [event.clientX - pointer.clientX, event.clientY - pointer.clientY];
    [pointer, dragged] = [event, dragged + Math.hypot(right, down)];
    // From here on the click goes to the canvas, and not to the card under the pointer.
    if (dragged > DRAG_PIXELS) canvas.setPointerCapture(event.pointerId);
    if (dragged) pan(right, down);
  });
  canvas.addEventListener("dragstart", (event) => event.preventDefault());
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const factor = Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002));
    zoom(factor, new DOMPoint(event.clientX, event.clientY));
  });
  canvas.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    pan(...ARROWS[event.key].map((way) => way * 80));
  });
  document.addEventListener("keyup", ({ key, target }) => {
    if (key !== "Tab" || !target.matches("#canvas a")) return;
    const [card, centre] = [middle(target), middle(canvas)];
    pan(centre.x - card.x, centre.y - card.y);
  });
  document.querySelector("#zoom-in").addEventListener("click", () => zoom(1.5));
  document.querySelector("#zoom-out").addEventListener("click", () => zoom(1 / 1.5));
  document.querySelector("#fit").addEventListener("click", () => show(null));
  canvas.focus({ focusVisible: false });
}

function put(text) {
  if (!svg) listen();
  const card = document.activeElement.closest("#canvas a")?.getAttribute("href");
  svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  const { x, y, width, height } = svg.viewBox.baseVal;
  whole = { x, y, width, height };
  show(view);
  canvas.replaceChildren(svg);
  if (card) (svg.querySelector(`a[href="${card}"]`) ?? canvas).focus({ preventScroll: true });
}

async function followTheRun() {
  for (;;) {
    const [progress, began] = [shown.progress, performance.now()];
    await ask(asShown("/graph.svg")).then(put, (error) => {
      if (!svg) canvas.firstElementChild.textContent = error.message;
    });
    await new Promise((go) => setTimeout(go, REST_PER_DRAWING * (performance.now() - began)));
    while (shown.progress === progress) {
      await new Promise((go) => document.addEventListener("replaced", go, { once: true }));
    }
  }
}

followTheRun();
