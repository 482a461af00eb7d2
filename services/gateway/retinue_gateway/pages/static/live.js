// When the server says "refetch", each data-live region is replaced by its fresh copy.

const regions = () => [...document.querySelectorAll("[data-live]")];
const shown = new Map(regions().map((region) => [region.id, region.outerHTML]));
const PAUSE_MS = 500;
let stream;
let stale = false;
let fetching = false;

async function refetch() {
  stale = true;
  if (fetching) return;
  fetching = true;
  try {
    while (stale) {
      stale = false;
      const response = await fetch(location.href);
      if (response.redirected) return location.assign(response.url); // The session has ended.
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      for (const region of regions()) {
        const fresh = page.getElementById(region.id);
        // Never under someone's hands.
        if (!fresh || fresh.outerHTML === shown.get(region.id) || region.querySelector("[data-edited]")) continue;
        shown.set(region.id, fresh.outerHTML);
        region.replaceWith(fresh);
      }
      await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    }
  } finally {
    fetching = false;
  }
}

// A hidden tab lets go of its stream: a browser allows only six connections to one server.
function listen() {
  stream?.close();
  if (document.hidden || !shown.size) return;
  stream = new EventSource("/api/v1/changes");
  stream.onmessage = refetch;
  stream.onerror = () => {
    if (stream.readyState === EventSource.CLOSED) setTimeout(() => refetch().finally(listen), 3000);
  };
}

document.addEventListener("visibilitychange", listen);
listen();
