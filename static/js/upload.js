// The upload form: dropping files and folders, progress, and refusals that lose nothing.

import { element } from "./elements.js";
import { isPlacing, showLanding } from "./landing.js";
import { Failure, Sender, hex, sizeOf } from "./sending.js";

const UNFINISHED = "unfinished-upload";
const NOTHING_NEW = "Nothing was added: the submission has these predictions already.";
const LISTED_PROBLEMS = 20;
const form = document.querySelector("[data-upload]");
const part = (name) => form.querySelector(`[data-${name}]`);
let offered = []; // With those that are left out
let chosen = [];
// What the sample filled in. It goes with the sample, or another file would be put in its track.
const lent = new Set();

function choose(files) {
  for (const field of lent) field.value = "";
  lent.clear();
  showNamesake();
  const paths = new Set(files.map(({ path }) => path));
  const left = chosen.filter(({ path }) => !paths.has(path));
  part("replaced").textContent = left.length ? `This replaces your earlier choice of ${named(left)}.` : "";
  offered = chosen = files;
  showChosen();
}

// By path, and from the present choice: the list that is pressed may be about to be redrawn.
function setTaken(paths, isTaken) {
  chosen = offered.filter((each) => (paths.includes(each.path) ? isTaken : chosen.includes(each)));
  showChosen();
}

function showChosen() {
  part("chosen").textContent = chosen.length ? `${named(chosen)}, ${bytes(sizeOf(chosen))}` : "Drop a prediction file, several, a zip or a folder here";
  part("drop").classList.toggle("chosen", chosen.length > 0);
  showLanding(form, offered, chosen, setTaken);
}

function named(files) {
  return files.length === 1 ? files[0].path : `${files.length} files`;
}

function bytes(size) {
  const power = Math.min(Math.floor(Math.log2(size || 1) / 10), 3);
  return `${(size / 1024 ** power).toFixed(power ? 1 : 0)} ${["bytes", "KB", "MB", "GB"][power]}`;
}

async function filesIn(entry) {
  if (entry.isFile) return [{ path: entry.fullPath.slice(1), file: await new Promise((...ends) => entry.file(...ends)) }];
  const reader = entry.createReader();
  const files = [];
  // A reader gives a large folder's entries a hundred at a time.
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length;) {
    for (const inner of some.filter(({ name }) => !name.startsWith("."))) files.push(...await filesIn(inner));
  }
  return files;
}

async function dropped(transfer) {
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  const found = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesIn(entry) : [{ path: file.name, file }];
  });
  return (await Promise.all(found)).flat();
}

function showProblems(problems, submission) {
  const list = element("ul");
  const distinct = [...new Set(problems)];
  const rest = distinct.length - LISTED_PROBLEMS;
  for (const problem of [...distinct.slice(0, LISTED_PROBLEMS), ...(rest > 0 ? [`… and ${rest} more.`] : [])]) {
    const [name] = problem.split(": ");
    const field = form.elements.namedItem(name) ?? form.elements.namedItem(`declarations.${name}`);
    const label = field?.labels?.[0]?.textContent;
    if (label) field.setAttribute("aria-invalid", "true");
    list.append(element("li", { textContent: label ? label.trim() + problem.slice(name.length) : problem }));
  }
  if (submission) {
    const link = element("a", { href: pageOf(submission), textContent: "See the files that did arrive." });
    list.appendChild(element("li")).append(link);
  }
  // The preview may have said just the same.
  if ([...part("landing").querySelectorAll("li")].every((line) => distinct.includes(line.textContent))) part("landing").open = false;
  part("problems").replaceChildren(list);
  part("problems").hidden = false;
  part("problems").focus();
}

function isFault(error) {
  return !error.endsWith(part("landing").dataset.passedOver);
}

function pageOf(submission) {
  return `${form.dataset.pages}${submission}/`;
}

function showProgress(done, total) {
  Object.assign(form.querySelector("progress"), { max: total || 1, value: done });
  part("progress").querySelector("p").textContent = `Sent ${bytes(Math.round(done))} of ${bytes(total)}`;
}

function setBusy(busy) {
  for (const button of form.querySelectorAll("button")) button.disabled = busy;
  part("progress").hidden = !busy;
  window.onbeforeunload = busy ? (event) => event.preventDefault() : null;
}

// The same upload keeps its key until it is through, even past a reload, and so its submission.
const unfinished = (() => {
  try { return localStorage ?? {}; } catch { return {}; }
})();

