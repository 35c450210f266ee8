// Starts the workbench, and keeps its status line.

import { settle } from "./boxes.js";
import { $ } from "./dom.js";
import "./facsimile.js";
import "./history.js";
import "./keys.js";
import "./setup.js";
import { onChange, open, outbox, poll, state, update } from "./store.js";
import { hasUnsavedText } from "./text.js";

function saving() {
  const count = outbox.pending.length;
  if (outbox.obstacle) return `${outbox.obstacle} ${count} change${count > 1 ? "s are" : " is"} kept in this browser, to be sent later.`;
  return count ? "Saving…" : state.saved ? "Saved" : "";
}

function company() {
  const place = (id) => state.page.transcriptions.findIndex((text) => text.id === id) + 1;
  const where = (id) => (id && id === state.draft?.id ? " in this text" : place(id) ? ` in region ${place(id)}` : "");
  return state.others.length ? `Also here: ${state.others.map(({ name, transcription }) => name + where(transcription)).join(", ")}` : "";
}

onChange(() => {
  const problem = state.problem || state.page.failure;
  Object.assign($("#problem"), { hidden: !problem, textContent: problem });
  $("#page-label").textContent = state.page.label;
  $("#saving").textContent = saving();
  $("#company").textContent = company();
});

function openLinked() {
  const [linked, glyphId] = location.hash.slice(1).split("-").map(Number);
  const id = outbox.conflicts.find(({ page }) => page === state.page.id)?.texts[0] ?? linked;
  if (state.page.transcriptions.some((text) => text.id === id)) open(id, glyphId);
}

addEventListener("hashchange", openLinked);
addEventListener("pagehide", settle);
addEventListener("beforeunload", (event) => hasUnsavedText() && event.preventDefault());
update();
openLinked();
outbox.send();
poll();
