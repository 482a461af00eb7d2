// Photographs are sent as soon as they are dropped or chosen. The file input covers the whole drop zone.
import { call, notice, tell } from "./forms.js";

const OUTCOMES = {
  stored: ["Received.", "good"],
  duplicate: ["Already received.", "good"],
  ungradable: ["Retake it.", "warn"],
  held: ["Held.", "warn"],
  discarded: ["Not kept.", "warn"],
  refused: ["Refused.", "bad"],
};

document.addEventListener("change", async ({ target: input }) => {
  const form = input.closest("form[data-upload]");
  if (!form || !input.files?.length) return;
  tell(form, notice("Sending…", ""));
  const body = new FormData(form);
  // At once, so that the next patient's photographs cannot go under this one's ID.
  form.reset();
  const { reply } = await call("POST", "/api/v1/cases", body);
  const results = reply.results?.map(({ file, status, reason }) => {
    const [words, tone] = OUTCOMES[status];
    return notice(`${file}: ${words} ${reason ?? ""}`, tone);
  });
  tell(form, ...(results ?? [notice(reply.detail, "bad")]));
});
