// Follows work in progress: [data-follow] is kept fresh, and a change of [data-watch] reloads.
// So does the notice that no worker is running, when it comes or goes.
const watched = (page) => page.querySelector("[data-watch]")?.dataset.watch.concat(page.querySelectorAll("[data-unattended]").length);

const TYPED = `typed ${location.pathname}`;
const textFields = () => [...document.querySelectorAll("input[type=text][id], textarea[id]")];

// What has been typed outlasts it.
function reload() {
  const typed = textFields().filter((field) => field.value !== field.defaultValue);
  if (typed.length) sessionStorage[TYPED] = JSON.stringify(typed.map((field) => [field.id, field.value, field === document.activeElement]));
  location.reload();
}

function retype() {
  for (const [id, value, hadFocus] of JSON.parse(sessionStorage[TYPED] ?? "[]")) {
    const field = Object.assign(document.getElementById(id) ?? {}, { value });
    if (hadFocus) field.focus?.();
  }
  delete sessionStorage[TYPED];
}

async function follow(wait) {
  try {
    const answer = await fetch(location.href);
    const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
    if (answer.ok && watched(fresh) !== watched(document)) return reload();
    const news = fresh.querySelector("[data-follow]");
    if (news) document.querySelector("[data-follow]")?.replaceWith(news);
  } catch {
    // The site may be restarting. The next turn tries again.
  }
  setTimeout(follow, wait, Math.min(wait * 1.3, 5000));
}
if (watched(document) !== undefined) setTimeout(follow, 400, 500);

for (const form of document.querySelectorAll("form[data-busy]")) {
  const button = form.querySelector(":scope > button");
  const idle = button.textContent;
  form.addEventListener("submit", () => Object.assign(button, { disabled: true, textContent: form.dataset.busy }));
  addEventListener("pageshow", () => Object.assign(button, { disabled: false, textContent: idle }));
}

for (const choices of document.querySelectorAll("div.choices")) {
  const bar = Object.assign(document.createElement("div"), { className: "choose-all" });
  for (const [textContent, checked] of [["All", true], ["None", false]]) {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "small secondary", textContent });
    button.addEventListener("click", () => choices.querySelectorAll("input").forEach((box) => (box.checked = checked)));
    bar.append(button);
  }
  choices.after(bar);
}

retype(); // Last, since a browser may deny its storage
