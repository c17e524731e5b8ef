// Pages give instants in UTC, so that they can be cached. This shows them in the reader's zone.
const DAY = { day: "numeric", month: "short", year: "numeric" };
const localDay = new Intl.DateTimeFormat("en-GB", DAY);
const localTime = new Intl.DateTimeFormat("en-GB", { ...DAY, hour: "2-digit", minute: "2-digit", timeZoneName: "short" });
function showLocalTimes() {
  for (const time of document.querySelectorAll("time[data-local]")) {
    const [moment, isDay] = [new Date(time.dateTime), time.dataset.local === "day"];
    time.title = isDay ? localTime.format(moment) : time.textContent;
    time.textContent = (isDay ? localDay : localTime).format(moment);
    time.removeAttribute("data-local");
  }
}
showLocalTimes();
document.addEventListener("page-updated", showLocalTimes);

// An option holds plain text, so its instant is found by its place: just before the id.
for (const option of document.querySelectorAll("select[data-local] option")) {
  option.text = option.text.replace(/(\d+ \w+ \d+), (\d\d:\d\d UTC)(?=, id \w+$)/, (_, day, time) => localTime.format(new Date(`${day} ${time}`)));
}
