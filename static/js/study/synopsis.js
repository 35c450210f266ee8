// The synopsis: moving among its signs, the loupe that shows one place in every facsimile, and the two switches.

import { $, $$, element } from "../workbench/dom.js";

const STEPS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
const loupe = $("#loupe");
const cropOf = (sign) => `${sign.getAttribute("href")}crop/`;

/** The siglum over each cell of a row. A witness that is absent has a cell in the first row only. */
function siglaOver(row) {
  const table = row.closest("table");
  const [heads, first] = [[...table.tHead.rows[0].cells], table.tBodies[0].rows[0]];
  return heads.filter((_, index) => row === first || !first.cells[index].matches(".absent")).map((head) => head.firstChild.textContent);
}

function select(sign) {
  $(".chosen")?.classList.remove("chosen");
  loupe.hidden = !sign;
  if (!sign) return;
  const row = sign.closest("tr");
  const sigla = siglaOver(row);
  row.classList.add("chosen");
  const figures = $$("td:not(.notes) > a", row).map((other) => {
    const form = "crop" in other.dataset ? element("img", { src: cropOf(other), alt: "" }) : element("span", { className: "typed muted" }, "No crop");
    const caption = [element("strong", {}, sigla[other.parentElement.cellIndex]), other.lastChild.textContent];
    return element("li", { className: other === sign ? "own" : "" }, element("a", other.href ? { href: other.href } : {}, form, ...caption));
  });
  $("ul", loupe).replaceChildren(...figures);
  $(".own", loupe).scrollIntoView({ block: "nearest", inline: "nearest" });
  Object.assign($("#loupe-text"), { href: sign.href, hidden: !sign.href });
  const [forms, code] = [$("#loupe-forms"), sign.lastChild.textContent];
  Object.assign(forms, { hidden: !sign.matches(".sign"), href: `${forms.dataset.all}${encodeURIComponent(code)}/`, textContent: `All forms of ${code}` });
  sign.focus();
}

/** The nearest sign that way: along the row, or along the witness's column. */
function neighbour(sign, [across, down]) {
  const [cell, row] = [sign.parentElement, sign.closest("tr")];
  if (across) {
    const signs = $$("td:not(.notes) > a", row);
    return signs[signs.indexOf(sign) + across];
  }
  const siglum = siglaOver(row)[cell.cellIndex];
  const rows = $$(".synopsis > tbody > tr");
  for (let index = rows.indexOf(row) + down; rows[index]; index += down) {
    const found = rows[index].cells[siglaOver(rows[index]).indexOf(siglum)]?.querySelector("a");
    if (found) return found;
  }
  return null;
}

function close() {
  const table = $(".chosen")?.closest("table");
  select(null);
  table?.focus({ preventScroll: true });
}

for (const table of $$(".synopsis")) {
  // Enter, and a click with a modifier, follow the sign's link to its page.
  table.onclick = (event) => {
    const sign = event.target.closest("td:not(.notes) > a");
    if (!sign || !event.detail || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    select(sign);
  };
  table.onkeydown = (event) => {
    if (!(event.key in STEPS) || event.altKey) return;
    const next = event.target.matches("td > a") ? neighbour(event.target, STEPS[event.key]) : $("td:not(.notes) > a", table);
    event.preventDefault();
    if (next) select(next);
  };
}

if (loupe) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(JSON.parse($("#pictures").textContent).map((url, index) => `.s${index} { --picture: url("${url}"); }`).join(""));
  document.adoptedStyleSheets = [sheet];
  $("button", loupe).onclick = close;
  addEventListener("keydown", ({ key }) => key === "Escape" && close());
  $("#show-grouping").onchange = ({ target }) => document.body.classList.toggle("ungrouped", !target.checked);
  $("#show-facsimile").disabled = !$("[data-crop]");
  $("#show-facsimile").onchange = ({ target }) => {
    document.body.classList.toggle("facsimile", target.checked);
    for (const sign of $$("[data-crop]:not([style])")) sign.style.setProperty("--crop", `url("${cropOf(sign)}")`);
  };
  for (const box of $$(".legend input")) if (box.checked !== box.defaultChecked) box.onchange({ target: box });
}
