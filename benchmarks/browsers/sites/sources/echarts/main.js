import * as echarts from "echarts";
import { costs, months, orders, sales } from "./content/en.json";

const axes = { xAxis: { data: months }, yAxis: {}, legend: {} };
const shares = orders.slice(0, 5).map((order) => ({ name: order.city, value: order.total }));
const both = (more) => [{ name: "Sales", data: sales, ...more }, { name: "Costs", data: costs, ...more }];
const options = {
  line: { ...axes, series: both({ type: "line", smooth: true, areaStyle: { opacity: 0.2 } }) },
  bar: { ...axes, series: both({ type: "bar", stack: "all", label: { show: true } }) },
  pie: { series: { type: "pie", radius: ["35%", "60%"], data: shares, itemStyle: { borderRadius: 8 } } },
  gauge: { series: { type: "gauge", progress: { show: true }, data: [{ value: 72 }] } },
  funnel: { series: { type: "funnel", data: shares, label: { position: "inside" } } },
  treemap: { series: { type: "treemap", data: shares } },
  radar: {
    radar: { indicator: months.map((month) => ({ name: month, max: 90 })) },
    series: { type: "radar", data: [sales, costs] },
  },
  scatter: { ...axes, dataZoom: {}, series: both({ type: "scatter", symbolSize: (value) => value / 2 }) },
};
const renderer = document.body.dataset.page === "index" ? "canvas" : "svg";
for (const element of document.querySelectorAll("[data-chart]")) {
  const chart = echarts.init(element, null, { renderer });
  chart.setOption(options[element.dataset.chart]);
  addEventListener("resize", () => chart.resize());
}
