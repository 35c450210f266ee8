// The table of the page's regions, where each is given its spell, section and witness.

import { $, $$, fill, isDirty } from "./dom.js";
import { onChange, open, regionHere, seen, state, steps, takeStep, update, versionOf, write } from "./store.js";

const FIELDS = ["spell", "section", "witness", "copy", "position"];
const form = $("#citations");
const rows = new Map(); // By transcription id.

const field = (text, name) => $(`[name=${name}]`, rows.get(text.id));
const valueOf = (text, name) => field(text, name).value.trim() || field(text, name).placeholder;
const isChanged = (text) => FIELDS.some((name) => valueOf(text, name) !== text[name]);

function newRow(id) {
  const row = $("#citation-row").content.firstElementChild.cloneNode(true);
  const text = () => state.page.transcriptions.find((each) => each.id === id);
  $("[data-part=open]", row).onclick = () => open(id);
  $("[data-part=discard]", row).onclick = () => discard(text());
  row.onpointerenter = () => update({ pointed: id });
  row.addEventListener("focusin", () => update({ pointed: id }));
  for (const input of $$("input", row)) input.disabled = !state.mayEdit;
  rows.set(id, row);
  return row;
}

function discard(text) {
  if (text.status !== "draft" && !confirm("Somebody has worked on this region. Discard it with its text?")) return;
  write(`regions/${regionHere(text).id}/discard/`, () => ({ version: versionOf(text) }));
}

onChange(() => {
  const texts = state.page.transcriptions;
  $("#setup").hidden = Boolean(state.draft);
  for (const [id, row] of rows) {
    if (texts.some((text) => text.id === id)) continue;
    row.remove();
    rows.delete(id);
  }
  texts.forEach((text, index) => {
    const row = rows.get(text.id) ?? $("tbody", form).appendChild(newRow(text.id));
    Object.assign($("[data-part=open]", row), { textContent: index + 1, ariaLabel: `Open region ${index + 1}` });
    Object.assign($("[data-part=status]", row), { textContent: state.statuses[text.status], className: `status ${text.status}` });
    for (const name of FIELDS) fill(field(text, name), text[name]);
    if (text.copy || text.position) $("#show-copies").checked = true;
  });
  form.hidden = !texts.length;
  $("#setup-empty").hidden = texts.length > 0;
  $("#setup-empty").textContent = state.page.is_reading ? "Reading the page…" : "No hieroglyphs were found here. If there are some, draw a region around them.";
  for (const step of ["submit", "verify"]) {
    const count = texts.filter(steps[step]).length;
    Object.assign($(`#${step}-page`), { hidden: !count, textContent: `${step === "submit" ? "Submit" : "Verify"} ${count === texts.length ? "all " : ""}${count}` });
  }
  suggest();
});

/**
 * Offers values to regions that have no citation yet, as placeholders, which accepting takes.
 * Side by side, columns are witnesses of one section; one below another, they are sections of one witness.
 * A region with no witness is offered nothing, so that accepting leaves it alone.
 */
function suggest() {
  const texts = state.page.transcriptions;
  texts.forEach((text, index) => {
    const here = regionHere(text);
    const isColumn = here.layout !== "line";
    const earlier = texts.slice(0, index).reverse();
    const lined = (axis) => earlier.find((other) => overlap(regionHere(other).box, here.box, axis));
    const [beside, above] = isColumn ? [lined(1), lined(0)] : [];
    const offers = {
      spell: earlier[0] && valueOf(earlier[0], "spell"),
      section: beside && field(text, "witness").value !== valueOf(beside, "witness") ? valueOf(beside, "section") : "",
      witness: above && valueOf(above, "witness"),
    };
    if (!beside && above) offers.section = nextSection(valueOf(above, "section"));
    const isNew = FIELDS.every((name) => !text[name]);
    const isNamed = field(text, "witness").value.trim() || offers.witness;
    for (const [name, offer] of Object.entries(offers)) field(text, name).placeholder = (isNew && isNamed && offer) || "";
  });
  $("#accept").disabled = !texts.some(isChanged);
}

function overlap(a, b, axis) {
  const shared = Math.min(a[axis + 2], b[axis + 2]) - Math.max(a[axis], b[axis]);
  return shared > Math.min(a[axis + 2] - a[axis], b[axis + 2] - b[axis]) / 2;
}

function nextSection(reference) {
  const [, start, letter] = reference.match(/^(|.*[\d\s])([a-y])$/) ?? [];
  return letter ? start + String.fromCharCode(letter.charCodeAt(0) + 1) : "";
}

async function accept(continuing = []) {
  const texts = state.page.transcriptions.filter(isChanged);
  const values = texts.map((text) => {
    const typed = Object.fromEntries(FIELDS.map((name) => [name, valueOf(text, name)]));
    return { ...typed, position: isDirty(field(text, "position")) ? typed.position : null, continues: continuing.includes(text.id) };
  });
  const answer = await write(`pages/${state.page.id}/cite/`, () => ({ transcriptions: texts.map((text, index) => ({ ...seen(text), ...values[index] })) }));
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
  write(`pages/${state.page.id}/number/`, () => ({ number: value === "" ? null : Number(value) }));
};
