// The page with deep zoom, and drawing and dragging on it. Boxes are [x1, y1, x2, y2] in the page's pixels.

import { $ } from "./dom.js";
import { state } from "./store.js";

const TILE = 512;
const { id: pageId, width, height } = state.page;

export const topLevel = Math.max(Math.ceil(Math.log2(Math.max(width, height) / TILE)), 0);
export const map = L.map("facsimile", {
  crs: L.CRS.Simple, minZoom: -1, maxZoom: topLevel + 3, zoomSnap: 0, attributionControl: false, keyboard: false, fadeAnimation: false,
});
export const placeOf = (point) => map.unproject(point, topLevel);
export const boundsOf = ([x1, y1, x2, y2]) => L.latLngBounds(placeOf([x1, y1]), placeOf([x2, y2]));
const pointOf = (place) => map.project(place, topLevel).round();
const whole = boundsOf([0, 0, width, height]);
const corners = (bounds) => [bounds.getNorthWest(), bounds.getNorthEast(), bounds.getSouthEast(), bounds.getSouthWest()];
const ordered = ([x1, y1, x2, y2]) => [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)].map(Math.round);

export const showWholePage = () => map.fitBounds(whole, { padding: [16, 16], animate: false });
export const cropUrl = ([x1, y1, x2, y2]) =>
  `/pages/${pageId}/crops/${ordered([Math.max(x1, 0), Math.max(y1, 0), Math.min(x2, width), Math.min(y2, height)])}.jpg`;

showWholePage();
L.tileLayer(`/pages/${pageId}/tiles/{z}/{x}/{y}.jpg`, { tileSize: TILE, bounds: whole, minZoom: -1, minNativeZoom: 0, maxNativeZoom: topLevel }).addTo(map);
// Tiles at the edges are filled out beyond the page.
L.polygon([corners(whole.pad(30)), corners(whole)], { stroke: false, fillColor: "var(--well)", fillOpacity: 1, interactive: false }).addTo(map);

const outline = L.rectangle(whole, { className: "region-box pointed", interactive: false });
let finishDrawing = null;
let isDragging = false;
let isHolding = false;

/** From the press, and not from the first move: a grip that was drawn afresh between the two would be lost. */
function hold() {
  isHolding = true;
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (isHolding = false), { once: true });
}

export const isBusy = () => isHolding || isDragging || Boolean(finishDrawing);

/** A grip at `point`. `boxAt` gives the box that dragging it to x, y would make, and `onDrop` gets the last. */
export function handle(point, boxAt, onDrop, className = "handle") {
  const marker = L.marker(placeOf(point), { icon: L.divIcon({ className, iconSize: [12, 12] }), draggable: true, keyboard: false });
  const box = () => ordered(boxAt(pointOf(marker.getLatLng())));
  return marker
    .on("add", () => marker.getElement().addEventListener("pointerdown", hold))
    .on("dragstart", () => (isDragging = true))
    .on("drag", () => outline.setBounds(boundsOf(box())).addTo(map))
    .on("dragend", () => {
      isDragging = false;
      outline.remove();
      onDrop(box());
    });
}

/** Resolves to the box that the person drags, or to null if they give up. */
export function drawBox() {
  cancelDrawing();
  const container = $("#facsimile");
  const stop = new AbortController();
  const listen = (type, listener) => container.addEventListener(type, listener, { signal: stop.signal });
  const at = (event) => Object.values(pointOf(map.mouseEventToLatLng(event)));
  let start = null;
  container.classList.add("drawing");
  map.dragging.disable();
  return new Promise((resolve) => {
    finishDrawing = (box) => {
      stop.abort();
      outline.remove();
      container.classList.remove("drawing");
      map.dragging.enable();
      finishDrawing = null;
      resolve(box);
    };
    listen("pointerdown", (event) => {
      if (event.target.closest(".leaflet-control")) return;
      start = at(event);
      container.setPointerCapture(event.pointerId);
    });
    listen("pointermove", (event) => start && outline.setBounds(boundsOf([...start, ...at(event)])).addTo(map));
    listen("pointerup", (event) => start && finishDrawing(ordered([...start, ...at(event)])));
  });
}

/** Says whether there was any drawing to cancel. */
export function cancelDrawing() {
  const wasDrawing = Boolean(finishDrawing);
  finishDrawing?.(null);
  return wasDrawing;
}
