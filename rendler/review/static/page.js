// One page: the way of comparing stays in the address, and keys step through findings and ways.
"use strict";

const modes = [...document.querySelectorAll(".switch input")];
const findings = () => [...document.querySelectorAll("[data-jump]")];

function withMode(address) {
  const url = new URL(address, location.href);
  const mode = modes.find((each) => each.checked)?.value;
  if (mode === "side") url.searchParams.delete("mode");
  else if (mode) url.searchParams.set("mode", mode);
  return url.href;
}

function carryMode() {
  const links = document.querySelectorAll(".tabs a, .pager .button[href]");
  for (const link of links) link.href = withMode(link.href);
}

for (const mode of modes) {
  mode.checked ||= mode.value === new URLSearchParams(location.search).get("mode");
  mode.addEventListener("change", () => {
    history.replaceState(null, "", withMode(location.href));
    carryMode();
  });
}

document.addEventListener("replaced", () => {
  const name = document.querySelector(".mark.current")?.dataset.mark;
  for (const each of findings()) each.ariaCurrent = each.dataset.jump === name ? "true" : null;
  document.querySelector("#findings details:has([aria-current])")?.setAttribute("open", "");
});

document.addEventListener("key", (event) => {
  const step = (all, at, by) => all.at(at < 0 && by < 0 ? -1 : (at + by) % all.length)?.click();
  const by = { f: 1, F: -1 }[event.detail];
  if (event.detail === "m") step(modes, modes.findIndex((each) => each.checked), 1);
  else if (by) step(findings(), findings().findIndex((each) => each.ariaCurrent), by);
  else return;
  event.preventDefault();
  if (by) document.querySelector("[data-jump][aria-current]")?.scrollIntoView({ block: "nearest" });
});

// On the other tabs, a finding leads to the screenshots.
document.querySelector("#findings").addEventListener("click", ({ target, currentTarget }) => {
  const name = target.closest("button[data-jump]")?.dataset.jump;
  if (name && !document.querySelector(".stage")) location.assign(`${currentTarget.dataset.pictures}#${name}`);
});

// Many browsers and viewports do not fit beside each other.
document.querySelector(".tabs [aria-current=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });

// So that the arrows and the space bar scroll what is on show.
const scroller = [...document.querySelectorAll(".content[tabindex], .pane:has(.sheet)")].at(-1);
scroller?.focus({ focusVisible: false, preventScroll: true });
