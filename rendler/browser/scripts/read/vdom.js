// Writes a window's Visual DOM, in the text format of docs/vdom.md.
// A frame from another origin leaves a line with only a NUL, and is listed in `foreign`.
// The top document's boxes count from the corner of `area`. With `only`, it has just that element,
// and what holds it fills the area.
(tree, runFinder, describe, { placement, scripts }, { only, isPart, ...area }) => {
  const LONGEST_STRING = 12000; // as in rendler/vdom/keys.py
  const LONGEST_WITH_RUNS = 200000; // A range's rectangles cost more, the longer its text node is.
  const MOST_NODES = 500000;
  const DROPPED = new Set([
    "script", "style", "link", "meta", "template", "title", "desc", "metadata", "defs", "symbol",
    "clipPath", "mask", "marker", "pattern", "linearGradient", "radialGradient", "filter",
    ...(scripts ? ["noscript"] : []),
  ]);
  // Their children are fallbacks or data.
  const CHILDLESS = new Set(["audio", "canvas", "video", "textarea"]);
  const NO_BOX = { x: 0, y: 0, w: 0, h: 0 };
  const { round } = Math;

  const left = area.x < 0 ? -area.x : null;
  const holders = new Set();
  for (let each = only; each && (each = tree.parentOf(each)); ) holders.add(each);

  const lines = [];
  const foreign = [];
  const elements = []; // those that have a line, in order
  let nodes = 0;

  // VDOM.pm refuses half a surrogate pair, and drops a raw DEL.
  const UNUSUAL = /[\x7f\ud800-\udfff]/;
  const { stringify } = JSON;
  const quoted = new Map(); // Short strings repeat.
  const quote = (text) => {
    let result = quoted.get(text);
    if (result) return result;
    result = UNUSUAL.test(text)
      ? stringify(text.toWellFormed()).replaceAll("\x7f", "\\u007f")
      : stringify(text);
    if (text.length < 80) quoted.set(text, result);
    return result;
  };
  const moved = ({ x, y, w, h }, from) =>
    (x === from?.x ? "" : ` x=${x}`) +
    (y === from?.y ? "" : ` y=${y}`) +
    (w === from?.w ? "" : ` w=${w}`) +
    (h === from?.h ? "" : ` h=${h}`);
  // Where a string is cut so that it is short enough, and no surrogate pair is split.
  const cutAfter = (text, start) => {
    const end = start + LONGEST_STRING;
    if (end >= text.length) return text.length;
    const space = text.slice(end - 200, end).search(/\s\S*$/);
    if (space >= 0) return end - 200 + space + 1;
    return (text.charCodeAt(end) & 0xfc00) === 0xdc00 ? end - 1 : end;
  };
  const pair = (key, value) => {
    if (typeof value === "number") return ` ${key}=${value}`;
    if (value.length <= LONGEST_STRING) return ` ${key}=${quote(value)}`;
    let pairs = "";
    for (let start = 0, part = 1; start < value.length; part++) {
      const piece = value.slice(start, (start = cutAfter(value, start)));
      pairs += ` ${key}${part > 1 ? `__${part}` : ""}=${quote(piece)}`;
    }
    return pairs;
  };
  const pairs = (values) => {
    let text = "";
    for (const key in values) if (values[key] !== null) text += pair(key, values[key]);
    return text;
  };
  // All elements have the same keys. Lists of their values are quicker to compare than they are.
  let keyNames;
  const changedPairs = (state, above = []) => {
    keyNames ??= Object.keys(state.keys);
    const values = (state.values = Object.values(state.keys));
    let text = "";
    for (let at = 0; at < values.length; at++) {
      if (values[at] !== above[at]) text += pair(keyNames[at], values[at]);
    }
    return text;
  };

  const tags = new Map();
  const tagOf = (name) => {
    if (!tags.has(name)) {
      tags.set(name, name.slice(0, 200).toWellFormed().toUpperCase().replace(/[\0- \x7f]/g, "_"));
    }
    return tags.get(name);
  };

  const writeWindow = (view, where) => {
    const { document, innerWidth, innerHeight } = view;
    const [scrollX, scrollY] = [view.scrollX - (where ? 0 : area.x), view.scrollY - (where ? 0 : area.y)];
    const page = document.scrollingElement ?? document.documentElement;
    const whole = {
      width: Math.max(page?.scrollWidth ?? 0, innerWidth),
      height: Math.max(page?.scrollHeight ?? 0, innerHeight),
    };
    const { width, height } = isPart && !where ? area : whole;
    const facts = {
      location: describe.address(view.location.href),
      innerHeight,
      innerWidth,
      outerHeight: innerHeight,
      outerWidth: innerWidth,
      scrollMaxX: whole.width - innerWidth,
      scrollMaxY: whole.height - innerHeight,
      ...(where ? { ...where, scrollX: round(scrollX), scrollY: round(scrollY) } : { scrollX: left }),
    };
    lines.push(`window${pairs(facts)} {`);
    if (/html/.test(document.contentType)) {
      const head = lines.push("") - 1;
      const body = tree.bodyOf(document);
      if (body) writeBody(view, body, scrollX, scrollY);
      const cut = nodes > MOST_NODES ? 1 : null;
      lines[head] = `document${pairs({ width, height, title: tree.titleOf(document) || null, cut })} {`;
      lines.push("}");
    }
    lines.push("}");
  };

  const writeBody = (view, body, scrollX, scrollY) => {
    const range = view.document.createRange();
    const findRuns = runFinder(range);
    // This runs once, before any JIT, where destructuring an array costs more than reading a style.
    const boxOf = (rect) => {
      const x = round(rect.left + scrollX);
      const y = round(rect.top + scrollY);
      return { x, y, w: round(rect.right + scrollX) - x, h: round(rect.bottom + scrollY) - y };
    };

    const writeText = (node, parent) => {
      const text = node.data;
      const style = text.length <= LONGEST_WITH_RUNS ? parent.style : null;
      for (let start = 0, end; start < text.length; start = end) {
        end = cutAfter(text, start);
        const found = findRuns(node, text, start, end, style);
        const box = found.box ? boxOf(found.box) : NO_BOX;
        const piece = text.slice(start, end);
        const clip = parent.inner.text === parent.keys.clip ? "" : pair("clip", parent.inner.text);
        const missingGlyph = describe.missingGlyph(piece, parent.style);
        const head = quote(piece) + moved(box, parent.box) + clip + pairs({ missingGlyph });
        if (found.runs.length < 2) {
          lines.push(head);
          continue;
        }
        lines.push(`${head} {`);
        // VDOM.pm counts code points, so from an emoji on it is given each run's text.
        const astral = piece.search(/[\ud800-\udbff]/);
        for (const run of found.runs) {
          const isOff = astral >= 0 && start + astral < run.end;
          const nodeValue = isOff ? text.slice(run.start, run.end) : null;
          const own = { pos: run.start - start, len: run.end - run.start, nodeValue };
          lines.push(`""${pairs(own)}${moved(boxOf(run.rect), box)}`);
        }
        lines.push("}");
      }
    };

    const writeFrame = (frame, box, keys, style) => {
      const [scaleX, scaleY] = [box.w / frame.offsetWidth || 1, box.h / frame.offsetHeight || 1];
      const where = {
        originX: round(box.x + (frame.clientLeft + parseFloat(style.paddingLeft)) * scaleX) || 0,
        originY: round(box.y + (frame.clientTop + parseFloat(style.paddingTop)) * scaleY) || 0,
        scaleX: round(scaleX * 1000),
        scaleY: round(scaleY * 1000),
      };
      if (frame.contentDocument) return writeWindow(frame.contentWindow, where);
      const isShown = keys.visibility === "visible" && keys.opacity > 0 && box.w > 1 && box.h > 1;
      foreign.push({ frame, placement: where, isShown: isShown && !keys.masked });
      lines.push("\0");
    };

    // A stack, not recursion: pages nest deeper than scripts may.
    const stack = [body];
    const parents = [describe.root(view, scrollX, scrollY)];
    while (stack.length) {
      const node = stack.pop();
      if (node === "}") {
        lines.push(node);
        parents.pop();
      }
      if (node === "}" || ++nodes > MOST_NODES) continue;
      const parent = parents[parents.length - 1];
      const type = tree.nodeType(node);
      const isLeftOut = parent.isHolder && node !== only && !holders.has(node);
      if ((type === 3 || type === 4) && !isLeftOut) writeText(node, parent);
      if (type !== 1) continue;
      const name = tree.nameOf(node);
      const style = DROPPED.has(name) || isLeftOut ? null : view.getComputedStyle(node);
      const display = style?.display;
      const nth = describe.count(parent, name, Boolean(display) && display !== "none");
      if (!display || (display === "none" && node !== body)) continue;
      if (display === "contents") range.selectNodeContents(node);
      const isHolder = holders.has(node);
      const box = isHolder
        ? { x: 0, y: 0, w: area.width, h: area.height }
        : boxOf(display === "contents" ? range.getBoundingClientRect() : tree.rectOf(node));
      const state = describe.element(node, name, style, display, box, nth, parent);
      state.isHolder = isHolder;
      const changes = moved(box, parent.box) + changedPairs(state, parent.values);
      lines.push(`${tagOf(name)}${pairs(state.own)}${changes}${pairs(state.leafKeys)} {`);
      elements.push(node);
      stack.push("}");
      parents.push(state);
      const holdsWindow = tree.isFrame(name) || (name === "object" && node.contentDocument);
      if (holdsWindow) writeFrame(node, box, state.keys, style);
      else if (!CHILDLESS.has(name) && !state.skipsContent) {
        const children = tree.childrenOf(node, name);
        for (let at = children.length; at--; ) stack.push(children[at]);
      }
    }
  };

  writeWindow(window, placement);
  return { vdom: `${lines.join("\n")}\n`, foreign, elements };
}
