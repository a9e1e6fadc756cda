// Says which of these declarations, selectors and at-rules the browser drops, or finds not to hold.
// With a declaration comes the property under which the browser has it, if it has.
(features) => {
  const sheet = new CSSStyleSheet();
  const hasBlock = (text) => {
    const prelude = text.slice(0, -2);
    if (prelude.startsWith("@media")) return matchMedia(prelude.slice(6)).matches;
    if (prelude.startsWith("@supports")) return CSS.supports(prelude.slice(9));
    sheet.replaceSync(text);
    // Any pseudo-element with this prefix is parsed, even if it is unknown (Selectors 4, appendix B).
    const prefixed = prelude.match(/::-webkit-[\w-]+/g) ?? [];
    return sheet.cssRules.length > 0 && prefixed.every((each) => CSS.supports(`selector(${each})`));
  };
  const dropped = {};
  for (const feature of features) {
    if (feature.endsWith("{}")) {
      if (!hasBlock(feature)) dropped[feature] = "";
      continue;
    }
    const [, name, value] = /^([^:]*):(.*)/s.exec(feature);
    if (CSS.supports(name, value)) continue;
    const names = ["", "-webkit-", "-moz-"].map((prefix) => prefix + name.replace(/^-\w+-/, ""));
    dropped[feature] = names.find((each) => CSS.supports(each, value)) ?? "";
  }
  return JSON.stringify(dropped);
}
