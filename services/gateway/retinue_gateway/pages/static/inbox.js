// Tells a resident when a case arrives, on whatever page they are. The notice never says what it is.
import { all, call, inTurn, make, on, toast, words } from "./page.js";

const HIDDEN_POLL_MS = 20_000;
const badge = document.getElementById("inbox");

if (badge) {
  const title = document.title;
  let known;
  const look = inTurn(async () => {
    const { ok, reply: { count } } = await call("GET", "/api/v1/me/to-answer");
    if (!ok) return;
    if (count > known) {
      toast(words.newCase, make("a", { className: "button quiet", href: "/today" }, words.open));
      if (document.hidden && window.Notification?.permission === "granted") new Notification("Retinue", { body: words.newCase });
    }
    known = count;
    Object.assign(badge, { textContent: count, hidden: !count });
    document.title = count ? `(${count}) ${title}` : title;
  });
  document.addEventListener("refetch", look);
  setInterval(() => document.hidden && look(), HIDDEN_POLL_MS);
  look();
}

for (const button of all("[data-notify]")) button.hidden = window.Notification?.permission !== "default";
on("click", "[data-notify]", async (button) => (button.hidden = (await Notification.requestPermission()) !== "default"));
