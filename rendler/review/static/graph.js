// Pan and zoom for the link graph, by changing the part of the drawing that is in view.
/* global ask */
"use strict";

const canvas = document.querySelector("#canvas");
const DRAG_PIXELS = 5;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

function explore(svg) {
  const view = svg.viewBox.baseVal;
  const whole = { x: view.x, y: view.y, width: view.width, height: view.height };
  const scale = () => svg.getScreenCTM().a;
  const middle = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return new DOMPoint(x + width / 2, y + height / 2);
  };

  const pan = (right, down) => {
    const by = scale();
    view.x -= right / by;
    view.y -= down / by;
  };

  const zoom = (wanted, about = middle(canvas)) => {
    const factor = Math.min(Math.max(wanted, view.width / whole.width / 2), Math.max(1, 4 / scale()));
    const { x, y } = about.matrixTransform(svg.getScreenCTM().inverse());
    Object.assign(view, {
      x: x - (x - view.x) / factor,
      y: y - (y - view.y) / factor,
      width: view.width / factor,
      height: view.height / factor,
    });
  };

  let dragged = 0;
  canvas.addEventListener("pointerdown", () => (dragged = 0));
  canvas.addEventListener("pointermove", ({ buttons, movementX, movementY, pointerId }) => {
    if (buttons !== 1) return;
    dragged += Math.hypot(movementX, movementY);
    // From here on the click goes to the canvas, and not to the card under the pointer.
    if (dragged > DRAG_PIXELS) canvas.setPointerCapture(pointerId);
    pan(movementX, movementY);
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
  document.addEventListener("focusin", ({ target }) => {
    if (!target.matches("#canvas a:focus-visible")) return;
    const [card, centre] = [middle(target), middle(canvas)];
    pan(centre.x - card.x, centre.y - card.y);
  });
  document.querySelector("#zoom-in").addEventListener("click", () => zoom(1.5));
  document.querySelector("#zoom-out").addEventListener("click", () => zoom(1 / 1.5));
  document.querySelector("#fit").addEventListener("click", () => Object.assign(view, whole));
}

ask(canvas.dataset.graph).then(
  (text) => {
    const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    canvas.replaceChildren(svg);
    canvas.focus({ focusVisible: false });
    explore(svg);
  },
  (error) => (canvas.firstElementChild.textContent = error.message),
);
