// Finding nodes: first the elements that a CSS selector matches, then the texts that hold the words.
/* global byId, closeRow, goTo, nodes */ /* exported showMatch */
const search = byId("search");
const elements = nodes.filter((node) => node.kind === "e");
const plain = (text) => String(text).replace(/\s+/g, " ").toLowerCase();
let copy, prose;
let [matches, current, openedToMatch] = [[], 0, []];

// The browser matches selectors, on a copy of the tree in a document that loads and runs nothing.
// As for the library's `select`, a frame's body is its element's child.
function copyTree() {
  const inert = document.implementation.createHTMLDocument();
  inert.documentElement.replaceChildren();
  const made = { inert, tags: new Map(), keys: new Set() };
  const counts = new Map(); // by parent and tag
  for (const node of nodes) {
    const parent = made.tags.get(node.parent) ?? inert.documentElement;
    if ("wd".includes(node.kind)) made.tags.set(node, parent);
    else if (node.kind === "t") parent.append(node.name);
    if (node.kind !== "e") continue;
    const tag = inert.createElement(/^[a-z][\w:.-]*$/i.test(node.name) ? node.name : "unknown");
    const seen = counts.get(parent) ?? counts.set(parent, new Map()).get(parent);
    seen.set(node.name, (seen.get(node.name) ?? 0) + 1);
    tag.setAttribute("real-nth", node.style.nth || seen.get(node.name));
    if (node.own.className) tag.className = node.own.className;
    if (node.style.checked) tag.setAttribute("checked", "");
    const [, hook, value] = /^\[([a-z][a-z-]*)="(.*)"\]$/.exec(node.style.hook) ?? [];
    if (hook) tag.setAttribute(hook, value);
    made.tags.set(node, parent.appendChild(tag));
  }
  return made;
}

// A node has some forty keys, so each becomes an attribute only when a selector needs it.
function copyKey(name) {
  if (copy.keys.has(name)) return;
  copy.keys.add(name);
  const keys = [...new Set(elements.map((node) => node.style)), ...elements.map((node) => node.own)];
  const key = [...new Set(keys.flatMap(Object.keys))].find((each) => each.toLowerCase() === name);
  for (const node of elements) {
    const value = node.own[key] ?? node.style[key] ?? node.box[["x", "y", "w", "h"].indexOf(name)];
    if (value !== undefined && name !== "checked") copy.tags.get(node).setAttribute(name, value);
  }
}

function bySelector(query) {
  copy ??= copyTree();
  const named = [...query.matchAll(/\[\s*([a-z]\w*)/gi)].map(([, name]) => name.toLowerCase());
  for (const name of ["id", "type", ...named]) copyKey(name);
  // A finding's selector enters frames, and counts the siblings that the dump leaves out.
  const css = query.replaceAll(">>>", ">").replace(/:nth-of-type\((\d+)\)/g, '[real-nth="$1"]');
  try {
    const found = new Set(copy.inert.querySelectorAll(css));
    return elements.filter((node) => found.has(copy.tags.get(node)));
  } catch {
    return []; // It is no selector.
  }
}

// All words as one text, so that a phrase is found across links and emphasis; and where each node ends.
function joinTexts() {
  const [pieces, ends] = [[], []];
  let [size, lastBlock] = [0, null];
  const blocks = new Map();
  for (const node of nodes) {
    const { kind, name, own, style, parent } = node;
    const flows = kind !== "e" || (/^(inline|contents)$/.test(style.display) && name !== "BR");
    blocks.set(node, flows ? blocks.get(parent) : node);
    const words = kind === "t" ? name : kind === "e" && (own.alt || (name === "INPUT" && style.value));
    if (!words && name !== "BR") continue;
    let text = plain(`${blocks.get(node) === lastBlock ? "" : " "}${words || ""}`);
    if (pieces.at(-1)?.endsWith(" ")) text = text.trimStart();
    lastBlock = blocks.get(node);
    if (!text) continue;
    pieces.push(text);
    ends.push([(size += text.length), node]);
  }
  return { text: pieces.join(""), ends };
}

function byText(query) {
  const { text, ends } = (prose ??= joinTexts());
  const words = plain(query);
  let at = text.indexOf(words);
  return ends.flatMap(([end, node]) => {
    if (at < 0 || at >= end) return [];
    at = text.indexOf(words, end);
    return [node];
  });
}

function showMatch(step) {
  const total = matches.length;
  current = total && (current + step + total) % total;
  byId("count").textContent = total ? `${current + 1} of ${total}` : search.value.trim() && "None";
  byId("previous").disabled = byId("next").disabled = !total;
  if (!total) return;
  openedToMatch.reverse().forEach(closeRow);
  openedToMatch = goTo(matches[current]);
}

search.addEventListener("input", () => {
  const query = search.value.trim();
  [matches, current] = [query ? [...new Set([...bySelector(query), ...byText(query)])] : [], 0];
  showMatch(0);
});
byId("previous").addEventListener("click", () => showMatch(-1));
byId("next").addEventListener("click", () => showMatch(1));
