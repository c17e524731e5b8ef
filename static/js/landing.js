// Shows which track and seed the chosen files are for, before any is sent: a scored run never moves.

import { element } from "./elements.js";
import { Sender, isZip } from "./sending.js";

const PLACING = ["csrfmiddlewaretoken", "benchmark", "language", "setting", "seed"];
const MOST_UNFOLDED = 6;
let latest = 0;

export function isPlacing(field) {
  return PLACING.includes(field.name);
}

// `keep` is called with the files that remain once some are left out.
export async function showLanding(form, chosen, keep) {
  const turn = ++latest;
  const zipped = await Promise.all(chosen.map((each) => isZip(each).catch(() => false)));
  const loose = chosen.filter((_, n) => !zipped[n]);
  const planned = loose.length ? await plannedFiles(form, loose) : [];
  if (turn !== latest) return;
  const box = form.querySelector("[data-landing]");
  box.hidden = !planned?.length;
  if (box.hidden) return;

  const placed = planned.filter(({ errors }) => !errors.length);
  const tracks = new Set(placed.map(({ cell }) => cell.replace(/\d+$/, "")));
  const some = placed.length < loose.length ? `${placed.length} of ` : "";
  const found = placed.length ? `${some}${counted(loose.length, "file")} placed, in ${counted(tracks.size, "track")}` : "No file placed yet";
  box.querySelector("summary").textContent = zipped.includes(true) ? `${found}. A zip is sorted once it arrives.` : found;
  const faulty = planned.filter(({ errors }) => errors.length);
  const leaveOut = (isMeant) => {
    keep(chosen.filter(({ path }) => !isMeant(path)));
    box.querySelector("summary").focus({ preventScroll: true });
  };
  const lines = [...faulty, ...placed].map((each) => line(form, each, chosen.length > 1 ? buttons(each, planned, leaveOut) : []));
  box.querySelector("ul").replaceChildren(...lines);
  box.open ||= lines.length <= MOST_UNFOLDED || faulty.length > 0;
}

// Null if the site refuses the whole upload. It says why once that is sent.
async function plannedFiles(form, files) {
  const { api, submission } = form.dataset;
  const fields = new FormData();
  for (const [name, value] of new FormData(form)) if (PLACING.includes(name)) fields.set(name, value);
  // A file's place depends on no quota, date or team.
  if (!submission) fields.set("check_only", true);
  fields.set("team", form.querySelector("[name=team] option:last-child")?.value ?? "");
  const plan = await new Sender({ api, fields, submission }).ask(files.map(({ path }) => path)).catch(() => null);
  return plan?.files.sort((a, b) => a.cell.localeCompare(b.cell, "en", { numeric: true }));
}

function line(form, { path, cell, errors }, buttons) {
  const item = element("li");
  if (!cell) {
    item.append(errors.join(" "), ...buttons);
    return item;
  }
  const [setting, language, seed] = cell.split("/");
  const title = (name, value) => form.querySelector(`[name=${name}] [value="${value}"]`)?.textContent;
  const place = [title("language", language), title("setting", setting), `seed ${seed}`].filter(Boolean).join(" · ");
  item.append(element("code", { textContent: path }), " → ", element("strong", { textContent: place }));
  if (errors.length) item.append(" ", element("span", { className: "badge error", textContent: "shared with another file" }));
  item.append(...buttons);
  return item;
}

// A stray file tends to lie in every seed's folder.
function buttons({ path, cell, errors }, planned, leaveOut) {
  const button = (textContent, isMeant) => element("button", { type: "button", className: "small secondary", textContent, onclick: () => leaveOut(isMeant) });
  const isNamesake = (other) => other.split("/").at(-1) === path.split("/").at(-1);
  const namesakes = cell && errors.length ? planned.filter((each) => isNamesake(each.path)).length : 0;
  return [button("Leave out", (other) => other === path), ...(namesakes > 1 ? [button(`Leave out all ${namesakes} of this name`, isNamesake)] : [])];
}

function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
