// Builds elements. Text always goes in as text, never as markup.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Draws a sign in the colour of the text, by using its picture as a mask. */
export function paint(picture, code, faces) {
  picture.style.maskImage = `url("/signs/${encodeURIComponent(code)}.svg")`;
  picture.classList.toggle("mirrored", faces === "right");
  return picture;
}

export const picture = (code, faces) => paint(element("span", { className: "picture" }), code, faces);

/** Shows a saved value in a field, unless somebody has typed something else there since the last one. */
export function fill(field, value, { force = false } = {}) {
  if (force || field.value === field.defaultValue) field.value = value;
  field.defaultValue = value;
}

export const isDirty = (field) => field.value !== field.defaultValue;

export const showStatus = (badge, text, labels) => Object.assign(badge, { textContent: labels[text.status], className: `status ${text.status}` });

const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
export const credit = (name, at) => element("span", { className: "muted" }, `${name}, ${moment.format(new Date(at))}`);
