// Starts the workbench, and binds its keys.

import { isSaving } from "./api.js";
import { $ } from "./dom.js";
import { cancelDrawing, drawBox, showWholePage } from "./facsimile.js";
import "./history.js";
import "./setup.js";
import * as sign from "./sign.js";
import { expectReading, onChange, open, poll, state, update, write } from "./store.js";
import { hasUnsavedText, step } from "./text.js";

async function drawRegion() {
  if (cancelDrawing() || !state.mayEdit) return;
  const box = await drawBox();
  const drawn = box && (await write(`pages/${state.page.id}/draw/`, () => ({ box })));
  if (!drawn?.id) return;
  expectReading();
  open(drawn.id);
}

function openNeighbour(by) {
  const texts = state.page.transcriptions;
  const text = texts[texts.findIndex(({ id }) => id === state.draft?.id) + by];
  if (text) open(text.id);
}

const PAGE_KEYS = {
  "]": () => openNeighbour(1),
  "[": () => openNeighbour(-1),
  r: drawRegion,
  "?": () => $("#help").togglePopover(),
  escape: () => cancelDrawing() || open(null),
};
const TEXT_KEYS = {
  arrowdown: () => sign.move(1),
  arrowup: () => sign.move(-1),
  arrowright: () => sign.move(runsLeftwards() ? -1 : 1),
  arrowleft: () => sign.move(runsLeftwards() ? 1 : -1),
  " ": sign.nextDoubtful,
  enter: sign.accept,
  delete: sign.remove,
  backspace: sign.remove,
  "/": () => $("#picker input").focus(),
  m: () => $("#mdc").focus(),
  d: () => sign.toggleMark("damaged"),
  u: () => sign.toggleMark("uncertain"),
  s: () => step("submit"),
  v: () => step("verify"),
  ...Object.fromEntries([1, 2, 3, 4, 5].map((key) => [key, () => sign.pick(key - 1)])),
};

function runsLeftwards() {
  const [{ faces, retrograde }] = state.draft.regions;
  return (faces === "right") !== retrograde;
}

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  // AltGr, which many keyboards need for brackets, is reported as Ctrl and Alt together.
  if (event.metaKey || (event.ctrlKey && !event.altKey) || (key === "escape" && $("#help").matches(":popover-open"))) return;
  if (event.target.matches("input, textarea, select")) {
    if (key === "escape") state.draft ? $("#typeset").focus() : event.target.blur();
    return;
  }
  if (["enter", " "].includes(key) && event.target.matches("button, a, summary")) return;
  const command = (state.draft && TEXT_KEYS[key]) || PAGE_KEYS[key];
  if (!command) return;
  event.preventDefault();
  command();
});

// A button that was clicked gives the keys back to the text.
$("#text").addEventListener("click", ({ target, detail }) => detail && target.closest("button") && $("#typeset").focus());
$("#draw").onclick = drawRegion;
$("#whole-page").onclick = showWholePage;
addEventListener("beforeunload", (event) => (isSaving() || hasUnsavedText()) && event.preventDefault());

onChange(() => {
  const problem = state.problem || state.page.failure;
  Object.assign($("#problem"), { hidden: !problem, textContent: problem });
  $("#page-label").textContent = state.page.label;
});

update();
const linked = state.page.transcriptions.find(({ id }) => `#${id}` === location.hash);
if (linked) open(linked.id);
poll();
