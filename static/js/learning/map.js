// The t-SNE map: a colour for each sign, with its centroid and ellipses.

import { answer, draw, plain } from "./charts.js";

const isSolid = answer.signs[0].centroid.length === 3;
const type = isSolid ? "scatter3d" : "scatter";
const along = (points) => Object.fromEntries([..."xyz"].slice(0, points[0].length).map((name, axis) => [name, points.map((point) => point[axis])]));

const traces = answer.signs.flatMap(({ code, glyphs, points, centroid, ellipses }, index) => {
  const color = `hsl(${Math.round((index * 137.5) % 360)}, 62%, ${index % 2 ? 40 : 52}%)`;
  const own = { type, legendgroup: String(index), showlegend: false, hoverinfo: "skip" };
  const symbol = glyphs.map((glyph) => (glyph?.is_confirmed ? "circle" : "circle-open"));
  return [
    ...ellipses.map((ring) => ({ ...own, ...along(ring), mode: "lines", line: { color, width: 1 } })),
    { ...own, ...along(points), name: plain(code), showlegend: true, hoverinfo: "none", customdata: glyphs, mode: "markers", marker: { color, symbol, size: isSolid ? 3.5 : 8 } },
    { ...own, ...along([centroid]), mode: "markers+text", text: [`<b>${plain(code)}</b>`], textfont: { shadow: "auto" }, textposition: "top center", marker: { color, symbol: "x", size: isSolid ? 3 : 9 } },
  ];
});

const bare = { visible: false };
const map = await draw("map", traces, { xaxis: bare, yaxis: bare, scene: { xaxis: bare, yaxis: bare, zaxis: bare, camera: { eye: { x: 0.8, y: 0.8, z: 0.8 } } }, legend: { tracegroupgap: 0, itemsizing: "constant" }, dragmode: isSolid ? "orbit" : "pan", hovermode: "closest", margin: { t: 0, r: 0, b: 0, l: 0 } });
const pointed = document.querySelector("#pointed");

map.on("plotly_hover", ({ points: [{ customdata: glyph }] }) => {
  pointed.hidden = !glyph;
  if (!glyph) return;
  pointed.querySelector("img").src = glyph.crop;
  pointed.querySelector("figcaption").textContent = `${glyph.code}, ${glyph.citation}`;
});
map.on("plotly_unhover", () => (pointed.hidden = true));

// In 3D Plotly reports a click as soon as the button is down, which is also how turning begins.
let pressed = null;
map.addEventListener("pointerdown", ({ x, y }) => (pressed = { x, y }), true);
map.on("plotly_click", ({ points: [{ customdata: glyph }] }) => (isSolid ? pressed && (pressed.glyph = glyph) : glyph && location.assign(glyph.place)));
map.addEventListener("pointerup", ({ x, y }) => pressed?.glyph && Math.hypot(x - pressed.x, y - pressed.y) < 4 && location.assign(pressed.glyph.place), true);
