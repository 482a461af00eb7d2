// What the other modules share.

export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
export const words = JSON.parse(document.getElementById("words").textContent);
export const filled = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
export const notice = (text, tone = "") => make("span", { className: `notice ${tone}` }, text);

// Handlers sit on the document, since a live region may be replaced at any time.
export function on(type, selector, handle, options) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  }, options);
}

export async function call(method, url, body, options) {
  const headers = { "X-CSRF-Token": document.querySelector("meta[name=csrf-token]")?.content ?? "" };
  if (body && !(body instanceof FormData)) [headers["Content-Type"], body] = ["application/json", JSON.stringify(body)];
  try {
    const response = await fetch(url, { method, headers, body, ...options });
    return { ok: response.ok, status: response.status, reply: await response.json().catch(() => ({ detail: words.failed })) };
  } catch {
    return { ok: false, status: 0, reply: { detail: words.unreachable } };
  }
}

export function tell(form, ...notices) {
  const output = form.querySelector("output") ?? form.appendChild(make("output"));
  output.replaceChildren(...notices);
  output.scrollIntoView({ block: "nearest" });
}

export function toast(...children) {
  const shown = make("p", { className: "toast" }, ...children);
  document.querySelector(".toasts").replaceChildren(shown);
  setTimeout(() => shown.remove(), 20_000);
}

// Calls never overlap, and the last one is never dropped.
export function inTurn(work) {
  let running, again;
  return () => {
    again = true;
    running ??= (async () => {
      while (again) {
        again = false;
        await work();
      }
    })().finally(() => (running = null));
    return running;
  };
}
