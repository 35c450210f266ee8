// Comment threads on the open text and its glyphs.

import { $, credit, element } from "./dom.js";
import { labelOf } from "./sign.js";
import { onChange, selectedGlyph, state, update, write } from "./store.js";

const [details, form] = [$("#comments"), $("#comments > form")];
const say = (path, body) => write(path, body, { stack: null });
let shown = {};

export function startComment() {
  details.open = true;
  form.text.focus();
}

function thread(first, all) {
  const glyph = state.draft.glyphs.find(({ id }) => id === first.glyph);
  const said = [first, ...all.filter(({ parent }) => parent === first.id)];
  const input = element("input", { className: "grow", placeholder: "Reply", ariaLabel: "Reply", required: true });
  const resolve = element("button", { type: "button", hidden: first.is_resolved, onclick: () => say(`comments/${first.id}/resolve/`, {}) }, "Resolve");
  const onsubmit = (event) => {
    event.preventDefault();
    say(`comments/${first.id}/reply/`, { text: input.value });
    input.value = "";
  };
  return element(
    "li",
    { className: first.is_resolved ? "resolved" : "" },
    glyph ? element("button", { className: "quiet", onclick: () => update({ glyphId: glyph.id }) }, `On ${labelOf(glyph)}`) : "",
    first.is_resolved ? "✓ Resolved" : "",
    ...said.map(({ text, author, created_at: at }) => element("blockquote", {}, text, credit(author, at))),
    element("form", { className: "row edits", onsubmit }, input, resolve),
  );
}

onChange(() => {
  const { draft } = state;
  if (!draft) return;
  form.elements.glyph.disabled = !selectedGlyph();
  const look = JSON.stringify([draft.id, draft.comments]);
  if (look === shown.look) return;
  const threads = draft.comments.filter(({ parent }) => !parent);
  const unresolved = threads.filter((first) => !first.is_resolved).length;
  $("summary", details).textContent = unresolved ? `Comments (${unresolved} open)` : "Comments";
  $("ol", details).replaceChildren(...threads.map((first) => thread(first, draft.comments)));
  if (draft.id !== shown.id || unresolved) details.open = unresolved > 0;
  shown = { look, id: draft.id };
});

form.onsubmit = (event) => {
  event.preventDefault();
  say(`drafts/${state.draft.id}/comment/`, { text: form.text.value, glyph: event.submitter.name === "glyph" ? state.glyphId : null });
  form.reset();
  $("#typeset").focus();
};
