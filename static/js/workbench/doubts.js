// Which signs want a person's eye, and in what order. The parallels decide only that, and never a reading.

import { selectedGlyph, state, update } from "./store.js";

const isOpen = (glyph) => state.draft.status !== "verified" && !glyph.reviewed_by;
const isUnsure = (glyph) => glyph.kind === "note" || glyph.is_rejected || !(glyph.prediction?.confidence >= state.sureFrom);

/** What the other witnesses have in a glyph's place, once parallels.js has asked. */
export const parallelOf = (glyph) => state.parallels?.get(glyph?.id);

const isDisputed = (glyph) => Boolean(parallelOf(glyph)?.is_disputed);

export const isDoubtful = (glyph) => isOpen(glyph) && (isUnsure(glyph) || isDisputed(glyph));

const broughtForward = new Set();

/** Signs that the machine and the parallels both doubt come first, once each. Then all come in reading order. */
export function nextDoubtful() {
  const { glyphs } = state.draft;
  const after = glyphs.indexOf(selectedGlyph()) + 1;
  const waiting = [...glyphs.slice(after), ...glyphs.slice(0, after)].filter(isDoubtful);
  const urgent = waiting.find((glyph) => isUnsure(glyph) && isDisputed(glyph) && !broughtForward.has(glyph.id) && glyph.id !== state.glyphId);
  if (urgent) broughtForward.add(urgent.id);
  const glyph = urgent ?? waiting[0];
  if (glyph) update({ glyphId: glyph.id });
}
