// Styles to try on a page, as lists of an element and its properties. None moves anything.
({ pathOf }) => {
  const FILL = "-webkit-text-fill-color";
  const colourText = (box, colour) =>
    box.isLabel
      ? [box.element, ...box.element.querySelectorAll("*")].map((each) => [
          each,
          { fill: colour, stroke: "none" },
        ])
      : [
          [box.element, { [FILL]: colour, "text-shadow": "none", "-webkit-text-stroke-width": "0" }],
          // Its children would inherit that.
          ...(box.children ?? []).map(({ element, style }) => [
            element,
            {
              [FILL]: style.webkitTextFillColor === style.color ? "currentcolor" : style.webkitTextFillColor,
              "text-shadow": style.textShadow,
            },
          ]),
          ...pathOf(box)
            .filter(({ style }) => style.backgroundClip === "text")
            .map(({ element }) => [element, { background: "none" }]),
        ];
  return {
    colourText,
    // One of the contents, or `{box}` for a box with all that is in it.
    hide: ({ kind, box }) =>
      kind === "text" ? colourText(box, "transparent") : [[box.element, { opacity: "0" }]],
  };
}
