"""Reads a table: ranks its visible rows, then filters, sorts and pages them.

Only a thin index of the whole table is read. Full rows are fetched for the page that is asked for.
"""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, overload
from uuid import UUID

from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Case, CharField, F, QuerySet, When
from django.db.models.fields.json import KeyTransform
from django.db.models.functions import Cast

from leaderboard.domain import disclosure
from leaderboard.domain.results import rankings, standings
from leaderboard.domain.results.rankings import Heading, Ranking, Row
from leaderboard.models import Benchmark, Standing, Table
from scoring.benchmarks.definition import Definition
from scoring.errors import Refusal, shown
from scoring.metrics import Metric

DECLARED = "declared."  # Before a declaration's key, in a query string
T = TypeVar("T")

# Text, since making a UUID of each row's id would cost more than the query.
SUBMISSION_ID = Cast("submission_id", CharField())
_TEAM_ID = Case(When(disclosure.named("submission__"), then="submission__team_id"))
_TEAM = Case(When(disclosure.named("submission__"), then="submission__team__name"))
_SORTS = {
    "rank": F("sort_key"),
    "name": F("submission__name"),
    "team": _TEAM,
    "seeds": F("seeds"),
    "date": F("submitted_at"),
}


class NoSuchTable(ObjectDoesNotExist):
    pass


@dataclass(frozen=True, kw_only=True)
class Query:
    """A reader's view of a table. It changes no rank."""

    private: bool = False
    search: str = ""
    declared: Mapping[str, str] = field(default_factory=dict)
    best_per_team: bool = False
    sort: str = "rank"  # A column or a metric's key; a minus before it means descending

    @classmethod
    def parse(cls, definition: Definition, parameters: Mapping[str, Any]) -> "Query":
        given = {name: text for name in parameters if (text := parameters[name].strip())}
        sort = given.get("sort", "rank").lower()
        declared = {
            name.removeprefix(DECLARED): text
            for name, text in given.items()
            if name.startswith(DECLARED)
        }
        sorts = [*_SORTS, *(metric.key for metric in definition.metrics)]
        require_choice("sort", sort.removeprefix("-"), sorts)
        known = {each.key: each for each in definition.declarations}
        for key, text in declared.items():
            require_choice("declared", key, list(known))
            if known[key].kind == "number":
                declared[key] = str(known[key].number_in(text))
        return cls(
            private=wants_private(parameters),
            search=given.get("q", ""),
            declared=declared,
            best_per_team=is_on(given.get("best", "")),
            sort=sort,
        )

    @property
    def filters(self) -> bool:
        return bool(self.search or self.declared or self.best_per_team)

    def is_in_rank_order(self, primary: Metric) -> bool:
        return self.sort in ("rank", "-" * primary.higher_is_better + primary.key)


def wants_private(parameters: Mapping[str, Any]) -> bool:
    return chosen(parameters, "share", ["public", "private"]) == "private"


def chosen(parameters: Mapping[str, Any], name: str, choices: Sequence[str]) -> str:
    """An option's value, in any case. The first choice is the default."""
    value: str = (parameters.get(name) or choices[0]).lower()
    require_choice(name, value, choices)
    return value


def is_on(switch: str) -> bool:
    return switch.lower() not in ("", "0", "false", "no", "off")


def require_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        known = ", ".join(choices) or "nothing"
        raise Refusal(f"{name}: “{shown(value)}” is not known here. Choose from: {known}.")


def find(benchmark: Benchmark, setting: str, language: str, *, private: bool = False) -> Table:
    """A table by its language, an alias or `all`. A private one exists only after the reveal."""
    key = benchmark.definition.find_table(setting, language)
    if key is None:
        raise NoSuchTable(_why_no_table(benchmark.definition, shown(setting), shown(language)))
    if private and not benchmark.revealed_at:
        raise NoSuchTable(f"{benchmark} has revealed no final ranking.")
    return benchmark.tables.get(setting=key[0], language=key[1], private=private)


def whole(benchmark: Benchmark, setting: str, language: str, *, private: bool = False) -> Ranking:
    return Selection(find(benchmark, setting, language, private=private)).ranking()


def metric_mean(key: str) -> KeyTransform:
    return KeyTransform("mean", KeyTransform(key, "metrics"))


def ordered(items: Iterable[T], value: Callable[[T], Any], *, descending: bool) -> list[T]:
    """A stable sort that leaves missing values last, whichever the direction."""
    pairs = [(value(item), item) for item in items]
    known = [pair for pair in pairs if pair[0] is not None]
    known.sort(key=lambda p: _folded(p[0]) if isinstance(p[0], str) else p[0], reverse=descending)
    return [item for _, item in known] + [item for key, item in pairs if key is None]


