// Pointing at either side marks the other. A click, or the arrow keys, keep a node.
/* global byId, covers, data, labelOf, nodeAt, nodes, closeRow, nodeOfRow, openRow, reveal, tree,
   placeOn, pointOf, scroller, scrollToShow, sheet, zoom */
let pointed, pinned;
let openedToPoint = [];
const marks = (data.extraction?.groups ?? []).flat();

function showDetails(title, entries) {
  byId("name").textContent = title;
  const cell = (name, text) => Object.assign(document.createElement(name), { textContent: text });
  const cells = entries.flatMap(([key, value]) => [cell("dt", key), cell("dd", value)]);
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

function pin(node) {
  if (pinned?.row) pinned.row.ariaSelected = null;
  pinned = node;
  reveal(node);
  openedToPoint = [];
  node.row.ariaSelected = "true";
  outline("pinned", node);
  describe(node);
}

sheet.addEventListener("mousemove", (event) => {
  const [x, y] = pointOf(event);
  const node = nodeAt(x, y);
  if (node && node !== pointed) {
    // What was opened only to show the last node is closed again, or the tree would fill up.
    openedToPoint.reverse().forEach(closeRow);
    openedToPoint = reveal(node);
  }
  point(node, marks.findLast((mark) => covers([mark.x, mark.y, mark.w, mark.h], x, y)));
});
sheet.addEventListener("click", () => pointed && pin(pointed));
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
tree.addEventListener("keydown", (event) => {
  const node = pinned?.row ? pinned : nodes[0];
  const isOpen = node.row.ariaExpanded === "true";
  const move = {
    ArrowDown: () => nodeOfRow.get(node.row.nextSibling),
    ArrowUp: () => nodeOfRow.get(node.row.previousSibling),
    ArrowRight: () => (isOpen ? node.children[0] : openRow(node)),
    ArrowLeft: () => (isOpen ? closeRow(node) : node.parent),
  }[event.key];
  if (!move) return;
  event.preventDefault();
  pin(move() ?? node);
  if (pinned.shown[2]) scrollToShow(pinned.placed);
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
    if (title) mark.element.appendChild(document.createElement("span")).textContent = title;
  }
  if (jump) scroller.scrollTo(jump.x * zoom - 24, jump.y * zoom - 24);
}
