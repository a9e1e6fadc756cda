import embed from "vega-embed";
import { costs, months, sales } from "./content/en.json";

const values = Object.entries({ sales, costs }).flatMap(([kind, amounts]) =>
  amounts.map((amount, i) => ({ kind, amount, month: months[i] })));
const month = { field: "month", sort: null };
const amount = { field: "amount", type: "quantitative" };
const kind = { field: "kind" };
const encodings = {
  arc: { theta: { ...amount, aggregate: "sum" }, color: month },
  rect: { x: month, y: kind, color: amount },
  boxplot: { x: amount, y: kind, color: kind },
  circle: { x: month, y: amount, size: amount, color: kind },
};
for (const element of document.querySelectorAll("[data-mark]")) {
  const { mark, renderer } = element.dataset;
  const encoding = encodings[mark] ?? { x: month, y: amount, color: kind };
  embed(element, { width: "container", height: 260, data: { values }, mark, encoding }, { renderer });
}