class Selection(Sequence[Row]):
    """The rows of a table that a query selects. Slice it, as a paginator does."""

    def __init__(self, table: Table, query: Query | None = None) -> None:
        self.table, self.query = table, query or Query()
        columns = _index_columns(self.query)
        index: list[Any] = list(self._visible.values("sort_key", entry=SUBMISSION_ID, **columns))
        self._keys = [each["sort_key"] for each in index]
        self._entries = [each["entry"] for each in _select(index, self.query)]

    @property
    def total(self) -> int:
        """The number of rows before any filter."""
        return len(self._keys)

    @cached_property
    def heading(self) -> Heading:
        table = self.table
        return rankings.heading(
            table.benchmark, table.setting, table.language, private=table.private
        )

    def ranking(self) -> Ranking:
        return Ranking(self.heading, self[:])

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[Row]:
        return iter(self[:])

    @overload
    def __getitem__(self, which: int) -> Row: ...
    @overload
    def __getitem__(self, which: slice) -> list[Row]: ...
    def __getitem__(self, which: int | slice) -> Row | list[Row]:
        if isinstance(which, int):
            return self._rows([self._entries[which]])[0]
        return self._rows(self._entries[which])

    @property
    def _visible(self) -> QuerySet[Standing]:
        return disclosure.visible_standings().filter(table=self.table)

    def _rows(self, entries: Sequence[str]) -> list[Row]:
        ids = [UUID(entry) for entry in entries]
        fetched = self._visible.filter(submission__in=ids).select_related("submission__team")
        fetched = fetched.defer("evidence", "submission__description", "submission__errors")
        by_id = {standing.submission_id: standing for standing in fetched.order_by()}
        return [self._row(by_id[pk]) for pk in ids if pk in by_id]

    def _row(self, standing: Standing) -> Row:
        submission, rank = standing.submission, standings.rank(standing.sort_key, self._keys)
        credit = disclosure.credit(submission)
        return Row(
            rank=rank,
            rank_range=standings.rank_range(self.table, submission.pk, rank, self.total),
            submission=submission.pk,
            name=submission.name,
            team=credit.team,
            seeds=standing.seeds,
            metrics=rankings.estimates(standing.metrics),
            submitted_at=standing.submitted_at,
            provisional=standing.provisional,
            deterministic=submission.deterministic,
            baseline=submission.baseline,
            verified=submission.verified,
            paper_url=credit.paper_url,
            code_url=credit.code_url,
            declarations=submission.declarations,
            public_rank=self._public_ranks.get(submission.pk),
        )

    @cached_property
    def _public_ranks(self) -> dict[UUID, int]:
        if not self.table.private:
            return {}
        public = find(self.table.benchmark, self.table.setting, self.table.language)
        rows = disclosure.visible_standings().filter(table=public)
        keys = dict(rows.values_list("submission", "sort_key"))
        in_order = list(keys.values())
        return {pk: standings.rank(key, in_order) for pk, key in keys.items()}


def _why_no_table(definition: Definition, setting: str, language: str) -> str:
    if codes := [code for slug, code in definition.tables if slug == setting]:
        known = ", ".join(codes)
        return f"{definition.title} has no table for {language} in {setting}. It has: {known}."
    slugs = ", ".join(each.slug for each in definition.settings)
    return f"{definition.title} has no setting “{setting}”. It has: {slugs}."


def _index_columns(query: Query) -> dict[str, Any]:
    """What the query needs to know of every row. An anonymous row's team is never read."""
    columns: dict[str, Any] = {}
    if query.search:
        columns |= {"name": F("submission__name"), "team": _TEAM}
    if query.declared:
        columns["declared"] = F("submission__declarations")
    if query.best_per_team:
        columns["team_id"] = _TEAM_ID
    if query.sort != "rank":
        column = query.sort.removeprefix("-")
        columns["sorted_by"] = _SORTS.get(column) or metric_mean(column)
    return columns


def _select(index: list[dict[str, Any]], query: Query) -> list[dict[str, Any]]:
    # In Python, because SQLite folds the case of ASCII letters alone.
    for word in _folded(query.search).split():
        index = [e for e in index if word in _folded(f"{e['name']} {e['team'] or ''}")]
    for key, wanted in query.declared.items():
        index = [e for e in index if declares(e["declared"].get(key), wanted)]
    if query.best_per_team:
        best: dict[int | str, dict[str, Any]] = {}
        for each in index:
            best.setdefault(each["team_id"] or each["entry"], each)
        index = list(best.values())
    if query.sort != "rank":
        index = ordered(index, lambda e: e["sorted_by"], descending=query.sort.startswith("-"))
    return index


def declares(value: str | float | None, wanted: str) -> bool:
    if isinstance(value, str):
        return _folded(value) == _folded(wanted)
    return value is not None and value == float(wanted)


def _folded(text: str) -> str:
    """Without case, accents or vowel points."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
