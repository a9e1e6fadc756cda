// Notes each tag, class, id and attribute that an element of the page has had, at any moment.
// A later run with --changed-only knows from them which selectors cannot have matched.
(() => {
  const FRAME = /^(iframe|frame|object|embed)$/;
  const { apply } = Reflect;
  const { stringify } = JSON;
  // A form's controls hide its members by their names.
  const members = (type, ...keys) =>
    keys.map((key) => {
      const { get, value } = Object.getOwnPropertyDescriptor(type.prototype, key);
      return (node, ...given) => apply(get ?? value, node, given);
    });
  const [tagOf, attributesOf, attribute] = members(Element, "localName", "getAttributeNames", "getAttribute");
  const [firstChild, nextSibling, parentOf] = members(Node, "firstChild", "nextSibling", "parentNode");
  const [typeOf] = members(Node, "nodeType");
  const names = Object.create(null);
  const roots = [document];
  const frames = new WeakSet(); // whose own copy of this script has reported
  const framesNames = [];
  let isWhole = true;

  const noteAttribute = (element, name, value) => {
    names[`[${name}`] = 0;
    // A frame that is not blank has documents that this script may not see.
    if ((name === "src" || name === "srcdoc") && FRAME.test(tagOf(element))) isWhole = false;
    if (!value) return;
    if (name === "class") names[`.${value}`] = 0;
    else if (name === "id") names[`#${value}`] = 0;
    // It shows the elements of another file, to which the page's rules may apply.
    else if (name.endsWith("href") && value[0] !== "#" && tagOf(element) === "use") isWhole = false;
  };
  const noteElement = (element) => {
    const tag = tagOf(element);
    names[tag] = 0;
    if (FRAME.test(tag) && !frames.has(element)) isWhole = false;
    const own = attributesOf(element);
    for (let at = 0; at < own.length; at++) noteAttribute(element, own[at], attribute(element, own[at]));
  };
  const noteTree = (root) => {
    for (let node = root; node;) {
      if (typeOf(node) === 1) noteElement(node);
      let next = firstChild(node);
      for (; !next && node !== root; node = parentOf(node)) next = nextSibling(node);
      node = next;
    }
  };

  // What is still there is read at the end, so only what goes away is noted before.
  const noteGone = (records) => {
    for (let at = 0; at < records.length; at++) {
      const record = records[at];
      if (record.attributeName) noteAttribute(record.target, record.attributeName, record.oldValue);
      else for (let each = 0, gone = record.removedNodes; each < gone.length; each++) noteTree(gone[each]);
    }
  };
  const observer = new MutationObserver(noteGone);
  const changes = { subtree: true, childList: true, attributes: true, attributeOldValue: true };
  observer.observe(document, changes);

  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply(attach, host, given) {
      const root = apply(attach, host, given);
      isWhole &&= !root.clonable; // Its copies come about unseen.
      observer.observe((roots[roots.length] = root), changes);
      return root;
    },
  });

  const read = () => {
    noteGone(observer.takeRecords());
    for (let at = 0; at < roots.length; at++) noteTree(roots[at]);
    for (let at = 0; at < framesNames.length; at++) {
      const inner = framesNames[at]();
      isWhole &&= inner !== null;
      for (const name in inner) names[name] = 0;
    }
    return isWhole ? names : null;
  };
  const addFrame = (element, readFrame) => {
    frames.add(element);
    framesNames[framesNames.length] = readFrame;
  };
  if (window.frameElement) window.parent.__rendlerMarkup?.addFrame(window.frameElement, read);
  const json = () => stringify(read() ?? {});
  Object.defineProperty(window, "__rendlerMarkup", { value: { json, addFrame } });
})()
