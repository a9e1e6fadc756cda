// The tree as it is painted: shadow roots in place of light children, and slots filled.
// A form's controls hide its members by their names, even from isolated scripts, so members are
// taken from the prototypes.
(() => {
  const getter = (type, name) => {
    const { get } = Object.getOwnPropertyDescriptor(type.prototype, name);
    return (node) => get.call(node);
  };
  const [firstChild, nextSibling, nodeType, parentNode] = [
    "firstChild", "nextSibling", "nodeType", "parentNode",
  ].map((name) => getter(Node, name));
  const [nameOf, shadowOf, slotOf] = ["localName", "shadowRoot", "assignedSlot"].map((name) =>
    getter(Element, name),
  );
  // In WebKit, an image of such a name hides it likewise.
  const [bodyOf, titleOf] = ["body", "title"].map((name) => getter(Document, name));
  const { getAttribute, getBoundingClientRect, hasAttributes } = Element.prototype;
  const isFrame = (name) => name === "iframe" || name === "frame";

  const childrenOf = (element, name) => {
    if (name === "slot" && element.assignedNodes?.().length) return element.assignedNodes();
    if (name === "details" && !element.open) {
      return [element.querySelector(":scope > summary")].filter(Boolean);
    }
    const children = [];
    for (let child = firstChild(shadowOf(element) ?? element); child; child = nextSibling(child)) {
      children.push(child);
    }
    return children;
  };

  const parentOf = (element) => {
    const parent = slotOf(element) ?? parentNode(element);
    return nodeType(parent) === Node.DOCUMENT_NODE ? null : nodeType(parent) === 1 ? parent : parent.host;
  };

  return {
    bodyOf,
    childrenOf,
    elementsIn: (element) => [...childrenOf(element, nameOf(element))].filter((each) => nodeType(each) === 1),
    matches: (element, selector) => Element.prototype.matches.call(element, selector),
    firstChild,
    isFrame,
    nameOf,
    nextSibling,
    nodeType,
    parentOf,
    shadowOf,
    titleOf,
    attribute: (element, name) => getAttribute.call(element, name),
    hasAttributes: (element) => hasAttributes.call(element),
    rectOf: (element) => getBoundingClientRect.call(element),
  };
})()
