// The keys, wherever the focus is. Those that mean nothing here go to the review around the viewer.
/* global closeRow, goTo, nodeOfRow, nodes, openRow, pinned, scroller, search, showMatch, tree */

// Gives true if the key is an arrow.
function moveInTree(key) {
  const node = pinned?.row ? pinned : nodes[0];
  const isOpen = node.row.ariaExpanded === "true";
  const move = {
    ArrowDown: () => nodeOfRow.get(node.row.nextSibling),
    ArrowUp: () => nodeOfRow.get(node.row.previousSibling),
    ArrowRight: () => (isOpen ? node.children[0] : openRow(node)),
    ArrowLeft: () => (isOpen ? closeRow(node) : node.parent),
  }[key];
  if (move) goTo(move() ?? node);
  return Boolean(move);
}

// Gives true if the key meant something.
function act({ key, shiftKey, repeat, target }) {
  if (target === search) {
    if (key === "Enter") showMatch(shiftKey ? -1 : 1);
    else if (key === "Escape") tree.focus();
    else return false;
  } else if (key === "/") {
    search.focus();
    search.select();
  } else if (key.length === 1 && key !== " " && window.parent !== window) {
    window.parent.postMessage({ key, repeat }, "*");
  } else {
    return target !== scroller && moveInTree(key); // One who has tabbed to the page scrolls it.
  }
  return true;
}

document.addEventListener("keydown", (event) => {
  const { ctrlKey, metaKey, altKey, isComposing } = event;
  if (!(ctrlKey || metaKey || altKey || isComposing) && act(event)) event.preventDefault();
});
scroller.addEventListener("click", () => tree.focus({ preventScroll: true }));
