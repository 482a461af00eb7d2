// Keys and small conveniences within forms.

const all = (within, selector) => [...within.querySelectorAll(selector)];

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("[data-filter], [type=checkbox]")) {
    return event.preventDefault(); // It would commit an answer, which is final.
  }
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.closest("input, select, textarea")) return;
  all(document, "[data-key]").find((button) => button.dataset.key === event.key.toLowerCase())?.click();
});

document.addEventListener("input", ({ target: field }) => {
  const form = field.form;
  form.dataset.edited = "";
  if (field.name === "condition") {
    if (form.elements.level) form.elements.level.value = ""; // Another condition has another rated level.
    for (const label of all(form, "[data-for-condition]")) {
      label.hidden = label.control.disabled = label.dataset.forCondition !== field.value;
    }
  }
  for (const count of all(form, "[data-ticked]")) count.textContent = all(count.closest("details"), ":checked").length;
  if (field.matches("[data-filter]")) {
    const wanted = field.value.trim().toLowerCase();
    for (const label of all(form, ".ticks label")) label.hidden = !label.textContent.toLowerCase().includes(wanted);
    for (const section of all(form, "details")) {
      if (wanted) section.open = section.querySelector("label:not([hidden])") !== null;
    }
  }
});

// A heat map or the signs, over their photograph: one at a time.
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-layer]");
  if (!button) return;
  const figure = button.closest("figure");
  const shown = button.ariaPressed !== "true";
  for (const other of all(figure, "[data-layer]")) other.ariaPressed = String(shown && other === button);
  Object.assign(figure.querySelector(".layer"), { src: button.dataset.layer, hidden: !shown });
});

document.addEventListener("click", ({ target: button }) => {
  if (!button.dataset.preset) return;
  const key = button.dataset.preset.split(" ");
  for (const box of all(button.form, "[name='key[]']")) box.checked = key.includes(box.value);
  button.form.dataset.edited = "";
});
