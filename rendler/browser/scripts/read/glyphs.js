// Gives a function that finds the first character of a text that no font has, as "U+F0AB", or null.
// No API says so. Such a character is drawn as one that Unicode has not assigned: as a box, in
// which Firefox writes its number.
() => {
  // Letters, digits, symbols and icons beyond Latin, Greek and Cyrillic, and what is no character.
  const RARE = /(?![\0-\u052f])[\p{L}\p{N}\p{S}\p{Co}]|(?!\s)[\p{Cc}\p{Cn}]/gu;
  const MAY_HAVE_RARE = /[^\s -~\xa0-\u052f\u2000-\u206f]|\p{Cn}/u;
  const UNASSIGNED = ["\u0378", "\u{1fffd}"]; // Firefox's box is wider beyond the first plane.
  const SIZE = 64;
  const SIDE = 2 * SIZE; // of the canvas
  const known = new Map();
  let context;

  const metricsOf = (character) => {
    const size = context.measureText(character);
    const edges = ["Left", "Right", "Ascent", "Descent"].map((side) => size[`actualBoundingBox${side}`]);
    return [size.width, ...edges].join();
  };
  // Where each row's ink begins and ends. An icon may have the box's metrics, but not its outline.
  const outlineOf = (character) => {
    context.clearRect(0, 0, SIDE, SIDE);
    context.fillText(character, SIZE / 4, 1.5 * SIZE);
    const pixels = new Uint32Array(context.getImageData(0, 0, SIDE, SIDE).data.buffer);
    const rows = Array.from({ length: SIDE }, (_, y) => pixels.subarray(SIDE * y, SIDE * (y + 1)));
    return rows.map((row) => [row.findIndex(Boolean), row.findLastIndex(Boolean)]).join();
  };
  const isMissing = (character, font) => {
    context ??= new OffscreenCanvas(SIDE, SIDE).getContext("2d", { willReadFrequently: true });
    context.font = font;
    return [metricsOf, outlineOf].every((of) => of(character) === of(UNASSIGNED[character.length - 1]));
  };

  return (text, style) => {
    if (!MAY_HAVE_RARE.test(text)) return null;
    const font = `${style.fontWeight} ${SIZE}px ${style.fontFamily}`;
    for (const character of new Set(text.match(RARE))) {
      const key = character + font;
      if (!known.has(key)) known.set(key, isMissing(character, font));
      if (known.get(key)) return `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
    }
    return null;
  };
}
