// Pages give instants in UTC, so that they can be cached. This shows them in the reader's zone.
const localTime = new Intl.DateTimeFormat("en-GB", {
  day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short",
});
function showLocalTimes() {
  for (const time of document.querySelectorAll("time[data-local]")) {
    time.title = time.textContent;
    time.textContent = localTime.format(new Date(time.dateTime));
    time.removeAttribute("data-local");
  }
}
showLocalTimes();
document.addEventListener("page-updated", showLocalTimes);

// An option holds plain text, so its instant is found by its place: just before the id.
for (const option of document.querySelectorAll("select[data-local] option")) {
  option.text = option.text.replace(/(\d+ \w+ \d+), (\d\d:\d\d UTC)(?=, id \w+$)/, (_, day, time) => localTime.format(new Date(`${day} ${time}`)));
}
