// Small comforts. Every page works without them.

// On a phone the languages and settings scroll sideways: bring the current one into view.
for (const current of document.querySelectorAll(".scrolls > [aria-current]")) {
  const strip = current.parentElement;
  strip.scrollLeft = current.offsetLeft - (strip.clientWidth - current.offsetWidth) / 2;
}

// So does the column that the table is sorted by.
for (const sorted of document.querySelectorAll(".table-wrap [aria-sort]")) {
  const table = sorted.closest(".table-wrap");
  table.scrollLeft = sorted.offsetLeft + sorted.offsetWidth + 16 - table.clientWidth;
}

// A comparison takes two rows, so a third pick replaces the first.
let picks = [];
document.addEventListener("change", ({ target }) => {
  if (target.name !== "pick") return;
  picks = [...picks, target].filter((box) => box.checked);
  if (picks.length > 2) picks.shift().checked = false;
});
