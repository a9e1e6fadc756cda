// What a page shows, as a rendler.substitutes.summary.Summary. It runs isolated.
// It stops once the content has more than `longest` characters: such a page is a real one.
(tree, { logOut, longest }) => {
  const MOST_ELEMENTS = 5000;
  const SURROUND = "header, footer, nav, aside, [role=banner], [role=contentinfo], [role=navigation], [role=complementary]";
  const SURROUND_NAME = /^((site|main|page|global|app|top)[-_]?)?(footer|nav|navbar|navigation|menu|sidebar)$|^((site|main|global|app)[-_]?)?header$|^(masthead|topbar|breadcrumbs?)$|^(cookie|consent|onetrust)/i;
  const MAIN = "main, [role=main]";
  const CONTENT = `${MAIN}, article, form, dialog, [role=dialog]`;
  const MOUNT = `${MAIN}, #root, #app, #__next, #__nuxt, #___gatsby, #svelte, #main, #content,
    app-root, [ng-view], [ui-view], [data-reactroot]`;
  const LOADING_NAME = /(\b|_)(spinner|spin|(pre)?loader|loading|skeleton|shimmer|throbber)(\b|_)|placeholder-(glow|wave)|animate-pulse|(Spinner|Loader|Loading|Skeleton|CircularProgress)/;
  const LOADING = "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])";
  const PICTURES = new Set(["img", "svg", "canvas", "video", "audio", "iframe", "frame", "embed", "object"]);
  const { matches, closest, checkVisibility, getAnimations } = Element.prototype;
  const is = (element, selector) => matches.call(element, selector);
  const attributes = (element, ...names) => names.map((name) => tree.attribute(element, name) ?? "").join(" ").trim();
  const isVisible = (element) => checkVisibility.call(element, { visibilityProperty: true, opacityProperty: true });
  const all = (selector) => [...Document.prototype.querySelectorAll.call(document, selector)];

  const blocks = [];
  const fields = [];
  const shapes = [];
  const found = { has_empty_mount: false, has_loading_indicator: false };
  let length = 0;

  const addText = (text, place, style) => {
    if (!place.line.block) {
      if (!text.trim()) return;
      const { role, in_surround } = place;
      blocks.push((place.line.block = { text: "", role, in_surround, size: parseFloat(style.fontSize) || 0 }));
    }
    place.line.block.text += text;
    if (!place.in_surround && place.role !== "link") length += text.trim().length;
  };

  const addShape = (kind, element, box, place, more) => {
    const isEndless = (animation) => animation.effect.getComputedTiming().endTime === Infinity;
    const is_animated = getAnimations.call(element, { subtree: kind === "picture" }).some(isEndless) ||
      (kind === "picture" && element.querySelector("[repeatCount=indefinite]") !== null);
    const [width, height] = [box.width, box.height];
    shapes.push({ kind, width, height, is_animated, in_surround: place.in_surround, ...more });
  };

  const colourOf = (style) => {
    const isClear = (colour) => /^rgba\(.*, 0\)$/.test(colour);
    if (style.backgroundImage !== "none") return style.backgroundImage;
    if (!isClear(style.backgroundColor)) return style.backgroundColor;
    return parseFloat(style.borderLeftWidth) > 0 ? style.borderLeftColor : "";
  };

  const roleOf = (element, name) => {
    if (name === "a" && is(element, "[href]")) return "link";
    if (is(element, "button, [role=button]")) return "button";
    if (is(element, "h1, h2, h3, h4, h5, h6, [role=heading]")) return "heading";
    return is(element, "td, th, li, dt, dd, pre, code, blockquote, q") ? "item" : null;
  };

  const isSurround = (element) =>
    element !== top &&
    (hasMain || is(element, SURROUND) || attributes(element, "id", "class").split(/\s+/).some((x) => SURROUND_NAME.test(x))) &&
    !closest.call(element, CONTENT) &&
    !element.querySelector(MAIN);

  const noteControl = (element, name, place, style) => {
    const type = name === "input" ? element.type : name;
    if (/^(submit|button|image|reset)$/.test(type)) {
      addText(element.value || element.alt || type, { ...place, role: "button", line: {} }, style);
    } else {
      const hints = attributes(element, "name", "id", "autocomplete", "placeholder", "aria-label");
      const action = (element.form && tree.attribute(element.form, "action")) || "";
      fields.push({ type, hints, action, in_surround: place.in_surround });
    }
  };

  // Whether its children are still to be looked at.
  const note = (element, name, place, style) => {
    const box = tree.rectOf(element);
    const children = tree.childrenOf(element, name);
    const isBare = (node) => (node.data === undefined ? is(node, "script, noscript, style, router-outlet") : tree.nodeType(node) !== Node.TEXT_NODE || !node.data.trim());
    if (is(element, MOUNT) && children.every(isBare)) found.has_empty_mount = true;
    const isOnPage = box.right + scrollX > 0 && box.bottom + scrollY > 0;
    if (style.visibility !== "visible" || box.width <= 2 || box.height <= 2 || !isOnPage) return !PICTURES.has(name);
    const names = attributes(element, "id", "class", "aria-label", "alt", "src").replace(/data:.*/s, "");
    if (name !== "body" && !place.in_surround && (is(element, LOADING) || LOADING_NAME.test(`${name} ${names}`))) {
      found.has_loading_indicator = true;
    }
    if (is(element, "input, select, textarea")) return void noteControl(element, name, place, style);
    if (PICTURES.has(name)) {
      return void addShape("picture", element, box, place, { source: name === "iframe" ? element.src : "" });
    }
    const colour = name === "body" ? "" : colourOf(style);
    if (colour.includes("url(")) addShape("picture", element, box, place);
    else if (colour) addShape("box", element, box, place, { colour });
    return true;
  };

  // An opaque layer over the whole window, such as a splash screen, is all that a visitor sees.
  const cover = () => {
    const spots = [0.02, 0.25, 0.5, 0.75, 0.98];
    const hits = spots.flatMap((x) => spots.map((y) => document.elementFromPoint(x * innerWidth, y * innerHeight)));
    for (let layer = hits[0]; layer; layer = layer.parentElement) {
      const { position, backgroundColor, opacity } = getComputedStyle(layer);
      const isOpaque = backgroundColor.startsWith("rgb(") && opacity === "1";
      if (/fixed|absolute/.test(position) && isOpaque && hits.every((hit) => layer.contains(hit))) return layer;
    }
  };

  const top = cover() ?? tree.bodyOf(document);
  const hasMain = all(MAIN).some((main) => top?.contains(main) && isVisible(main) && main.childElementCount);
  const isFaded = getComputedStyle(document.documentElement).opacity === "0";
  const stack = top && !isFaded ? [[top, { role: "text", in_surround: false, line: {} }, null]] : [];
  let elements = 0;
  while (stack.length && length <= longest && elements <= MOST_ELEMENTS) {
    const [node, outer, outerStyle] = stack.pop();
    if (tree.nodeType(node) === Node.TEXT_NODE && outerStyle.visibility === "visible") addText(node.data, outer, outerStyle);
    if (tree.nodeType(node) !== Node.ELEMENT_NODE) continue;
    const [name, style] = [tree.nameOf(node), getComputedStyle(node)];
    if (style.display === "none" || style.opacity === "0" || name === "noscript") continue;
    const role = roleOf(node, name);
    const isInline = /^(inline|contents)$/.test(style.display) && name !== "br";
    if (!isInline) outer.line.block = null;
    const place = {
      role: /link|button|heading/.test(outer.role) ? outer.role : (role ?? outer.role),
      in_surround: outer.in_surround || isSurround(node),
      line: isInline && !/link|button/.test(role) ? outer.line : {},
    };
    elements += !place.in_surround;
    if (note(node, name, place, style)) {
      for (const child of tree.childrenOf(node, name).toReversed()) stack.push([child, place, style]);
    }
  }

  const is_long = stack.length > 0;
  const leaving = new RegExp(logOut, "i");
  const leaves = (each) => leaving.test(`${each.textContent} ${attributes(each, "value", "href")}`);
  const passwords = all("input[type=password]").filter(isVisible);
  const summary = {
    url: location.href,
    title: document.title,
    window: [innerWidth, innerHeight],
    is_long,
    has_markup: !top || all("head *, body *").length > 0,
    has_scripts: all("script").length > 0,
    has_password_field: passwords.length === 1 && !passwords[0].autocomplete.includes("new-password"),
    offers_logout: (!is_long || passwords.length > 0) && all("a, button, input[type=submit]").some(leaves),
    ...(is_long ? { blocks: blocks.filter(({ role }) => role === "heading") } : { blocks, fields, shapes, ...found }),
  };
  return JSON.stringify(summary, (_, value) => value?.toWellFormed?.() ?? value);
}
