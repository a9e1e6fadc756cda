// What a page shows, as a Summary of rendler/substitutes/summary.py. It runs isolated.
// It stops once the content has more than `longest` characters.
(tree, { logOut, longest }) => {
  const MOST_ELEMENTS = 5000;
  const MAIN = "main, [role=main]";
  const CONTENT = `${MAIN}, article, form, dialog, [role=dialog]`;
  const MOUNT = `${MAIN}, #root, #app, #__next, #__nuxt, #___gatsby, #svelte, #main, #content,
    app-root, [ng-view], [ui-view], [data-reactroot]`;
  const SURROUND = `header, footer, nav, aside,
    [role=banner], [role=contentinfo], [role=navigation], [role=complementary]`;
  const SURROUND_NAMES = [
    /^((site|main|page|global|app|top)[-_]?)?(footer|nav|navbar|navigation|menu|sidebar)$/i,
    /^((site|main|global|app)[-_]?)?header$|^(masthead|topbar|breadcrumbs?)$/i,
    /^(cookie|consent|onetrust)/i,
  ];
  const LOADING = "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])";
  const LOADING_NAMES = [
    /(\b|_)(spinner|spin|(pre)?loader|loading|skeleton|shimmer|throbber)(\b|_)/,
    /placeholder-(glow|wave)|animate-pulse|Spinner|Loader|Loading|Skeleton|CircularProgress/,
  ];
  const IMAGES = /^(img|svg|canvas|video|audio|i?frame|embed|object)$/;

  const { matches, closest, querySelector, checkVisibility, getAnimations } = Element.prototype;
  const { querySelectorAll, elementFromPoint } = Document.prototype;
  const is = (element, selector) => matches.call(element, selector);
  const all = (selector) => [...querySelectorAll.call(document, selector)];
  const attributes = (element, ...names) =>
    names.map((name) => tree.attribute(element, name) ?? "").join(" ");
  const isVisible = (element) =>
    checkVisibility.call(element, { visibilityProperty: true, opacityProperty: true });
  const endlessAnimations = (element) =>
    getAnimations
      .call(element, { subtree: true })
      .filter(({ effect }) => effect.getComputedTiming().endTime === Infinity);

  // An opaque layer over the whole window, such as a splash screen, is all that a visitor sees.
  const cover = () => {
    const spots = [0.02, 0.25, 0.5, 0.75, 0.98];
    const hit = (x, y) => elementFromPoint.call(document, x * innerWidth, y * innerHeight);
    for (let layer = hit(0.5, 0.5); layer; layer = Reflect.get(Node.prototype, "parentElement", layer)) {
      const { position, backgroundColor, opacity } = getComputedStyle(layer);
      const isOpaque = backgroundColor.startsWith("rgb(") && opacity === "1";
      const holds = (x) => spots.every((y) => Node.prototype.contains.call(layer, hit(x, y)));
      if (/fixed|absolute/.test(position) && isOpaque && spots.every(holds)) return layer;
    }
  };
  const body = tree.bodyOf(document);
  const top = cover() ?? body;
  const hasMain = all(MAIN).some((x) => top?.contains(x) && isVisible(x) && x.childElementCount);

  const isSurround = (element) => {
    const names = attributes(element, "id", "class").split(/\s+/);
    const isNamedSo = names.some((name) => SURROUND_NAMES.some((pattern) => pattern.test(name)));
    return (
      element !== top &&
      (hasMain || isNamedSo || is(element, SURROUND)) &&
      !closest.call(element, CONTENT) &&
      !querySelector.call(element, MAIN)
    );
  };

  const roleOf = (element) => {
    if (is(element, "a[href]")) return "link";
    if (is(element, "button, [role=button]")) return "button";
    if (is(element, "h1, h2, h3, h4, h5, h6, [role=heading]")) return "heading";
    return is(element, "td, th, li, dt, dd, pre, code, blockquote, q") ? "item" : null;
  };

  const isEmptyMount = (element, children) => {
    const isBare = (node) =>
      tree.nodeType(node) === Node.ELEMENT_NODE
        ? is(node, "script, noscript, style, router-outlet")
        : tree.nodeType(node) !== Node.TEXT_NODE || !node.data.trim();
    return is(element, MOUNT) && children.every(isBare);
  };

  const isLoadingIndicator = (element, name, style, box) => {
    const names = attributes(element, "id", "class", "aria-label", "alt", "src").split("data:")[0];
    const isNamedSo = LOADING_NAMES.some((pattern) => pattern.test(`${name} ${names}`));
    const isBrokenRing =
      box.width === box.height &&
      style.borderTopLeftRadius === "50%" &&
      parseFloat(style.borderTopWidth) > 0 &&
      style.borderTopColor !== style.borderBottomColor;
    const isDrawnByCss = () =>
      !tree.firstChild(element) && endlessAnimations(element).some((x) => x.effect.pseudoElement);
    return isNamedSo || isBrokenRing || is(element, LOADING) || isDrawnByCss();
  };

  const colourOf = (style) => {
    if (style.backgroundImage !== "none") return style.backgroundImage;
    if (!/^rgba\(.*, 0\)$/.test(style.backgroundColor)) return style.backgroundColor;
    return parseFloat(style.borderLeftWidth) > 0 ? style.borderLeftColor : "";
  };

  const [blocks, fields, shapes] = [[], [], []];
  const flags = { has_empty_mount: false, has_loading_indicator: false };
  let length = 0;

  // Inline elements share their `line`, and so their block.
  const addText = (text, { role, in_surround, line }, style) => {
    if (!line.block && !text.trim()) return;
    if (!line.block) {
      line.block = { text: "", role, in_surround, size: parseFloat(style.fontSize) || 0 };
      blocks.push(line.block);
    }
    line.block.text += text;
    if (!in_surround && role !== "link") length += text.trim().length;
  };

  const addControl = (element, name, place, style) => {
    const type = name === "input" ? element.type : name;
    if (/^(submit|button|image|reset)$/.test(type)) {
      addText(element.value || element.alt || type, { ...place, role: "button", line: {} }, style);
    } else {
      const hints = attributes(element, "name", "id", "autocomplete", "placeholder", "aria-label");
      const action = (element.form && tree.attribute(element.form, "action")) ?? "";
      fields.push({ type, hints, action, in_surround: place.in_surround });
    }
  };

  const addShape = (element, name, { in_surround }, style, { width, height }) => {
    const colour = colourOf(style);
    const isImage = IMAGES.test(name) || colour.includes("url(");
    if (!(isImage || colour)) return;
    const is_animated =
      endlessAnimations(element).some(({ effect }) => isImage || effect.target === element) ||
      (name === "svg" && element.querySelector("[repeatCount=indefinite]") !== null);
    const source = name === "iframe" ? element.src : "";
    const looks = isImage ? { kind: "picture", source } : { kind: "box", colour };
    shapes.push({ ...looks, width, height, is_animated, in_surround });
  };

  // Gives the children that are still to be looked at.
  const add = (element, name, place, style) => {
    const box = tree.rectOf(element);
    const children = IMAGES.test(name) ? [] : tree.childrenOf(element, name);
    flags.has_empty_mount ||= isEmptyMount(element, children);
    const isOnPage = box.right + scrollX > 0 && box.bottom + scrollY > 0;
    const isShown = style.visibility === "visible" && box.width > 2 && box.height > 2 && isOnPage;
    if (!isShown || (name === "body" && !style.backgroundImage.includes("gradient"))) return children;
    flags.has_loading_indicator ||= !place.in_surround && isLoadingIndicator(element, name, style, box);
    if (is(element, "input, select, textarea")) return addControl(element, name, place, style), [];
    const fillsWindow = tree.isFrame(name) && box.width * box.height > 0.6 * innerWidth * innerHeight;
    if (fillsWindow && element.contentDocument?.body) return [element.contentDocument.body];
    addShape(element, name, place, style, box);
    return children;
  };

  const isFaded = getComputedStyle(document.documentElement).opacity === "0";
  const stack = top && !isFaded ? [[top, { role: "text", in_surround: false, line: {} }]] : [];
  for (let elements = 0; stack.length && length <= longest && elements <= MOST_ELEMENTS; ) {
    const [node, outer, outerStyle] = stack.pop();
    const type = tree.nodeType(node);
    if (type === Node.TEXT_NODE && outerStyle.visibility === "visible") addText(node.data, outer, outerStyle);
    if (type !== Node.ELEMENT_NODE) continue;
    const [name, style] = [tree.nameOf(node), getComputedStyle(node)];
    if (style.display === "none" || style.opacity === "0" || name === "noscript") continue;
    const role = roleOf(node);
    const isInline = /^(inline|contents)$/.test(style.display) && name !== "br";
    if (!isInline) outer.line.block = null;
    const place = {
      role: /link|button|heading/.test(outer.role) ? outer.role : (role ?? outer.role),
      in_surround: outer.in_surround || isSurround(node),
      line: isInline && !/link|button/.test(role) ? outer.line : {},
    };
    elements += !place.in_surround;
    for (const child of add(node, name, place, style).toReversed()) stack.push([child, place, style]);
  }

  const is_long = stack.length > 0;
  const leaving = new RegExp(logOut, "i");
  const leaves = (each) => leaving.test(`${each.textContent} ${attributes(each, "value", "href")}`);
  const passwords = all("input[type=password]").filter(isVisible);
  const mayBeLogin = !is_long || passwords.length > 0;
  const headings = blocks.filter(({ role }) => role === "heading");
  const summary = {
    url: location.href,
    title: Reflect.get(Document.prototype, "title", document),
    window: [innerWidth, innerHeight],
    is_long,
    has_markup: !body || all("head *, body *").length > 0,
    has_scripts: all("script").length > 0,
    has_password_field: passwords.length === 1 && !passwords[0].autocomplete.includes("new-password"),
    offers_logout: mayBeLogin && all("a, button, input[type=submit]").some(leaves),
    ...(is_long ? { blocks: headings } : { blocks, fields, shapes, ...flags }),
  };
  return JSON.stringify(summary, (_, value) => value?.toWellFormed?.() ?? value);
}
