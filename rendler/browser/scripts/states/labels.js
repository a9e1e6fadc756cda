// What a control is called, and where it is in the document.
(tree, namesOf) => {
  const LONGEST = 40;
  const { attribute } = tree;
  const tidy = (text) =>
    (text ?? "")
      .replace(/\p{Co}|\p{Cc}|\p{Cf}/gu, " ")
      .replace(/\s+/g, " ")
      .trim();
  const hasLetters = (text) => /[\p{L}\p{N}]/u.test(text);
  const shorten = (text) => (text.length > LONGEST ? `${text.slice(0, LONGEST - 1).trim()}…` : text);

  // Not those of a menu that it holds.
  const wordsOf = (element, shown) => {
    let words = "";
    for (const stack = [[element, true]]; stack.length && words.length < 10 * LONGEST;) {
      const [node, isInShown] = stack.pop();
      if (tree.nodeType(node) === 3 && isInShown) words += ` ${node.data}`;
      if (tree.nodeType(node) !== 1 || tree.nameOf(node) === "svg") continue;
      const isShown = shown.has(node) || (isInShown && tree.nameOf(node) === "slot");
      const children = [...tree.childrenOf(node, tree.nameOf(node))].slice(0, 100);
      stack.push(...children.reverse().map((child) => [child, isShown]));
    }
    return tidy(words);
  };

  // All that may say what it does, the best first.
  const namesIn = (element, shown) => {
    const inner = Element.prototype.querySelector.call(element, "img[alt], [aria-label], [title], title");
    return [
      namesOf(element).ariaLabel,
      wordsOf(element, shown),
      attribute(element, "title"),
      attribute(element, "placeholder"),
      element.type === "button" ? attribute(element, "value") : "",
      ...["alt", "aria-label", "title"].map((name) => inner && attribute(inner, name)),
      element.textContent.slice(0, 1000), // for screen readers
    ]
      .map(tidy)
      .filter(hasLetters);
  };

  const markupName = (element) => {
    const name = attribute(element, "class")?.match(/[a-z][a-z_-]{3,}/i)?.[0];
    return tree.nameOf(element) + (name ? `.${name}` : "");
  };
  // An id with a number in it may be another one at each load.
  const idName = (element) =>
    ["aria-controls", "for", "id"]
      .map((name) => /^[\W_]*([a-z][a-z_-]{2,})$/i.exec(attribute(element, name) ?? "")?.[1])
      .find(Boolean);
  const labelOf = (element, shown) =>
    shorten(namesIn(element, shown)[0] ?? idName(element) ?? markupName(element));

  const pathOf = (element) => {
    const steps = [];
    for (let each = element, parent; (parent = tree.parentOf(each)); each = parent) {
      const name = tree.nameOf(each);
      let nth = 0;
      for (let other = each; (other = other.previousElementSibling);) nth += tree.nameOf(other) === name;
      steps.unshift(nth ? name + nth : name);
    }
    return steps.join(" ");
  };
  return { labelOf, markupName, namesIn, pathOf, tidy, wordsOf };
}
