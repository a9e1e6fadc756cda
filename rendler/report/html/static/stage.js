// Two screenshots, whose content the server has made level: linked scrolling, the wipe, and
// jumping to a finding. A viewer's `data-first` names the finding to begin with.
"use strict";

for (const image of document.querySelectorAll(".stage .sheet img")) {
  const settle = () => (image.dataset.state = image.naturalWidth ? "loaded" : "failed");
  if (image.complete && image.currentSrc) settle();
  else image.dataset.state = "loading";
  for (const type of ["load", "error"]) image.addEventListener(type, settle);
}

for (const stage of document.querySelectorAll(".stage")) {
  const viewer = stage.closest(".viewer");
  const panes = [...stage.querySelectorAll(".pane:has(.sheet)")];
  const sheet = panes.at(-1)?.querySelector(".sheet");
  const wipe = stage.querySelector(".wipe");
  const placed = new Map();
  // What to keep in view when the scale changes: a point of the sheet and where it is in the
  // pane, both as fractions, and the sizes under which that was noted.
  let kept = null;

  const sizes = () => [sheet.offsetHeight, panes.at(-1).clientWidth, panes.at(-1).clientHeight].join();
  const position = (pane) => `${pane.scrollLeft} ${pane.scrollTop}`;
  const place = (left, top, leader) => {
    for (const pane of panes.filter((each) => each !== leader)) {
      pane.scrollTo(left, top);
      placed.set(pane, position(pane));
    }
  };

  // The chosen finding if that is in view, or else the middle. The top stays the top.
  const keep = () => {
    const { scrollLeft, scrollTop, clientWidth, clientHeight, scrollWidth } = panes.at(-1);
    const mark = sheet.querySelector(".mark.current");
    const down = (mark?.offsetTop - scrollTop) / clientHeight;
    const isInView = down >= 0 && down < 1;
    const at = isInView ? down : scrollTop && 0.5;
    const column = isInView ? null : (scrollLeft + clientWidth / 2) / scrollWidth;
    kept = { row: (scrollTop + at * clientHeight) / sheet.offsetHeight, at, column, sizes: sizes() };
  };

  const room = (whole, part) => Math.max(24, (whole - part) / 2.5);
  const leftOf = ({ offsetLeft, offsetWidth }, { clientWidth }) =>
    offsetLeft + offsetWidth <= clientWidth ? 0 : offsetLeft - room(clientWidth, offsetWidth);

  const restore = () => {
    const pane = panes.at(-1);
    const mark = kept.column === null && sheet.querySelector(".mark.current");
    const left = mark ? leftOf(mark, pane) : kept.column * pane.scrollWidth - pane.clientWidth / 2;
    place(left, kept.row * sheet.offsetHeight - kept.at * pane.clientHeight);
    kept.sizes = sizes();
  };

  const follow = (leader) => {
    // Our own scrolling raises events too, and so does a sheet that has shrunk.
    if (placed.get(leader) === position(leader) || (kept && kept.sizes !== sizes())) return;
    placed.delete(leader);
    place(leader.scrollLeft, leader.scrollTop, leader);
    keep();
  };

  const jump = (name) => {
    for (const each of viewer.querySelectorAll("[data-jump]")) {
      each.ariaCurrent = each.dataset.jump === name ? "true" : null;
    }
    viewer.querySelector("details:has([aria-current])")?.setAttribute("open", "");
    for (const each of stage.querySelectorAll(".mark")) {
      each.classList.toggle("current", each.dataset.mark === name);
    }
    const marks = [...stage.querySelectorAll(".mark.current")];
    if (!marks.length) return;
    // Where the element has moved, both its places if they fit, and otherwise the subject's.
    const [pane, own] = [panes.at(-1), marks.at(-1)];
    const top = Math.min(...marks.map((each) => each.offsetTop));
    const height = Math.max(...marks.map((each) => each.offsetTop + each.offsetHeight)) - top;
    const fits = height < pane.clientHeight - 24;
    const [start, length] = fits ? [top, height] : [own.offsetTop, own.offsetHeight];
    place(leftOf(own, pane), start - room(pane.clientHeight, length));
    keep();
  };

  for (const pane of panes) pane.addEventListener("scroll", () => follow(pane));
  viewer.addEventListener("click", ({ target }) => {
    const { jump: listed, mark } = target.closest("[data-jump], [data-mark]")?.dataset ?? {};
    if (listed ?? mark) jump(listed ?? mark);
  });
  viewer.addEventListener("jump", ({ detail }) => jump(detail));
  wipe.addEventListener("input", () => stage.style.setProperty("--wipe", wipe.value / 100));

  // In a report, a stage gets its size only when its page is unfolded.
  const observer = new ResizeObserver(() => {
    if (!stage.offsetHeight) return;
    if (kept) return restore();
    const asked = location.hash.match(/^#((finding|fault|restated|minor|mask)-\d+)$/)?.[1];
    const counted = 'button:is([data-jump^="finding"], [data-jump^="fault"])';
    const chosen = viewer.querySelector("[data-jump][aria-current]")?.dataset.jump;
    const first = chosen ?? asked ?? (viewer.dataset.first || viewer.querySelector(counted)?.dataset.jump);
    if (first) jump(first);
    if (sheet) keep();
  });
  for (const each of sheet ? [panes.at(-1), sheet] : [stage]) observer.observe(each);
}
