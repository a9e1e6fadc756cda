// Where a text node's lines begin and end. No API says so: they are found by asking for the
// rectangles of ranges, starting from a guess by the lines' widths.
(range) => {
  const NO_RUNS = [];
  let node, text, isVertical, hyphen; // of the call that is under way

  const isBlank = (at) => {
    const code = text.charCodeAt(at);
    return code === 32 || (code >= 9 && code <= 13);
  };
  const isOneLine = (a, b) => Math.abs(isVertical ? a.left - b.left : a.top - b.top) < 1.5;
  const lengthOf = (line) => (isVertical ? line.bottom - line.top : line.right - line.left);
  const widen = (box, { left, top, right, bottom }) => {
    box.left = Math.min(box.left, left);
    box.top = Math.min(box.top, top);
    box.right = Math.max(box.right, right);
    box.bottom = Math.max(box.bottom, bottom);
    return box;
  };
  const rectsOf = (start, end) => {
    if (end - start === text.length) range.selectNodeContents(node);
    else {
      range.setStart(node, start);
      range.setEnd(node, end);
    }
    const solid = [];
    const rects = range.getClientRects();
    for (let index = 0, { length } = rects; index < length; index++) {
      const { left, top, right, bottom } = rects[index];
      if (hyphen && isOneLine(hyphen, { left, top })) continue;
      if (right > left && bottom > top) solid.push({ left, top, right, bottom });
    }
    return solid;
  };
  const byLine = (rects) => {
    const lines = [];
    for (const rect of rects) {
      if (lines.length && isOneLine(lines.at(-1), rect)) widen(lines.at(-1), rect);
      else lines.push(rect);
    }
    return lines;
  };

  // A run may end after any character that is neither blank nor half a surrogate pair.
  const isEnd = (at) => !isBlank(at - 1) && (text.charCodeAt(at) & 0xfc00) !== 0xdc00;
  const endAfter = (at, most) => {
    do at++;
    while (at < most && !isEnd(at));
    return at;
  };
  const endUpTo = (at, least) => {
    while (at > least && !isEnd(at)) at--;
    return at;
  };
  const wordEndNear = (at, least, most) => {
    for (let step = 0; step < 12; step++) {
      if (at + step > least && at + step <= most && isWordEnd(at + step)) return at + step;
      if (at - step > least && at - step <= most && isWordEnd(at - step)) return at - step;
    }
    return at;
  };
  const isWordEnd = (at) => isBlank(at) && !isBlank(at - 1);

  // The longest range from `start` that stays on one line. Its end lies from `fits` to `limit`.
  const lineFrom = (start, limit, guess) => {
    let fits = endAfter(start, limit);
    let rect;
    for (let step = 0; fits < limit; step++) {
      const end = Math.max(endUpTo(Math.min(guess, limit), fits), endAfter(fits, limit));
      const found = byLine(rectsOf(start, end));
      if (found.length < 2) [fits, rect] = [end, found[0]];
      else limit = endUpTo(end - 1, fits);
      const reach = Math.min(2 << step, Math.ceil((limit - fits) / 2));
      if (step > 10) guess = Math.ceil((fits + limit) / 2);
      else if (found.length > 1) guess = wordEndNear(limit - reach, fits, limit - 1);
      // Lines mostly end with a word, which the next word's first character confirms.
      else guess = isWordEnd(fits) ? fits + 1 : wordEndNear(fits + reach, fits, limit);
    }
    return { start, end: fits, rect: rect ?? byLine(rectsOf(start, fits))[0] };
  };

  const runsOf = (lines, from, to, keepsBreaks) => {
    const runs = [];
    let ahead = lines.reduce((sum, line) => sum + lengthOf(line), 0);
    let next = 0; // the line that is looked for
    for (let start = from; ; ) {
      while (start < to && isBlank(start)) start++;
      if (start >= to) return runs;
      const lineBreak = keepsBreaks ? text.indexOf("\n", start) : -1;
      const limit = Math.max(endUpTo(lineBreak >= 0 ? Math.min(lineBreak, to) : to, start), start + 1);
      const isLast = keepsBreaks || next >= lines.length - 1;
      const share = isLast ? 1 : lengthOf(lines[next]) / ahead;
      const guess = isLast ? limit : wordEndNear(Math.round(start + (to - start) * share), start, limit);
      // Chromium counts the hyphen that ends a line to the range that begins the next.
      hyphen = text[start - 1] === "\u00ad" && runs.at(-1)?.rect;
      const run = lineFrom(start, limit, guess);
      hyphen = null;
      start = run.end;
      if (!run.rect) continue;
      runs.push(run);
      const skipped = lines.slice(next, next + 4).findIndex((line) => isOneLine(line, run.rect));
      for (const until = next + skipped; next <= until; next++) ahead -= lengthOf(lines[next]);
    }
  };

  // `style` is the parent's, or null for no runs.
  return (textNode, data, from, to, style) => {
    node = textNode;
    text = data;
    const rects = rectsOf(from, to);
    if (rects.length < 2) return { box: rects[0], runs: NO_RUNS };
    const box = rects.reduce(widen, { ...rects[0] });
    if (!style) return { box, runs: NO_RUNS };
    isVertical = !style.writingMode.startsWith("horizontal");
    const lines = byLine(rects);
    const keepsBreaks = lines.length > 1 && /^(pre|break-spaces)/.test(style.whiteSpace);
    const runs = lines.length > 1 ? runsOf(lines, from, to, keepsBreaks) : NO_RUNS;
    // Firefox may give the space before it a rectangle at the end of the line above.
    return { box: runs.length === 1 ? runs[0].rect : box, runs };
  };
}
