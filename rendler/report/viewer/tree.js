// The tree. Only the rows of open nodes exist, so that a dump of any size opens at once.
/* global byId, labelOf, nodes, piece */ /* exported closeRow, reveal */
const tree = byId("tree");
const nodeOfRow = new WeakMap();

function rowFor(node) {
  const row = document.createElement("div");
  const [tag, rest] = labelOf(node);
  row.append(piece("i", ""), ...(tag ? [piece("b", tag), piece("span", rest.slice(0, 120))] : [rest]));
  row.role = "treeitem";
  row.ariaLevel = node.depth + 1;
  row.style.paddingLeft = `${Math.min(node.depth, 60) * 0.7}em`;
  row.classList.toggle("unseen", "etr".includes(node.kind) && !(node.shown[2] && node.shown[3]));
  if (node.children.length) row.ariaExpanded = "false";
  nodeOfRow.set(row, node);
  return (node.row = row);
}

function openRow(node) {
  if (node.row.ariaExpanded !== "false") return;
  node.row.ariaExpanded = "true";
  const rows = document.createDocumentFragment();
  for (const child of node.children) rows.append(rowFor(child));
  node.row.after(rows);
}

function closeRow(node) {
  if (node.row?.ariaExpanded !== "true") return;
  node.row.ariaExpanded = "false";
  for (let below; (below = nodeOfRow.get(node.row.nextSibling))?.depth > node.depth; ) {
    below.row.remove();
    below.row = null;
  }
}

// Gives the nodes that had to be opened, outermost first.
function reveal(node) {
  const path = [];
  for (let above = node.parent; above; above = above.parent) path.push(above);
  const opened = path.reverse().filter((each) => {
    const wasClosed = each.row.ariaExpanded === "false";
    openRow(each);
    return wasClosed;
  });
  // Not scrollIntoView, which would also scroll a review around the viewer.
  const { offsetTop, offsetHeight, firstChild } = node.row;
  const least = offsetTop + offsetHeight - tree.clientHeight;
  tree.scrollTop = Math.min(offsetTop, Math.max(least, tree.scrollTop));
  tree.scrollLeft = Math.max(0, firstChild.offsetLeft - tree.clientWidth / 2);
  return opened;
}

tree.append(rowFor(nodes[0]));
for (let node = nodes[0]; node && node.depth < 3; node = node.children[0]) openRow(node);
