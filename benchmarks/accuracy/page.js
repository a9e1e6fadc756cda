// Runs first in every version of a page, and carries out that version's orders once it has loaded.
(parts, { fault, panel, noise, wrapped, drawn, now }) => {
  const dom = parts.dom();
  addEventListener("load", () => {
    // Seeding may only choose among the elements that are here by now.
    window.elementsAtLoad = new Set(document.body.querySelectorAll("*"));
    // Every change can alter the steps to other elements, so all are found first.
    const target = fault?.target && dom.follow(fault.target);
    const abovePanel = panel && dom.follow(panel.target);
    const anchors = noise.map((each) => dom.follow(each.anchor));
    const containers = wrapped.map(dom.follow);

    for (const container of containers) if (container) dom.wrapChildren(container);
    if (abovePanel) {
      const inside = parts.panels(dom, now)[panel.kind](Boolean(fault));
      dom.addAfter(abovePanel, dom.panel()).append(...inside);
    } else if (target && !fault.file) {
      parts.faults(dom)[fault.kind][fault.variant].apply(target, fault.size, fault.pick);
    }
    const makers = parts.noise(dom, drawn, now);
    noise.forEach((each, index) => {
      if (anchors[index]) makers[each.kind][each.variant](anchors[index], each);
    });
  });
}
