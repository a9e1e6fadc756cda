// Two screenshots: linked scrolling, the wipe, and jumping to a finding.
"use strict";

for (const stage of document.querySelectorAll(".stage")) {
  const viewer = stage.closest(".viewer");
  const panes = [...stage.querySelectorAll(".pane:has(.sheet)")];
  const wipe = stage.querySelector(".wipe");
  // How far each pane is ahead. Content drifts, so a jump lines the two up at its finding.
  let leads = panes.map(() => 0);
  let current = null;
  const placed = new Map();

  const place = (pane, left, top) => {
    pane.scrollTo(left, top);
    placed.set(pane, `${pane.scrollLeft} ${pane.scrollTop}`);
  };

  const follow = (leader) => {
    // Our own scrolling raises events too, and the shorter pane would drag the longer one back.
    if (placed.get(leader) === `${leader.scrollLeft} ${leader.scrollTop}`) return;
    placed.delete(leader);
    if (leader.scrollTop === 0) leads = panes.map(() => 0);
    const top = leader.scrollTop - leads[panes.indexOf(leader)];
    panes.forEach((pane, index) => pane !== leader && place(pane, leader.scrollLeft, top + leads[index]));
  };

  const corner = (pane, mark) => {
    const room = (whole, part) => Math.max(24, (whole - part) / 2.5);
    const isInView = mark.offsetLeft + mark.offsetWidth <= pane.clientWidth;
    return {
      left: isInView ? 0 : mark.offsetLeft - room(pane.clientWidth, mark.offsetWidth),
      above: room(pane.clientHeight, mark.offsetHeight),
    };
  };

  const jump = (name) => {
    current = name;
    for (const each of viewer.querySelectorAll("[data-jump]")) {
      each.ariaCurrent = each.dataset.jump === name ? "true" : null;
    }
    viewer.querySelector("details:has([aria-current])")?.setAttribute("open", "");
    for (const each of stage.querySelectorAll(".mark")) {
      each.classList.toggle("current", each.dataset.mark === name);
    }
    const marks = panes.map((pane) => pane.querySelector(".mark.current"));
    const guide = marks.findLastIndex(Boolean);
    if (guide < 0) return;
    const { left, above } = corner(panes[guide], marks[guide]);
    const tops = marks.map((mark) => (mark ?? marks[guide]).offsetTop);
    const margin = Math.min(above, ...tops);
    panes.forEach((pane, index) => place(pane, left, tops[index] - margin));
    leads = panes.map((pane) => pane.scrollTop);
  };

  for (const pane of panes) pane.addEventListener("scroll", () => follow(pane));
  viewer.addEventListener("click", ({ target }) => {
    const { jump: listed, mark } = target.closest("[data-jump], [data-mark]")?.dataset ?? {};
    if (listed ?? mark) jump(listed ?? mark);
  });
  stage.addEventListener("input", ({ target }) => {
    if (target === wipe) stage.style.setProperty("--wipe", `${wipe.value}%`);
    else if (current && !target.matches(".boxes")) jump(current); // The scale has changed.
  });
  // The first finding is shown as soon as the stage is, which in a report is when it is unfolded.
  new IntersectionObserver(([{ isIntersecting }], observer) => {
    if (!isIntersecting) return;
    observer.disconnect();
    const asked = location.hash.match(/^#((finding|fault|restated|minor)-\d+)$/)?.[1];
    const counted = 'button:is([data-jump^="finding"], [data-jump^="fault"])';
    const first = asked ?? viewer.querySelector(counted)?.dataset.jump;
    if (!current && first) jump(first);
  }).observe(stage);
}
