import flatpickr from "flatpickr";
import L from "leaflet";
import { feature } from "topojson-client";
import world from "world-atlas/countries-110m.json";

flatpickr("#dates", { inline: true, mode: "range", defaultDate: ["2025-06-10", "2025-06-17"] });
if (document.getElementById("map")) {
  const map = L.map("map").setView([48, 8], 4);
  L.geoJSON(feature(world, world.objects.countries), { weight: 1, color: "#0e7490" }).addTo(map);
  L.polyline([[38.7, -9.1], [45.5, 9.2], [50.1, 19.9]], { color: "#f97316", dashArray: "6 8" }).addTo(map);
  L.circleMarker([45.5, 9.2]).addTo(map).bindPopup("<b>Day 4</b><br>The lakes").openPopup();
  L.control.scale().addTo(map);
}
