// Whether the page shows that it is waiting for something: a spinner, a skeleton, or words for it.
(tree) => {
  const WORDS = new RegExp(
    String.raw`^\W*((loading|fetching|connecting|please wait|chargement|cargando|carregando|caricamento)\b` +
      String.raw`.{0,30}(\.\.\.|…)|loading|please wait|.{0,20}(wird geladen|lädt|laden\W)|загрузка|加载中|読み込み中)\W*$`,
    "i",
  );
  const NAMES = /spinner|skeleton|shimmer|loader|loading|animate-(spin|pulse)/i;
  const isEndless = (animation) => animation.effect?.getComputedTiming().endTime === Infinity;
  const stack = [document.documentElement];
  while (stack.length) {
    const element = stack.pop();
    const { display, opacity, visibility } = getComputedStyle(element);
    if (display === "none" || opacity === "0") continue;
    const name = tree.nameOf(element);
    const children = [...tree.childrenOf(element, name)];
    const has = (attribute) => tree.attribute(element, attribute);
    const isSign =
      has("aria-busy") === "true" ||
      (name === "progress" && has("value") === null) ||
      (has("role") === "progressbar" && has("aria-valuenow") === null) ||
      (NAMES.test(`${has("class")} ${has("id")}`) && element.getAnimations({ subtree: true }).some(isEndless)) ||
      children.some(({ data }) => data?.length < 200 && WORDS.test(data.trim()));
    if (isSign && visibility === "visible" && tree.rectOf(element).width > 0) return "true";
    for (const child of children) if (tree.nodeType(child) === Node.ELEMENT_NODE) stack.push(child);
  }
  return "false";
}
