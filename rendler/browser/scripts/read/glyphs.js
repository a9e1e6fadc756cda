// Gives a function that finds the first character of a text that no font has, as "U+F0AB", or null.
// No API says so. Such a character measures exactly as one that Unicode has not assigned.
() => {
  // Letters, digits, symbols and icons beyond Latin, Greek and Cyrillic, which the usual fonts have.
  const RARE = /(?![\0-\u052f])[\p{L}\p{N}\p{S}\p{Co}]/gu;
  const MAY_HAVE_RARE = /[^\0-\u052f\u2000-\u206f]/;
  const UNASSIGNED = ["\u0378", "\u{1fffd}"]; // Firefox's box is wider beyond the first plane.
  const fonts = new Map(); // each font's measured characters
  let context;

  const measure = (font, character) => {
    const known = fonts.get(font) ?? fonts.set(font, new Map()).get(font);
    if (!known.has(character)) {
      context ??= new OffscreenCanvas(1, 1).getContext("2d");
      context.font = font;
      const size = context.measureText(character);
      const edges = ["Left", "Right", "Ascent", "Descent"].map((side) => size[`actualBoundingBox${side}`]);
      known.set(character, [size.width, ...edges].join());
    }
    return known.get(character);
  };

  return (text, style) => {
    if (!MAY_HAVE_RARE.test(text)) return null;
    const font = `${style.fontWeight} 100px ${style.fontFamily}`;
    for (const character of new Set(text.match(RARE))) {
      if (measure(font, character) === measure(font, UNASSIGNED[character.length - 1])) {
        return `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
      }
    }
    return null;
  };
}
