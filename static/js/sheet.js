// Arrow keys and a running count for the sheet of crops.

const form = document.querySelector("#sheet");
const boxes = [...document.querySelectorAll("[name=wrong]")];

form?.addEventListener("change", () => {
  const wrong = boxes.filter((box) => box.checked).length;
  form.querySelector("#rest").textContent = wrong ? `the other ${boxes.length - wrong}` : "all";
  form.querySelector("#true-code").hidden = !wrong;
});

form?.addEventListener("keydown", (event) => {
  const index = boxes.indexOf(event.target);
  const across = getComputedStyle(form.querySelector(".crops")).gridTemplateColumns.split(" ").length;
  const step = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: across, ArrowUp: -across }[event.key];
  if (index < 0 || !step) return;
  event.preventDefault();
  boxes[index + step]?.focus();
});
