// The document, and the shadow roots and frames in it that a script can reach.
(tree) => {
  const roots = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      const holdsWindow = /^(i?frame|object)$/.test(tree.nameOf(element));
      const inner = holdsWindow ? element.contentDocument : tree.shadowOf(element);
      if (inner) roots.push(inner);
    }
  }
  return roots;
}
