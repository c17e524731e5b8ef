"""A table as plain, disclosed data: what pages, exports and snapshots are fed with."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from statistics import median_low
from uuid import UUID

from django.db.models import QuerySet

from leaderboard.domain import disclosure
from leaderboard.models import Benchmark, Score, Table, TestSet, Track
from scoring.benchmarks.definition import ALL_LANGUAGES, Definition
from scoring.errors import all_of
from scoring.metrics import Metric

GENERATED = "The test set is generated. These results say nothing about real models."
UNSTEADY = 4  # How many times wider than the usual one an interval must be, to be pointed out


@dataclass(frozen=True)
class Estimate:
    """The mean over seeds, their standard deviation, and the 95% interval of the mean."""

    mean: float | None = None
    sd: float | None = None
    low: float | None = None
    high: float | None = None


def estimates(stored: Mapping[str, Mapping[str, float | None]]) -> dict[str, Estimate]:
    """Read `Standing.metrics`."""
    return {key: Estimate(**values) for key, values in stored.items()}


@dataclass(frozen=True, kw_only=True)
class Row:
    rank: int
    rank_range: tuple[int, int] | None
    submission: UUID
    name: str
    team: str
    seeds: int
    metrics: dict[str, Estimate]
    submitted_at: datetime
    provisional: bool = False
    deterministic: bool = False
    baseline: bool = False
    verified: bool = False
    paper_url: str = ""
    code_url: str = ""
    declarations: Mapping[str, str | int | float]
    public_rank: int | None = None  # In a private table alone

    @property
    def move(self) -> int | None:
        """The places gained since the public table."""
        return None if self.public_rank is None else self.public_rank - self.rank


@dataclass(frozen=True, kw_only=True)
class Basis:
    """What anyone may know of the test sets behind some tracks."""

    versions: tuple[int, ...] = ()  # Empty while there is no gold
    labels: str = ""  # "public", "held-out", or "mixed" where the tracks differ
    generated: bool = False
    has_private_share: bool = False
    lacks_private_share: bool = False  # Both hold where the tracks differ

    @classmethod
    def of(cls, test_sets: Iterable[TestSet]) -> "Basis":
        live = list(test_sets)
        labels = {test_set.labels for test_set in live}
        return cls(
            versions=tuple(sorted({test_set.version or 0 for test_set in live})),
            labels="mixed" if len(labels) > 1 else "".join(labels),
            generated=any(test_set.generated for test_set in live),
            has_private_share=any(test_set.private_share for test_set in live),
            lacks_private_share=not all(test_set.private_share for test_set in live),
        )

    @property
    def labels_text(self) -> str:
        words = {"public": "public", "held-out": "held out", "mixed": "partly public"}
        return f"Labels {words[self.labels]}" if self.labels else ""

    @property
    def version_text(self) -> str:
        plural = "s" * (len(self.versions) > 1)
        return f"Test set version{plural} {', '.join(map(str, self.versions))}"


def basis(benchmark: Benchmark, setting: str = "", languages: Iterable[str] = ()) -> Basis:
    """Of a whole benchmark, of one setting, or of some of its languages."""
    tracks = benchmark.tracks.all()
    if setting:
        tracks = tracks.filter(setting=setting)
    if languages:
        tracks = tracks.filter(language__in=languages)
    live = TestSet.objects.filter(pk__in=tracks.values("test_set"))
    return Basis.of(live.only("version", "labels", "generated", "private_share"))


def languages_without_gold(table: Table) -> int:
    return _tracks_of(table).filter(test_set=None).count()


def has_lost_runs(table: Table) -> bool:
    """Whether a listed entry has runs for it that do not fit the live test set."""
    unfit = Score.objects.misfits().filter(disclosure.ON_LIVE_TEST_SET)
    listed = disclosure.listed("run__submission__")
    return unfit.filter(listed, run__track__in=_tracks_of(table)).exists()


def _tracks_of(table: Table) -> QuerySet[Track]:
    languages = table.benchmark.definition.tables[table.setting, table.language]
    return table.benchmark.tracks.filter(setting=table.setting, language__in=languages)


@dataclass(frozen=True, kw_only=True)
class Scope:
    """The languages that a table covers: one, or an average over several."""

    code: str
    name: str
    native: str = ""  # Empty where it would repeat the name
    tag: str = ""
    average: bool = False


def scope(definition: Definition, setting: str, code: str) -> Scope:
    if language := definition.find_language(code):
        native = language.native if language.native != language.name else ""
        return Scope(code=language.code, name=language.name, native=native, tag=language.tag)
    count = len(definition.tables[setting, code])
    name = all_of(count, "languages") if code == ALL_LANGUAGES else code.capitalize()
    return Scope(code=code, name=name, average=True)


def scopes(definition: Definition, setting: str) -> list[Scope]:
    """Each of a setting's tables, the averages first."""
    return [scope(definition, *key) for key in definition.tables if key[0] == setting]


