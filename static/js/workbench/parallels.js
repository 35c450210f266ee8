// What the section's other witnesses have in the selected sign's place, and the key that takes their reading.

import { request } from "./api.js";
import { adding } from "./boxes.js";
import { $, element, picture } from "./dom.js";
import { parallelOf } from "./doubts.js";
import { addCommand } from "./keys.js";
import { labelOf, relabel } from "./sign.js";
import { isCited, onChange, outbox, regionHere, selectedGlyph, state, update, write } from "./store.js";

const CROPS_SHOWN = 3;
const panel = $("#parallels");

const isSame = (reading, glyph) => reading.kind === glyph.kind && reading.code === glyph.code;
const offeredFor = (glyph) => parallelOf(glyph)?.readings.find((reading) => reading.kind && !isSame(reading, glyph));
const take = (reading) => reading && relabel(reading.code, reading.kind);
const insert = ({ code }) => adding(write(`glyphs/${state.glyphId}/insert/`, { code }, { texts: [state.draft.id], about: `Insert ${code}` }));

addCommand("Signs", [";"], "Take the parallels’ other reading", () => take(offeredFor(selectedGlyph())));

let asked = "";
/** All that the answer depends on, so that accepting a sign asks nothing. */
const questionOf = ({ mdc, attestation, spell, section, witness, copy, glyphs }) => JSON.stringify([mdc, attestation, spell, section, witness, copy, glyphs.map(({ id }) => id)]);

async function ask(draft) {
  const question = (asked = questionOf(draft));
  const found = await request(`drafts/${draft.id}/parallels/`).catch(() => null);
  if (asked !== question || !found) return;
  const parallels = new Map(found.glyphs.map((parallel) => [parallel.glyph, parallel]));
  if (found.section) $("#parallels-synopsis").href = `/sections/${found.section}/`;
  if (parallels.size || state.parallels?.size) update({ parallels });
}

function line(reading, caption, properties) {
  const { kind, code, witnesses } = reading;
  const drawn = kind === "sign" ? [picture(code, regionHere(state.draft)?.faces), code] : [kind ? labelOf(reading) : "Nothing"];
  const sigla = witnesses.map(({ witness, is_checked: isChecked }) =>
    element("span", isChecked ? {} : { className: "unchecked", title: "Nobody has checked this reading" }, witness),
  );
  const crops = witnesses.filter(({ glyph }) => glyph).slice(0, CROPS_SHOWN).map(({ witness, glyph }) =>
    element("a", { href: `/glyphs/${glyph}/`, target: "_blank" }, element("img", { src: `/glyphs/${glyph}/crop/`, alt: `${code} in ${witness}`, title: witness })),
  );
  const button = element("button", { type: "button", disabled: !state.mayEdit || !kind, ...properties }, ...drawn, ...caption);
  return element("li", {}, button, element("span", { className: "sigla grow" }, ...sigla), ...crops);
}

function verdict(glyph, { readings }) {
  const count = (some) => some.flatMap(({ witnesses }) => witnesses).length;
  const [agreeing, all] = [count(readings.filter((reading) => isSame(reading, glyph))), count(readings)];
  if (!all) return "The parallels are lost here";
  if (all === 1) return agreeing ? "The one parallel agrees" : "The one parallel differs";
  return agreeing === all ? `${all === 2 ? "Both" : `All ${all}`} parallels agree` : `${agreeing || "None"} of ${all} parallels agree${agreeing > 1 ? "" : "s"}`;
}

let shown = "";

function draw() {
  const glyph = state.draft && selectedGlyph();
  const parallel = parallelOf(glyph);
  const look = JSON.stringify([glyph?.kind, glyph?.code, parallel]);
  if (look === shown) return;
  shown = look;
  panel.hidden = !parallel;
  if (!parallel) return;
  const offered = offeredFor(glyph);
  $("#parallels-verdict").textContent = verdict(glyph, parallel);
  $("ul", panel).replaceChildren(
    ...parallel.readings.map((reading) =>
      line(reading, reading === offered ? [element("kbd", {}, ";")] : [], { ariaPressed: isSame(reading, glyph), onclick: () => take(reading) }),
    ),
    ...parallel.following.filter(({ kind }) => kind === "sign").map((reading) =>
      line(reading, [element("span", { className: "muted" }, "follows")], { title: "Insert it after this sign", onclick: () => insert(reading) }),
    ),
  );
}

function refresh() {
  const { draft } = state;
  if (!draft) asked = "";
  else if (!outbox.pending.length && asked !== questionOf(draft) && (isCited(draft) || state.parallels?.size)) ask(draft);
  draw();
}

onChange(refresh);
refresh();
