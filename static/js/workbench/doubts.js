// Which signs want a person's eye, and in what order.

import { selectedGlyph, state, update } from "./store.js";

export const isDoubtful = (glyph) =>
  state.draft.status !== "verified" && !glyph.reviewed_by && (glyph.kind === "note" || glyph.is_rejected || !(glyph.prediction?.confidence >= state.sureFrom));

export function nextDoubtful() {
  const { glyphs } = state.draft;
  const after = glyphs.indexOf(selectedGlyph()) + 1;
  const glyph = [...glyphs.slice(after), ...glyphs.slice(0, after)].find(isDoubtful);
  if (glyph) update({ glyphId: glyph.id });
}
