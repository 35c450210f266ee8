// What the workbench knows, and the only place that changes it. Views draw it whenever it changes.
// `state.draft` is the server's text with our unanswered writes laid over it, so that a key shows its effect at once.

import { Refusal, request } from "./api.js";
import { $ } from "./dom.js";
import { inReadingOrder } from "./grid.js";
import { newAction, Outbox } from "./outbox.js";

const POLL_MS = { reading: 300, inCompany: 1000, alone: 2500 };

export const state = { ...JSON.parse($("#start").textContent), draft: null, glyphId: null, pointed: null, others: [], problem: "", saved: false };
let served = null; // The open draft, as the server last gave it.
let changes = 0; // Counts our writes and their answers, so that a poll that crossed one is dropped.

export const outbox = new Outbox(state.user, {
  onAnswer(write, answer) {
    changes += 1;
    if (answer.glyphs) receiveDraft(answer);
    else if (answer.id === state.page.id) receivePage(answer, write);
    update({ problem: "", saved: true });
  },
  onRefusal(write, refusal) {
    changes += 1;
    if (refusal.current) receiveDraft(refusal.current);
    forget(write.body.action);
    update({ problem: write.conflict ? "" : refusal.message, saved: false });
  },
  onWait: () => update(),
});

const views = [];
export const onChange = (view) => views.push(view);

export function update(fields = {}) {
  Object.assign(state, fields);
  const place = Math.max(state.draft?.glyphs.findIndex(({ id }) => id === state.glyphId) ?? 0, 0);
  state.draft = served && withPending(served);
  if (state.draft && !selectedGlyph()) state.glyphId = (state.draft.glyphs[place] ?? state.draft.glyphs.at(-1))?.id;
  for (const view of views) view();
}

function withPending(draft) {
  const own = outbox.pending.filter((write) => write.glyph && write.texts.includes(draft.id));
  if (!own.length) return draft;
  const patched = (glyph) =>
    own.filter((write) => write.glyph === glyph.id).reduce((row, { patch }) => ({ ...row, ...patch, version: row.version + 1 }), glyph);
  return { ...draft, glyphs: draft.glyphs.map(patched).filter((glyph) => !glyph.is_deleted) };
}

export const selectedGlyph = () => state.draft?.glyphs.find(({ id }) => id === state.glyphId);
export const regionHere = (text) => text.regions.find(({ page }) => page === state.page.id);
export const isHere = (glyph) => Boolean(glyph?.box) && state.draft.regions.some(({ id, page }) => id === glyph.region && page === state.page.id);
export const isCited = (text) => Boolean(text.section && text.witness);
/** The version that the text will have once our writes have landed, if no other person's does. */
export const versionOf = (text) => text.version + outbox.pending.filter((write) => write.texts.includes(text.id)).length;

export const steps = {
  submit: (text) => state.mayEdit && isCited(text) && ["draft", "in_review"].includes(text.status),
  verify: (text) => state.mayVerify && text.status === "submitted" && (text.submitted_by !== state.user || state.page.may_verify_own),
  send_back: (text) => state.mayEdit && text.status === "submitted",
  withdraw: (text) => state.mayVerify && Boolean(text.revision),
};

let opening = 0;

export async function open(id, glyphId) {
  const turn = (opening += 1);
  const draft = id && (await request(`drafts/${id}/`).catch((error) => error));
  if (draft instanceof Error) return update({ problem: draft instanceof TypeError ? "No connection, so this text cannot be opened." : draft.message });
  if (turn !== opening) return;
  history.replaceState(null, "", id ? `#${id}` : location.pathname);
  served = draft && !draft.is_deleted ? draft : null;
  const here = draft && regionHere(draft);
  update({ draft: null, glyphId: glyphId || draft?.glyphs.find((glyph) => glyph.region === here?.id)?.id, problem: "" });
}

function receiveDraft(draft) {
  const others = state.page.transcriptions.filter(({ id }) => id !== draft.id);
  state.page.transcriptions = inReadingOrder(draft.is_deleted || !regionHere(draft) ? others : [...others, draft], state.page.id);
  if (served?.id === draft.id && draft.event_count >= served.event_count) served = draft.is_deleted ? null : draft;
}

