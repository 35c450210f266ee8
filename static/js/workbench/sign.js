// The selected glyph: its reading, the machine's candidates, the picker and the marks.

import { request } from "./api.js";
import { adding } from "./boxes.js";
import { $, $$, cropped, element, fill, isEgyptian, paint, picture } from "./dom.js";
import { cropUrl, drawBox } from "./map.js";
import { onChange, outbox, regionHere, selectedGlyph, state, update, write, writeGlyph, writeText } from "./store.js";

const KINDS = { name: "The owner’s name", lacuna: "Lacuna", line_number: "Line number", note: "Note" };
const WORDED = ["note", "line_number"];
const [picker, footnote] = [$("#picker"), $("#footnote textarea")];
const percent = (share) => (share > 0.995 ? ">99%" : share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
const facing = () => regionHere(state.draft)?.faces;

// In another script the machine finds signs that it cannot name. In an Egyptian text, what it cannot name is Latin writing.
const isUnnamed = ({ kind, code }) => kind === "note" && code === "?" && !isEgyptian();

export function labelOf({ kind, code }) {
  if (isUnnamed({ kind, code })) return "Not yet named";
  return kind === "sign" ? code : KINDS[kind] + (WORDED.includes(kind) ? `: ${code}` : "");
}

function change(verb, fields, patch, about) {
  if (selectedGlyph()) writeGlyph(verb, selectedGlyph(), fields, patch, about);
}

export const relabel = (code, kind = "sign") => change("relabel", { code, kind }, { code, kind }, `Read it as ${labelOf({ code, kind })}`);
export const remove = () => change("remove", {}, { is_deleted: true }, "Delete it");

export function accept() {
  change("accept", { code: selectedGlyph()?.code }, {});
  move(1);
}

export function pick(rank) {
  const candidate = selectedGlyph()?.prediction?.candidates[rank];
  if (candidate) relabel(candidate.code);
}

export function toggleMark(mark) {
  const own = selectedGlyph()?.marks ?? [];
  const marks = own.includes(mark) ? own.filter((other) => other !== mark) : [...own, mark];
  change("mark", { marks }, { marks }, `Mark it as ${marks.join(" and ") || "plain"}`);
}

export function makeInto(kind) {
  const glyph = selectedGlyph();
  const words = WORDED.includes(kind) ? prompt(KINDS[kind], WORDED.includes(glyph?.kind) && glyph.code !== "?" ? glyph.code : "") : "";
  if (words !== null) relabel({ name: "N", lacuna: "//" }[kind] ?? (words.trim() || "?"), kind);
}

export function move(by) {
  const glyph = state.draft.glyphs[state.draft.glyphs.indexOf(selectedGlyph()) + by];
  if (glyph) update({ glyphId: glyph.id });
}

export const shift = (by) => state.glyphId && writeText(`glyphs/${state.glyphId}/shift/`, state.draft, { by }, "Reorder a sign");
export const rejoin = (join) => state.glyphId && writeText(`glyphs/${state.glyphId}/rejoin/`, state.draft, { join }, "Regroup two signs");

export function choice(code, caption, properties) {
  return element("button", { type: "button", disabled: !state.mayEdit, ...properties }, picture(code, facing()), code, element("span", { className: "muted" }, ...caption));
}

function standing({ reviewed_by: reviewer, is_rejected: isRejected, prediction, kind, code }) {
  if (isUnnamed({ kind, code })) return "Press / to find its sign, or Shift N for a new one.";
  if (reviewer && (!prediction || prediction.code === "?")) return `Typed by ${reviewer}`;
  if (reviewer) return prediction.code === code ? `Checked by ${reviewer}` : `Corrected by ${reviewer}; the machine read ${prediction.code}`;
  if (!prediction) return "Being read…";
  if (isRejected) return "Picked out as wrong, and not yet put right";
  return code === "?" ? "Found by the machine. Type what it says, or delete it." : `Read by the machine, ${percent(prediction.confidence)} sure`;
}

let shown = {};

onChange(() => {
  const glyph = selectedGlyph();
  const look = JSON.stringify(glyph);
  $("#sign").hidden = !glyph;
  if (!glyph) return;
  if (!outbox.pending.length && state.draft.svg.includes("<image")) {
    for (const { code, box, reviewed_by: reviewer } of state.draft.glyphs) if (box && reviewer) cropped.add(code);
  }
  const isSign = glyph.kind === "sign";
  $("#sign-picture").hidden = !isSign;
  if (isSign) paint($("#sign-picture"), glyph.code, facing());
  if (look === shown.look) return;
  $("#sign-code").textContent = labelOf(glyph);
  $("#sign-state").textContent = standing(glyph);
  $("#candidates").replaceChildren(
    ...(glyph.prediction?.candidates ?? []).map(({ code, confidence }, rank) =>
      choice(code, [element("kbd", {}, rank + 1), ` ${percent(confidence)}`], { ariaPressed: code === glyph.code, onclick: () => pick(rank) }),
    ),
  );
  for (const button of $$("[data-mark]")) button.ariaPressed = glyph.marks.includes(button.dataset.mark);
  $("#footnote").hidden = glyph.kind !== "note" || isUnnamed(glyph);
  $("#footnote img").hidden = !glyph.footnote?.box;
  if (glyph.footnote?.box) $("#footnote img").src = cropUrl(glyph.footnote.box);
  fill(footnote, glyph.footnote?.text ?? "", { force: glyph.id !== shown.id });
  if (glyph.id !== shown.id) picker.reset();
  shown = { look, id: glyph.id };
});

let isInserting = false;

function prompted(inserting) {
  isInserting = inserting;
  picker.query.placeholder = `${inserting ? "A sign to put after this one" : "Another sign"}: ${isEgyptian() ? "code, mnemonic, group or description" : "code or name"}`;
}

prompted(false);

export function find({ inserting }) {
  prompted(inserting);
  picker.query.focus();
}

/** With `search` the server takes its best match, so that the keys typed next need not wait for the list. */
function take(code, search) {
  if (isInserting) adding(write(`glyphs/${state.glyphId}/insert/`, { code, search }, { texts: [state.draft.id], about: `Insert ${code}` }));
  else if (search) change("relabel", { code, search }, {}, `Read it as ${code}`);
  else relabel(code);
  picker.reset();
  prompted(false);
  $("#typeset").focus();
}

function offerAsNew(code) {
  const onclick = () => {
    picker.reset();
    $("#own-sign").dispatchEvent(new CustomEvent("offered", { detail: code }));
  };
  return element("button", { type: "button", className: "new", onclick }, `Add “${code}” to the sign list`);
}

picker.onreset = () => $("#found").replaceChildren();
picker.oninput = async () => {
  const query = picker.query.value;
  const found = await request(`projects/${state.project}/signs/search/?q=${encodeURIComponent(query)}`).catch(() => []);
  if (query !== picker.query.value) return;
  $("#found").replaceChildren(...found.map(({ code, mnemonics, description }) => choice(code, [mnemonics[0] ?? ""], { title: description, onclick: () => take(code, false) })));
  if (query.trim() && !isInserting && !found.some(({ code }) => code === query.trim()) && !(isEgyptian() && found.length)) $("#found").append(offerAsNew(query.trim()));
};
picker.onsubmit = (event) => {
  event.preventDefault();
  if (picker.query.value.trim()) take(picker.query.value.trim(), true);
};

function linkFootnote(glyph, fields) {
  const linked = { box: null, text: "", ...glyph.footnote, ...fields };
  writeGlyph("footnote", glyph, linked, { footnote: linked }, "Link its footnote");
}

// The field is left before the selection moves, so its glyph is still the one shown.
footnote.onchange = () => linkFootnote(state.draft.glyphs.find(({ id }) => id === shown.id), { text: footnote.value });
$("#footnote button").onclick = async () => {
  const box = await drawBox();
  if (box && selectedGlyph()) linkFootnote(selectedGlyph(), { box });
};
for (const button of $$("[data-mark]")) button.onclick = () => toggleMark(button.dataset.mark);
