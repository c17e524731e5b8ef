"""A whole entry on a real site: `python -m bench.entry`.

The entry travels as one zip, so that no file is scored before the last byte is sent. The ratio is
to the scikit-learn loop on one file, timed on a sample in the same run and scaled.
"""

import io
import statistics
import threading
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import httpx
import numpy as np
import psutil

from bench import report
from bench.scorer import scikit_learn_seconds
from scoring.files.limits import MB
from tests.support import generated
from tests.support.contest import SUBMISSIONS
from tests.support.sites import Site, wait_for
from tests.support.xmind import SWAHILI

SYSTEMS_MIXED = 3
SMALL_IMPRESSIONS = 1000


class Timed(io.FileIO):
    """A file that knows when its last byte was read, and so sent."""

    last_read = 0.0

    def read(self, size: int | None = -1) -> bytes:
        self.last_read = time.perf_counter()
        return super().read(size)


@dataclass
class Watch:
    page_seconds: list[float] = field(default_factory=list)
    peak_bytes: int = 0


def write_entry(path: Path, log: generated.ClickLog, names: list[str]) -> Path:
    """Different files, each of which draws every row from one of a few generated systems."""
    ranks = (generated.ranks_of(log, generated.model_scores(log, n)) for n in range(SYSTEMS_MIXED))
    lines = np.array([list(generated.mind_lines(log, each)) for each in ranks], object)
    random, rows = np.random.default_rng(0), np.arange(lines.shape[1])
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in names:
            archive.writestr(
                name, "".join(lines[random.integers(len(lines), size=len(rows)), rows])
            )
    return path


def send(client: httpx.Client, path: Path, **fields: str) -> tuple[float, Any]:
    """The seconds from the last byte to the end of ranking, and the submission."""
    with Timed(path) as file:
        data = {"benchmark": "xmind", "name": "Generated"} | fields
        reply = client.post(SUBMISSIONS, data=data, files={"file": (path.name, file)}, timeout=600)
    submission = reply.raise_for_status().json()
    while submission["status"] in ("queued", "scoring"):
        time.sleep(min(0.05 + (time.perf_counter() - file.last_read) / 20, 0.5))
        submission = client.get(reply.headers["Location"]).json()
    return time.perf_counter() - file.last_read, submission


@contextmanager
def watching(site: Site, page: str) -> Iterator[Watch]:
    """Times a visitor's page, and samples the web process's memory, ten times a second."""
    watch, done, web = Watch(), threading.Event(), psutil.Process(site.server.pid)

    def look() -> None:
        with site.client() as visitor:
            while not done.wait(0.1):
                reply = visitor.get(page).raise_for_status()
                watch.page_seconds.append(reply.elapsed.total_seconds())
                watch.peak_bytes = max(watch.peak_bytes, web.memory_info().rss)

    watcher = threading.Thread(target=look)
    watcher.start()
    try:
        yield watch
    finally:
        done.set()
        watcher.join()


def processor_seconds(site: Site) -> float:
    """Well below twice the time that passed, it shows that the cores had other work."""
    return sum(sum(process.cpu_times()[:4]) for process in site.descendants())


def whole_entry(site: Site, client: httpx.Client, log: generated.ClickLog, files: int) -> None:
    tracks = client.get("/api/v1/benchmarks/xmind/").json()["tracks"]
    targets = [each for each in tracks if each["language"] != "eng"]
    names = [f"{t['setting']}/{t['language']}/seed{n}.txt" for t in targets for n in (1, 2, 3)]
    entry = write_entry(site.folder / "entry.zip", log, names[:files])
    loop = scikit_learn_seconds(log, generated.ranks_of(log, generated.model_scores(log)))
    before = processor_seconds(site)
    seconds, submission = send(client, entry)
    busy = processor_seconds(site) - before
    assert submission["counts"] == {"scored": files}, submission["counts"]
    table = client.get(f"/api/v1/benchmarks/xmind/{targets[0]['setting']}/swh/").json()
    assert table["results"][0]["seeds"] == min(files, 3)
    report.measure(
        f"{files} files, {entry.stat().st_size // MB} MB: last byte to all ranked, s", seconds
    )
    report.measure("The site's processor time for it, upload included, s", busy)
    report.measure("The scikit-learn loop on one file, s", loop)
    report.measure("Entry ÷ loop", seconds / loop, most=0.25)


def lone_file(site: Site, client: httpx.Client, log: generated.ClickLog) -> None:
    file = write_entry(site.folder / "lone.zip", log, ["eng.txt"])
    results = [send(client, file) for _ in range(3)]
    assert all(submission["status"] == "scored" for _, submission in results)
    report.measure(
        "A lone small file, the site's first: last byte to ranked, s", results[0][0], most=2
    )
    report.measure(
        "The same, slowest of the next two, s", max(seconds for seconds, _ in results[1:]), most=2
    )


def large_upload(site: Site, client: httpx.Client, megabytes: int) -> None:
    path = site.folder / "eng.txt"
    with path.open("wb") as file:
        file.truncate(megabytes * MB)  # Zeros, which are stored whole and then rejected
    client.get(SWAHILI)
    with watching(site, SWAHILI) as watch:
        _, submission = send(client, path, check_only="true")
    assert submission["files"][0]["size"] == megabytes * MB
    report.measure(
        f"Web process during a {megabytes:,} MB upload, peak MB", watch.peak_bytes / MB, most=300
    )
    report.measure("A ranking page meanwhile, median s", statistics.median(watch.page_seconds))
    report.measure("A ranking page meanwhile, slowest s", max(watch.page_seconds), most=1)


@click.command()
@click.option("--files", type=click.IntRange(1, 168), default=168)
@click.option("--impressions", default=generated.USUAL_IMPRESSIONS)
@click.option("--megabytes", default=2048, help="Of the large upload.")
def main(files: int, impressions: int, megabytes: int) -> None:
    log, small = generated.click_log(impressions), generated.click_log(SMALL_IMPRESSIONS)
    with TemporaryDirectory() as folder, Site(folder) as site:
        for each, options in ((log, []), (small, ["--language", "eng"])):
            gold = generated.write_behaviors(site.folder / "behaviors.tsv", each)
            site.run("import-gold", "xmind", gold, *options)
        _, token = site.add_user("bench")
        with site.start().client(token) as client:
            report.measures()
            wait_for(lambda: client.get("/readyz").is_success)  # The worker has started
            lone_file(site, client, small)
            whole_entry(site, client, log, files)
            large_upload(site, client, megabytes)
    report.end()


if __name__ == "__main__":
    main()
