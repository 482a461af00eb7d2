// The checklist editor.
import { all, call, notice, on, tell } from "./page.js";

on("click", "[data-add-box]", (button) => {
  const row = button.nextElementSibling.content.firstElementChild.cloneNode(true);
  button.closest("tr").before(row);
  row.querySelector("input").focus();
});

on("click", "[data-remove-box]", (button) => {
  button.closest("tbody").querySelector("[data-add-box]").focus();
  button.closest("tr").remove();
});

on("keydown", "#checklist input", (_, event) => event.key === "Enter" && event.preventDefault());

on("submit", "#checklist", async (form, event) => {
  event.preventDefault();
  const box = (row) => [row.querySelector("input").value, all(":checked", row).map(({ value }) => value)];
  const sections = all("[data-section]:has([data-box])", form).map((section) => ({
    group: section.dataset.section,
    title: section.dataset.title || null,
    boxes: Object.fromEntries(all("[data-box]", section).map(box)),
  }));
  const { ok, reply } = await call("POST", form.dataset.url, { sections, follows: form.dataset.version });
  if (ok) location.reload();
  else tell(form, notice(reply.detail, "bad"));
});
