import * as Plot from "@observablehq/plot";
import bb, { area, bar, donut, gauge, radar, spline } from "billboard.js";
import { TabulatorFull } from "tabulator-tables";
import { costs, months, orders, products, sales } from "./content/en.json";

function card(title, className = "") {
  const section = Object.assign(document.createElement("section"), { className });
  section.append(Object.assign(document.createElement("h2"), { textContent: title }));
  document.querySelector("main").append(section);
  return section.appendChild(document.createElement("div"));
}

const columns = [["Sales", ...sales], ["Costs", ...costs]];
const axis = { x: { type: "category", categories: months } };
const rows = columns
  .flatMap(([kind, ...values]) => values.map((value, i) => ({ kind, value, month: i + 1 })));
const pages = {
  index() {
    const charts = [
      ["Sales and costs", { data: { columns, type: area() }, axis }],
      ["By month", { data: { columns, type: bar() }, axis, grid: { y: { show: true } } }],
      ["Shares", { data: { columns, type: donut() } }],
      ["Target", { data: { columns: [["Reached", 72]], type: gauge() } }],
      ["Seasons", { data: { x: "x", columns: [["x", ...months], ...columns], type: radar() } }],
      ["Trend", { data: { columns, type: spline(), labels: true }, axis }],
    ];
    for (const [bindto, options] of charts.map(([title, options]) => [card(title), options])) {
      bb.generate({ bindto, size: { height: 280 }, ...options });
    }
  },
  report() {
    const plots = {
      Turnover: [Plot.ruleY([0]), Plot.lineY(rows, { x: "month", y: "value", stroke: "kind", marker: true })],
      Prices: [Plot.barX(products, { x: "price", y: "name", fill: "kind", sort: { y: "-x" } })],
      Months: [Plot.cell(rows, { x: "month", y: "kind", fill: "value" })],
      Orders: [Plot.dot(orders, { x: "total", y: "city", fill: "status", r: 6 })],
    };
    for (const [title, marks] of Object.entries(plots)) {
      card(title).append(Plot.plot({ marks, height: 320, marginLeft: 110, color: { legend: true } }));
    }
  },
  orders() {
    new TabulatorFull(card("Orders", "wide"), {
      data: orders, layout: "fitColumns", groupBy: "status", pagination: true, paginationSize: 20,
      columns: [
        ...["id", "city", "item", "date"].map((field) => ({ field, title: field, minWidth: 120 })),
        { field: "total", title: "total", formatter: "money", hozAlign: "right", minWidth: 90 },
      ],
    });
  },
};
pages[document.body.dataset.page]();
