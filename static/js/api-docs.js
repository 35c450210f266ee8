// The API's reference, from which requests can be tried as the person who is signed in.

import { newAction } from "./workbench/outbox.js";

const EXAMPLE_ACTION = /(?<="action": *")3fa85f64-5717-4562-b3fc-2c963f66afa6/; // Swagger UI's one example of a UUID.
const main = document.querySelector("main");

function signed(request) {
  request.headers["X-CSRFToken"] = main.dataset.csrf;
  if (typeof request.body === "string") request.body = request.body.replace(EXAMPLE_ACTION, newAction);
  if (request.body instanceof FormData) request.body.set("action", newAction());
  return request;
}

SwaggerUIBundle({
  domNode: main,
  url: main.dataset.schema,
  requestInterceptor: signed,
  docExpansion: "none",
  filter: true,
  defaultModelsExpandDepth: -1,
  validatorUrl: null,
});
