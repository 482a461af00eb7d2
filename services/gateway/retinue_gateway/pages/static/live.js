// When the server says "refetch", each data-live region is replaced by its fresh copy.
import { all, inTurn } from "./page.js";
import { lock } from "./session.js";

const PAUSE_MS = 400;
const POLL_MS = 2000;
const shown = new Map(all("[data-live]").map((region) => [region.id, region.outerHTML]));
const offline = document.getElementById("offline");
let stream;

function replace(region, fresh) {
  const focused = region.contains(document.activeElement) && document.activeElement;
  shown.set(region.id, fresh.outerHTML);
  region.replaceWith(fresh);
  const same = (one) => (focused.id ? one.id === focused.id : focused.href && one.href === focused.href);
  if (focused) all("[id], [href]", fresh).find(same)?.focus({ preventScroll: true });
}

export async function refresh() {
  if (!shown.size) return;
  const response = await fetch(location.href, { headers: { "X-Retinue-Background": "1" } }).catch(() => null);
  if (response?.redirected) return lock();
  if (!response?.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const region of all("[data-live]")) {
    const fresh = page.getElementById(region.id);
    // Never under someone's hands.
    const busy = region.matches("[data-edited]") || region.querySelector("[data-edited]") || region.contains(document.fullscreenElement);
    if (fresh && fresh.outerHTML !== shown.get(region.id) && !busy) replace(region, fresh);
  }
}

const refetch = inTurn(async () => {
  document.dispatchEvent(new Event("refetch"));
  await refresh();
  await new Promise((resume) => setTimeout(resume, PAUSE_MS));
});

// A hidden tab lets go of its stream: a browser allows only six connections to one server.
function listen() {
  stream?.close();
  if (document.hidden || !(shown.size || document.getElementById("inbox"))) return;
  const own = (stream = new EventSource("/api/v1/changes"));
  own.onmessage = () => {
    offline.hidden = true;
    refetch();
  };
  own.onerror = () =>
    setTimeout(() => {
      if (own !== stream || document.hidden) return;
      offline.hidden = own.readyState === EventSource.OPEN;
      if (own.readyState === EventSource.CLOSED) refetch().finally(listen);
    }, 4000);
}

document.addEventListener("visibilitychange", listen);
listen();
// For what no event tells of.
if (document.querySelector("[data-poll]")) setInterval(() => document.hidden || refetch(), POLL_MS);
