// A form with data-api="METHOD /path" is sent to the REST API: as JSON, unless it has a file.

export async function call(method, url, body) {
  const headers = { "X-CSRF-Token": document.querySelector("meta[name=csrf-token]")?.content ?? "" };
  if (!(body instanceof FormData)) [headers["Content-Type"], body] = ["application/json", JSON.stringify(body)];
  try {
    const response = await fetch(url, { method, headers, body });
    const reply = await response.json().catch(() => ({ detail: "Something went wrong. Try again." }));
    return { ok: response.ok, reply };
  } catch {
    return { ok: false, reply: { detail: "The server cannot be reached. Try again." } };
  }
}

export function notice(text, tone) {
  return Object.assign(document.createElement("span"), { className: `notice ${tone}`, textContent: text });
}

export function tell(form, ...notices) {
  const output = form.querySelector("output") ?? form.appendChild(document.createElement("output"));
  output.replaceChildren(...notices);
  output.scrollIntoView({ block: "nearest" });
}

// "a.b[]" is a list of ticked values within an object. An empty field is left out.
function values(form) {
  const body = JSON.parse(form.dataset.fields ?? "{}");
  for (const field of form.querySelectorAll("[name]:enabled")) {
    const path = field.name.replace("[]", "").split(".");
    const name = path.pop();
    const holder = path.reduce((outer, key) => (outer[key] ??= {}), body);
    if (field.name.endsWith("[]")) (holder[name] ??= []).push(...(field.checked ? [field.value] : []));
    else if (field.type === "checkbox") holder[name] = field.checked;
    else if (field.value) holder[name] = field.value;
  }
  return body;
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  // A button may send its form somewhere else.
  const { api, confirm: question, next, reveal, says, summary, busy } = { ...form.dataset, ...event.submitter?.dataset };
  if (!api || form.ariaBusy || (question && !confirm(question))) return;
  form.ariaBusy = "true";
  form.dataset.edited = "";
  if (busy) tell(form, notice(busy, ""));
  const body = form.enctype === "multipart/form-data" ? new FormData(form, event.submitter) : values(form);
  const { ok, reply } = await call(...api.split(" "), body);
  form.ariaBusy = null;
  if (!ok) tell(form, notice(reply.detail, "bad"));
  else if (reveal) {
    form.reset();
    const secret = Object.assign(document.createElement("code"), { textContent: reply[reveal] });
    tell(form, notice(`Copy the ${reveal} now. It is shown only this once.`, "good"), secret);
  } else if (summary !== undefined) {
    const [first, ...lines] = reply.summary;
    tell(form, notice(first, "good"), ...lines.map((line) => notice(line, "plain")));
  } else if (says) tell(form, notice(says, "good"));
  else if (next) location.assign(next);
  else location.reload();
});
