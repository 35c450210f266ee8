// The page with deep zoom, its regions, and the open text's glyphs.

import { $ } from "./dom.js";
import { isCited, isDoubtful, onChange, open, regionHere, selectedGlyph, state, update } from "./store.js";

const TILE = 512;
const QUADRAT_ON_SCREEN = 68; // Pixels, when a text is opened.

const { id: pageId, width, height } = state.page;
const topLevel = Math.max(Math.ceil(Math.log2(Math.max(width, height) / TILE)), 0);
const map = L.map("facsimile", {
  crs: L.CRS.Simple, minZoom: -1, maxZoom: topLevel + 3, zoomSnap: 0, attributionControl: false, keyboard: false,
  fadeAnimation: false, maxBoundsViscosity: 0.6,
});
const boundsOf = ([x1, y1, x2, y2]) => L.latLngBounds(map.unproject([x1, y1], topLevel), map.unproject([x2, y2], topLevel));
const whole = boundsOf([0, 0, width, height]);
const boxes = L.layerGroup();

export const showWholePage = () => map.fitBounds(whole, { padding: [16, 16], animate: false });

showWholePage();
L.tileLayer(`/pages/${pageId}/tiles/{z}/{x}/{y}.jpg`, { tileSize: TILE, bounds: whole, minZoom: -1, minNativeZoom: 0, maxNativeZoom: topLevel }).addTo(map);
boxes.addTo(map);
// Tiles at the edges are filled out beyond the page.
L.polygon([corners(whole.pad(30)), corners(whole)], { stroke: false, fillColor: "var(--well)", fillOpacity: 1, interactive: false }).addTo(map);

function corners(bounds) {
  return [bounds.getNorthWest(), bounds.getNorthEast(), bounds.getSouthEast(), bounds.getSouthWest()];
}

function addBox(box, classes, onClick) {
  const className = classes.filter(Boolean).join(" ");
  L.rectangle(boundsOf(box), { className }).on("click", () => drawing || onClick()).addTo(boxes);
}

const isHere = (glyph) => glyph?.box && state.draft.regions.some(({ id, page }) => id === glyph.region && page === pageId);
let shown = {};

onChange(() => {
  const { draft } = state;
  boxes.clearLayers();
  state.page.transcriptions.forEach((text, index) => {
    const isOpen = text.id === draft?.id;
    for (const { box } of text.regions.filter(({ page }) => page === pageId)) {
      const classes = ["region-box", text.status, !isCited(text) && "uncited", isOpen && "open", text.id === state.pointed && "pointed"];
      addBox(box, classes, () => isOpen || open(text.id));
      const icon = L.divIcon({ className: "region-number", html: String(index + 1), iconSize: [20, 16], iconAnchor: [0, 16] });
      if (!draft) L.marker(map.unproject(box.slice(0, 2), topLevel), { icon, keyboard: false, interactive: false }).addTo(boxes);
    }
  });
  const area = ({ box: [x1, y1, x2, y2] }) => (x2 - x1) * (y2 - y1);
  for (const glyph of draft?.glyphs.filter(isHere).sort((a, b) => area(b) - area(a)) ?? []) {
    addBox(glyph.box, ["glyph-box", isDoubtful(glyph) && "doubtful", glyph.id === state.glyphId && "selected"], () => update({ glyphId: glyph.id }));
  }
  follow();
});

/** Keeps what is selected in sight, and otherwise leaves the view where the person put it. */
function follow() {
  const { draft, glyphId } = state;
  const region = draft && regionHere(draft);
  if (region && draft.id !== shown.text) {
    const [x1, y1, x2, y2] = region.box;
    const sizes = draft.glyphs.filter((glyph) => isHere(glyph) && glyph.kind === "sign").map(({ box }) => Math.max(box[2] - box[0], box[3] - box[1]));
    const quadrat = sizes.sort((a, b) => a - b)[Math.floor(sizes.length * 0.8)] ?? Math.min(x2 - x1, y2 - y1);
    const readable = topLevel + Math.log2(QUADRAT_ON_SCREEN / quadrat);
    const fitting = map.getBoundsZoom(boundsOf(region.box), false, [40, 80]);
    map.setView(boundsOf(region.box).getCenter(), Math.min(Math.max(fitting, readable - 0.3), readable + 0.3), { animate: false });
  } else if (!draft && shown.text) showWholePage();
  if (glyphId !== shown.glyph && isHere(selectedGlyph())) {
    map.panInside(boundsOf(selectedGlyph().box).getCenter(), { padding: [120, 120], animate: draft.id === shown.text });
  }
  shown = { text: draft?.id, glyph: glyphId };
}

let drawing = null;

/** Resolves to the box that the person drags, or to null if they give up. */
export function drawBox() {
  cancelDrawing();
  const container = $("#facsimile");
  const stop = new AbortController();
  const listen = (type, listener) => container.addEventListener(type, listener, { signal: stop.signal });
  const outline = L.rectangle(whole, { className: "region-box pointed", interactive: false });
  let start = null;
  container.classList.add("drawing");
  $("#draw").ariaPressed = "true";
  map.dragging.disable();
  return new Promise((resolve) => {
    drawing = (box) => {
      stop.abort();
      outline.remove();
      container.classList.remove("drawing");
      $("#draw").ariaPressed = "false";
      map.dragging.enable();
      drawing = null;
      resolve(box);
    };
    listen("pointerdown", (event) => {
      if (event.target.closest(".leaflet-control")) return;
      start = map.mouseEventToLatLng(event);
      container.setPointerCapture(event.pointerId);
    });
    listen("pointermove", (event) => start && outline.setBounds([start, map.mouseEventToLatLng(event)]).addTo(map));
    listen("pointerup", (event) => {
      if (!start) return;
      const { min, max } = L.bounds(map.project(start, topLevel), map.project(map.mouseEventToLatLng(event), topLevel));
      drawing([min.x, min.y, max.x, max.y].map(Math.round));
    });
  });
}

/** Says whether there was any drawing to cancel. */
export function cancelDrawing() {
  const wasDrawing = Boolean(drawing);
  drawing?.(null);
  return wasDrawing;
}
