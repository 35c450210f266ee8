// What is offered to regions that have no citation yet, from what has been typed on this page and from the page before.

import { gridOf } from "./grid.js";

function nextSection(reference) {
  const [, start, letters] = reference.match(/^(|.*[\d\s])([a-z]{1,2})$/) ?? [];
  if (!letters) return "";
  return start + (letters === "z" ? "aa" : String.fromCharCode(letters.charCodeAt(0) + 1).repeat(letters.length));
}

/**
 * `typed(text, name)` gives a field's content. Returns a Map from a text's id to { spell, section, witness, copy }.
 * A region that would have no witness is offered nothing, so that accepting leaves it alone.
 */
export function offersFor({ page, previous, lettered }, typed, { continues }) {
  const { rows, columns } = gridOf(page.transcriptions, page.id);
  const before = gridOf(previous?.transcriptions ?? [], previous?.id);
  const lastRow = before.rows.at(-1)?.map(({ text }) => text) ?? [];
  const given = (cells, name) => cells.map(({ text }) => typed(text, name)).find(Boolean);
  const offers = new Map();
  let spell = lastRow.findLast((text) => text.spell)?.spell ?? "";
  let section = "";
  rows.forEach((row, index) => {
    spell = given(row, "spell") ?? spell;
    const isContinued = continues && index === 0;
    const counted = index > (continues ? 1 : 0) || !lettered ? nextSection(section) : "a";
    section = given(row, "section") ?? (isContinued ? lastRow.find((text) => text.section)?.section ?? "" : counted);
    for (const { text, column } of row) {
      const named = columns[column].findLast((cell) => cell.row <= index && typed(cell.text, "witness"));
      const carried = before.columns.length === columns.length ? before.columns[column].at(-1).text : {};
      const [witness, copy] = named ? ["witness", "copy"].map((name) => typed(named.text, name)) : [carried.witness, carried.copy];
      if (witness) offers.set(text.id, { spell, section, witness, copy, continues: isContinued });
    }
  });
  // Lines are no grid, but a spell runs on through them.
  for (const text of page.transcriptions.filter(({ id }) => !rows.flat().some((cell) => cell.text.id === id))) {
    spell = typed(text, "spell") || spell;
    if (typed(text, "witness")) offers.set(text.id, { spell });
  }
  return offers;
}
