// The open transcription: typeset, as MdC, with its glosses, its region and its way to verification.

import { request } from "./api.js";
import { $, $$, element, fill, isDirty } from "./dom.js";
import { drawBox } from "./facsimile.js";
import { expectReading, isCited, isDoubtful, onChange, open, regionHere, state, steps, takeStep, update, versionOf, write } from "./store.js";

const [typeset, mdc, gloss, settings] = ["#typeset", "#mdc", "#gloss", "#region"].map((selector) => $(selector));
// What was typed and not saved, by transcription, with the text that the typing began from.
const typing = new Map();
let shown = null;

export const hasUnsavedText = () => typing.size > 0 || [...gloss.elements].some(isDirty);

export function step(name) {
  if (typing.has(state.draft.id)) update({ problem: "Save or cancel the text that you have typed first." });
  else if (steps[name](state.draft)) takeStep(name, [state.draft]);
}

function hint(draft) {
  const doubtful = draft.glyphs.filter(isDoubtful).length;
  if (!draft.glyphs.length && state.page.is_reading) return "Reading…";
  if (draft.status === "verified") return `Revision ${draft.revision}. An edit reopens it.`;
  if (draft.status === "submitted") return steps.verify(draft) ? "Ready to be verified." : "Waits for another reviewer to verify it.";
  const progress = doubtful ? `${doubtful} doubtful; Space goes to the next.` : "No doubtful signs.";
  return isCited(draft) ? progress : `${progress} It needs a section and a witness.`;
}

onChange(() => {
  const { draft } = state;
  $("#text").hidden = !draft;
  if (draft && draft !== shown) show(draft, draft.id !== shown?.id);
  shown = draft;
  if (!draft) return;
  $("#text-hint").textContent = hint(draft);
  for (const button of $$("[data-step]")) button.hidden = !steps[button.dataset.step](draft);
  for (const glyph of draft.glyphs) {
    const drawn = $(`[data-ref="${glyph.id}"]`, typeset);
    drawn?.classList.toggle("doubtful", isDoubtful(glyph));
    if (drawn?.classList.toggle("selected", glyph.id === state.glyphId)) drawn.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
});

function show(draft, isAnother) {
  const region = regionHere(draft) ?? draft.regions[0];
  const number = state.page.transcriptions.findIndex(({ id }) => id === draft.id) + 1;
  $("#text-title").textContent = [draft.spell, draft.section, `${draft.witness} ${draft.copy}`.trim()].filter(Boolean).join(" · ") || `Region ${number}`;
  Object.assign($("#text-status"), { textContent: state.statuses[draft.status], className: `status ${draft.status}` });
  $("#text").classList.toggle("line", draft.regions[0].layout === "line");
  typeset.innerHTML = draft.svg; // The server escapes the text in it.
  mdc.defaultValue = draft.mdc;
  mdc.value = typing.get(draft.id)?.value ?? draft.mdc;
  $("#retype-actions").hidden = !typing.has(draft.id);
  $("#mdc-error").hidden = true;
  for (const field of gloss.elements) fill(field, draft[field.name], { force: isAnother });
  for (const name of ["layout", "faces"]) settings[name].value = region[name];
  settings.attestation.value = draft.attestation;
  settings.retrograde.checked = region.retrograde;
  $("#detach").hidden = draft.regions.length < 2;
  const elsewhere = draft.regions.filter(({ page }) => page !== state.page.id);
  $("#elsewhere").replaceChildren(...elsewhere.map(({ page, page_label: label }) => element("a", { href: `/pages/${page}/#${draft.id}` }, `Also on ${label}`)));
  if (isAnother) typeset.focus();
}

typeset.onclick = ({ target }) => {
  const drawn = target.closest("[data-ref]");
  if (drawn) update({ glyphId: Number(drawn.dataset.ref) });
};
$("#back").onclick = () => open(null);
for (const button of $$("[data-step]")) button.onclick = () => step(button.dataset.step);
for (const field of [mdc, ...gloss.elements, ...settings.elements]) field.disabled = !state.mayEdit;

mdc.oninput = async () => {
  const { draft } = state;
  const { value } = mdc;
  if (isDirty(mdc)) typing.set(draft.id, { from: typing.get(draft.id)?.from ?? draft, value });
  else typing.delete(draft.id);
  $("#retype-actions").hidden = !isDirty(mdc);
  const answer = await request(`drafts/${draft.id}/preview/`, { mdc: value }).catch((error) => error);
  if (mdc.value !== value || state.draft !== draft) return;
  Object.assign($("#mdc-error"), { hidden: Boolean(answer.svg), textContent: answer.message ?? "" });
  if (answer.svg) typeset.innerHTML = isDirty(mdc) ? answer.svg : draft.svg;
};
mdc.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  mdc.form.requestSubmit();
};

function stopTyping(id) {
  typing.delete(id);
  if (state.draft) show(state.draft, false);
  update();
}

mdc.form.onreset = () => stopTyping(state.draft.id);
mdc.form.onsubmit = async (event) => {
  event.preventDefault();
  const { draft } = state;
  const typed = typing.get(draft.id);
  if (!typed) return;
  const from = typed.from.mdc === draft.mdc ? draft : typed.from;
  const answer = await write(`drafts/${draft.id}/retype/`, () => ({ version: versionOf(from), mdc: typed.value }));
  if (answer.current) {
    typed.from = answer.current;
    update({ problem: `Meanwhile the text has become ${answer.current.mdc}. Yours is still in the field: save again to replace it, or cancel.` });
  } else if (answer.position !== undefined) mdc.setSelectionRange(answer.position, answer.position + 1);
  else if (!(answer instanceof Error) && typing.get(draft.id)?.value === typed.value) stopTyping(draft.id);
};

gloss.onchange = () => {
  const { draft } = state;
  const values = Object.fromEntries(new FormData(gloss));
  write(`drafts/${draft.id}/gloss/`, () => ({ version: versionOf(draft), ...values }));
};

function changeRegion(verb, fields = {}) {
  const { draft } = state;
  write(`regions/${regionHere(draft).id}/${verb}/`, () => ({ version: versionOf(draft), ...fields })).then(expectReading);
}

settings.onchange = ({ target: { name, type, value, checked } }) => {
  const { draft } = state;
  if (name === "attestation") write(`drafts/${draft.id}/attest/`, () => ({ version: versionOf(draft), attestation: value }));
  else changeRegion("change", { [name]: type === "checkbox" ? checked : value });
};
$("#redraw").onclick = async () => {
  const box = await drawBox();
  if (box) changeRegion("change", { box });
};
$("#detach").onclick = () => changeRegion("detach");
