import "@shoelace-style/shoelace";
import { Calendar } from "fullcalendar";
import { orders } from "./content/en.json";

const events = orders.map((order, i) => ({
  title: `${order.item}, ${order.city}`,
  start: i % 2 ? order.date : `${order.date}T${10 + i}:00`,
}));
for (const element of document.querySelectorAll("[data-view]")) {
  const options = { initialView: element.dataset.view, initialDate: "2025-06-03", events, height: 640 };
  new Calendar(element, options).render();
}
