// Builds elements. Text always goes in as text, never as markup.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const isEgyptian = () => $("#own-sign").dataset.script === "egyptian";
// Codes that have a reviewed crop. A browser keeps an image while the page is open, so theirs get another address.
export const cropped = new Set();

/** Shows a sign as the project draws it. Only hieroglyphs turn to face as their text does. */
export function paint(picture, code, faces) {
  const address = `${$("#own-sign").dataset.pictures}${encodeURIComponent(code)}.svg${cropped.has(code) ? "?cropped" : ""}`;
  picture.style.backgroundImage = `url("${address}")`;
  picture.classList.toggle("mirrored", faces === "right" && isEgyptian());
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
