// Gives each of these texts its fault, whenever and wherever the page makes it.
(faults) => {
  const done = new WeakSet();
  const apply = () => {
    const walker = document.createTreeWalker(document.documentElement, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode());) {
      const fault = Object.hasOwn(faults, node.data.trim()) && faults[node.data.trim()];
      if (fault.words) node.data = fault.words;
      else if (fault && !done.has(node)) node.parentElement.style.setProperty(...fault.style, "important");
      done.add(node);
    }
  };
  new MutationObserver(apply).observe(document, { subtree: true, childList: true, characterData: true });
}
