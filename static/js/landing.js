// Shows which track and seed the chosen files are for, before any is sent: a scored run never moves.

import { element } from "./elements.js";
import { Sender, isZip } from "./sending.js";

const PLACING = ["csrfmiddlewaretoken", "benchmark", "language", "setting", "seed"];
const OPEN = ["rejected", "failed", "valid"];
const MOST_UNFOLDED = 6;
const MOST_IGNORED_NAMED = 20;
let latest = 0;

export function isPlacing(field) {
  return PLACING.includes(field.name);
}

// `chosen` is those of `offered` that are not left out. `setTaken` changes that for some paths.
export async function showLanding(form, offered, chosen, setTaken) {
  const turn = ++latest;
  const zipped = await Promise.all(chosen.map((each) => isZip(each).catch(() => false)));
  const packed = chosen.filter((_, n) => zipped[n]);
  const paths = chosen.filter((_, n) => !zipped[n]).map(({ path }) => path);
  const { files, filled, refusal } = await plan(form, paths);
  if (turn !== latest) return;
  const box = form.querySelector("[data-landing]");
  const summary = box.querySelector("summary");
  const { rivals, strays, sound, late, aside } = byFate(files, filled, box.dataset.passedOver);
  const [faulty, doubts] = [[...rivals, ...strays], byWarnings(sound)];
  const listed = new Set(files.map(({ path }) => path));
  const ignored = paths.filter((path) => !listed.has(path));
  const passedOver = ignored.length + aside.length;
  const leftOut = offered.filter((each) => !chosen.includes(each));

  const button = (textContent, meant, isTaken) => {
    const onclick = () => { setTaken(meant, isTaken); summary.focus({ preventScroll: true }); };
    return element("button", { type: "button", className: "small secondary", textContent, onclick });
  };
  const controls = (file) => (chosen.length > 1 ? waysOut(file, faulty, files).map(([text, out]) => button(text, out, false)) : []);
  const placed = (file, mark = [], className = "") => row([...described(form, file), ...mark], controls(file), className);
  box.querySelector("ul").replaceChildren(
    ...rivals.map((each) => placed(each, badge("error", filled?.has(each.cell) ? "filled by another file" : "same track and seed: keep one file"))),
    ...strays.map((each) => row(each.errors, controls(each))),
    ...[...doubts].flatMap(([doubt, own]) => [row([doubt], [], "doubted"), ...own.map((each) => placed(each, [], "doubted"))]),
    ...sound.filter(({ warnings }) => !warnings.length).map((each) => placed(each)),
    ...packed.map(({ path }) => row([code(path), " is placed once it arrives"], controls({ path }))),
    ...leftOut.map((each) => row([code(each.path), " is left out"], [button("Put back", [each.path], true)])),
    ...late.map((each) => placed(each, badge("", "filled already: no change is taken"))),
    ...aside.map((each) => row(each.errors)),
    ...ignored.slice(0, MOST_IGNORED_NAMED).map((path) => row([code(path), " is passed over"])),
  );
  summary.textContent = refusal ?? [
    tally(sound, offered.length),
    rivals.length && `${rivals.length} with the track and seed of another`,
    strays.length && `${strays.length} not placed`,
    files.length && passedOver && `${passedOver} passed over (logs, configs, hidden files and the like)`,
    doubts.size && counted(doubts.size, "warning"),
    late.length && `${late.length} for ${late.length > 1 ? "cells that are" : "a cell that is"} filled already`,
    leftOut.length && `${leftOut.length} left out`,
    packed.length && `${counted(packed.length, "archive")} to be placed on arrival`,
  ].filter(Boolean).join("; ");
  box.hidden = !files.length && !leftOut.length;
  box.open ||= files.length <= MOST_UNFOLDED || Boolean(faulty.length || doubts.size || leftOut.length || refusal);
}

// `filled` has the path of each run that can no longer be replaced, by its cell.
function byFate(files, filled, passedOver) {
  const fateOf = ({ path, cell, errors }) => {
    const isShared = cell && errors.length && files.filter((each) => each.cell === cell).length > 1;
    if (isShared) return filled?.get(cell) === path ? "late" : "rivals";
    if (!errors.length) return filled?.has(cell) ? "late" : "sound";
    return errors[0].endsWith(passedOver) ? "aside" : "strays";
  };
  const found = { rivals: [], strays: [], sound: [], late: [], aside: [] };
  for (const each of files) found[fateOf(each)].push(each);
  return found;
}

function byWarnings(files) {
  const found = new Map();
  for (const each of files.filter(({ warnings }) => warnings.length)) {
    const text = each.warnings.join(" ");
    found.set(text, [...(found.get(text) ?? []), each]);
  }
  return found;
}

async function plan(form, paths) {
  if (!paths.length) return { files: [] };
  const { api, submission } = form.dataset;
  const fields = new FormData();
  for (const [name, value] of new FormData(form)) if (PLACING.includes(name)) fields.set(name, value);
  // A file's place depends on no quota, date or team.
  if (!submission) fields.set("check_only", true);
  fields.set("team", form.querySelector("[name=team] option:last-child")?.value ?? "");
  const sender = new Sender({ api, fields, submission });
  try {
    const { files } = await sender.ask(paths);
    const { runs = [] } = submission ? await sender.request("GET", `${submission}/`, sender.body()) : {};
    const filled = new Map(runs.filter(({ status, outdated }) => outdated || !OPEN.includes(status)).map(({ cell, path }) => [cell, path]));
    return { files: files.sort((a, b) => a.cell.localeCompare(b.cell, "en", { numeric: true })), filled };
  } catch ({ status, message }) {
    // Leaving files out may mend a refusal, as of too many seeds. Sending tells of any other failure.
    return { files: status === 400 ? paths.map((path) => ({ path, cell: "", errors: [], warnings: [] })) : [], refusal: message };
  }
}

function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function tally(placed, total) {
  const tracks = new Set(placed.map(({ cell }) => cell.replace(/\d+$/, "")));
  const some = placed.length < total ? `${placed.length} of ` : "";
  return placed.length ? `${some}${counted(total, "file")} placed, in ${counted(tracks.size, "track")}` : "No file placed yet";
}

// Each as a caption, and the paths that it leaves out. A stray file tends to lie in every seed's folder.
function waysOut({ path }, faulty, files) {
  const nameOf = (whole) => whole.split("/").at(-1);
  const isNamesake = (other) => nameOf(other.path) === nameOf(path);
  const keepsAFile = ({ cell }) => !cell || files.some((other) => other.cell === cell && !isNamesake(other));
  const alike = faulty.filter((each) => isNamesake(each) && keepsAFile(each)).map((each) => each.path);
  const isOfSeveral = alike.length > 1 && alike.includes(path);
  return [["Leave out", [path]], ...(isOfSeveral ? [[`Leave out ${alike.length} × ${nameOf(path)}`, alike]] : [])];
}

function described(form, { path, cell }) {
  if (!cell) return [code(path)];
  const [setting, language, seed] = cell.split("/");
  const title = (field, value) => form.querySelector(`[name=${field}] [value="${value}"]`)?.textContent;
  return [code(path), " → ", [title("language", language), title("setting", setting), `seed\u00a0${seed}`].filter(Boolean).join(" · ")];
}

function code(textContent) {
  return element("code", { textContent });
}

function badge(kind, textContent) {
  return [" ", element("span", { className: `badge ${kind}`, textContent })];
}

function row(words, controls = [], className = "") {
  const [item, text] = [element("li", { className }), element("span")];
  text.append(...words);
  item.append(text, ...controls);
  return item;
}
