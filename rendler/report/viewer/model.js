// The dump's nodes, and which of them lie at a point.
/* exported byId, covers, data, labelOf, letsThrough, nodes, nodesAt, piece */
"use strict";
const byId = (id) => document.getElementById(id);
const piece = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });
const data = JSON.parse(byId("data").textContent);

const nodes = [];
for (const [above, kind, name, own, style, box, placed, shown] of data.nodes) {
  const parent = nodes[above];
  const node = { parent, kind, name, own, style: data.styles[style], box, children: [] };
  node.placed = placed || box; // on the screenshot
  node.shown = shown || node.placed; // the part of that which can be seen
  node.depth = parent ? parent.depth + 1 : 0;
  node.isBlank = kind === "t" && !name.trim();
  nodes.push(node);
  if (!node.isBlank) parent?.children.push(node);
}

const covers = ([left, top, width, height], x, y) =>
  x >= left && x < left + width && y >= top && y < top + height;

// As the library's `nodes_at`, which has given the order: the topmost first.
function nodesAt(x, y) {
  const hits = data.shapes.map((at) => nodes[at]).filter((each) => covers(each.shown, x, y));
  const whole = hits.map((each) => (each.kind === "r" ? each.parent : each));
  return [...new Set(whole)].filter((each) => !each.isBlank).reverse();
}

const letsThrough = (node) => node.style.pointerEvents === "none";

function labelOf({ kind, name, own }) {
  if ("tr".includes(kind)) return [null, JSON.stringify(name.trim().replace(/\s+/g, " ").slice(0, 120))];
  const classes = String(own.className ?? "").split(/\s+/).filter(Boolean);
  return [name, (own.id ? `#${own.id}` : "") + classes.map((each) => `.${each}`).join("")];
}
