import ApexCharts from "apexcharts";
import Plotly from "plotly.js-cartesian-dist-min";
import { costs, months, sales } from "./content/en.json";

const series = [{ name: "Sales", data: sales }, { name: "Costs", data: costs }];
for (const element of document.querySelectorAll("[data-apex]")) {
  const type = element.dataset.apex;
  const data = ["donut", "radialBar"].includes(type)
    ? { series: sales.slice(4), labels: months.slice(4) }
    : { series, xaxis: { categories: months } };
  new ApexCharts(element, { chart: { type, height: 300 }, ...data }).render();
}

const traces = {
  scatter: series.map((s) => ({ name: s.name, x: months, y: s.data })),
  box: series.map((s) => ({ type: "box", name: s.name, y: s.data })),
  contour: [{ type: "contour", z: costs.map((a) => sales.map((b) => a * b)) }],
  pie: [{ type: "pie", labels: months, values: sales }],
};
for (const element of document.querySelectorAll("[data-plotly]")) {
  const layout = { height: 320, margin: { t: 20, r: 10, l: 50 }, yaxis: { title: { text: "Thousands" } } };
  Plotly.newPlot(element, traces[element.dataset.plotly], layout, { responsive: true });
}
