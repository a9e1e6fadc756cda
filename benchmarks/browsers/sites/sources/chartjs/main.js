import Chart from "chart.js/auto";
import { costs, months, sales } from "./content/en.json";

for (const canvas of document.querySelectorAll("canvas")) {
  const { type } = canvas.dataset;
  const datasets = [{ label: "Sales", data: sales, tension: 0.4, fill: true }];
  if (["line", "bar", "radar"].includes(type)) datasets.unshift({ label: "Costs", data: costs });
  new Chart(canvas, { type, data: { labels: months, datasets }, options: { maintainAspectRatio: false } });
}
