// The table of the page's regions, where each is given its spell, section and witness.

import { addRegion } from "./boxes.js";
import { $, $$, element, fill, isDirty, showStatus } from "./dom.js";
import { around, emptyCells, gridOf } from "./grid.js";
import { cropUrl } from "./map.js";
import { offersFor } from "./offers.js";
import { onChange, open, regionHere, state, steps, takeStep, update, versionOf, write, writeText } from "./store.js";

const FIELDS = ["spell", "section", "witness", "copy", "position"];
const form = $("#citations");
const rows = new Map(); // By transcription id.
let offers = new Map();

const field = (text, name) => $(`[name=${name}]`, rows.get(text.id));
const typed = (text, name) => field(text, name).value.trim();
const valueOf = (text, name) => typed(text, name) || field(text, name).placeholder;
const isChanged = (text) => FIELDS.some((name) => valueOf(text, name) !== text[name]);

function newRow(id) {
  const row = $("#citation-row").content.firstElementChild.cloneNode(true);
  const text = () => state.page.transcriptions.find((each) => each.id === id);
  $("[data-part=open]", row).onclick = () => open(id);
  $("[data-part=discard]", row).onclick = () => writeText(`regions/${regionHere(text()).id}/discard/`, text(), {});
  row.onpointerenter = () => update({ pointed: id });
  row.addEventListener("focusin", () => update({ pointed: id }));
  for (const input of $$("input", row)) input.disabled = !state.mayEdit;
  rows.set(id, row);
  return row;
}

/** The siglum stands above its column, so the top of each column is shown beside the witness to be confirmed. */
function showHeader(text, { rows: [first = []] }) {
  const image = $("img", rows.get(text.id));
  const cell = first.find((each) => each.text.id === text.id);
  const [breadth, top] = cell ? [cell.box[2] - cell.box[0], around(first)[1]] : [];
  image.hidden = !cell || top < breadth / 2;
  if (!image.hidden) image.src = cropUrl([cell.box[0] - breadth * 0.15, top - breadth * 0.9, cell.box[2] + breadth * 0.15, top]);
}

onChange(() => {
  const { transcriptions: texts, discarded, id: pageId } = state.page;
  $("#setup").hidden = Boolean(state.draft);
  if (state.draft) return;
  const [body, grid] = [$("tbody", form), gridOf(texts, pageId)];
  for (const [id, row] of rows) {
    if (texts.some((text) => text.id === id)) continue;
    row.remove();
    rows.delete(id);
  }
  texts.forEach((text, index) => {
    const row = rows.get(text.id) ?? newRow(text.id);
    if (body.children[index] !== row) body.insertBefore(row, body.children[index] ?? null);
    Object.assign($("[data-part=open]", row), { textContent: index + 1, ariaLabel: `Open region ${index + 1}` });
    showStatus($("[data-part=status]", row), text, state.statuses);
    const here = state.others.filter(({ transcription }) => transcription === text.id).map(({ name }) => name);
    $("[data-part=remarks]", row).textContent = [text.attestation !== "present" && text.attestation, text.open_threads && "open comments", ...here].filter(Boolean).join(", ");
    for (const name of FIELDS) fill(field(text, name), text[name]);
    if (text.copy || text.position) $("#show-copies").checked = true;
    showHeader(text, grid);
  });
  form.hidden = !texts.length;
  $("#setup-empty").hidden = texts.length > 0;
  $("#setup-empty").textContent = state.page.is_reading ? "Reading the page…" : "No hieroglyphs were found here. If there are some, draw a region around them.";
  for (const step of ["submit", "verify"]) {
    const count = texts.filter(steps[step]).length;
    Object.assign($(`#${step}-page`), { hidden: !count, textContent: `${step === "submit" ? "Submit" : "Verify"} ${count === texts.length ? "all " : ""}${count}` });
  }
  const empty = emptyCells(grid);
  Object.assign($("#add-cells"), { hidden: !empty.length, textContent: `Add ${empty.length} empty cell${empty.length > 1 ? "s" : ""}`, onclick: () => empty.forEach(addRegion) });
  $("#continues").parentElement.hidden = !state.previous?.transcriptions.some((text) => text.section);
  $("#discarded").hidden = !discarded.length;
  $("#discarded .row").replaceChildren(
    ...discarded.map(({ id, box }) => element("button", { onclick: () => write(`regions/${id}/restore/`, {}) }, element("img", { src: cropUrl(box), alt: "" }), " Bring back")),
  );
  suggest();
});

/** Offers are placeholders, which accepting takes. */
function suggest() {
  offers = offersFor(state, typed, { continues: $("#continues").checked });
  for (const text of state.page.transcriptions) {
    const isNew = FIELDS.every((name) => !text[name]);
    for (const name of FIELDS) field(text, name).placeholder = (isNew && offers.get(text.id)?.[name]) || "";
  }
  $("#accept").disabled = !state.page.transcriptions.some(isChanged);
}

async function accept(continuing = []) {
  const texts = state.page.transcriptions.filter(isChanged);
  const transcriptions = texts.map((text) => ({
    id: text.id,
    version: versionOf(text),
    ...Object.fromEntries(FIELDS.map((name) => [name, valueOf(text, name)])),
    position: isDirty(field(text, "position")) ? typed(text, "position") : null,
    continues: continuing.includes(text.id) || Boolean(offers.get(text.id)?.continues),
  }));
  const answer = await write(`pages/${state.page.id}/cite/`, { transcriptions }, { texts: texts.map(({ id }) => id) });
  if (answer.code === "taken") {
    const number = state.page.transcriptions.findIndex(({ id }) => id === answer.wanted_by) + 1;
    if (confirm(`${answer.message} Does region ${number} continue it?`)) accept([...continuing, answer.wanted_by]);
  } else if (!(answer instanceof Error)) {
    form.reset();
    update();
  }
}

form.oninput = suggest;
form.onsubmit = (event) => {
  event.preventDefault();
  accept();
};
form.onpointerleave = () => update({ pointed: null });
for (const step of ["submit", "verify"]) $(`#${step}-page`).onclick = () => takeStep(step, state.page.transcriptions.filter(steps[step]));

$("#numbering").onsubmit = (event) => {
  event.preventDefault();
  const { value } = event.target.number;
  write(`pages/${state.page.id}/number/`, { number: value === "" ? null : Number(value) }, { stack: null });
};
