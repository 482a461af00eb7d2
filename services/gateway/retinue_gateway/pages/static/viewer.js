// Zoom and pan by mouse, touch and keys; red-free, contrast and full screen; layers; and comparing two photographs.
import { all, on } from "./page.js";

const MOST = 12;
const views = new WeakMap();
const viewOf = (stage) => views.get(stage) ?? views.set(stage, { scale: 1, x: 0, y: 0, pointers: new Map() }).get(stage);

// Zooms about a point of the screen, then moves.
function move(stage, { by = 1, dx = 0, dy = 0, about }) {
  const view = viewOf(stage);
  const box = stage.getBoundingClientRect();
  const [x, y] = about ? [about.x - box.x - box.width / 2, about.y - box.y - box.height / 2] : [0, 0];
  const scale = Math.min(MOST, Math.max(1, view.scale * by));
  const within = (value, side) => Math.max(-side * (scale - 1) / 2, Math.min(side * (scale - 1) / 2, value));
  view.x = within(x + (view.x - x) * scale / view.scale + dx, box.width);
  view.y = within(y + (view.y - y) * scale / view.scale + dy, box.height);
  view.scale = scale;
  stage.classList.toggle("zoomed", scale > 1);
  stage.firstElementChild.style.transform = `translate(${view.x}px, ${view.y}px) scale(${scale})`;
}

on("wheel", ".stage", (stage, event) => {
  if (event.deltaY > 0 && viewOf(stage).scale === 1) return; // The page scrolls on.
  event.preventDefault();
  move(stage, { by: Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)), about: event });
}, { passive: false });

on("dblclick", ".stage", (stage, event) => move(stage, { by: viewOf(stage).scale > 1 ? 0 : 3, about: event }));

on("pointerdown", ".stage", (stage, event) => {
  if (event.target.matches("[data-landmark]")) return;
  viewOf(stage).pointers.set(event.pointerId, { x: event.x, y: event.y });
  stage.setPointerCapture(event.pointerId);
});

on("pointermove", ".stage", (stage, event) => {
  const { pointers } = viewOf(stage);
  const was = pointers.get(event.pointerId);
  if (!was) return;
  const other = [...pointers.values()].find((pointer) => pointer !== was);
  const apart = (from) => Math.hypot(from.x - other.x, from.y - other.y) || 1;
  const pinch = other && { by: apart(event) / apart(was), about: { x: (event.x + other.x) / 2, y: (event.y + other.y) / 2 } };
  move(stage, { dx: (event.x - was.x) / pointers.size, dy: (event.y - was.y) / pointers.size, ...pinch });
  pointers.set(event.pointerId, { x: event.x, y: event.y });
});

for (const type of ["pointerup", "pointercancel"]) on(type, ".stage", (stage, event) => viewOf(stage).pointers.delete(event.pointerId));

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

document.addEventListener("keydown", (event) => {
  const stages = event.target.matches(".stage") ? [event.target] : all(".zoomed");
  if (!ARROWS[event.key] || event.target.matches("input, select, textarea, [data-landmark]")) return;
  for (const stage of stages.filter((one) => viewOf(one).scale > 1)) {
    event.preventDefault();
    move(stage, { dx: -60 * ARROWS[event.key][0], dy: -60 * ARROWS[event.key][1] });
  }
});

on("click", "[data-tool]", (button) => {
  const viewer = button.closest(".viewer");
  const { tool } = button.dataset;
  const by = { in: 1.5, out: 1 / 1.5, fit: 0 }[tool];
  if (by !== undefined) {
    for (const stage of document.activeElement.matches(".stage") ? [document.activeElement] : all(".stage", viewer)) move(stage, { by });
    return;
  }
  const pressed = viewer.classList.toggle(tool);
  button.ariaPressed = String(pressed);
  // An iPhone has no full screen for this, so the class alone fills the window.
  if (tool === "full") pressed ? viewer.requestFullscreen?.().catch(() => {}) : document.fullscreenElement && document.exitFullscreen();
});

document.addEventListener("fullscreenchange", () => document.fullscreenElement || document.querySelector(".full [data-tool=full]")?.click());

// A heat map or the signs, over their photograph: one at a time.
on("click", "[data-layer]", (button) => {
  const figure = button.closest("figure");
  const shown = button.ariaPressed !== "true";
  for (const other of all("[data-layer]", figure)) other.ariaPressed = String(shown && other === button);
  Object.assign(figure.querySelector(".layer"), { src: button.dataset.layer, hidden: !shown });
});

on("click", "[data-compare]", (button) => {
  const dialog = document.getElementById("comparison");
  dialog.querySelector("img[data-other]").src = button.dataset.compare;
  dialog.querySelector("figcaption[data-other]").textContent = button.textContent;
  dialog.showModal();
});
