// The histories of the selected glyph and of the open text, fetched while they are unfolded.

import { request } from "./api.js";
import { $, element, picture } from "./dom.js";
import { onChange, selectedGlyph, state } from "./store.js";

const PHRASES = {
  accept: "Accepted", add: "Added", attest: "Attestation changed", change: "Region changed", cite: "Citation changed",
  delete: "Deleted", detach: "Region parted", discard: "Region discarded", draw: "Region drawn", edit: "Edited",
  gloss: "Glosses changed", join: "Regions joined", mark: "Marked", move: "Moved to another text", read: "Read",
  relabel: "Corrected", retype: "Typed", send_back: "Sent back", submit: "Submitted", verify: "Verified", withdraw: "Withdrawn",
};
const SHOWN = ["code", "marks", "mdc", "attestation", "transliteration", "translation"];
const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function value(name, side) {
  const text = String(side[name]) || "nothing";
  return name === "code" && /^[A-Z]\w*\d/.test(text) && (side.kind ?? "sign") === "sign" ? [picture(text), ` ${text}`] : [text];
}

function entry({ verb, by, at, before, after }) {
  const name = SHOWN.find((each) => each in after);
  const change = name ? [": ", ...(before?.[name]?.length ? [...value(name, before), " → "] : []), ...value(name, after)] : [];
  const credit = element("span", { className: "muted" }, `${by ?? "The machine"}, ${when.format(new Date(at))}`);
  return element("li", {}, PHRASES[verb] ?? verb, ...change, credit);
}

/** One line for each action: its one change to a glyph or region if that is all it did, else its change to the text. */
function byAction(events) {
  return [...Map.groupBy(events, ({ action }) => action).values()].map((group) => group.find((event) => event.verb !== "edit") ?? group[0]);
}

function keepFilled(details, subjectOf, kind) {
  let shown = null;
  async function refresh() {
    const subject = subjectOf();
    if (!details.open || !subject || subject === shown) return;
    shown = subject;
    const events = await request(`${kind}/${subject.id}/history/`);
    if (subject === shown) $("ol", details).replaceChildren(...byAction(events).map(entry));
  }
  details.ontoggle = refresh;
  onChange(refresh);
}

keepFilled($("#sign-history"), selectedGlyph, "glyphs");
keepFilled($("#text-history"), () => state.draft, "drafts");
