// The page's side: its screenshot, or a drawing of its boxes, at a zoom that fits.
/* global byId, data, nodes */ /* exported placeOn, pointOf, scrollToShow */
const [scroller, sheet, screenshot, drawing] = ["scroller", "sheet", "screenshot", "drawing"].map(byId);
let zoom = 1;

function placeOn(element, [x, y, width, height]) {
  const percent = (part, whole) => `${(100 * part) / whole}%`;
  Object.assign(element.style, {
    left: percent(x, data.width),
    top: percent(y, data.height),
    width: percent(width, data.width),
    height: percent(height, data.height),
  });
}

function pointOf({ clientX, clientY }) {
  const { left, top } = sheet.getBoundingClientRect();
  return [(clientX - left) / zoom, (clientY - top) / zoom];
}

function scrollToShow([x, y, width, height]) {
  const { scrollLeft, scrollTop, clientWidth, clientHeight } = scroller;
  const isOff = (start, size, from, room) => (start + size) * zoom < from || start * zoom > from + room;
  if (isOff(y, height, scrollTop, clientHeight)) scroller.scrollTop = y * zoom - clientHeight / 3;
  if (isOff(x, width, scrollLeft, clientWidth)) scroller.scrollLeft = x * zoom - clientWidth / 3;
}

function drawNode(pen, { kind, name, style, shown, placed, children }) {
  if (kind === "e") {
    pen.fillStyle = "transparent"; // It stays so if the next is no colour.
    pen.fillStyle = name === "IMG" ? "#8884" : style.backgroundColor;
    pen.fillRect(...shown);
    pen.strokeRect(...shown);
  } else if (children.length) {
    for (const run of children) if (run.shown[2] && run.shown[3]) drawNode(pen, run);
  } else {
    const { fontStyle = "", fontWeight = "", fontSize = "16px", fontFamily = "serif" } = style;
    pen.font = `${fontStyle} ${fontWeight} ${fontSize} ${fontFamily}`;
    pen.fillStyle = style.color ?? "black";
    pen.fillText(name.replace(/\s+/g, " "), placed[0], placed[1] + placed[3] / 2, placed[2]);
  }
}

// Only what is in view is drawn: a canvas cannot be as tall as a page.
function draw() {
  drawing.hidden = !screenshot.hidden;
  if (drawing.hidden) return;
  const { scrollLeft, scrollTop, clientWidth, clientHeight } = scroller;
  Object.assign(drawing.style, { width: `${clientWidth}px`, height: `${clientHeight}px` });
  [drawing.width, drawing.height] = [clientWidth * devicePixelRatio, clientHeight * devicePixelRatio];
  const pen = drawing.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.transform(zoom, 0, 0, zoom, -scrollLeft, -scrollTop);
  Object.assign(pen, { strokeStyle: "#1c7ed655", lineWidth: 1 / zoom, textBaseline: "middle" });
  const [top, bottom] = [scrollTop / zoom, (scrollTop + clientHeight) / zoom];
  const isInView = ({ shown: [, y, w, h] }) => w && h && y < bottom && y + h > top;
  for (const node of data.painted.map((at) => nodes[at]).filter(isInView)) drawNode(pen, node);
}

function layOut() {
  zoom = byId("fit").checked ? Math.min(1, scroller.clientWidth / data.width) : 1;
  Object.assign(sheet.style, { width: `${data.width * zoom}px`, height: `${data.height * zoom}px` });
  screenshot.style.transform = `scale(${zoom})`;
  screenshot.hidden = !data.screenshot || byId("boxes").checked;
  byId("boxes-switch").hidden = !data.screenshot;
  draw();
}

if (data.screenshot) screenshot.src = data.screenshot;
screenshot.onerror = () => {
  data.screenshot = null; // It is taller than this browser can show.
  layOut();
};
scroller.addEventListener("scroll", draw);
for (const id of ["fit", "boxes"]) byId(id).addEventListener("change", layOut);
new ResizeObserver(layOut).observe(scroller);
layOut();
