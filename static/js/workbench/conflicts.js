// A write of ours that met somebody else's: both readings, and one key to settle it.

import { $, element, picture } from "./dom.js";
import { labelOf } from "./sign.js";
import { onChange, open, outbox, state, update, versionOf, write } from "./store.js";

const current = () => outbox.conflicts.find(({ page }) => page === state.page.id);
const isShown = () => Boolean(current()) && state.draft?.id === current().texts[0];
const glyphOf = (conflict) => state.draft.glyphs.find(({ id }) => id === conflict.glyph);

export function keepTheirs() {
  if (!current()) return;
  outbox.drop(current());
  update();
}

export function keepMine() {
  if (!isShown() || $("#keep-mine").hidden) return;
  const { path, body, texts, glyph, patch, about } = current();
  const version = glyph ? glyphOf(current()).version : versionOf(state.draft);
  outbox.drop(current());
  write(path, { ...body, version }, { texts, glyph, patch, about });
}

const reading = (glyph) => (glyph.kind === "sign" ? [picture(glyph.code), " "] : []);

function theirs(conflict) {
  const { changed_by: last, mdc, transliteration, translation } = state.draft;
  const glyph = glyphOf(conflict);
  if (glyph) return [`${glyph.reviewed_by ?? last}: `, ...reading(glyph), [labelOf(glyph), ...glyph.marks].join(", ")];
  if (conflict.glyph) return [`${last} has deleted the sign.`];
  return [`${last}: ${"translation" in conflict.body ? `“${transliteration}”, “${translation}”` : mdc}`];
}

let announced = null;

onChange(() => {
  const conflict = current();
  const elsewhere = outbox.conflicts.find(({ page }) => page !== state.page.id);
  $("#conflict").hidden = !conflict;
  $("#conflict-elsewhere").hidden = !elsewhere;
  if (elsewhere) $("#conflict-elsewhere a").href = `/pages/${elsewhere.page}/`;
  if (!conflict) return;
  $("#mine").replaceChildren("You: ", ...(conflict.patch?.code ? reading(conflict.patch) : []), conflict.about);
  $("#theirs").replaceChildren(...(isShown() ? theirs(conflict) : [element("button", { onclick: () => open(conflict.texts[0]) }, "Open the text")]));
  $("#keep-mine").hidden = !isShown() || (Boolean(conflict.glyph) && !glyphOf(conflict));
  if (conflict !== announced && isShown() && glyphOf(conflict)) queueMicrotask(() => update({ glyphId: conflict.glyph }));
  announced = conflict;
});

$("#keep-mine").onclick = keepMine;
$("#keep-theirs").onclick = keepTheirs;
