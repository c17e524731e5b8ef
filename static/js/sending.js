// Sends files to the API in small requests, so that a dropped connection loses one of them at most.
// A file here is {path, file}. docs/api.md describes the steps.

const BATCH_BYTES = 8 * 2 ** 20;
const BATCH_FILES = 25;
const MOST_HASHED_BYTES = 2 ** 28; // The browser hashes in memory
const RETRY_SECONDS = [1, 2];
const DETAIL = /^(name|description|paper_url|code_url|declarations\..*|deterministic|visibility|csrfmiddlewaretoken)$/;

export class Failure extends Error {
  constructor(errors, status = 0) {
    super(errors.join(" "));
    Object.assign(this, { errors, status });
  }
}

export class Sender {
  // `fields` is a FormData without files. `submission` is the id of one to add to, if any.
  constructor({ api, fields, submission, onProgress }) {
    Object.assign(this, { api, fields, submission, onProgress, errors: [] });
  }

  async send(files) {
    const batches = await this.plan(files);
    const total = sizeOf(batches.flat());
    let done = 0;
    try {
      for (const batch of batches) {
        const report = (share) => this.onProgress(done + share * sizeOf(batch), total);
        await this.sendBatch(batch, batches.length > 1, report);
        done += sizeOf(batch);
      }
    } catch (failure) {
      if (failure.status) await this.finish(); // Otherwise the rest may still follow
      throw failure;
    }
    await this.finish();
  }

  // Where files with these paths would go.
  ask(paths) {
    const question = this.body();
    for (const path of paths) question.append("paths", path);
    if (this.submission) question.set("submission", this.submission);
    return this.request("POST", "plan/", question);
  }

  async plan(files) {
    const zipped = await Promise.all(files.map(isZip));
    const loose = new Map(files.filter((_, n) => !zipped[n]).map((each) => [each.path, each]));
    const plan = await this.ask(loose.keys());
    // The form may have changed since the attempt that started the submission.
    if (plan.submission && !this.submission) await this.request("PATCH", `${plan.submission}/`, this.body(DETAIL));
    this.submission = plan.submission;

    const cells = new Map();
    for (const { path, cell } of plan.files.filter((each) => each.cell)) {
      cells.set(cell, [...(cells.get(cell) ?? []), loose.get(path)]);
    }
    const groups = [];
    for (const group of [...cells.values(), ...files.filter((_, n) => zipped[n]).map((zip) => [zip])]) {
      if (group.length > 1 || !(await hasArrived(group[0], plan.arrived))) groups.push(group);
    }
    const batches = inBatches(groups);
    // A file that has no cell travels without its contents, so that the submission names it.
    const strays = plan.files.filter((each) => !each.cell);
    if (batches.length) batches[0].push(...strays.slice(0, 100).map(({ path }) => ({ path, file: new Blob() })));
    else this.errors.push(...strays.flatMap((each) => each.errors));
    this.hasAllArrived = !batches.length && (cells.size > 0 || zipped.includes(true));
    return batches;
  }

  async sendBatch(batch, more, onProgress) {
    const body = this.body();
    body.set("more", more);
    for (const { path, file } of batch) {
      body.append("path", path);
      body.append("file", file, "file");
    }
    try {
      const route = this.submission ? `${this.submission}/runs/` : "";
      this.submission = (await this.request("POST", route, body, onProgress)).id;
    } catch (failure) {
      if (failure.status !== 400) throw failure;
      this.errors.push(...failure.errors);
    }
  }

  async finish() {
    // If this fails, the site stops waiting by itself.
    if (this.submission) await this.request("POST", `${this.submission}/finish/`, this.body()).catch(() => {});
  }

  body(names = /./) {
    const body = new FormData();
    for (const [name, value] of this.fields) if (names.test(name)) body.append(name, value);
    return body;
  }

  async request(method, route, body, onProgress) {
    for (const seconds of [...RETRY_SECONDS, null]) {
      try {
        return await exchange(method, this.api + route, body, onProgress);
      } catch (failure) {
        if (seconds === null || (failure.status && failure.status < 500)) throw failure;
        await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
      }
    }
  }
}

// Not fetch, which tells nothing of an upload's progress.
function exchange(method, url, body, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, url);
    request.responseType = "json";
    // A login in another tab renews the cookie, and outdates the form's token.
    const { csrfCookie } = document.querySelector("[data-csrf-cookie]").dataset;
    const token = document.cookie.match(`(?:^|; )${csrfCookie}=(\\w+)`)?.[1];
    if (token) body.set("csrfmiddlewaretoken", token);
    request.setRequestHeader("X-CSRFToken", body.get("csrfmiddlewaretoken"));
    request.upload.onprogress = (event) => onProgress?.(event.loaded / event.total);
    request.onerror = () => reject(new Failure([
      "The upload stopped: the connection dropped, or a file changed after you chose it. "
      + "Try again, and only the files that did not arrive are sent.",
    ]));
    request.onload = () => {
      const { status, response } = request;
      if (status < 300 && response) resolve(response);
      else if (status === 401) reject(new Failure(["You are logged out. Log in in another tab, and then try again here."], status));
      else reject(new Failure(response?.errors ?? [`The site answered with the status ${status}.`], status));
    };
    request.send(body);
  });
}

export function sizeOf(files) {
  return files.reduce((sum, { file }) => sum + file.size, 0);
}

function inBatches(groups) {
  const batches = [];
  for (const group of groups) {
    const last = batches.at(-1);
    const fits = last && last.length < BATCH_FILES && sizeOf([...last, ...group]) <= BATCH_BYTES;
    if (fits) last.push(...group);
    else batches.push([...group]);
  }
  return batches;
}

// A workbook is packed like one, but is one file. So is an .npz, unless its arrays are named for seeds.
export async function isZip({ path, file }) {
  const head = await file.slice(0, 256).text(); // With the first member's name
  const isOneFile = /\.xls[xm]$/i.test(path) || (/\.npz$/i.test(path) && !/seed/i.test(head));
  return !isOneFile && ["PK\x03\x04", "PK\x05\x06"].includes(head.slice(0, 4));
}

async function hasArrived({ path, file }, arrived) {
  const stored = arrived.find((each) => each.path === path && each.size === file.size);
  if (!stored) return false;
  // A page that is served without TLS has no hashing.
  if (!crypto.subtle || file.size > MOST_HASHED_BYTES) return file.lastModified < Date.parse(stored.arrived_at);
  const digest = await crypto.subtle.digest("SHA-256", await file.arrayBuffer());
  return hex(new Uint8Array(digest)) === stored.checksum;
}

export function hex(bytes) {
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
