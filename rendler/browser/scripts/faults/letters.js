// Where letters are drawn: `lines` has a rectangle for each line, and `size` is their font's.
(rects) => {
  const [ABOVE, BELOW] = [0.36, 0.42]; // of the font's size: letters reach so far from a line's middle
  const LOWEST = 4; // px
  const WORDED = /^(text|search|email|url|tel|number|submit|button|reset)$/;
  const range = document.createRange();
  let context;

  const lineAt = (left, right, middle, size) =>
    rects.of(left, middle - ABOVE * size, right, middle + BELOW * size);

  return {
    ofNode(node, fontSize) {
      range.selectNodeContents(node);
      const lines = [];
      let size = fontSize;
      for (const { left, top, right, height } of range.getClientRects()) {
        if (right - left < 1 || height < LOWEST) continue;
        size = Math.min(Math.max(fontSize, height / 2), height); // It may be scaled.
        lines.push(lineAt(left, right, top + height / 2, size));
      }
      return { lines, size, words: node.textContent.trim() };
    },

    // No API says where a field draws its value. `room` is its content box, and `ink` the value's size.
    ofField({ element, name, style, rect }) {
      const isMenu = name === "select" && !element.multiple && element.size < 2;
      const value = isMenu
        ? element.selectedOptions[0]?.label
        : name === "input" && WORDED.test(element.type) && element.value;
      if (!value || !/\S/.test(value) || style.textTransform !== "none") return { lines: [] };
      const inset = (side) => parseFloat(style[`border${side}Width`]) + parseFloat(style[`padding${side}`]);
      const room = rects.of(
        rect.left + inset("Left"),
        rect.top + inset("Top"),
        rect.right - inset("Right"),
        rect.bottom - inset("Bottom"),
      );
      const size = parseFloat(style.fontSize);
      context ??= new OffscreenCanvas(1, 1).getContext("2d");
      context.font = `${style.fontStyle} ${style.fontWeight} ${size}px ${style.fontFamily}`;
      const metrics = context.measureText(value.slice(0, 300));
      const ink = {
        width: metrics.width,
        height: metrics.actualBoundingBoxAscent + metrics.actualBoundingBoxDescent,
      };
      const free = Math.max(rects.width(room) - ink.width, 0);
      const isAtEnd = (style.direction === "rtl" ? /right|start/ : /right|end/).test(style.textAlign);
      const left = room.left + (style.textAlign === "center" ? free / 2 : isAtEnd ? free : 0);
      const lines = [lineAt(left, left + rects.width(room) - free, (room.top + room.bottom) / 2, size)];
      return { lines, size, words: value, room, ink };
    },
  };
}
