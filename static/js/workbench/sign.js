// The selected glyph: its reading, the machine's candidates, the picker and the marks.

import { request } from "./api.js";
import { $, $$, element, paint, picture } from "./dom.js";
import { isDoubtful, onChange, regionHere, selectedGlyph, state, update, versionOf, write } from "./store.js";

const KINDS = { name: "The owner’s name", lacuna: "Lacuna", line_number: "Line number", note: "Note" };
const picker = $("#picker");
const percent = (share) => (share > 0.995 ? ">99%" : share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
const facing = () => regionHere(state.draft)?.faces;

function change(verb, fieldsOf = () => ({})) {
  const glyph = selectedGlyph();
  if (glyph && state.mayEdit) write(`glyphs/${glyph.id}/${verb}/`, () => ({ version: versionOf(glyph), ...fieldsOf(glyph) }));
}

const latest = (glyph) => state.draft?.glyphs.find(({ id }) => id === glyph.id) ?? glyph;

export const relabel = (code, kind = "sign") => change("relabel", () => ({ code, kind }));
export const remove = () => change("remove");

export function accept() {
  change("accept", (glyph) => ({ code: latest(glyph).version === versionOf(glyph) ? latest(glyph).code : glyph.code }));
  move(1);
}

export function pick(rank) {
  const candidate = selectedGlyph()?.prediction?.candidates[rank];
  if (candidate) relabel(candidate.code);
}

export function toggleMark(mark) {
  change("mark", (glyph) => {
    const { marks } = latest(glyph);
    return { marks: marks.includes(mark) ? marks.filter((other) => other !== mark) : [...marks, mark] };
  });
}

export function move(by) {
  const glyph = state.draft.glyphs[state.draft.glyphs.indexOf(selectedGlyph()) + by];
  if (glyph) update({ glyphId: glyph.id });
}

export function nextDoubtful() {
  const { glyphs } = state.draft;
  const after = glyphs.indexOf(selectedGlyph()) + 1;
  const glyph = [...glyphs.slice(after), ...glyphs.slice(0, after)].find(isDoubtful);
  if (glyph) update({ glyphId: glyph.id });
}

function choice(code, caption, properties) {
  return element("button", { type: "button", disabled: !state.mayEdit, ...properties }, picture(code, facing()), code, element("span", { className: "muted" }, ...caption));
}

function standing({ reviewed_by: reviewer, prediction, code }) {
  if (!reviewer) return code === "?" ? "Found by the machine. Type what it says, or delete it." : `Read by the machine, ${percent(prediction.confidence)} sure`;
  if (!prediction) return `Typed by ${reviewer}`;
  return prediction.code === code ? `Checked by ${reviewer}` : `Corrected by ${reviewer}; the machine read ${prediction.code}`;
}

let shown = null;

onChange(() => {
  const glyph = selectedGlyph();
  $("#sign").hidden = !glyph;
  if (!glyph || glyph === shown) return;
  if (glyph.id !== shown?.id) picker.reset();
  shown = glyph;
  const isSign = glyph.kind === "sign";
  $("#sign-picture").hidden = !isSign;
  if (isSign) paint($("#sign-picture"), glyph.code, facing());
  $("#sign-code").textContent = isSign ? glyph.code : KINDS[glyph.kind] + (["note", "line_number"].includes(glyph.kind) ? `: ${glyph.code}` : "");
  $("#sign-state").textContent = standing(glyph);
  $("#candidates").replaceChildren(
    ...(glyph.prediction?.candidates ?? []).map(({ code, confidence }, rank) =>
      choice(code, [element("kbd", {}, rank + 1), ` ${percent(confidence)}`], { ariaPressed: code === glyph.code, onclick: () => pick(rank) }),
    ),
  );
  for (const button of $$("[data-mark]")) button.ariaPressed = glyph.marks.includes(button.dataset.mark);
});

const search = (query) => request(`signs/?q=${encodeURIComponent(query)}`);

function take(code) {
  relabel(code);
  picker.reset();
  $("#typeset").focus();
}

picker.onreset = () => $("#found").replaceChildren();
picker.oninput = async () => {
  const query = picker.query.value;
  const found = await search(query);
  if (query !== picker.query.value) return;
  $("#found").replaceChildren(...found.map(({ code, mnemonics, description }) => choice(code, [mnemonics[0] ?? ""], { title: description, onclick: () => take(code) })));
};
picker.onsubmit = (event) => {
  event.preventDefault();
  const [glyph, query] = [selectedGlyph(), picker.query.value.trim()];
  if (!query) return;
  // The keys typed next belong to the text, so the field is left before the search is answered.
  write(`glyphs/${glyph.id}/relabel/`, async () => ({ version: versionOf(glyph), code: (await search(query))[0]?.code ?? query }));
  picker.reset();
  $("#typeset").focus();
};

$("#accept-sign").onclick = accept;
$("#delete-sign").onclick = remove;
for (const button of $$("[data-mark]")) button.onclick = () => toggleMark(button.dataset.mark);
for (const button of $$("[data-kind]")) {
  const { kind } = button.dataset;
  button.onclick = () => {
    const glyph = selectedGlyph();
    const words = ["note", "line_number"].includes(kind) ? prompt(KINDS[kind], glyph.kind === kind && glyph.code !== "?" ? glyph.code : "") : "";
    if (words !== null) relabel(words, kind);
  };
}
