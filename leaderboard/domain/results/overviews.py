"""One setting at a glance: every system's score in every language."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from uuid import UUID

from leaderboard.domain import disclosure
from leaderboard.domain.results import rankings, standings, tables
from leaderboard.domain.results.rankings import Scope
from leaderboard.models import Submission, Table
from scoring.benchmarks.definition import Definition
from scoring.metrics import Metric

# With an underscore, which no language's code has.
WORST, GAP = "worst_language", "transfer_gap"
Scores = dict[str, float | None]  # By a table's code. What is missing has no key.


@dataclass(frozen=True, kw_only=True)
class Line:
    submission: UUID
    name: str
    team: str
    baseline: bool
    verified: bool
    provisional: bool
    rank: int | None  # In the average, where a partial entry has none
    rank_range: tuple[int, int] | None
    scores: Scores
    languages: int  # How many of the target languages it has
    worst: Scope | None
    gap: float | None


class Overview:
    def __init__(self, lead: Table, metric: Metric) -> None:
        """`lead` is the setting's table for all languages."""
        self.lead, self.benchmark, self.metric = lead, lead.benchmark, metric
        definition, setting = lead.benchmark.definition, lead.setting
        self.targets = [
            rankings.scope(definition, setting, code)
            for code in definition.tables[setting, self.lead.language]
        ]
        self._averages = [each for each in rankings.scopes(definition, setting) if each.average]
        self.reference_key = _reference_track(definition, setting)
        key = self.reference_key
        self.reference = rankings.scope(definition, *key) if key else None
        self._scores = self._read_scores()
        rows = disclosure.visible_standings().filter(table=self.lead)
        self._ranked = {
            entry: (key, provisional)
            for entry, key, provisional in rows.values_list(
                tables.SUBMISSION_ID, "sort_key", "provisional"
            )
        }

    @cached_property
    def averages(self) -> list[Scope]:
        """Those that rank someone. Empty ones would fill a phone's screen."""
        return [s for s in self._averages if any(s.code in each for each in self._scores.values())]

    @property
    def groups(self) -> dict[str, list[Scope]]:
        """The languages under their groups' names, and the reference last."""
        groups = defaultdict(list)
        for scope in self.targets:
            group = self.benchmark.definition.language(scope.code).group
            groups[(group or "languages").capitalize()].append(scope)
        return {**groups, **({"": [self.reference]} if self.reference else {})}

    @property
    def columns(self) -> list[Scope]:
        return [*self.averages, *chain(*self.groups.values())]

    @property
    def fullest(self) -> str:
        """The code of the average, or while that ranks nobody, of the table that ranks the most."""
        if self._ranked:
            return self.lead.language
        own = [*self.averages, *self.targets]
        if self.reference and self.reference_key == (self.lead.setting, self.reference.code):
            own.append(self.reference)
        return max(own, key=lambda s: sum(s.code in each for each in self._scores.values())).code

    def ordered_ids(self, sort: str = "rank") -> list[str]:
        """Ids in the order of the average, and then the partial entries, the fullest first."""
        column, descending = sort.removeprefix("-"), sort.startswith("-")
        codes = [scope.code for scope in chain(self._averages, *self.groups.values())]
        tables.require_choice("sort", column, ["rank", WORST, GAP, *codes])
        ranked = [entry for entry in self._ranked if entry in self._scores]
        partial = [entry for entry in self._scores if entry not in self._ranked]
        partial.sort(key=lambda entry: -len(self._scores[entry]))
        if column == "rank":
            return (ranked[::-1] if descending else ranked) + partial
        return tables.ordered(
            ranked + partial, lambda e: self._value(self._scores[e], column), descending=descending
        )

    def lines(self, entries: Sequence[str]) -> list[Line]:
        listed = Submission.objects.filter(disclosure.listed()).select_related("team")
        found = listed.defer("description", "errors").in_bulk(map(UUID, entries))
        keys = [key for key, _ in self._ranked.values()]
        return [self._line(e, found[UUID(e)], keys) for e in entries if UUID(e) in found]

    def _line(self, entry: str, submission: Submission, keys: list[float]) -> Line:
        scores = self._scores[entry]
        key, provisional = self._ranked.get(entry, (None, False))
        rank = None if key is None else standings.rank(key, keys)
        return Line(
            submission=submission.pk,
            name=submission.name,
            team=disclosure.credit(submission).team,
            baseline=submission.baseline,
            verified=submission.verified,
            provisional=provisional,
            rank=rank,
            rank_range=standings.rank_range(self.lead, submission.pk, rank, len(keys))
            if rank
            else None,
            scores=scores,
            languages=sum(scope.code in scores for scope in self.targets),
            worst=self._worst(scores),
            gap=self._gap(scores),
        )

    def _read_scores(self) -> dict[str, Scores]:
        own = self.benchmark.tables.filter(private=self.lead.private)
        codes = dict(own.filter(setting=self.lead.setting).values_list("pk", "language"))
        scores: dict[str, Scores] = defaultdict(dict)
        for entry, table, mean in self._means(list(codes)):
            scores[entry][codes[table]] = mean
        if self.reference_key and self.reference_key[0] != self.lead.setting:
            setting, code = self.reference_key
            for entry, _, mean in self._means([own.get(setting=setting, language=code).pk]):
                if entry in scores:
                    scores[entry][code] = mean
        return dict(scores)

    def _means(self, table_ids: list[int]) -> list[tuple[str, int, float | None]]:
        rows = disclosure.visible_standings().filter(table__in=table_ids)
        rows = rows.order_by("table", "sort_key", "submitted_at")
        if self.metric != self.benchmark.definition.primary:
            mean = tables.metric_mean(self.metric.key)
            return list(rows.values_list(tables.SUBMISSION_ID, "table", mean))
        # The primary metric is in the index, which spares reading each row.
        keyed = rows.values_list(tables.SUBMISSION_ID, "table", "sort_key")
        return [(entry, table, standings.mean_of(key, self.metric)) for entry, table, key in keyed]

    def _value(self, scores: Scores, column: str) -> float | None:
        if column == WORST:
            worst = self._worst(scores)
            return scores[worst.code] if worst else None
        return self._gap(scores) if column == GAP else scores.get(column)

    def _worst(self, scores: Scores) -> Scope | None:
        """Of a whole entry alone: a partial one may have left its worst language out."""
        if any(scope.code not in scores for scope in self.targets):
            return None
        return max(self.targets, key=lambda s: standings.sort_key(scores[s.code], self.metric))

    def _gap(self, scores: Scores) -> float | None:
        average = scores.get(self.lead.language)
        reference = scores.get(self.reference.code) if self.reference else None
        if average is None or reference is None:
            return None
        return disclosure.rounded(average - reference)


def _reference_track(definition: Definition, setting: str) -> tuple[str, str] | None:
    """The source language's track: in this setting, or else in the first that has it."""
    tracks = [key for key in definition.tracks if definition.language(key[1]).reference]
    return min(tracks, key=lambda key: key[0] != setting, default=None)
