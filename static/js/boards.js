// Small comforts. Every page works without them.

// On a phone the languages and settings scroll sideways: bring the current one into view.
for (const current of document.querySelectorAll(".scrolls > [aria-current]")) {
  const strip = current.parentElement;
  strip.scrollLeft = current.offsetLeft - (strip.clientWidth - current.offsetWidth) / 2;
}

// So does the column that the table is sorted by.
for (const sorted of document.querySelectorAll(".table-wrap [aria-sort]")) {
  const table = sorted.closest(".table-wrap");
  const beyond = sorted.offsetLeft + sorted.offsetWidth - table.clientWidth;
  // The rank and the system stay in view, and half a range between them would mislead.
  if (beyond > 0) table.scrollLeft = Math.max(beyond + 16, table.querySelector("th.system")?.offsetLeft ?? 0);
}

// A comparison takes two rows, so a third pick replaces the first.
let picks = [];
document.addEventListener("change", ({ target }) => {
  if (target.name !== "pick") return;
  picks = [...picks, target].filter((box) => box.checked);
  if (picks.length > 2) picks.shift().checked = false;
});
