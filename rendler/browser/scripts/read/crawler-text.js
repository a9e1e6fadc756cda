// The text as Browsertrix and ArchiveWeb.page store it: each text node on a line, hidden or not.
(tree) => {
  const SKIPPED = new Set(["script", "style", "header", "footer", "banner-div", "noscript", "title"]);
  const lines = [];
  const stack = [document];
  while (stack.length) {
    const parent = stack.pop();
    if (typeof parent === "string") {
      lines.push(parent);
      continue;
    }
    const name = tree.nodeType(parent) === Node.ELEMENT_NODE ? tree.nameOf(parent) : "";
    const inside = tree.isFrame(name) && parent.contentDocument ? [parent.contentDocument] : [];
    for (let child = tree.firstChild(parent); child; child = tree.nextSibling(child)) {
      const type = tree.nodeType(child);
      if (type === Node.ELEMENT_NODE) inside.push(child);
      else if (type === Node.TEXT_NODE && !SKIPPED.has(name)) inside.push(child.data.trim());
    }
    for (let at = inside.length; at--; ) if (inside[at]) stack.push(inside[at]);
  }
  return lines.join("\n");
}
