"""Two submissions against each other, language by language."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from leaderboard.domain import disclosure
from leaderboard.domain.results import evidence, rankings, standings
from leaderboard.domain.results.evidence import Evidence
from leaderboard.domain.results.rankings import Estimate, Scope
from leaderboard.models import Submission
from scoring import comparison, uncertainty
from scoring.benchmarks.definition import ALL_LANGUAGES, Setting
from scoring.comparison import Verdict
from scoring.metrics import Metric
from scoring.uncertainty import Difference


@dataclass(frozen=True, kw_only=True)
class Contrast:
    """The paired test of a - b in one table, as published."""

    scope: Scope
    a: float | None
    b: float | None
    difference: Estimate
    p: str  # Holm-corrected within its family
    verdict: Verdict
    family: int  # The number of tests that are corrected together
    differs_alone: bool  # Before the correction

    @property
    def is_tie(self) -> bool:
        return not self.difference.mean


@dataclass(frozen=True, kw_only=True)
class FewSeeds:
    """Where one side has a single seed, or fewer than the benchmark asks for."""

    name: str
    counts: set[int]
    languages: list[str]  # Their names; empty if it is so in all
    provisional: bool


@dataclass(frozen=True, kw_only=True)
class Comparison:
    names: tuple[str, str]  # Of a and b, told apart if they are the same
    setting: Setting
    settings: list[Setting]  # Those in which both have a track
    overall: list[Contrast]  # The average over all languages, if both have it
    groups: list[Contrast]
    languages: list[Contrast]
    untested: list[Scope]  # One of the two lacks the track, or a score in it
    few_seeds: list[FewSeeds]

    @property
    def has_one_seed(self) -> bool:
        return any(1 in each.counts for each in self.few_seeds)

    @property
    def provisional(self) -> str:
        """Whether it is so `wholly` or `partly`; empty if not at all."""
        reach = [bool(each.languages) for each in self.few_seeds if each.provisional]
        return "" if not reach else "partly" if all(reach) else "wholly"

    def headline(self, code: str) -> Contrast | None:
        """The test of the table that a reader came from, or else one that speaks for the whole."""
        asked = [each for each in (*self.groups, *self.languages) if each.scope.code == code]
        lone = self.languages if len(self.languages) == 1 else []
        return next(iter(asked or self.overall or lone), None)

    @property
    def tally(self) -> dict[str, int]:
        return dict(Counter("equal" if x.is_tie else x.verdict for x in self.languages))


def compare(
    a: Submission, b: Submission, metric: Metric, *, setting: str = "", private: bool = False
) -> Comparison | None:
    """For two visible submissions of one benchmark; None if they have no track in common.

    Where they share nothing in the setting that is asked for, the first that they share is taken.
    """
    definition = a.benchmark.definition
    known_a, known_b = (
        evidence.gather(definition, disclosure.visible_scores(each, private=private))
        for each in (a, b)
    )
    shared = {key: (known_a[key], known_b[key]) for key in known_a if key in known_b}
    settings = [each for each in definition.settings if any(k[0] == each.slug for k in shared)]
    if not settings:
        return None
    chosen = next((each for each in settings if each.slug == setting), settings[0])
    scopes = rankings.scopes(definition, chosen.slug)
    pairs = {s: shared[chosen.slug, s.code] for s in scopes if (chosen.slug, s.code) in shared}
    languages = _family({s: pair for s, pair in pairs.items() if not s.average}, metric)
    averages = {scope: pair for scope, pair in pairs.items() if scope.average}
    tested = [contrast.scope for contrast in languages]
    names = (f"{a.name} (A)", f"{b.name} (B)") if a.name == b.name else (a.name, b.name)
    seeds = [{s.name: p[side].seeds for s, p in pairs.items() if not s.average} for side in (0, 1)]
    return Comparison(
        names=names,
        setting=chosen,
        settings=settings,
        overall=_family({s: p for s, p in averages.items() if s.code == ALL_LANGUAGES}, metric),
        groups=_family({s: p for s, p in averages.items() if s.code != ALL_LANGUAGES}, metric),
        languages=languages,
        untested=[scope for scope in scopes if not scope.average and scope not in tested],
        few_seeds=[each for each in map(_few_seeds, names, (a, b), seeds) if each.counts],
    )


def _few_seeds(name: str, side: Submission, seeds: dict[str, int]) -> FewSeeds:
    few = {x: n for x, n in seeds.items() if n == 1 or standings.is_provisional(side, n)}
    return FewSeeds(
        name=name,
        counts=set(few.values()),
        languages=[] if few == seeds else list(few),
        provisional=standings.is_provisional(side, min(seeds.values())),
    )


def _disclosed(test: Difference) -> Difference:
    """A difference too small to publish is none, or its p-value would tell one item's label."""
    if disclosure.rounded(test.difference):
        return test
    reach = test.high - test.difference
    return Difference(0.0, test.standard_error, -reach, reach, 1.0)


def _family(pairs: dict[Scope, tuple[Evidence, Evidence]], metric: Metric) -> list[Contrast]:
    """Tests whose p-values are corrected together."""
    tests = []
    for scope, pair in pairs.items():
        a, b = (side.samples.get(metric.key) for side in pair)
        if a and b and (test := uncertainty.compare(a, b)):
            tests.append((scope, a.mean, b.mean, _disclosed(test)))
    corrected = uncertainty.holm(np.array([test.p for *_, test in tests])).tolist()
    return [
        Contrast(
            scope=scope,
            a=disclosure.rounded(mean_a),
            b=disclosure.rounded(mean_b),
            difference=Estimate(
                mean=disclosure.rounded(test.difference),
                low=disclosure.rounded(test.low),
                high=disclosure.rounded(test.high),
            ),
            p=comparison.p_text(p),
            verdict=comparison.verdict(metric, test.difference, p),
            family=len(tests),
            differs_alone=test.p < uncertainty.ALPHA,
        )
        for (scope, mean_a, mean_b, test), p in zip(tests, corrected, strict=True)
    ]
