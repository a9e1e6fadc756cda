// Sets up the commands of browser/faults/examiner.py. It runs isolated from the page's scripts.
// `reading` and `parts` hold the scripts of read/ and of this folder.
(reading, parts, options) => {
  const { tree, restyle } = reading;
  const { rects } = parts;
  const fixed = reading.fixed(tree);
  const broken = (globalThis.rendlerBroken ??= new Map());
  const ids = new Map(); // They last from one width to the next.
  const idOf = (element) => ids.get(element) ?? ids.set(element, ids.size + 1).get(element);
  const tools = {
    tree,
    fixed,
    rects,
    restyle,
    broken,
    idOf,
    letters: parts.letters(rects),
    missingGlyph: reading.glyphs(),
  };
  const boxOf = ({ left, top, right, bottom }) => {
    const [x, y] = [Math.floor(left), Math.floor(top)];
    return [x, y, Math.max(Math.ceil(right) - x, 0), Math.max(Math.ceil(bottom) - y, 0)];
  };
  const scrolledY = () => globalThis.rendlerFraming.scroll[1]; // in the screenshot; from read/read.js
  let page, trials, queries;

  // It is the same at two widths if the page has only been centred anew.
  const shapeOf = ({ contents }) =>
    contents.reduce(
      (sum, { rect }) =>
        (Math.imul(sum, 31) +
          Math.round(rect.top + 7 * rects.width(rect) + 13 * (rect.left - contents[0].rect.left))) |
        0,
      0,
    );

  const commands = {
    unreadStylesheets: () => (queries = parts.queries(tree)).unread,
    queriedWidths: (texts) => queries.widths(texts),
    head: parts.head,
    unfinishedSign: () => parts.signs(tree, parts.layout(tools, options.mask)),
    scan() {
      globalThis.rendlerAttach?.(); // from pinned.js
      // A sweep comes before the page is read, and a new width may start animations.
      for (const root of queries?.roots ?? []) reading.stabilize(root, options, broken);
      scrollTo({ left: 0, top: 0, behavior: "instant" });
      page = parts.scan(parts, tools, options);
      trials = parts.trials(page);
      return {
        suspects: page.suspects.map(
          ({ suspicion, key, amount, detail, count, length, mark, area, isInScreenshot, box }, index) => ({
            index,
            suspicion,
            key,
            detail,
            count,
            amount: Math.round(amount),
            length: Math.round(length ?? 0),
            pictured: isInScreenshot && !options.isPart ? boxOf(area) : null,
            box: boxOf(box.pinned && options.isPart ? rects.moved(mark, 0, scrolledY()) : mark),
          }),
        ),
        is_whole: page.isWhole,
        shape: queries ? shapeOf(page.layout) : 0,
        containers: queries?.stateOf(page.layout.boxes) ?? "",
      };
    },
    show: (indices) =>
      trials.show(indices).map(({ index, trials: { length }, area, part }) => ({
        index,
        trials: length,
        area: boxOf(area),
        part: boxOf(part),
      })),
    frame: (indices) =>
      Object.fromEntries(trials.frame(indices).map(({ index, area }) => [index, boxOf(area)])),
    apply: (number) => trials.apply(number),
    end: () => trials.end(),
    // The VDOM, and for each suspect the numbers in it of its element and of the other one.
    describe(indices) {
      const suspects = indices.map((index) => page.suspects[index]);
      const pairs = suspects.map(({ named, box, other }) => [named?.() ?? box, other]);
      const describe = reading.describe(tree, fixed, reading.paint, tools.missingGlyph, reading.names(tree), {
        masked: new Map(),
        broken,
      });
      const { vdom, elements } = reading.vdom(tree, reading.runs, describe, options, { x: 0, y: 0 });
      const numberOf = (box) => (box ? Math.max(elements.indexOf(box.element), 0) : null);
      return { vdom: vdom.replaceAll("\0\n", ""), elements: pairs.map((pair) => pair.map(numberOf)) };
    },
  };
  globalThis.rendlerExamine = (name, given) =>
    JSON.stringify(commands[name](given) ?? null, (_, value) => value?.toWellFormed?.() ?? value);
}
