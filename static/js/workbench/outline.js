// Signs' outlines: shown on the page, and traced from a box by a worker. An empty one has been asked for.

import { $ } from "./dom.js";
import { addCommand } from "./keys.js";
import { map, placeOf } from "./map.js";
import { expectReading, isHere, onChange, selectedGlyph, state, writeGlyph } from "./store.js";

const layer = L.layerGroup().addTo(map);
const hasOutline = (glyph) => Boolean(glyph?.outline?.length);
let drawn = "";

function change(verb, fields, outline, about) {
  const glyph = selectedGlyph();
  if (isHere(glyph)) writeGlyph(verb, glyph, fields, { outline, reviewed_by: glyph.reviewed_by }, about).then(expectReading).then(showControls);
}

const trace = (morphology) => change("trace", { morphology }, [], "Trace its outline");
const toggle = () => (hasOutline(selectedGlyph()) ? change("remove_outline", {}, null, "Remove its outline") : trace(false));

function draw() {
  const outlines = state.draft?.glyphs.filter((glyph) => isHere(glyph) && hasOutline(glyph)).map(({ outline }) => outline) ?? [];
  const look = JSON.stringify(outlines);
  if (look === drawn) return;
  drawn = look;
  layer.clearLayers();
  for (const polygons of outlines) {
    L.polygon(polygons.map((points) => [points.map(placeOf)]), { className: "glyph-outline", interactive: false, smoothFactor: 0 }).addTo(layer);
  }
}

function showControls() {
  const glyph = selectedGlyph();
  $("#outline").hidden = !isHere(glyph);
  $("#toggle-outline").textContent = hasOutline(glyph) ? "Remove its outline" : "Trace its outline";
  $("#trace-again")?.toggleAttribute("hidden", !hasOutline(glyph));
  $("#outline-state").textContent = glyph?.outline?.length === 0 && state.page.is_reading ? "Tracing…" : "";
}

for (const view of [draw, showControls]) {
  onChange(view);
  view(); // A linked text may have opened before this module loaded.
}
$("#trace-again")?.addEventListener("click", () => trace(true));
addCommand("Boxes and groups", ["Shift O"], "Trace the sign’s outline, or remove it", toggle);
