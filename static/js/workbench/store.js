// What the workbench knows, and the only place that changes it. Views draw it whenever it changes.

import { inTurn, isSaving, Refusal, request } from "./api.js";
import { $ } from "./dom.js";

const SURE = 0.9;
const POLL_MS = { reading: 400, idle: 2000 };

export const state = { ...JSON.parse($("#start").textContent), draft: null, glyphId: null, pointed: null, problem: "" };

const views = [];
export const onChange = (view) => views.push(view);

export function update(changes = {}) {
  Object.assign(state, changes);
  for (const view of views) view();
}

export const selectedGlyph = () => state.draft?.glyphs.find(({ id }) => id === state.glyphId);
export const regionHere = (text) => text.regions.find(({ page }) => page === state.page.id);
export const isCited = (text) => Boolean(text.section && text.witness);
export const isDoubtful = (glyph) =>
  state.draft.status !== "verified" && !glyph.reviewed_by && (glyph.kind === "note" || glyph.prediction.confidence < SURE);

export const steps = {
  submit: (text) => state.mayEdit && isCited(text) && ["draft", "in_review"].includes(text.status),
  verify: (text) => state.mayVerify && text.status === "submitted" && (text.submitted_by !== state.user || state.page.may_verify_own),
  send_back: (text) => state.mayEdit && text.status === "submitted",
  withdraw: (text) => state.mayVerify && Boolean(text.revision),
};

let opening = 0;

export async function open(id) {
  const turn = (opening += 1);
  const draft = id && (await request(`drafts/${id}/`));
  if (turn !== opening) return;
  history.replaceState(null, "", id ? `#${id}` : location.pathname);
  const first = draft?.glyphs.find((glyph) => draft.regions.find(({ id }) => id === glyph.region)?.page === state.page.id);
  update({ draft, glyphId: first?.id ?? draft?.glyphs[0]?.id, problem: "" });
}

function receiveDraft(draft) {
  const others = state.page.transcriptions.filter(({ id }) => id !== draft.id);
  state.page.transcriptions = draft.is_deleted || !regionHere(draft) ? others : [...others, draft].sort((a, b) => a.id - b.id);
  if (state.draft?.id !== draft.id || draft.version < state.draft.version) return;
  const place = Math.max(state.draft.glyphs.indexOf(selectedGlyph()), 0);
  state.draft = draft.is_deleted ? null : draft;
  if (!selectedGlyph()) state.glyphId = (draft.glyphs[place] ?? draft.glyphs.at(-1))?.id;
}

async function receivePage(page) {
  state.page = page;
  const { draft } = state;
  if (draft && page.transcriptions.find(({ id }) => id === draft.id)?.version !== draft.version) {
    receiveDraft(await request(`drafts/${draft.id}/`));
  }
}

// A quick typist makes a second edit before the first is answered. Versions that our own edits
// led to are followed; a version that somebody else made never is, so that their work is not overwritten.
const successors = new Map();
const keyOf = (row, version) => `${"kind" in row ? "glyph" : "text"} ${row.id} ${version}`;

export function versionOf(row) {
  let { version } = row;
  while (successors.has(keyOf(row, version))) version += 1;
  return version;
}

function noteOwnStep(path, body, answer) {
  for (const row of body.transcriptions ?? []) {
    if (answer.transcriptions.some(({ id, version }) => id === row.id && version === row.version + 1)) {
      successors.set(keyOf(row, row.version), true);
    }
  }
  const before = state.draft;
  if (!answer.glyphs || before?.id !== answer.id) return;
  if (answer.version === before.version + 1) successors.set(keyOf(before, before.version), true);
  for (const glyph of before.glyphs.filter(({ id }) => path.startsWith(`glyphs/${id}/`))) {
    if (answer.glyphs.some(({ id, version }) => id === glyph.id && version === glyph.version + 1)) {
      successors.set(keyOf(glyph, glyph.version), true);
    }
  }
}

let writes = 0;

/** `bodyOf` is called when the write's turn comes. Resolves to the answer, or to the Refusal, which is also shown. */
export function write(path, bodyOf) {
  writes += 1;
  return inTurn(async (send) => {
    const body = await bodyOf();
    const answer = await send(path, body);
    noteOwnStep(path, body, answer);
    await (answer.glyphs ? receiveDraft(answer) : receivePage(answer));
    update({ problem: "" });
    return answer;
  }).catch((error) => {
    if (error.current) receiveDraft(error.current);
    update({ problem: error.current ? `${error.message} Your change was not saved; this is the text as it now stands.` : error.message });
    return error;
  });
}

export const seen = (text) => ({ id: text.id, version: versionOf(text) });
export const takeStep = (step, texts) => write(`pages/${state.page.id}/${step}/`, () => ({ transcriptions: texts.map(seen) }));

/** Follows the workers, and other people. */
export async function poll() {
  try {
    const before = writes;
    const page = document.hidden || isSaving() ? null : await request(`pages/${state.page.id}/`);
    if (page && before === writes && JSON.stringify(page) !== JSON.stringify(state.page)) {
      await receivePage(page);
      update();
    }
  } catch (error) {
    if (error instanceof Refusal) update({ problem: error.message });
  }
  let waited = 0;
  const timer = setInterval(() => {
    waited += POLL_MS.reading;
    if (!state.page.is_reading && waited < POLL_MS.idle) return;
    clearInterval(timer);
    poll();
  }, POLL_MS.reading);
}

/** For a write that has set a worker going. */
export const expectReading = () => (state.page.is_reading = true);
