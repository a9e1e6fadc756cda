// The patch list downloads from the report itself, with no server.
"use strict";

if (document.querySelector("#patch-list")) {
  const text = JSON.parse(document.querySelector("#patch-list").textContent);
  document.querySelector(".missing [download]").href = URL.createObjectURL(new Blob([text]));
}