/** The answer to a write of ours. If that was the only change to the open text, its summary is all that changed. */
function receivePage(page, write) {
  state.page = { ...page, stamp: "", transcriptions: inReadingOrder(page.transcriptions, page.id) };
  const summary = page.transcriptions.find(({ id }) => id === served?.id);
  if (summary?.version === served?.version + 1 && summary.machine_version === served.machine_version && write.texts.includes(served.id)) served = { ...served, ...summary };
}

// Undo and redo hold the ids of our own actions on this page. Redoing is undoing an undo.
const stacks = JSON.parse(sessionStorage[`medu undo ${state.user} ${state.page.id}`] ?? '{"undo": [], "redo": []}');
addEventListener("pagehide", () => (sessionStorage[`medu undo ${state.user} ${state.page.id}`] = JSON.stringify(stacks)));

function forget(action) {
  for (const name of ["undo", "redo"]) stacks[name] = stacks[name].filter((other) => other !== action);
}

/** See outbox.js for `facts`. `stack` is where it can be taken back from. Resolves to the answer or the Refusal. */
export function write(path, body, { stack = "undo", ...facts } = {}) {
  if (!state.mayEdit) return Promise.resolve(new Refusal({ message: "Viewers cannot edit." }));
  const action = newAction();
  stacks[stack]?.push(action);
  if (stack === "undo" && !body.target) stacks.redo = [];
  changes += 1;
  const answered = outbox.post({ path, body: { ...body, action }, page: state.page.id, ...facts });
  update();
  return answered;
}

/** A write that names the version of a whole text. `about` says what it does, for when it meets a conflict. */
export const writeText = (path, text, fields, about) => write(path, { version: versionOf(text), ...fields }, { texts: [text.id], about });

/** A write to a glyph of the open text. */
export function writeGlyph(verb, glyph, fields, patch, about) {
  const facts = { texts: [state.draft.id], glyph: glyph.id, patch: { reviewed_by: state.name, ...patch }, about };
  return write(`glyphs/${glyph.id}/${verb}/`, { version: glyph.version, ...fields }, facts);
}

export function takeStep(step, texts, fields = {}) {
  const transcriptions = texts.map((text) => ({ id: text.id, version: versionOf(text), machine_version: text.machine_version }));
  return write(`pages/${state.page.id}/${step}/`, { transcriptions, ...fields }, { texts: texts.map(({ id }) => id), stack: null });
}

export async function takeBack(from) {
  const target = stacks[from].pop();
  if (!target) return update({ problem: `There is nothing to ${from}.` });
  await write(`pages/${state.page.id}/undo/`, { target }, { stack: from === "undo" ? "redo" : "undo" });
}

/** Follows the workers, and other people. */
export async function poll() {
  try {
    if (!document.hidden) await catchUp();
  } catch (error) {
    if (!(error instanceof TypeError)) update({ problem: error.message });
  }
  let waited = 0;
  const timer = setInterval(() => {
    waited += 100;
    if (waited < POLL_MS[state.page.is_reading ? "reading" : state.others.length ? "inCompany" : "alone"]) return;
    clearInterval(timer);
    poll();
  }, 100);
}

async function catchUp() {
  const { stamp, event_count: eventCount, others } = await request(`pages/${state.page.id}/watch/`, { transcription: served?.id });
  if (JSON.stringify(others) !== JSON.stringify(state.others)) update({ others });
  // The answers to our own writes have brought their counts, so those alone fetch nothing.
  const known = state.page.transcriptions.reduce((sum, text) => sum + (text.id === served?.id ? served : text).event_count, 0);
  if ((stamp === state.page.stamp && eventCount === known) || outbox.pending.length) return;
  const before = changes;
  const page = await request(`pages/${state.page.id}/`);
  const draft = served && (await request(`drafts/${served.id}/`));
  if (before !== changes) return;
  state.page = { ...page, transcriptions: inReadingOrder(page.transcriptions, page.id) };
  if (draft && JSON.stringify(draft) !== JSON.stringify(served)) receiveDraft(draft);
  update();
}

/** For a write that has set a worker going. */
export const expectReading = () => (state.page.is_reading = true);

state.page.transcriptions = inReadingOrder(state.page.transcriptions, state.page.id);
