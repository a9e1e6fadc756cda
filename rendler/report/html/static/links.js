// A link to a problem unfolds its page, and chooses its finding.
"use strict";

function reveal() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  for (let each = target; each; each = each.parentElement) each.closest("details")?.setAttribute("open", "");
  const detail = target?.dataset.finding;
  if (detail) target.closest(".viewer").dispatchEvent(new CustomEvent("jump", { detail }));
  target?.scrollIntoView();
}

addEventListener("hashchange", reveal);
document.addEventListener("click", ({ target }) => target.closest("a")?.href === location.href && reveal());
reveal();
