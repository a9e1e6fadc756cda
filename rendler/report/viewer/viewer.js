// Pointing at either side marks the other. A click keeps a node.
/* global byId, covers, data, labelOf, letsThrough, nodesAt, piece, closeRow, nodeOfRow, openRow,
   reveal, tree, placeOn, pointOf, scroller, scrollToShow, sheet, zoom */ /* exported goTo */
const SAME_SPOT = 4; // px on the screen
let pointed, pinned;
let openedToPoint = [];
let clicked = { stack: [] }; // the place of the last click on the page, and the nodes there
const marks = (data.extraction?.groups ?? []).flat();
const markAt = (x, y) => marks.findLast((mark) => covers([mark.x, mark.y, mark.w, mark.h], x, y));

function showDetails(title, entries) {
  byId("name").textContent = title;
  const cells = entries.flatMap(([key, value]) => [piece("dt", key), piece("dd", value)]);
  byId("attributes").replaceChildren(...cells);
}

function describe(node, mark) {
  const ofMark = ["title", "desc"].filter((key) => mark?.[key]).map((key) => [`box ${key}`, mark[key]]);
  if (!node) return ofMark.length && showDetails("", ofMark);
  const text = "tr".includes(node.kind) ? [["text", node.name]] : [];
  const box = "etr".includes(node.kind) ? [["x y w h", node.box.join(" ")]] : [];
  const stated = Object.entries({ ...node.own, ...node.style }).filter(([, value]) => value !== "");
  const title = text.length ? `Text${node.kind === "r" ? " run" : ""}` : labelOf(node).join("");
  showDetails(title, [...ofMark, ...text, ...box, ...stated]);
}

function outline(id, node) {
  byId(id).hidden = !node || "wd".includes(node.kind);
  if (node) placeOn(byId(id), node.placed);
}

function point(node, mark) {
  pointed?.row?.classList.remove("pointed");
  pointed = node;
  node?.row?.classList.add("pointed");
  outline("pointed", node);
  for (const each of marks) each.element.classList.toggle("active", each === mark && !each.noHighlight);
  describe(node ?? pinned, mark);
}

// Gives the nodes that it has opened, as `reveal` does.
function pin(node) {
  if (pinned?.row) pinned.row.ariaSelected = null;
  pinned = node;
  showStack(); // It takes room from the tree.
  const opened = reveal(node);
  openedToPoint = [];
  node.row.ariaSelected = "true";
  outline("pinned", node);
  describe(node);
  return opened;
}

function goTo(node) {
  point();
  if (node.shown[2]) scrollToShow(node.placed);
  return pin(node);
}

function showStack() {
  const { stack } = clicked;
  byId("stack").hidden = !stack.includes(pinned);
  const buttons = stack.map((node) => {
    const button = piece("button", labelOf(node).join(""));
    button.ariaPressed = String(node === pinned);
    button.classList.toggle("passed", letsThrough(node));
    button.addEventListener("click", () => {
      tree.focus({ preventScroll: true });
      pin(node);
    });
    return button;
  });
  byId("layers").replaceChildren(...buttons);
  byId("layers").scrollLeft = (buttons[stack.indexOf(pinned)]?.offsetLeft ?? 0) - 60;
}

// As in a browser, the pointer passes what has `pointer-events: none`.
const targetIn = (stack) => stack.find((each) => !letsThrough(each)) ?? stack[0];
const isLastSpot = (x, y) =>
  clicked.stack.includes(pinned) && Math.hypot(x - clicked.x, y - clicked.y) * zoom <= SAME_SPOT;

sheet.addEventListener("mousemove", (event) => {
  const [x, y] = pointOf(event);
  const node = isLastSpot(x, y) ? pinned : targetIn(nodesAt(x, y));
  if (node && node !== pointed) {
    // What was opened only to show the last node is closed again, or the tree would fill up.
    openedToPoint.reverse().forEach(closeRow);
    openedToPoint = reveal(node);
  }
  point(node, markAt(x, y));
});
sheet.addEventListener("click", (event) => {
  const [x, y] = pointOf(event);
  const isAgain = isLastSpot(x, y);
  if (!isAgain) clicked = { x, y, stack: nodesAt(x, y) };
  const { stack } = clicked;
  const node = isAgain ? stack[(stack.indexOf(pinned) + 1) % stack.length] : targetIn(stack);
  if (!node) return;
  pin(node);
  point(node, markAt(x, y));
});
for (const side of [sheet, tree]) side.addEventListener("mouseleave", () => point());

const nodeUnder = ({ target }) => nodeOfRow.get(target.closest("[role=treeitem]"));
tree.addEventListener("mousemove", (event) => {
  const node = nodeUnder(event);
  if (node === pointed) return;
  point(node);
  if (node?.shown[2]) scrollToShow(node.placed);
});
tree.addEventListener("click", (event) => {
  const node = nodeUnder(event);
  if (!node) return;
  (event.target.localName === "i" && node.row.ariaExpanded === "true" ? closeRow : openRow)(node);
  pin(node);
});

if (data.extraction) {
  const { program, summary, jump_to: jump } = data.extraction;
  byId("extraction").hidden = false;
  const boxes = marks.length === 1 ? "1 box" : `${marks.length} boxes`;
  byId("program").textContent = `${program ?? "Extractor"}: ${boxes}`;
  byId("summary").textContent = summary ?? "";
  for (const mark of marks) {
    const { borderColor, borderStyle, borderWidth, title } = mark;
    mark.element = byId("marks").appendChild(document.createElement("div"));
    Object.assign(mark.element.style, { borderColor, borderStyle, borderWidth: `${borderWidth}px` });
    placeOn(mark.element, [mark.x, mark.y, mark.w, mark.h]);
    if (title) mark.element.append(piece("span", title));
  }
  if (jump) scroller.scrollTo(jump.x * zoom - 24, jump.y * zoom - 24);
}
