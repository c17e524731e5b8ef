// Follows a submission: fetches its changing part until nothing is pending.

const SHORTEST_WAIT = 300;
const LONGEST_WAIT = 5000;
const live = () => document.querySelector("[data-live]");

function show(html) {
  const old = live();
  const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("[data-live]");
  if (!fresh) return location.reload(); // Logged out meanwhile
  for (const { id } of old.querySelectorAll("details[open]")) fresh.querySelector(`#${id}`)?.toggleAttribute("open", true);
  const [question, asked] = [old, fresh].map((part) => part.querySelector(".question"));
  const isAnswering = question?.contains(document.activeElement);
  const focused = isAnswering ? -1 : focusable(old).indexOf(document.activeElement);
  const scrolled = [...old.querySelectorAll(".table-wrap")].map((table) => table.scrollLeft);
  if (asked && (isAnswering || question?.hasAttribute("data-touched"))) replaceAround(question, asked);
  else old.replaceWith(fresh);
  focusable(live())[focused]?.focus({ preventScroll: true });
  live().querySelectorAll(".table-wrap").forEach((table, n) => { table.scrollLeft = scrolled[n] ?? 0; });
  document.dispatchEvent(new Event("page-updated"));
}

// An answer that is half given stays in the page. Files that ask later join it unticked.
function replaceAround(question, asked) {
  const listed = new Set([...question.querySelectorAll("[name=cell]")].map(({ value }) => value));
  for (const box of asked.querySelectorAll("[name=cell]")) {
    if (listed.has(box.value)) continue;
    box.checked = false;
    question.querySelector(".files").append(box.closest("div"));
    question.querySelector("details").open = true;
  }
  question.querySelector("h2").replaceWith(asked.querySelector("h2"));
  const [old, fresh] = [question.parentElement, asked.parentElement];
  const parts = [...fresh.children];
  for (const part of [...old.children]) if (part !== question) part.remove();
  question.before(...parts.slice(0, parts.indexOf(asked)));
  question.after(...parts.slice(parts.indexOf(asked) + 1));
  old.toggleAttribute("data-pending", fresh.hasAttribute("data-pending"));
}

function focusable(part) {
  return [...part.querySelectorAll("a, button, summary, [tabindex]")];
}

async function follow() {
  const start = performance.now();
  let wait = SHORTEST_WAIT;
  while (live().hasAttribute("data-pending")) {
    await new Promise((resolve) => setTimeout(resolve, document.hidden ? LONGEST_WAIT : wait));
    const asked = performance.now();
    const reply = await fetch("?live").catch(() => null);
    if (reply?.ok) show(await reply.text());
    // Ask less often of a busy site, and in a long queue.
    const now = performance.now();
    wait = Math.min(Math.max(SHORTEST_WAIT, 8 * (now - asked), (now - start) / 30), LONGEST_WAIT);
  }
  document.querySelector("[data-announcer]").textContent = live().querySelector("[data-summary]").textContent;
}

document.addEventListener("input", ({ target }) => target.closest(".question")?.toggleAttribute("data-touched", true));
if (live().hasAttribute("data-pending")) follow();

// An answer for no file is stopped here, where the choice is not lost.
document.addEventListener("click", ({ target }) => {
  const boxes = [...target.closest("[type=submit]")?.form?.querySelectorAll("[name=cell]") ?? []];
  boxes[0]?.setCustomValidity(boxes.some((box) => box.checked) ? "" : "Tick the files that this answer is for.");
});
