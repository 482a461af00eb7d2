// Choosing a diagnosis by its two letters, and undoing the last decision from whatever page comes next.
import { all, call, filled, make, notice, on, toast, words } from "./page.js";

on("input", "[name=condition]", ({ form, value, selectedOptions }) => {
  const { level, eye } = form.elements;
  if (level) {
    level.value = ""; // Another condition has another rated level, and may be in the other eye.
    level.required = "graded" in selectedOptions[0].dataset && "rated" in form.dataset && !form.dataset.rated.split(" ").includes(value);
  }
  if (eye && !eye.dataset.chosen) eye.value = "";
  for (const label of all("[data-for-condition]", form)) label.hidden = label.control.disabled = label.dataset.forCondition !== value;
});
on("input", "#diagnosis [name=eye]", (eye) => (eye.dataset.chosen = "yes"));

on("click", "[data-choose]", (button) => {
  const form = document.getElementById("diagnosis");
  const { condition, level } = form.elements;
  const chosenLevel = level.selectedOptions[0].defaultSelected ? "" : level.value;
  button.closest("dialog")?.close();
  if (condition.value !== button.dataset.choose) {
    condition.value = button.dataset.choose;
    condition.dispatchEvent(new Event("input", { bubbles: true }));
    level.value = chosenLevel;
  }
  form.requestSubmit();
});

// The focus lingers in a closed dialog until the next frame.
on("keydown", "#chooser[open]", (dialog, event) => {
  if (!/^([a-z]|Backspace)$/i.test(event.key) || event.ctrlKey || event.metaKey || event.repeat) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const typed = (dialog.dataset.typed ?? "") + event.key.toLowerCase();
  const choices = all("[data-letters]", dialog);
  const left = choices.filter((choice) => choice.dataset.letters.startsWith(typed));
  dialog.dataset.typed = typed.length === 1 && left.length ? typed : "";
  for (const choice of choices) choice.classList.toggle("likely", dialog.dataset.typed !== "" && left.includes(choice));
  if (typed.length === 2) left[0]?.click();
}, { capture: true });
on("close", "#chooser", (dialog) => (dialog.dataset.typed = ""), { capture: true });

on("sent", "[data-undoable]", (form, { detail: { id, revision } }) => {
  const text = filled(form.dataset.undoable, { condition: form.elements.condition?.selectedOptions[0].text });
  sessionStorage.setItem("undo", JSON.stringify({ id, revision, text }));
});

const last = JSON.parse(sessionStorage.getItem("undo"));
if (last) {
  sessionStorage.removeItem("undo");
  const undo = make("button", { type: "button", className: "quiet" }, words.undo, " ", make("kbd", { ariaHidden: "true" }, "U"));
  undo.dataset.key = "u";
  undo.onclick = async () => {
    const { ok, reply } = await call("POST", `/api/v1/cases/${last.id}/undo`, { revision: last.revision });
    if (ok) location.assign(`/cases/${last.id}`);
    else toast(notice(reply.detail, "bad"));
  };
  toast(last.text, undo);
}
