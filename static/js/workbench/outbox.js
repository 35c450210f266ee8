// Writes on their way to the server. Each is kept in the browser until it is answered, so that it survives a lost
// connection and a reload, and carries an id, so that it lands once however often it is sent.
//
// A write is { path, body, page, texts, glyph, patch, about }: `texts` are the ids of the transcriptions whose version
// it raises, `glyph` that of the glyph whose version it raises, and `patch` that glyph's fields as it will leave them.

import { Refusal, request } from "./api.js";

const RETRY_MS = 1500;

export class Outbox {
  #writes;
  #waiters = new Map();
  #isSending = false;
  /** Why nothing is getting through, if nothing is. */
  obstacle = "";

  constructor(user, { onAnswer, onRefusal, onWait }) {
    Object.assign(this, { onAnswer, onRefusal, onWait, prefix: `medu ${user} ` });
    // One key for each write, so that tabs cannot overwrite each other's.
    this.#writes = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix)).sort().map((key) => JSON.parse(localStorage[key]));
  }

  get pending() {
    return this.#writes.filter((write) => !write.conflict);
  }

  get conflicts() {
    return this.#writes.filter((write) => write.conflict);
  }

  /** Resolves to the answer or the Refusal. */
  post(write) {
    const order = Math.max(Date.now(), (this.#writes.at(-1)?.order ?? 0) + 1);
    const stored = { texts: [], ...write, order, conflict: null, key: `${this.prefix}${order} ${write.body.action}` };
    this.#writes.push(stored);
    this.#keep(stored);
    const answered = new Promise((resolve) => this.#waiters.set(stored, resolve));
    this.send();
    return answered;
  }

  drop(write) {
    this.#writes = this.#writes.filter((other) => other !== write);
    localStorage.removeItem(write.key);
  }

  async send() {
    if (this.#isSending) return;
    this.#isSending = true;
    for (let write; (write = this.pending[0]); ) {
      const answer = await request(write.path, write.body).catch((error) => error);
      if (answer instanceof Error && !(answer instanceof Refusal)) {
        this.obstacle = answer instanceof TypeError ? "No connection." : answer.message;
        this.onWait();
        await new Promise((resume) => setTimeout(resume, RETRY_MS));
        continue;
      }
      this.obstacle = "";
      if (answer instanceof Refusal) this.#refuse(write, answer);
      else {
        this.drop(write);
        this.onAnswer(write, answer);
      }
      this.#waiters.get(write)?.(answer);
    }
    this.#isSending = false;
  }

  /** Later writes that counted on this one's version are held back too: that number may now be somebody else's. */
  #refuse(write, refusal) {
    const countsOnIt = (other) => other.texts.some((id) => write.texts.includes(id)) && (!other.glyph || other.glyph === write.glyph);
    for (const each of [write, ...this.pending.slice(1).filter(countsOnIt)]) {
      if (each.about && (each !== write || refusal.code === "stale")) this.#keep(Object.assign(each, { conflict: refusal.message }));
      else this.drop(each);
      this.onRefusal(each, refusal);
      this.#waiters.get(each)?.(refusal);
    }
  }

  #keep(write) {
    localStorage[write.key] = JSON.stringify(write);
  }
}

/** crypto.randomUUID is missing on plain HTTP away from localhost. */
export const newAction = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
