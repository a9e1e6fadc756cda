// Ticked problems become an approvals file, with no server. report/approvals.py has written its parts.
"use strict";

if (document.querySelector("#chosen")) {
  const bar = document.querySelector("#chosen");
  const { top, tables } = JSON.parse(document.querySelector("#approvals").textContent);
  const boxes = [...document.querySelectorAll(".choose input")];
  const [text, download, copy] = ["textarea", "a", "button"].map((each) => bar.querySelector(each));

  const update = () => {
    const chosen = boxes.filter((each) => each.checked);
    bar.hidden = !chosen.length;
    bar.querySelector("b").textContent = `${chosen.length} of ${boxes.length} chosen`;
    text.value = top + chosen.map((each) => tables[each.value]).join("");
    URL.revokeObjectURL(download.href);
    download.href = URL.createObjectURL(new Blob([text.value], { type: "application/toml" }));
    copy.textContent = "Copy";
  };
  for (const each of boxes) each.addEventListener("change", update);
  addEventListener("pageshow", update); // A reload keeps the ticks.

  // Where the clipboard is refused, the text is left selected.
  copy.addEventListener("click", async () => {
    bar.querySelector("details").open = true;
    text.select();
    await navigator.clipboard.writeText(text.value);
    copy.textContent = "Copied";
  });
}
