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
  const paths = chosen.filter((_, n) => !zipped[n]).map(({ path }) => path);
  const { files, refusal } = await plan(form, paths);
  if (turn !== latest) return;
  const box = form.querySelector("[data-landing]");
  const summary = box.querySelector("summary");
  const leaveOut = (isMeant) => {
    keep(chosen.filter(({ path }) => !isMeant(path)));
    summary.focus({ preventScroll: true });
  };
  const passedOver = files.filter(({ errors }) => errors[0]?.endsWith(box.dataset.passedOver));
  const faulty = files.filter((each) => each.errors.length && !passedOver.includes(each));
  const sound = files.filter(({ errors }) => !errors.length);
  box.querySelector("ul").replaceChildren(
    ...[...faulty, ...sound].map((each) => row(described(form, each), chosen.length > 1 ? buttons(each, files, leaveOut) : [])),
    ...passedOver.map((each) => row(described(form, each), [])),
  );
  summary.textContent = refusal ?? tally(sound, paths.length) + (zipped.includes(true) ? ". A zip is sorted once it arrives." : "");
  box.hidden = !files.length;
  box.open = files.length <= MOST_UNFOLDED || Boolean(faulty.length || refusal) || box.contains(document.activeElement);
}

async function plan(form, paths) {
  if (!paths.length) return { files: [] };
  const { api, submission } = form.dataset;
  const fields = new FormData();
  for (const [name, value] of new FormData(form)) if (PLACING.includes(name)) fields.set(name, value);
  // A file's place depends on no quota, date or team.
  if (!submission) fields.set("check_only", true);
  fields.set("team", form.querySelector("[name=team] option:last-child")?.value ?? "");
  try {
    const { files } = await new Sender({ api, fields, submission }).ask(paths);
    return { files: files.sort((a, b) => a.cell.localeCompare(b.cell, "en", { numeric: true })) };
  } catch ({ status, message }) {
    // Leaving files out may mend a refusal, as of too many seeds. Sending tells of any other failure.
    return { files: status === 400 ? paths.map((path) => ({ path, cell: "", errors: [] })) : [], refusal: message };
  }
}

function tally(placed, total) {
  const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  const tracks = new Set(placed.map(({ cell }) => cell.replace(/\d+$/, "")));
  const some = placed.length < total ? `${placed.length} of ` : "";
  return placed.length ? `${some}${counted(total, "file")} placed, in ${counted(tracks.size, "track")}` : "No file placed yet";
}

function described(form, { path, cell, errors }) {
  const name = element("code", { textContent: path });
  if (!cell) return [errors.join(" ") || name];
  const [setting, language, seed] = cell.split("/");
  const title = (field, value) => form.querySelector(`[name=${field}] [value="${value}"]`)?.textContent;
  const place = [title("language", language), title("setting", setting), `seed ${seed}`].filter(Boolean).join(" · ");
  const rivalry = errors.length ? [" ", element("span", { className: "badge error", textContent: "shared: keep one file" })] : [];
  return [name, ` → ${place}`, ...rivalry];
}

// A stray file tends to lie in every seed's folder.
function buttons({ path, errors }, files, leaveOut) {
  const button = (textContent, isMeant) => element("button", { type: "button", className: "small secondary", textContent, onclick: () => leaveOut(isMeant) });
  const isNamesake = (other) => other.split("/").at(-1) === path.split("/").at(-1);
  const namesakes = errors.length ? files.filter((each) => each.errors.length && isNamesake(each.path)).map((each) => each.path) : [];
  const all = button(`All ${namesakes.length} of this name`, (other) => namesakes.includes(other));
  return [button("Leave out", (other) => other === path), ...(namesakes.length > 1 ? [all] : [])];
}

function row(words, controls) {
  const [item, text] = [element("li"), element("span")];
  text.append(...words);
  item.append(text, ...controls);
  return item;
}
