// A key presses whatever has it in data-key. J and K move through lists.
import { all, on } from "./page.js";

const enabled = () => localStorage.getItem("keys") !== "off";

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    return document.querySelector("[aria-keyshortcuts='Control+Enter']")?.click();
  }
  if (event.key === "Escape" && event.target.matches("input, select, textarea")) return event.target.blur();
  if (event.ctrlKey || event.metaKey || event.altKey || !enabled() || document.querySelector("dialog[open]")) return;
  if (event.target.matches("input:not([type=checkbox], [type=radio]), select, textarea")) return;
  const key = event.key.toLowerCase();
  if (key === "j" || key === "k") {
    const links = all(".list a[href]").filter((link) => link.checkVisibility());
    return links[Math.max(0, links.indexOf(document.activeElement) + (key === "j" ? 1 : -1))]?.focus();
  }
  const bound = all("[data-key]").filter((one) => one.dataset.key.split(" ").includes(key) && one.checkVisibility());
  if (!bound.length || (event.repeat && !bound[0].dataset.tool)) return;
  event.preventDefault();
  // Both eyes' layers at once.
  for (const one of bound[0].dataset.layer ? bound : bound.slice(0, 1)) one.matches("textarea") ? one.focus() : one.click();
});

for (const box of all("[data-keys-switch]")) box.checked = enabled();
on("change", "[data-keys-switch]", (box) => localStorage.setItem("keys", box.checked ? "on" : "off"));
