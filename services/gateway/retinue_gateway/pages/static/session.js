// The idle lock, the theme, and an invitation's secret.
import { all, call, on } from "./page.js";

const HEARTBEAT_MS = 25_000;
const idleMs = 60_000 * document.querySelector("meta[name=idle-minutes]")?.content;

export function lock() {
  document.body.replaceChildren();
  location.replace(`/sign-in?${new URLSearchParams({ next: location.pathname, locked: true })}`);
}

if (idleMs) {
  // Shared by the tabs, so that work in one keeps them all awake.
  const touch = () => localStorage.setItem("active", Date.now());
  let told = Date.now();
  touch();
  for (const type of ["pointerdown", "keydown", "wheel"]) {
    addEventListener(type, async () => {
      if (Date.now() - localStorage.getItem("active") > idleMs) return lock();
      touch();
      if (Date.now() - told < HEARTBEAT_MS) return;
      told = Date.now();
      if ((await call("POST", "/api/v1/sessions/current/activity")).status === 401) lock();
    }, { capture: true, passive: true });
  }
  // The server ends the session by itself. This clears the screen, also when it cannot be reached.
  setInterval(() => Date.now() - localStorage.getItem("active") > idleMs && lock(), 2000);
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}

on("click", "[data-theme-switch]", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  document.cookie = `retinue_theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
});

for (const field of all("[data-from-link]")) field.value = location.hash.slice(1);
