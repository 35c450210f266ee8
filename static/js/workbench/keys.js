// Every command and its key. The help is made from these tables, and a button with `data-key` presses that key.

import * as boxes from "./boxes.js";
import { startComment } from "./comments.js";
import { keepMine, keepTheirs } from "./conflicts.js";
import { $, $$, element } from "./dom.js";
import { nextDoubtful } from "./doubts.js";
import { cancelDrawing, showWholePage } from "./map.js";
import * as sign from "./sign.js";
import { open, regionHere, state, takeBack } from "./store.js";
import { attest, step } from "./text.js";

const ARROWS = { "↑": [0, -1], "↓": [0, 1], "←": [-1, 0], "→": [1, 0] };
const NAMES = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", " ": "Space", Escape: "Esc", Delete: "Del", Backspace: "Del" };

function openNeighbour(by) {
  const texts = state.page.transcriptions;
  const text = texts[texts.findIndex(({ id }) => id === state.draft?.id) + by];
  if (text) open(text.id);
}

function moveAlong(arrow) {
  const [[dx, dy], [{ faces, retrograde }]] = [ARROWS[arrow], state.draft.regions];
  sign.move(dy || ((faces === "right") !== retrograde ? -dx : dx));
}

function enter(field) {
  field.closest("details")?.setAttribute("open", "");
  field.focus();
}

const toggleAttestation = (attestation) => attest(state.draft.attestation === attestation ? "present" : attestation);
const arrows = (prefix) => Object.keys(ARROWS).map((arrow) => prefix + arrow);

// Each is [keys, what they do, the command, which is given the key's place among them].
const ON_A_TEXT = {
  Signs: [
    [arrows(""), "Next and previous sign", (index) => moveAlong(Object.keys(ARROWS)[index])],
    [["Space"], "Next doubtful sign", nextDoubtful],
    [["Enter"], "Accept, and go on", sign.accept],
    [["1", "2", "3", "4", "5"], "Take one of the machine’s readings", sign.pick],
    [["/", "I"], "Find another sign; insert one", (index) => sign.find({ inserting: index === 1 })],
    [["Del"], "Delete", sign.remove],
    [["D", "U", "W", "E"], "Damaged, uncertain, restored, red", (index) => sign.toggleMark(["damaged", "uncertain", "restored", "red"][index])],
    [["N", "L", "#", "T"], "Name, lacuna, line number, note", (index) => sign.makeInto(["name", "lacuna", "line_number", "note"][index])],
    [["F"], "Type a note’s footnote", () => enter($("#footnote textarea"))],
  ],
  "Boxes and groups": [
    [["A", "Shift A"], "Add a box after this one; draw one", (index) => (index ? boxes.drawSign() : boxes.addBoxAfter())],
    [arrows("Shift "), "Move the box", (index) => boxes.nudgeBox(...Object.values(ARROWS)[index], { resize: false })],
    [arrows("Ctrl Shift "), "Resize the box", (index) => boxes.nudgeBox(...Object.values(ARROWS)[index], { resize: true })],
    [["|", "="], "Split side by side; one above the other", (index) => boxes.split(index === 0)],
    [["J"], "Merge with the next", boxes.merge],
    [[",", "."], "Move earlier, later", (index) => sign.shift(index ? 1 : -1)],
    [["-", ":", "*", "&"], "Put this between it and the next", (index) => sign.rejoin("-:*&"[index])],
  ],
  "The text": [
    [["M", "P"], "Edit as MdC; the transliteration", (index) => enter(index ? $("#gloss textarea") : $("#mdc"))],
    [["O", "X"], "Omitted; lost", (index) => toggleAttestation(index ? "lost" : "omitted")],
    [["G"], "Retrograde", () => boxes.changeRegion("change", { retrograde: !regionHere(state.draft).retrograde })],
    [["C", "H"], "Comment; history", (index) => (index ? $("#text-history").toggleAttribute("open") : startComment())],
    [["S", "V", "B"], "Submit, verify, send back", (index) => step(["submit", "verify", "send_back"][index])],
  ],
};
const ON_THE_PAGE = {
  "The page": [
    [["]", "["], "Next and previous region", (index) => openNeighbour(index ? -1 : 1)],
    [["Esc"], "Leave a field; back to the regions", () => cancelDrawing() || open(null)],
    [["R", "0"], "Draw a region; see the whole page", (index) => (index ? showWholePage() : cancelDrawing() || boxes.drawRegion())],
    [["Z", "Shift Z"], "Undo, redo", (index) => takeBack(index ? "redo" : "undo")],
    [["Y", "K"], "In a conflict: take yours, keep theirs", (index) => (index ? keepTheirs() : keepMine())],
    [["Q"], "Next page in your queue", () => $("#take-next")?.requestSubmit()],
    [["?"], "These keys", () => $("#help").togglePopover()],
  ],
};

/** For a panel that brings a command of its own. */
export const addCommand = (group, ...command) => ON_A_TEXT[group].push(command);

function commandFor(key) {
  const commands = Object.values({ ...(state.draft && ON_A_TEXT), ...ON_THE_PAGE }).flat();
  const [keys, , command] = commands.find(([own]) => own.includes(key)) ?? [];
  if (!command) return null;
  return () => {
    if (!/Shift [↑↓←→]/.test(key)) boxes.settle();
    command(keys.indexOf(key));
  };
}

function nameOf({ key, shiftKey, ctrlKey, metaKey, altKey }) {
  const name = NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  // AltGr, which many keyboards need for brackets, is reported as Ctrl and Alt together. Ctrl-Z is Z.
  const hasCtrl = (metaKey || (ctrlKey && !altKey)) && name !== "Z";
  return (hasCtrl ? "Ctrl " : "") + (altKey && name in ARROWS ? "Alt " : "") + (shiftKey && /^[A-Z↑↓←→]$/.test(name) ? "Shift " : "") + name;
}

document.addEventListener("keydown", (event) => {
  const key = nameOf(event);
  if (key === "Esc" && $("#help").matches(":popover-open")) return;
  if (event.target.matches("input, textarea, select")) {
    if (key === "Esc") state.draft ? $("#typeset").focus() : event.target.blur();
    return;
  }
  if (["Enter", "Space"].includes(key) && event.target.matches("button, a, summary")) return;
  const command = commandFor(key);
  if (command) event.preventDefault();
  command?.();
});

// A button that was clicked gives the keys back to the text.
$("#text").addEventListener("mouseup", ({ target }) => target.closest("button") && $("#typeset").focus());
for (const button of $$("[data-key]")) button.onclick = () => commandFor(button.dataset.key)?.();

$("#help").onbeforetoggle = () => $("#help .columns").replaceChildren(
  ...Object.entries({ ...ON_A_TEXT, ...ON_THE_PAGE }).map(([title, commands]) => {
    const terms = commands.flatMap(([keys, does]) => {
      const shown = keys.length === 4 && keys[0].endsWith("↑") ? [keys[0].replace("↑", "arrows")] : keys;
      return [element("dt", {}, ...shown.map((key) => element("kbd", {}, key))), element("dd", {}, does)];
    });
    return element("section", {}, element("h3", {}, title), element("dl", {}, ...terms));
  }),
);
