// Requests to the server.

import { $ } from "./dom.js";

/** The server's own "no". Any other error means that it could not be reached, and the request can be sent again. */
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
  const { error } = await response.json().catch(() => ({}));
  if (response.status === 401 || error?.message.startsWith("CSRF")) throw new Error("You have been signed out. Load the page again.");
  if ([429, 507].includes(response.status)) throw new Error(error?.message);
  if (response.status > 500) throw new TypeError("The server is out of reach.");
  throw new Refusal(error ?? { message: "Medu met an error, and this change was not saved." });
}
