// The marking sheet: presets, ready phrases, and what the ticks come to as they change.
import { values } from "./forms.js";
import { all, call, filled, inTurn, on } from "./page.js";

const preview = inTurn(async () => {
  const form = document.querySelector("[data-preview]");
  if (!form) return;
  const { ok, reply } = await call("POST", form.dataset.preview, values(form));
  const result = form.querySelector("[data-result]");
  result.textContent = ok ? filled(result.dataset.result, reply) : reply.detail;
  // What was missed, until the marker writes their own.
  const { suggestion } = form.elements;
  if (ok && suggestion.value === (suggestion.dataset.offered ?? "")) {
    const offered = reply.missed.length ? filled(form.dataset.review, { boxes: reply.missed.slice(0, 5).join(", ") }) : "";
    suggestion.value = suggestion.dataset.offered = offered;
  }
});

on("input", "[data-preview] [type=checkbox]", preview);
on("keydown", "[data-preview] [type=checkbox]", (_, event) => event.key === "Enter" && event.preventDefault());

on("click", "[data-preset]", ({ form, dataset }) => {
  const key = dataset.preset.split(" ");
  for (const box of all("[name='key[]']", form)) box.checked = key.includes(box.value);
  form.dataset.edited = "";
  preview();
});

on("click", "[data-phrase]", ({ form, textContent }) => {
  const { feedback } = form.elements;
  feedback.value = `${feedback.value} ${textContent}`.trim();
  form.dataset.edited = "";
});

preview();
