// Shows the answer to a self-test question in place.
import { all, on } from "./page.js";

on("sent", "#self-test", (form, { detail: { correct, condition, due_at: due } }) => {
  const outcome = document.getElementById(form.dataset.shows);
  outcome.querySelector("[data-fill=name]").textContent = all("option", form).find(({ value }) => value === condition).text;
  outcome.querySelector("[data-fill=due]").textContent = new Date(due).toLocaleDateString(undefined, { dateStyle: "medium" });
  outcome.querySelector("[data-if]").hidden = !correct;
  outcome.querySelector("[data-unless]").hidden = correct;
  [form.hidden, outcome.hidden] = [true, false];
  outcome.querySelector("a").focus();
});
