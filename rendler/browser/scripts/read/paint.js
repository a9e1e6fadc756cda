// How an element is decorated, beyond its box and colours: "border: …; box-shadow: …", or "".
// Each style that is read costs time on every page, so plain inline elements are asked little.
(element, name, style, display, isPlain, hasBackground, isEmpty, clipPath) => {
  const lines = style.textDecorationLine;
  const underlining = lines === "none" ? "" : `text-decoration: ${lines}`;
  if (name === "br" || (isPlain && !isEmpty && style.borderBottomStyle === "none")) return underlining;
  let text = underlining;
  const note = (property, value, usual) => {
    if (value && value !== usual) text += `${text && "; "}${property}: ${value.slice(0, 200)}`;
  };
  const { borderStyle } = style;
  const hasBorder = borderStyle !== "none" && style.borderWidth !== "0px";
  if (hasBorder) note("border", `${style.borderWidth} ${borderStyle} ${style.borderColor}`);
  note("background-image", style.backgroundImage, "none");
  note("box-shadow", style.boxShadow, "none");
  const { outlineStyle } = style;
  // Each browser has its own focus ring.
  if (outlineStyle === "auto") note("outline", "3px auto");
  else if (outlineStyle !== "none" && style.outlineWidth !== "0px") {
    note("outline", `${style.outlineWidth} ${outlineStyle} ${style.outlineColor} ${style.outlineOffset}`);
  }
  if (display === "list-item" && name !== "summary") note("list-style", style.listStyleType, "none");
  note("clip-path", clipPath, "none");
  note("filter", style.filter, "none");
  if (hasBackground || isEmpty) note("backdrop-filter", style.backdropFilter, "none");
  if (text || hasBackground || name === "img") note("border-radius", style.borderRadius, "0px");
  // An empty element is often an icon, which lives in generated content.
  const mayHold = !/^(br|wbr|img|input|progress|meter|video|audio)$/.test(name);
  if (!isEmpty || !mayHold || element.ownerSVGElement) return text;
  for (const pseudo of ["::before", "::after"]) {
    const { content } = getComputedStyle(element, pseudo);
    if (content !== "normal") note(pseudo, content, "none");
  }
  return text;
}
