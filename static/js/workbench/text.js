// The open transcription: typeset, as MdC, with its glosses, its region and its way to verification.

import { request } from "./api.js";
import { changeRegion } from "./boxes.js";
import { $, $$, element, fill, isDirty, showStatus } from "./dom.js";
import { isDoubtful } from "./doubts.js";
import { isCited, onChange, regionHere, state, steps, takeStep, update, versionOf, write, writeText } from "./store.js";

const [typeset, mdc, gloss, settings] = ["#typeset", "#mdc", "#gloss", "#region"].map((selector) => $(selector));
// What was typed and not saved, by transcription, with the text that the typing began from.
const typing = new Map();
let shown = null;

export const hasUnsavedText = () => typing.size > 0 || [...gloss.elements].some(isDirty);

export function step(name) {
  const { draft } = state;
  if (typing.has(draft.id)) return update({ problem: "Save or cancel the text that you have typed first." });
  if (!steps[name](draft)) return;
  const reason = name === "send_back" ? prompt("What needs doing?")?.trim() : undefined;
  if (name !== "send_back" || reason) takeStep(name, [draft], { reason });
}

export function attest(attestation) {
  writeText(`drafts/${state.draft.id}/attest/`, state.draft, { attestation }, `Mark the text as ${attestation}`);
}

function hint(draft) {
  const doubtful = draft.glyphs.filter(isDoubtful).length;
  if (!draft.glyphs.length && state.page.is_reading) return "Reading…";
  if (draft.status === "verified") return "An edit reopens it.";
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
  const glyphs = new Map(draft.glyphs.map((glyph) => [String(glyph.id), glyph]));
  for (const drawn of $$("[data-ref]", typeset)) {
    const glyph = glyphs.get(drawn.dataset.ref);
    drawn.setAttribute("class", !glyph ? "deleted" : glyph.id === state.glyphId ? "selected" : isDoubtful(glyph) ? "doubtful" : "");
  }
  $(".selected", typeset)?.scrollIntoView({ block: "nearest", inline: "nearest" });
});

let drawnSvg = "";

function draw(svg) {
  if (svg !== drawnSvg) typeset.innerHTML = drawnSvg = svg; // The server escapes the text in it.
}

function show(draft, isAnother) {
  const region = regionHere(draft) ?? draft.regions[0];
  const number = state.page.transcriptions.findIndex(({ id }) => id === draft.id) + 1;
  const cited = [draft.spell, draft.section, `${draft.witness} ${draft.copy}`.trim()].filter(Boolean).join(" · ") || `Region ${number}`;
  const remarks = [draft.attestation !== "present" && draft.attestation, region.retrograde && "retrograde"].filter(Boolean).join(", ");
  $("#text-title").textContent = remarks ? `${cited} (${remarks})` : cited;
  showStatus($("#text-status"), draft, state.statuses);
  const [{ layout, box: [x1, y1, x2, y2] }] = draft.regions;
  $("#text").classList.toggle("line", layout ? layout === "line" : x2 - x1 > y2 - y1);
  draw(draft.svg);
  const value = typing.get(draft.id)?.value ?? draft.mdc;
  mdc.defaultValue = draft.mdc;
  if (mdc.value !== value) mdc.value = value;
  $("#retype-actions").hidden = !typing.has(draft.id);
  $("#mdc-error").hidden = true;
  for (const field of gloss.elements) fill(field, draft[field.name], { force: isAnother });
  for (const name of ["layout", "faces"]) settings[name].value = region[name];
  settings.attestation.value = draft.attestation;
  settings.retrograde.checked = region.retrograde;
  $("#detach").hidden = draft.regions.length < 2;
  $("#move-column").hidden = !draft.witness;
  const elsewhere = draft.regions.filter(({ page }) => page !== state.page.id);
  $("#elsewhere").replaceChildren(...elsewhere.map(({ page, page_label: label }) => element("a", { href: `/pages/${page}/#${draft.id}` }, `Also on ${label}`)));
  if (isAnother) typeset.focus();
}

typeset.onclick = ({ target }) => {
  const drawn = target.closest("[data-ref]");
  if (drawn) update({ glyphId: Number(drawn.dataset.ref) });
};
for (const button of $$("[data-step]")) button.onclick = () => step(button.dataset.step);
for (const field of [mdc, ...gloss.elements, ...settings.elements]) field.disabled = !state.mayEdit;

mdc.oninput = async () => {
  const { draft } = state;
  const { value } = mdc;
  if (isDirty(mdc)) typing.set(draft.id, { from: typing.get(draft.id)?.from ?? draft, value });
  else typing.delete(draft.id);
  $("#retype-actions").hidden = !isDirty(mdc);
  const answer = await request(`drafts/${draft.id}/preview/`, { mdc: value }).catch((error) => error);
  if (mdc.value !== value || state.draft?.id !== draft.id || answer instanceof TypeError) return;
  Object.assign($("#mdc-error"), { hidden: Boolean(answer.svg), textContent: answer.message ?? "" });
  if (answer.svg) draw(isDirty(mdc) ? answer.svg : state.draft.svg);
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

mdc.form.onreset = (event) => {
  event.preventDefault();
  stopTyping(state.draft.id);
};
mdc.form.onsubmit = async (event) => {
  event.preventDefault();
  const { draft } = state;
  const typed = typing.get(draft.id);
  if (!typed) return;
  // If the text has changed since the typing began, the old version is named, and so the change is shown as a conflict.
  const version = typed.from.mdc === draft.mdc ? versionOf(draft) : typed.from.version;
  const answer = await write(`drafts/${draft.id}/retype/`, { version, mdc: typed.value }, { texts: [draft.id], about: `Write ${typed.value}` });
  if (answer instanceof Error && answer.position !== undefined) mdc.setSelectionRange(answer.position, answer.position + 1);
  else if ((answer.code === "stale" || !(answer instanceof Error)) && typing.get(draft.id)?.value === typed.value) {
    stopTyping(draft.id);
    typeset.focus();
  }
};

gloss.onchange = () => {
  const values = Object.fromEntries(new FormData(gloss));
  writeText(`drafts/${state.draft.id}/gloss/`, state.draft, values, `Gloss it as “${Object.values(values).filter(Boolean).join("”, “")}”`);
};

settings.onchange = ({ target: { name, type, value, checked } }) => {
  if (name === "attestation") attest(value);
  else changeRegion("change", { [name]: type === "checkbox" ? checked : value });
};
$("#detach").onclick = () => changeRegion("detach");
$("#move-column").onsubmit = async (event) => {
  event.preventDefault();
  const fields = Object.fromEntries([...new FormData(event.target)].filter(([, value]) => value));
  if (!((await write(`drafts/${state.draft.id}/move_column/`, fields)) instanceof Error)) event.target.reset();
};
