// Changes to boxes: a glyph's, a region's, and a whole row's. The machine reads each again.

import { drawBox } from "./map.js";
import { expectReading, isHere, open, regionHere, selectedGlyph, state, update, versionOf, write, writeGlyph, writeText } from "./store.js";

const SETTLE_MS = 400; // Keys that come closer together than this are one move.
const size = (box, axis) => box[axis + 2] - box[axis];
let nudge = null;

export const nudged = (glyph) => (nudge?.glyph.id === glyph.id ? nudge.box : glyph.box);

export function moveBox(glyph, box) {
  writeGlyph("box", glyph, { box }, { box, outline: null, reviewed_by: glyph.reviewed_by }, "Move its box").then(expectReading);
}

/** Moves the selected box by a step, or with `resize` only its right or bottom edge. */
export function nudgeBox(dx, dy, { resize }) {
  const glyph = selectedGlyph();
  if (!isHere(glyph) || !state.mayEdit) return;
  const box = nudged(glyph);
  const step = Math.max(Math.round(Math.max(size(glyph.box, 0), size(glyph.box, 1)) / 16), 1);
  const moved = box.map((edge, index) => edge + (resize && index < 2 ? 0 : step * (index % 2 ? dy : dx)));
  if (size(moved, 0) < 2 || size(moved, 1) < 2) return;
  clearTimeout(nudge?.timer);
  nudge = { glyph, box: moved, timer: setTimeout(settle, SETTLE_MS) };
  update();
}

export function settle() {
  if (!nudge) return;
  const { glyph, box, timer } = nudge;
  clearTimeout(timer);
  nudge = null;
  moveBox(glyph, box);
}

/** Sends a write that adds a glyph to the open text, and selects that glyph. */
export async function adding(answered) {
  const known = new Set(state.draft.glyphs.map(({ id }) => id));
  const added = (await answered).glyphs?.find(({ id }) => !known.has(id));
  expectReading();
  if (added && state.draft?.glyphs.some(({ id }) => id === added.id)) update({ glyphId: added.id });
}

const addBox = (box) => adding(write(`regions/${regionHere(state.draft).id}/add_box/`, { box }, { texts: [state.draft.id] }));

/** A typed sign gets the box. Otherwise it is a new sign's. */
export async function drawSign() {
  const [box, glyph] = [await drawBox(), selectedGlyph()];
  if (box && state.draft) glyph && !glyph.box ? moveBox(glyph, box) : addBox(box);
}

/** For the keyboard: a box like the selected one, just after it, to be moved into place. */
export function addBoxAfter() {
  const [glyph, region] = [selectedGlyph(), regionHere(state.draft)];
  const last = state.draft.glyphs.slice(0, state.draft.glyphs.indexOf(glyph) + 1).findLast(isHere);
  const side = Math.min(size(region.box, 0), size(region.box, 1)) * 0.6;
  const [x1, y1, x2, y2] = last?.box ?? [region.box[0], region.box[1] - side, region.box[0] + side, region.box[1]];
  const leftwards = (region.faces === "right") !== region.retrograde;
  const [dx, dy] = region.layout === "line" && last ? [(x2 - x1) * (leftwards ? -1 : 1), 0] : [0, y2 - y1];
  const box = [x1 + dx, y1 + dy, x2 + dx, y2 + dy].map(Math.round);
  glyph && !glyph.box ? moveBox(glyph, box) : addBox(box);
}

export function split(across) {
  if (selectedGlyph()) adding(writeGlyph("split", selectedGlyph(), { across }, { reviewed_by: null }, "Split its box"));
}

export function merge() {
  const { glyphs } = state.draft;
  const [glyph, other] = glyphs.slice(glyphs.indexOf(selectedGlyph()));
  if (other) writeGlyph("merge", glyph, { other: other.id, other_version: other.version }, { reviewed_by: null }).then(expectReading);
}

export function changeRegion(verb, fields = {}) {
  writeText(`regions/${regionHere(state.draft).id}/${verb}/`, state.draft, fields, "Change its region").then(expectReading);
}

export function recut({ above, below }, y) {
  const moved = (cells, edge) => cells.map(({ text, region, box }) => ({ text, id: region.id, version: versionOf(text), box: box.with(edge, y) }));
  const cuts = [...moved(above, 3), ...moved(below, 1)];
  write(`pages/${state.page.id}/recut/`, { cuts: cuts.map(({ text, ...cut }) => cut) }, { texts: cuts.map(({ text }) => text.id) }).then(expectReading);
}

export const addRegion = (box) => write(`pages/${state.page.id}/draw/`, { box }).finally(expectReading);

export async function drawRegion() {
  const box = state.mayEdit && (await drawBox());
  const drawn = box && (await addRegion(box));
  if (drawn?.id) open(drawn.id);
}
