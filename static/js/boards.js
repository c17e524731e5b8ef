// Small comforts. Every page works without them.

// On a phone the languages and settings scroll sideways: bring the current one into view.
for (const current of document.querySelectorAll(".scrolls > [aria-current]")) {
  const strip = current.parentElement;
  strip.scrollLeft = current.offsetLeft - (strip.clientWidth - current.offsetWidth) / 2;
}

// So does the column that the table is sorted by.
for (const sorted of document.querySelectorAll(".table-wrap [aria-sort]")) {
  const table = sorted.closest(".table-wrap");
  const end = sorted.offsetLeft + sorted.offsetWidth;
  if (end <= table.clientWidth) continue;
  // The system stays in view. Half a number beside it would mislead, so a column starts there.
  const system = table.querySelector("th.system");
  const pinned = parseFloat(getComputedStyle(system).left) + system.offsetWidth || 0;
  const columns = [...sorted.parentElement.children];
  const first = columns.find((each) => pinned + end - each.offsetLeft <= table.clientWidth) ?? sorted;
  const wanted = first.offsetLeft - pinned;
  const lacking = wanted + table.clientWidth - table.scrollWidth;
  if (lacking > 0) sorted.closest("table").style.borderRight = `${2 * lacking}px solid transparent`;
  table.scrollLeft = wanted;
}

// A comparison takes two rows, so a third pick replaces the first.
let picks = [];
document.addEventListener("change", ({ target }) => {
  if (target.name !== "pick") return;
  picks = [...picks, target].filter((box) => box.checked);
  if (picks.length > 2) picks.shift().checked = false;
});
