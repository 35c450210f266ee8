// Has the machine find a box for each sign of a text that was typed, pasted or imported.

import { $, isDirty } from "./dom.js";
import { addCommand } from "./keys.js";
import { expectReading, onChange, state, update, writeText } from "./store.js";

let awaited = null; // The id of the text that a worker is aligning.

async function align() {
  const mdc = $("#mdc");
  if (isDirty(mdc)) mdc.form.requestSubmit();
  const { draft } = state;
  if ((await writeText(`drafts/${draft.id}/align/`, draft)) instanceof Error) return;
  awaited = draft.id;
  expectReading();
  update();
}

onChange(() => {
  if (!state.page.is_reading) awaited = null;
  const loose = state.draft?.glyphs.filter(({ box }) => !box).length;
  const standing = loose ? `${loose} of ${state.draft.glyphs.length} ${loose > 1 ? "have" : "has"} no box.` : "";
  $("#aligning span").textContent = awaited && awaited === state.draft?.id ? "Aligning…" : standing;
});

addCommand("The text", ["Shift M"], "Find a box for each typed sign", align);