function requestKey(fields) {
  const listed = (describe) => JSON.stringify(chosen.map(describe).sort());
  const upload = {
    place: ["benchmark", "team", "check_only"].map((name) => fields.get(name)) + listed(({ path }) => path),
    name: fields.get("name"),
    versions: listed(({ file }) => [file.size, file.lastModified]),
  };
  const earlier = JSON.parse(unfinished[UNFINISHED] ?? "{}");
  // The files may be mended, or the name corrected. If both have changed, it is another system.
  const goesOn = earlier.place === upload.place && (earlier.name === upload.name || earlier.versions === upload.versions);
  const key = goesOn ? earlier.key : hex(crypto.getRandomValues(new Uint8Array(16)));
  unfinished[UNFINISHED] = JSON.stringify({ ...upload, key });
  return key;
}

async function submit(event) {
  event.preventDefault();
  for (const field of form.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
  for (const old of document.querySelectorAll("[data-problems], [data-stale], .field .errorlist")) old.hidden = true;
  if (!chosen.length) return showProblems(["Choose a prediction file, a zip or a folder."]);
  const { api, submission } = form.dataset;
  const fields = new FormData(form, event.submitter);
  for (const name of ["file", "nonce"]) fields.delete(name);
  fields.set("deterministic", fields.has("deterministic"));
  if (!submission) fields.set("request_key", requestKey(fields));
  const sender = new Sender({ api, fields, submission, onProgress: showProgress });
  setBusy(true);
  showProgress(0, sizeOf(chosen));
  try {
    await sender.send(chosen);
    if (sender.hasAllArrived) sender.errors = sender.errors.filter(isFault);
    // A new submission whose files have all arrived, as after a dropped reply, is simply through.
    if (sender.hasAllArrived && submission) sender.errors.unshift(NOTHING_NEW);
    if (sender.errors.length) throw new Failure([]);
    if (!submission) delete unfinished[UNFINISHED];
    setBusy(false);
    location.assign(pageOf(sender.submission));
  } catch (failure) {
    setBusy(false);
    const problems = failure.errors ?? ["A file could not be read. Choose the files again."];
    showProblems([...problems, ...sender.errors], !submission && sender.submission);
  }
}

async function useSample({ target: button }) {
  const link = button.nextElementSibling;
  const reply = await fetch(link.href).catch(() => null);
  if (!reply?.ok) return showProblems(["The sample could not be fetched. Try again."]);
  choose([{ path: link.download, file: await reply.blob() }]);
  const defaults = { name: "Sample", ...button.dataset };
  for (const name of ["name", "language", "setting"]) {
    const field = form.elements.namedItem(name);
    if (!field || field.value) continue;
    field.value = defaults[name];
    lent.add(field);
  }
  showNamesake();
  showLanding(form, offered, chosen, setTaken);
  form.querySelector("[type=submit]").focus({ preventScroll: true });
  part("drop").scrollIntoView({ block: "nearest" });
}

function showNamesake() {
  const typed = form.elements.namedItem("name")?.value.trim().toLowerCase();
  for (const notice of form.querySelectorAll("[data-namesake]")) notice.hidden = notice.dataset.namesake.toLowerCase() !== typed;
}

function start() {
  const zone = part("drop");
  zone.classList.add("scripted");
  choose([]);
  for (const input of zone.querySelectorAll("input")) {
    const take = () => {
      if (input.files.length) choose([...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
    };
    input.addEventListener("change", take);
    input.addEventListener("click", () => { input.value = ""; }); // Or a mended file of the same name is no change
    take();
  }
  // The whole page takes a drop: a near miss would open the file, and lose the form.
  const holdsFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    zone.classList.add("over");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    zone.classList.remove("over");
    choose(await dropped(event.dataTransfer));
    zone.scrollIntoView({ block: "nearest" });
  });
  for (const button of document.querySelectorAll("[data-sample]")) {
    button.hidden = false;
    button.addEventListener("click", useSample);
  }
  form.addEventListener("input", ({ target }) => lent.delete(target));
  form.addEventListener("input", showNamesake);
  form.addEventListener("input", ({ target }) => isPlacing(target) && showLanding(form, offered, chosen, setTaken));
  addEventListener("pageshow", showNamesake); // After Back, the browser fills the name in
  form.addEventListener("submit", submit);
}

if (form) start();
