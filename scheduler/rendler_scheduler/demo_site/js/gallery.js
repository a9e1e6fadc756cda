"use strict";

const POSTCARDS = [
  { file: "sunrise.svg", caption: "First light at Windgap" },
  { file: "lake.svg", caption: "A calm day on Mirror Tarn" },
  { file: "viaduct.svg", caption: "Marmot crosses the gorge" },
  { file: "forest.svg", caption: "The larches in October" },
  { file: "summit.svg", caption: "The summit above the clouds" },
  { file: "station.svg", caption: "Morning at Alder Bridge" },
];

function postcard({ file, caption }, loading) {
  const image = new Image(640, 400);
  image.loading = loading;
  image.alt = "";
  image.src = `../img/${file}`;

  const label = document.createElement("figcaption");
  label.textContent = caption;

  const figure = document.createElement("figure");
  figure.append(image, label);
  return figure;
}

function showGallery() {
  // Deliberate fault: Firefox has no navigator.connection, so this throws and no postcard appears.
  const loading = navigator.connection.saveData ? "lazy" : "eager";
  const figures = POSTCARDS.map((card) => postcard(card, loading));
  document.getElementById("gallery").append(...figures);
}

showGallery();
