// Reviewing an infant's eye. Each change is saved, and the server draws the zones and the result again.
import { refresh } from "./live.js";
import { all, call, notice, on, toast } from "./page.js";
import { ARROWS } from "./viewer.js";

const KEY_STEP = 4;
let saving = Promise.resolve();

function change(edit) {
  saving = saving.then(async () => {
    const form = document.getElementById("review");
    const review = JSON.parse(form.dataset.review);
    edit(review);
    const { ok, reply } = await call("PUT", form.dataset.url, { review, revision: form.dataset.revision });
    if (ok) Object.assign(form.dataset, { review: JSON.stringify(reply.review), revision: reply.revision });
    else {
      toast(notice(reply.detail, "bad"));
      form.reset();
      for (const mark of all("[data-was]")) place(mark, JSON.parse(mark.dataset.was));
    }
    for (const edited of all("[data-edited]")) delete edited.dataset.edited;
    await refresh();
  });
}

const placeOf = (mark) => [mark.cx.baseVal.value, mark.cy.baseVal.value];

function place(mark, [x, y]) {
  mark.dataset.was ??= JSON.stringify(placeOf(mark));
  mark.dataset.edited = "";
  [mark.cx.baseVal.value, mark.cy.baseVal.value] = [x, y];
}

function onPanorama({ x, y }) {
  const picture = document.querySelector("#panorama image");
  const box = picture.getBoundingClientRect();
  const scale = picture.width.baseVal.value / box.width;
  return [Math.round((x - box.x) * scale), Math.round((y - box.y) * scale)];
}

function keep(mark) {
  const point = placeOf(mark);
  if ("edited" in mark.dataset) change((review) => (review[mark.dataset.landmark] = point));
}

on("pointerdown", "[data-landmark]", (mark, event) => mark.setPointerCapture(event.pointerId));
on("pointermove", "[data-landmark]", (mark, event) => mark.hasPointerCapture(event.pointerId) && place(mark, onPanorama(event)));
on("pointerup", "[data-landmark]", keep);
on("keyup", "[data-landmark]", keep);
on("keydown", "[data-landmark]", (mark, event) => {
  if (!ARROWS[event.key]) return;
  event.preventDefault();
  place(mark, placeOf(mark).map((value, axis) => value + KEY_STEP * ARROWS[event.key][axis]));
});

on("click", "[data-place]", (button) => {
  const armed = button.ariaPressed !== "true";
  for (const other of all("[data-place]")) other.ariaPressed = String(armed && other === button);
  if (armed) document.querySelector(".stage").focus();
});

function placeArmed(point) {
  const button = document.querySelector("[data-place][aria-pressed=true]");
  if (!button) return;
  button.ariaPressed = "false";
  const what = button.dataset.place;
  change((review) => (what === "lesion" ? review.drawn.push({ line: [point] }) : (review[what] = point)));
}

on("click", ".stage:has(#panorama)", (_, event) => placeArmed(onPanorama(event)));
// By keys: pan the place to the middle, then Enter.
on("keydown", ".stage:has(#panorama)", (stage, event) => {
  const box = stage.getBoundingClientRect();
  if (event.key === "Enter") placeArmed(onPanorama({ x: box.x + box.width / 2, y: box.y + box.height / 2 }));
});

on("change", "#review select, #review input", ({ name, value, type, checked, dataset: { found, drawn } }) =>
  change((review) => {
    const stage = value === "" || value === "none" ? null : Number(value);
    if (found) {
      review.rejected = [...review.rejected.filter((id) => id !== found), ...(value === "none" ? [found] : [])];
      if (stage === null) delete review.stages[found];
      else review.stages[found] = stage;
    } else if (drawn) {
      if (value === "none") review.drawn.splice(drawn, 1);
      else review.drawn[drawn].stage = stage;
    } else review[name] = type === "checkbox" ? checked : value || null;
  }),
);
