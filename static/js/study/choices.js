// The choices above a collation take effect at once.

const form = document.querySelector("#choices");
const boxes = [...form.querySelectorAll("[name=copy]")];

for (const select of form.querySelectorAll("select")) select.onchange = () => form.requestSubmit();
for (const button of form.querySelectorAll("[data-check]")) {
  button.onclick = () => boxes.forEach((box) => (box.checked = button.dataset.check === "all"));
}

// The address names only what was chosen, so that it stays short and takes in witnesses that are added later.
form.addEventListener("formdata", ({ formData }) => {
  if (boxes.every((box) => box.checked)) formData.delete("copy");
  for (const name of ["base", "part", "text"]) if (form[name]?.selectedIndex === 0) formData.delete(name);
});
