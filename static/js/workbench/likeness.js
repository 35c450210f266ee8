// What other signs say about the selected one: why it was read so, and which want the same correction.

import { request } from "./api.js";
import { $, $$, element } from "./dom.js";
import { addCommand } from "./keys.js";
import { labelOf } from "./sign.js";
import { onChange, outbox, selectedGlyph, state, write } from "./store.js";

const [offer, dialog, why] = [$("#fix-others"), $("#fixing"), $("#why")];
const crop = (tile) => element("img", { src: tile.crop, alt: "", loading: "lazy", className: tile.is_mirrored && state.isEgyptian ? "mirrored" : "" });
const fetched = (glyph, what) => request(`glyphs/${glyph.id}/${what}/`).catch(() => []);

// The offer stays while the reviewer goes on through the text, until the next correction takes its place.
let corrected = null;

async function lookForOthers(glyph) {
  const asked = (corrected = { glyph, text: state.draft.id, others: [] });
  offer.hidden = true;
  asked.others = await fetched(glyph, "look-alikes");
  if (asked !== corrected) return;
  const { length } = asked.others;
  offer.hidden = !length;
  $("span", offer).textContent = `Fix the ${length > 1 ? `${length} others` : "other"} like this ${labelOf(glyph)}`;
}

function showOthers() {
  if (offer.hidden || !state.mayEdit) return;
  $("h2", dialog).textContent = `Read these as ${labelOf(corrected.glyph)}`;
  $("ul", dialog).replaceChildren(
    ...corrected.others.map((tile) => {
      const box = element("input", { type: "checkbox", value: tile.id });
      return element("li", {}, element("label", { title: tile.citation }, crop(tile), element("span", { className: "muted" }, box, " Not this")));
    }),
  );
  dialog.returnValue = "";
  dialog.showModal();
}

dialog.onkeydown = (event) => event.stopPropagation();
dialog.onclose = () => {
  const others = $$("input:not(:checked)", dialog).map(({ value }) => Number(value));
  $("#typeset").focus();
  if (dialog.returnValue !== "fix" || !others.length || !corrected) return;
  offer.hidden = true;
  write(`glyphs/${corrected.glyph.id}/fix/`, { code: corrected.glyph.code, others }, { texts: [] });
};
offer.onclick = showOthers;

function account({ prediction }) {
  if (!prediction) return "The machine has not read it.";
  const own = prediction.unaided ?? prediction;
  const alone = own.code === "?" ? "The model alone named no sign here." : `The model alone read ${labelOf(own)}, ${Math.round(own.confidence * 100)}% sure.`;
  return `${alone} ${prediction.unaided ? "Exemplars changed that." : ""} (Model ${prediction.model}.)`;
}

let explained = null;

async function explain() {
  const glyph = selectedGlyph();
  const look = JSON.stringify([glyph?.id, glyph?.box, glyph?.prediction]);
  if (!why.open || !glyph || look === explained) return;
  explained = look;
  $(":scope > a", why).href = `/glyphs/${glyph.id}/similar/`;
  const tiles = await fetched(glyph, "reasons");
  if (look !== explained) return;
  $("p", why).textContent = `${account(glyph)} ${tiles.length ? "The nearest exemplars, and their likeness:" : "People have confirmed no sign to compare it with."}`;
  const link = (tile) => element("a", { href: tile.place, title: tile.citation }, crop(tile), tile.code, element("span", { className: "muted" }, tile.likeness.toFixed(2)));
  $("ul", why).replaceChildren(...tiles.map((tile) => element("li", {}, link(tile))));
}

const isCorrection = (glyph) => glyph?.box && glyph.reviewed_by && glyph.prediction && glyph.prediction.code !== glyph.code;
let unsent = null; // A correction that the server has yet to answer.

why.ontoggle = explain;
onChange(() => {
  const glyph = selectedGlyph();
  const current = (old) => state.draft?.glyphs.find(({ id }) => id === old?.id);
  why.hidden = !glyph?.box;
  explain();
  if (corrected && current(corrected.glyph)?.code !== corrected.glyph.code) [corrected, offer.hidden] = [null, true];
  if (state.mayEdit && isCorrection(glyph) && glyph.id !== corrected?.glyph.id) unsent = glyph;
  if (!unsent || outbox.pending.length) return;
  if (isCorrection(current(unsent))) lookForOthers(current(unsent));
  unsent = null;
});

addCommand("Signs", ["Shift F"], "Fix the others like a corrected sign", showOthers);
addCommand("Signs", ["Shift W"], "Why this reading", () => why.toggleAttribute("open"));
