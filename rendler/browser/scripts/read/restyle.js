// Forces styles on elements at once, and gives a function that takes them back.
(changes) => {
  const saved = new Map(changes.map(([element]) => [element, element.style?.cssText]));
  const force = ({ style }, values) => {
    for (const [name, value] of Object.entries(values)) style?.setProperty?.(name, value, "important");
  };
  for (const [element, values] of changes) force(element, { transition: "none", ...values });
  return () => {
    for (const [element, text] of saved) {
      if (element.style) element.style.cssText = `${text}; transition: none !important`;
    }
    // Or the way back would be a transition.
    for (const element of saved.keys()) void getComputedStyle(element).opacity;
    for (const [element, text] of saved) {
      if (element.style) element.style.cssText = text;
      if (!text) Element.prototype.removeAttribute.call(element, "style");
    }
  };
}
