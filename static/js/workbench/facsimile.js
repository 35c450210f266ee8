// What lies on the page: its regions, the cuts between its sections, and the open text's glyphs.

import { changeRegion, moveBox, nudged, recut } from "./boxes.js";
import { isDoubtful } from "./doubts.js";
import { cutsOf, gridOf } from "./grid.js";
import { boundsOf, handle, isBusy, map, placeOf, showWholePage, topLevel } from "./map.js";
import { isCited, isHere, onChange, open, regionHere, selectedGlyph, state, update } from "./store.js";

const QUADRAT_ON_SCREEN = 68; // Pixels, when a text is opened.
const [regions, glyphs, grips] = Array.from({ length: 3 }, () => L.layerGroup().addTo(map));
let shown = {};
let drawn = {};

function addBox(layer, box, classes, onClick) {
  const className = classes.filter(Boolean).join(" ");
  return L.rectangle(boundsOf(box), { className }).on("click", () => isBusy() || onClick()).addTo(layer);
}

function addCorners(layer, [x1, y1, x2, y2], onDrop) {
  handle([x1, y1], ({ x, y }) => [x, y, x2, y2], onDrop).addTo(layer);
  handle([x2, y2], ({ x, y }) => [x1, y1, x, y], onDrop).addTo(layer);
}

function drawRegions() {
  const { draft, page } = state;
  regions.clearLayers();
  drawn = {}; // Glyphs must be drawn after regions, to lie on top of them.
  page.transcriptions.forEach((text, index) => {
    const isOpen = text.id === draft?.id;
    for (const { box } of text.regions.filter((region) => region.page === page.id)) {
      const classes = ["region-box", text.status, !isCited(text) && "uncited", isOpen && "open", text.id === state.pointed && "pointed"];
      addBox(regions, box, classes, () => isOpen || open(text.id));
      const icon = L.divIcon({ className: "region-number", html: String(index + 1), iconSize: [20, 16], iconAnchor: [0, 16] });
      if (!draft) L.marker(placeOf(box.slice(0, 2)), { icon, keyboard: false, interactive: false }).addTo(regions);
    }
  });
  if (!state.mayEdit) return;
  if (draft && regionHere(draft)) addCorners(regions, regionHere(draft).box, (box) => changeRegion("change", { box }));
  for (const cut of draft ? [] : cutsOf(gridOf(page.transcriptions, page.id))) {
    L.polyline([placeOf([cut.x1, cut.y]), placeOf([cut.x2, cut.y])], { className: "cut", interactive: false }).addTo(regions);
    handle([cut.x2, cut.y], ({ y }) => [cut.x1, y, cut.x2, y], ([, y]) => recut(cut, y), "handle for-cut").addTo(regions);
  }
}

/** Most keys leave every box where it is, and then only the classes change. */
function drawGlyphs() {
  const area = ({ box: [x1, y1, x2, y2] }) => (x2 - x1) * (y2 - y1);
  const here = state.draft?.glyphs.filter(isHere).sort((a, b) => area(b) - area(a)) ?? [];
  const look = JSON.stringify(here.map((glyph) => [glyph.id, nudged(glyph)]));
  if (look !== drawn.look) {
    glyphs.clearLayers();
    drawn = { look, boxes: here.map((glyph) => addBox(glyphs, nudged(glyph), ["glyph-box"], () => update({ glyphId: glyph.id }))) };
  }
  grips.clearLayers();
  here.forEach((glyph, index) => {
    const [isSelected, { classList }] = [glyph.id === state.glyphId, drawn.boxes[index].getElement()];
    classList.toggle("doubtful", Boolean(isDoubtful(glyph)));
    classList.toggle("selected", isSelected);
    if (isSelected && state.mayEdit) addGrips(glyph);
  });
}

function addGrips(glyph) {
  const box = nudged(glyph);
  const [x1, y1, x2, y2] = box;
  addCorners(grips, box, (moved) => moveBox(glyph, moved));
  handle([x2, y1], ({ x, y }) => [x - (x2 - x1), y, x, y + (y2 - y1)], (moved) => moveBox(glyph, moved), "handle for-moving").addTo(grips);
}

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
    map.panInside(boundsOf(selectedGlyph().box).getCenter(), { padding: [120, 120], animate: false });
  }
}

onChange(() => {
  if (isBusy()) return;
  const { page, draft, pointed } = state;
  const look = JSON.stringify([draft?.id, pointed, page.transcriptions.map((text) => [text.status, isCited(text), text.regions])]);
  if (look !== shown.look || !draft) drawRegions();
  drawGlyphs();
  follow();
  shown = { look, text: draft?.id, glyph: state.glyphId };
});
