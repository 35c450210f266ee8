// The histories of the selected glyph and of the open text, fetched while they are unfolded.

import { request } from "./api.js";
import { $, credit, element, picture } from "./dom.js";
import { onChange, outbox, selectedGlyph, state, writeText } from "./store.js";

const SHOWN = ["code", "marks", "attestation", "transliteration", "translation", "text"];

const kindOf = ({ subject_id: id }) => state.draft?.glyphs.find((glyph) => glyph.id === id)?.kind;

function value(name, side, event) {
  const text = String(side[name]) || "nothing";
  return name === "code" && (side.kind ?? kindOf(event)) === "sign" ? [picture(text), ` ${text}`] : [text];
}

/** One action's events, as one line. */
function entry(events) {
  const main = events.find((event) => event.verb !== "edit") ?? events[0];
  const { phrase, by, at, before, after } = main;
  const name = SHOWN.find((each) => each in after);
  const change = name ? [": ", ...(before?.[name]?.length ? [...value(name, before, main), " → "] : []), ...value(name, after, main)] : [];
  const item = element("li", {}, phrase, ...change, credit(by ?? "The machine", at));
  const wording = events.find((event) => "mdc" in event.after);
  if (wording) {
    const typeset = element("img", { className: "type", src: `/events/${wording.id}/after.svg`, alt: wording.after.mdc, title: wording.after.mdc, loading: "lazy" });
    item.append(element("div", { className: "wordings", tabIndex: 0 }, typeset));
    const restore = () => writeText(`drafts/${state.draft.id}/restore/`, state.draft, { event: wording.id }, `Restore ${wording.after.mdc}`);
    if (wording.after.mdc !== state.draft?.mdc) item.append(element("button", { className: "edits", onclick: restore }, "Restore this"));
  }
  return item;
}

function keepFilled(details, subjectOf, kind) {
  let shown = null;
  async function refresh() {
    const subject = subjectOf();
    const look = subject && [subject.id, subject.version, state.draft.version, state.draft.comments.length].join();
    if (!details.open || !subject || look === shown || outbox.pending.length) return;
    shown = look;
    const events = await request(`${kind}/${subject.id}/history/`).catch(() => []);
    if (look === shown) $("ol", details).replaceChildren(...[...Map.groupBy(events, ({ action }) => action).values()].map(entry));
  }
  details.ontoggle = refresh;
  onChange(refresh);
}

keepFilled($("#sign-history"), selectedGlyph, "glyphs");
keepFilled($("#text-history"), () => state.draft, "drafts");
