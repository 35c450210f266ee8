// Talks to the server. Writes go out one at a time and in order, and each is sent until it is answered.

import { $ } from "./dom.js";

const RETRY_MS = 1500;

export class Refusal extends Error {
  constructor({ message, ...details }) {
    super(message);
    Object.assign(this, details);
  }
}

export async function request(path, body) {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": $("[name=csrfmiddlewaretoken]").value };
  const response = await fetch(`/api/v1/${path}`, body && { method: "POST", headers, body: JSON.stringify(body) });
  if (response.ok) return response.json();
  if (response.status > 500) throw new TypeError("The server is out of reach.");
  const answer = await response.json().catch(() => null);
  if (response.status === 401) throw new Refusal({ message: "You have been signed out. Load the page again." });
  throw new Refusal(answer?.error ?? { message: "Medu met an error, and this change was not saved." });
}

let queue = Promise.resolve();
let waiting = 0;

export const isSaving = () => waiting > 0;

/** Runs a task that writes after those before it. The task is given `send(path, body)`. */
export function inTurn(task) {
  waiting += 1;
  $("#saving").textContent = "Saving…";
  const done = queue.then(() => task(send));
  const settle = (outcome) => () => {
    waiting -= 1;
    if (!waiting) $("#saving").textContent = outcome;
  };
  queue = done.then(settle("Saved"), settle("Not saved"));
  return done;
}

async function send(path, body) {
  // crypto.randomUUID is missing on plain HTTP away from localhost.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const action = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  for (;;) {
    try {
      return await request(path, { action, ...body });
    } catch (error) {
      if (error instanceof Refusal) throw error;
      $("#saving").textContent = "No connection. Your changes will be sent when it is back; keep this page open.";
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}
