"""Enters generated files on a `Site`, and holds its database against what it acknowledged."""

import json
import math
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import httpx

import scoring
from leaderboard.demo.generated import GeneratedTestSet
from tests.support.sites import ROOT, Site, wait_for
from tests.support.xmind import LANGUAGES, SWAHILI, SWAHILI_JSON

TRACKS_USED = 5
SUBMISSIONS = "/api/v1/submissions/"
DIFFERENT_FILES = 7


@dataclass(frozen=True)
class Audit:
    """Runs by what became of them. Only `runs` should be above 0."""

    runs: int = 0
    lost: int = 0
    stuck: int = 0
    failed: int = 0
    doubled: int = 0
    wrong: int = 0  # In its score, its charge or its standing
    unacknowledged: int = 0


class Contest:
    def __init__(self, site: Site, *, entrants: int = 1, impressions: int = 200) -> None:
        self.site = site
        site.environment |= {
            "POLYBOARD_LOG_LEVEL": "info",
            "POLYBOARD_API_REQUESTS_PER_MINUTE": "1000000",
        }
        data = GeneratedTestSet("ranking", impressions)
        self.gold = site.folder / "gold.txt"
        self.gold.write_bytes(data.gold())
        self.tokens = site.inside("contest", self.gold, entrants).split()
        self.files = [data.predictions(0.2 * n, system=n) for n in range(DIFFERENT_FILES)]
        self.aucs = self._offline_aucs()
        self.accepted: dict[str, dict[str, float]] = {}

    def post(self, name: str, *, runs: int = 1, entrant: int = 0) -> httpx.Response:
        """One try at an upload. Its name is also its request key, so another try is harmless."""
        first = sum(name.encode())
        cells = {
            (LANGUAGES[n % TRACKS_USED], 1 + n // TRACKS_USED): (first + n) % DIFFERENT_FILES
            for n in range(runs)
        }
        files = [
            ("file", (f"{language}_zs_mono_seed{seed}.txt", self.files[n]))
            for (language, seed), n in cells.items()
        ]
        fields = {"benchmark": "xmind", "name": name, "request_key": name}
        with self.site.client(self.tokens[entrant]) as client:
            response = client.post(SUBMISSIONS, data=fields, files=files)
        if response.status_code == 202:
            self.accepted[name] = {f"{c[0]}/{c[1]}": self.aucs[n] for c, n in cells.items()}
        return response

    def send(self, name: str, **options: int) -> str:
        """Upload until the site acknowledges, as `polyboard submit` does. Return the address."""

        def attempt() -> str:
            with suppress(httpx.TransportError):
                response = self.post(name, **options)
                if response.status_code < 500:
                    assert response.status_code == 202, response.text
                    return response.headers["Location"]
            return ""

        return wait_for(attempt, 180)  # Long enough for a fault and a restart

    def read(self, address: str) -> Any:
        with self.site.client(self.tokens[0]) as client:
            return client.get(address).raise_for_status().json()

    def wait_until(self, status: str, address: str) -> None:
        wait_for(lambda: self.read(address)["status"] == status)

    def wait_until_ranked(self, seconds: float = 60) -> None:
        wait_for(
            lambda: self.read(f"{SWAHILI_JSON}?page_size=1")["count"] >= len(self.accepted), seconds
        )

    def page_is_up(self) -> bool:
        with self.site.client() as client:
            return client.get(SWAHILI).status_code == 200

    def log_lines(self, message: str) -> list[dict[str, Any]]:
        lines = self.site.log.read_text().split("\n")[:-1]  # The last may be half written
        return [json.loads(line) for line in lines if f'"message": "{message}' in line]

    def audit(self) -> Audit:
        stored = json.loads(self.site.inside("ledger"))
        names = Counter(entry["name"] for entry in stored)
        commits = Counter(line["run"] for line in self.log_lines("job done"))
        counts = Counter[str]()
        entries = {entry["name"]: entry for entry in stored}
        for name, expected in self.accepted.items():
            entry = entries.get(name, {"runs": {}})
            for cell, auc in expected.items():
                counts["runs"] += 1
                run = entry["runs"].get(cell)
                if run and (names[name] > 1 or commits[run["id"]] > 1 or len(run["auc"]) > 1):
                    counts["doubled"] += 1
                elif fault := _fault(entry, run, auc):
                    counts[fault] += 1
        return Audit(**counts, unacknowledged=len(entries.keys() - self.accepted.keys()))

    def _offline_aucs(self) -> list[float]:
        definition = ROOT / "scoring/benchmarks/xmind.toml"
        gold = scoring.load_gold(definition, self.gold)
        path, aucs = self.site.folder / "predictions.txt", []
        for file in self.files:
            path.write_bytes(file)
            aucs.append(scoring.score(gold, path).metrics["auc"] or math.nan)
        return aucs


def _fault(entry: dict[str, Any], run: dict[str, Any] | None, auc: float) -> str:
    if run is None:
        return "lost"
    if run["status"] != "scored":
        return "stuck" if run["status"] in ("queued", "scoring") else "failed"
    is_right = run["auc"] and math.isclose(run["auc"][0], auc, abs_tol=1e-12)
    return "" if is_right and entry["charged"] and entry["ranked"] else "wrong"
