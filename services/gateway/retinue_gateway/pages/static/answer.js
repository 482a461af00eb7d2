// A resident's answer: finding boxes by name, and saving it as it is typed.
import { values } from "./forms.js";
import { all, call, inTurn, make, on } from "./page.js";

const form = document.querySelector("[data-draft]");
const RETRY_MS = 3000;

function listTicks() {
  for (const count of all("[data-ticked]", form)) count.textContent = all(":checked", count.closest("details")).length;
  const chips = all(".ticks :checked", form).flatMap((box) => [make("span", { className: "tag" }, box.parentNode.textContent), " "]);
  form.querySelector("[data-chosen]").replaceChildren(...chips);
}

function filter(wanted) {
  for (const label of all(".ticks label", form)) label.hidden = !label.textContent.toLowerCase().includes(wanted);
  if (wanted) for (const section of all("details", form)) section.open = section.querySelector("label:not([hidden])") !== null;
}

if (form) {
  const status = form.querySelector("[data-saved]");
  // The request outlives the page, so the last letter typed before leaving is kept too.
  const send = () => call("PUT", form.dataset.draft, values(form), { keepalive: true });
  let unsaved = false;
  const save = inTurn(async () => {
    unsaved = false;
    const { ok, status: code } = await send();
    status.textContent = ok ? status.dataset.saved : status.dataset.unsaved;
    if (code === 0 || code >= 500) setTimeout(save, RETRY_MS);
    await new Promise((resume) => setTimeout(resume, 300));
  });
  addEventListener("pagehide", () => unsaved && send());

  listTicks();
  form.addEventListener("input", ({ target }) => {
    if (target.matches("[data-filter]")) return filter(target.value.trim().toLowerCase());
    listTicks();
    unsaved = true;
    save();
  });
  on("keydown", "[data-draft] input", (field, event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // It would commit the answer, which is final.
    if (!field.matches("[data-filter]") || !field.value.trim()) return;
    const matches = all(".ticks label:not([hidden])", form);
    const best = matches.find((label) => label.textContent.trim().toLowerCase() === field.value.trim().toLowerCase()) ?? matches[0];
    if (!best) return;
    if (!best.control.checked) best.control.click();
    filter((field.value = ""));
  });
}
