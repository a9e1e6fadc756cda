// Makes closed shadow roots readable for Rendler's isolated scripts. To the page they stay closed.
(onRoot) => {
  const { apply } = Reflect;
  const closed = new WeakSet();
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    const isClosed = options?.mode === "closed";
    let root;
    try {
      root = apply(attachShadow, this, [isClosed ? { ...options, mode: "open" } : options]);
    } catch {
      root = apply(attachShadow, this, arguments); // The HTML has declared one that is closed.
    }
    if (isClosed) closed.add(root);
    onRoot(root);
    return root;
  };

  const overrideGetter = (type, name, shown) => {
    const { get, ...rest } = Object.getOwnPropertyDescriptor(type.prototype, name);
    Object.defineProperty(type.prototype, name, {
      ...rest,
      get() {
        return shown(apply(get, this, []), this);
      },
    });
  };
  overrideGetter(Element, "shadowRoot", (root) => (closed.has(root) ? null : root));
  overrideGetter(ShadowRoot, "mode", (mode, root) => (closed.has(root) ? "closed" : mode));
}
