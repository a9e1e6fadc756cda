// What an element's author has named it by, beside its id and classes.
(tree) => {
  const HOOKS = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa", "aria-label", "role"];
  const LONGEST = 80;
  const NONE = { role: "", ariaLabel: "", hook: "", hookCount: 0 };
  const { attribute } = tree;
  const named = new Map(); // by root

  const hookOf = (element) => {
    for (const name of HOOKS) {
      const value = attribute(element, name);
      // Those would need an escape, or be taken for a step of a selector.
      const isPlain = value && value.length <= LONGEST && !/["\\>\n\r\f]|^(none|presentation)$/.test(value);
      if (isPlain) return `[${name}="${value}"]`;
    }
    return "";
  };
  const labelOf = (element, root) => {
    const ids = attribute(element, "aria-labelledby")?.split(/\s+/) ?? [];
    const text = ids
      .map((id) => root.getElementById(id)?.textContent ?? "")
      .join(" ")
      .trim();
    return (text || (attribute(element, "aria-label") ?? "")).replace(/\s+/g, " ").trim().slice(0, LONGEST);
  };
  // Hidden elements count too, since a selector would find them.
  const namesIn = (root) => {
    const [names, counts] = [new Map(), new Map()];
    const all = root.querySelectorAll([...HOOKS, "aria-labelledby"].map((name) => `[${name}]`).join());
    for (const element of all) {
      for (const name of HOOKS) {
        const key = `${tree.nameOf(element)}[${name}="${attribute(element, name)}"]`;
        counts.set(key, (counts.get(key) ?? 0) + 1);
      }
    }
    for (const element of all) {
      const [hook, role] = [hookOf(element), attribute(element, "role")?.split(" ")[0] ?? ""];
      const hookCount = counts.get(tree.nameOf(element) + hook) ?? 0;
      names.set(element, { role, ariaLabel: labelOf(element, root), hook, hookCount });
    }
    return names;
  };
  const { getRootNode } = Node.prototype;
  return (element) => {
    if (!tree.hasAttributes(element)) return NONE;
    const root = getRootNode.call(element);
    return (named.get(root) ?? named.set(root, namesIn(root)).get(root)).get(element) ?? NONE;
  };
}
