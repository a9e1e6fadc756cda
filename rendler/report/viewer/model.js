// The dump's nodes, and which of them lies at a point.
/* exported byId, covers, data, labelOf, nodeAt, nodes */
"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

const nodes = [];
for (const [above, kind, name, own, style, box, placed, shown] of data.nodes) {
  const parent = nodes[above];
  const node = { parent, kind, name, own, style: data.styles[style], box, children: [] };
  node.placed = placed || box; // on the screenshot
  node.shown = shown || node.placed; // the part of that which can be seen
  node.depth = parent ? parent.depth + 1 : 0;
  node.isBlank = kind === "t" && !name.trim();
  // What is positioned lies above what flows, by its z-index.
  const { position = "static", zIndex } = node.style;
  const isLayer = kind === "e" && position !== "static";
  node.layer = isLayer && !parent.layer ? (Number(zIndex) || 0) + 0.5 : (parent?.layer ?? 0);
  nodes.push(node);
  if (!node.isBlank) parent?.children.push(node);
}

const covers = ([left, top, width, height], x, y) =>
  x >= left && x < left + width && y >= top && y < top + height;

function nodeAt(x, y) {
  let best;
  for (const node of nodes) {
    if (!covers(node.shown, x, y) || node.isBlank || !"et".includes(node.kind)) continue;
    // The box of something that wraps also covers its neighbours on its first and last line.
    const wraps = node.kind === "t" || node.style.display === "inline";
    const parts = wraps && node.children.length ? node.children : [node];
    if (parts.some((part) => covers(part.shown, x, y)) && !(best?.layer > node.layer)) best = node;
  }
  return best;
}

function labelOf({ kind, name, own }) {
  if ("tr".includes(kind)) return [null, JSON.stringify(name.trim().replace(/\s+/g, " ").slice(0, 120))];
  const classes = String(own.className ?? "").split(/\s+/).filter(Boolean);
  return [name, (own.id ? `#${own.id}` : "") + classes.map((each) => `.${each}`).join("")];
}
