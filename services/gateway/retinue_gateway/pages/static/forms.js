// A form with data-api="METHOD /path" is sent to the REST API: as JSON, unless it has a file.
import { all, call, filled, make, notice, on, tell, words } from "./page.js";

// "a.b[]" is a list of ticked values within an object. An empty field is left out.
export function values(form, fixed = form.dataset.fields) {
  const body = JSON.parse(fixed ?? "{}");
  for (const field of all("[name]:enabled", form)) {
    const path = field.name.replace("[]", "").split(".");
    const name = path.pop();
    const holder = path.reduce((outer, key) => (outer[key] ??= {}), body);
    if (field.name.endsWith("[]")) (holder[name] ??= []).push(...(field.checked ? [field.value] : []));
    else if (field.type === "checkbox") holder[name] = field.checked;
    else if (field.matches("[data-list]")) holder[name] = field.value.split(",").filter((part) => part.trim());
    else if (field.value && (field.type !== "radio" || field.checked)) holder[name] = field.value;
  }
  return body;
}

on("input", "form", (form) => (form.dataset.edited = ""));

on("submit", "form[data-api]", async (form, event) => {
  event.preventDefault();
  // A button may send its form somewhere else.
  const { api, fields, confirm: question, next, reveal, says, summary, shows, busy } = { ...form.dataset, ...event.submitter?.dataset };
  if (form.ariaBusy || (question && !confirm(question))) return;
  form.ariaBusy = "true";
  form.dataset.edited = "";
  if (busy) tell(form, notice(busy, "info"));
  const body = form.enctype === "multipart/form-data" ? new FormData(form, event.submitter) : values(form, fields);
  const { ok, reply } = await call(...api.split(" "), body);
  form.ariaBusy = null;
  if (!ok) return tell(form, notice(reply.detail, "bad"));
  form.dispatchEvent(new CustomEvent("sent", { bubbles: true, detail: reply }));
  if (reveal) {
    form.reset();
    tell(form, notice(words.copyNow, "good"), make("code", {}, reply[reveal]));
  } else if (summary !== undefined) {
    const [first, ...lines] = reply.summary;
    tell(form, notice(first, "good"), ...lines.map((line) => notice(line, "plain")));
  } else if (says) tell(form, notice(filled(says, reply), "good"));
  else if (!shows) {
    form.ariaBusy = "true"; // Until the next page: a second press must not send it again.
    if (next) location.assign(filled(next, reply));
    else location.reload();
  }
});

on("click", "[data-opens]", (button) => document.getElementById(button.dataset.opens).showModal());
on("click", "[data-close]", (button) => button.closest("dialog").close());
