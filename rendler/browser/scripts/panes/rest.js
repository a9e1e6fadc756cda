// How many pixels a box or a frame holds beyond its edges, across and down. Null if it does not scroll.
(tree) => {
  const LEAST = 4; // px; browsers round a box's content differently
  const [WIDEST, TALLEST] = [7000, 50000];
  const scrollerOf = (element) =>
    (tree.isFrame(tree.nameOf(element)) && element.contentDocument?.scrollingElement) || element;

  const restOf = (element) => {
    const scroller = scrollerOf(element);
    const rests = [
      scroller.scrollWidth - scroller.clientWidth,
      scroller.scrollHeight - scroller.clientHeight,
    ];
    if (!rests.some((each) => each > LEAST) || tree.attribute(element, "scrolling") === "no") return null;
    const { overflowX, overflowY } = getComputedStyle(scroller);
    const scrolls = scroller === element ? /auto|scroll/ : /auto|scroll|visible/;
    const [across, down] = [overflowX, overflowY].map((way, at) =>
      scrolls.test(way) && rests[at] > LEAST ? rests[at] : 0,
    );
    return across || down ? [Math.min(across, WIDEST), Math.min(down, TALLEST)] : null;
  };
  return { restOf, scrollerOf };
}
