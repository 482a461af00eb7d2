// Photographs are sent as soon as they are dropped or chosen. The file input covers the whole drop zone.
import { call, make, notice, on, tell } from "./page.js";

const TONES = { stored: "good", duplicate: "good", refused: "bad" };

on("submit", "form[data-upload]", (_, event) => event.preventDefault());

on("change", "form[data-upload] [type=file]", async ({ form, files }) => {
  if (!files.length) return;
  const words = JSON.parse(form.dataset.words);
  const body = new FormData(form);
  tell(form, notice(words.sending, "info"));
  // At once, so that the next patient's photographs cannot go under this one's ID.
  form.reset();
  const { reply } = await call("POST", "/api/v1/cases", body);
  const results = reply.results?.map(({ file, status, reason, case_id: visit, photograph_id: photograph }) => {
    const result = notice("", `receipt ${TONES[status] ?? "warn"}`);
    const said = make("span", {}, make("b", {}, words[status]), ` ${file}. ${reason ?? ""} `);
    if (visit) {
      result.append(make("img", { className: "thumbnail", alt: "", src: `/api/v1/photographs/${photograph}?width=128` }));
      said.append(make("a", { href: `/visits/${visit}` }, words.fix));
    }
    result.append(said);
    return result;
  });
  const again = make("button", { type: "button", className: "quiet" }, words.again);
  again.onclick = () => {
    for (const name of ["patient_id", "patient_name"]) form.elements[name].value = body.get(name);
    form.elements.eye.focus();
  };
  tell(form, ...(results ?? [notice(reply.detail, "bad")]), ...(body.get("patient_id") ? [again] : []));
});