@dataclass(frozen=True, kw_only=True)
class Heading:
    """Which table this is, and what it rests on."""

    benchmark: str
    benchmark_title: str
    setting: str
    setting_title: str  # Empty for a benchmark's only setting
    scope: Scope
    private: bool
    metrics: tuple[Metric, ...]  # The primary one first
    declarations: dict[str, str]  # Labels, by key
    seeds: int  # As many as the benchmark asks for
    basis: Basis
    taken_down: int = 0  # Entries that were erased from a snapshot's table

    @property
    def title(self) -> str:
        share = "final ranking" if self.private else ""
        parts = (self.benchmark_title, self.setting_title, self.scope.name, share)
        return " · ".join(filter(None, parts))

    @property
    def share_text(self) -> str:
        if not self.basis.has_private_share:
            return ""
        return f"Scores on the {'private' if self.private else 'public'} share of the test set."

    @property
    def remarks(self) -> list[str]:
        """What a caption or a citation says beside the basis."""
        erased = f"Entries taken down since the freeze: {self.taken_down}." * bool(self.taken_down)
        return list(filter(None, [self.share_text, erased]))


def heading(benchmark: Benchmark, setting: str, code: str, *, private: bool = False) -> Heading:
    definition = benchmark.definition
    return Heading(
        benchmark=benchmark.slug,
        benchmark_title=definition.title,
        setting=setting,
        setting_title=definition.setting(setting).title if len(definition.settings) > 1 else "",
        scope=scope(definition, setting, code),
        private=private,
        metrics=definition.metrics,
        declarations={each.key: each.label for each in definition.declarations},
        seeds=definition.seeds,
        basis=basis(benchmark, setting, definition.tables[setting, code]),
    )


@dataclass(frozen=True)
class Ranking:
    heading: Heading
    rows: list[Row]
    frozen_at: datetime | None = None  # If it is a snapshot's


def contenders(rows: list[Row]) -> list[Row]:
    """The entries that could be the best of those with a rank range, if two or more have one."""
    ranges = [(row, row.rank_range) for row in rows if row.rank_range]
    if len(ranges) < 2:
        return []
    leader, (_, leaders_worst) = ranges[0]
    rivals = [row for row, (best, _) in ranges if best <= leader.rank]
    # Each entry's tests are corrected on their own, so two may disagree. Then nothing is claimed.
    reached_from_below = rivals[-1].rank > leader.rank
    return rivals if reached_from_below == (leaders_worst > leader.rank) else []


def unsteady(rows: list[Row], primary: Metric) -> list[Row]:
    """The entries whose intervals are so wide that they stretch the others' rank ranges."""
    widths = [
        (row, estimate.high - estimate.low, row.rank_range[1] - row.rank_range[0])
        for row in rows
        for estimate in [row.metrics.get(primary.key, Estimate())]
        if row.rank_range and estimate.low is not None and estimate.high is not None
    ]
    usual = median_low([width for _, width, _ in widths] or [0])
    return [row for row, width, reach in widths if width > UNSTEADY * usual and reach > 1]


def table_caption(definition: Definition, key: tuple[str, str] | None) -> str:
    if key is None:
        return ""
    setting = f"{definition.setting(key[0]).title} · " if len(definition.settings) > 1 else ""
    return setting + scope(definition, *key).name
