// Gives the selected glyph a code that is new to the project's sign list.

import { $ } from "./dom.js";
import { addCommand } from "./keys.js";
import { selectedGlyph, writeGlyph } from "./store.js";

const [panel, form] = [$("#own-sign"), $("#own-sign form")];

function begin(code) {
  panel.open = true;
  form.code.value = code;
  form.code.focus();
}

addCommand("Signs", ["Shift N"], "A sign that is not in the list", () => begin(""));
panel.addEventListener("offered", ({ detail }) => begin(detail));

form.onsubmit = async (event) => {
  event.preventDefault();
  const fields = { code: form.code.value, name: form.about.value };
  const answered = writeGlyph("teach", selectedGlyph(), fields, {}, `Read it as the new sign ${fields.code}`);
  form.reset();
  panel.open = false;
  $("#typeset").focus();
  if ((await answered) instanceof Error && !panel.open) {
    [form.code.value, form.about.value] = [fields.code, fields.name];
    panel.open = true;
  }
};
