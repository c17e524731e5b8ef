"""The general reader: ranking predictions in any layout and spelling."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from scoring.arrays import Array, joined, offsets_of, owners, run_lengths
from scoring.errors import Refusal, listing, shown
from scoring.files import columns
from scoring.files.cells import Cell, number_fault, parse_numbers, text_of
from scoring.files.ids import Ids
from scoring.files.matching import Rows, mostly_unknown
from scoring.files.reader import room_for, too_many_rows
from scoring.files.tables import Block, Table, filled_width
from scoring.kinds import Labels, Predictions, ReadAs
from scoring.ranking import companions, echoes, names, rivals
from scoring.ranking.contents import holds_news
from scoring.ranking.distances import lowest_may_be_best
from scoring.ranking.impressions import Impressions
from scoring.ranking.layouts import Layout, find_layout
from scoring.ranking.lists import Lists, align_candidates, align_lists
from scoring.ranking.meaning import evident_meaning, interpret
from scoring.ranking.members import (
    is_plain,
    members_of,
    news_and_values,
    unknown_keys,
    without_labels,
)

_WORDED_FAULTS = 1000


def read_any(gold: Labels, table: Table, read_as: ReadAs | None) -> Predictions:
    impressions = Impressions(gold)
    layout = companions.with_companion(table, find_layout(gold, table, read_as), impressions)
    layout = echoes.past_the_input(table, layout, impressions, is_order=read_as == "order")
    rivals.refuse_if_rivalled(table, layout)
    if layout.shape == "single" and layout.news is not None and layout.id is None:
        raise Refusal(f"{table.origin.name} names no impressions. Add a column “impression_id”.")
    _refuse_unknown_keys(table, layout)
    _refuse_bare_candidates(table, layout, impressions)
    meaning = _meaning(table, layout, read_as)
    lists = _read_lists(table, layout, impressions)
    if meaning == "order" and lists.news is not None:  # It counts the articles as they are listed
        lists = companions.ranked_by_order(lists, one_a_row=layout.shape == "single")
        ranks = (align_candidates if layout.shape == "single" else align_lists)(gold, lists)
        return replace(interpret(ranks, impressions, lists.rows, "ranks"), options="as:order")
    if layout.shape == "single" and lists.news is not None:
        values = align_candidates(gold, lists)
    else:
        lists = _grouped(lists, impressions) if layout.shape == "single" else lists
        values = align_lists(gold, lists)
    if read_as is None and meaning == "scores" and _may_be_title(table, layout):
        _refuse_if_ranks(values, impressions, table)
    read = interpret(values, impressions, lists.rows, meaning)
    return replace(read, has_no_values=_is_best_first(table, layout))


def _refuse_unknown_keys(table: Table, layout: Layout) -> None:
    if layout.news is None or layout.values is not None:
        return
    if keys := unknown_keys(members_of(table.sampled(layout.news)[0])):
        raise Refusal(
            f"{table.origin.name} lists articles with the keys {listing(keys)}. Name the article's "
            "key “news_id”, and its value's “score” or “rank”. Or list bare ids, best first."
        )


def _refuse_bare_candidates(table: Table, layout: Layout, impressions: Impressions) -> None:
    """Rows that only name candidates may as well be the input as a ranking."""
    column = layout.news if layout.values is None else layout.values
    if column is None or layout.id is None or not holds_news(table, column, impressions):
        return
    is_one_a_row = all(filled_width(row) == column + 1 for row in table.sample) and all(
        len(members_of(cell)) == 1 for cell in table.sampled(column)
    )
    if is_one_a_row and not columns.looks_like_ids(table.sampled(layout.id)):
        raise Refusal(
            f"{table.origin.name} has a row for each candidate, and no value for it. Add a column "
            "“score” or “rank”. Or put each impression's news ids on one line, best first."
        )


def _meaning(table: Table, layout: Layout, read_as: ReadAs | None) -> ReadAs | None:
    if _is_best_first(table, layout):
        return "ranks"
    if layout.said == "order" and read_as is None:  # People call their ranks that, too.
        raise Refusal(
            f"{table.origin.name} calls its values an order. Say whether they are one (candidate "
            "indexes, best first, as argsort(-scores) gives), or ranks or scores.",
            question="as",
        )
    if read_as is None and layout.said != "ranks" and (sign := lowest_may_be_best(table, layout)):
        raise Refusal(
            f"{table.origin.name}: {sign}. Say whether to read them as ranks (lowest is best) or "
            "as scores (highest is best).",
            question="as",
        )
    return read_as or layout.said


def _may_be_title(table: Table, layout: Layout) -> bool:
    """Above `17 [3,1,2]`, the title "Model scores" reads as a header of two columns."""
    known = table.matching(names.IMPRESSION | columns.ID | columns.INDEX)
    return table.width == 2 and layout.id is not None and layout.id not in known


def _refuse_if_ranks(values: Array, impressions: Impressions, table: Table) -> None:
    if evident_meaning(values, impressions)[0] == "ranks":
        raise Refusal(
            f"{table.origin.name} has a title that speaks of scores, above values that look like "
            "ranks. Say whether they are ranks or scores.",
            question="as",
        )


def _read_lists(table: Table, layout: Layout, impressions: Impressions) -> Lists:
    if layout.news is not None and impressions.news is None:
        needs_news = layout.values is None or layout.shape == "single"
        if needs_news or companions.has_sorted_values(table, layout):
            raise Refusal(
                f"{table.origin.name} names news ids, but this test set has none: its gold is a "
                "truth file. Give each impression's ranks or scores in candidate order."
            )
        layout = replace(layout, news=None)
    reader = _Reader(layout, impressions)
    for block in table.blocks if layout.shape == "spread" else table.even_blocks():
        reader.read(block)
        if reader.count > room_for(impressions.candidates):
            raise too_many_rows(table.origin.name, room_for(impressions.candidates))
        if layout.shape != "single" and reader.rows > room_for(len(impressions.ids)):
            raise too_many_rows(table.origin.name, room_for(len(impressions.ids)))
    return reader.finish(table)


def _grouped(lists: Lists, impressions: Impressions) -> Lists:
    """Lists from a file with one value a row and no news ids, which is in candidate order."""
    rows = lists.rows
    if rows.ids is None and len(lists.values) != impressions.candidates:
        raise Refusal(
            f"{rows.origin.name} has one value a row, {len(lists.values):,} in all, but the test "
            f"set has {impressions.candidates:,} candidates. Write a line for each impression, "
            "with its id and its candidates' ranks or scores: 17 [3,1,2]"
        )
    lengths = run_lengths(rows.ids.keys) if rows.ids else impressions.lengths
    lengths = lengths[lengths > 0]
    if rows.ids and len(lengths) > max(2 * len(impressions.ids), len(lists.values) / 2):
        raise Refusal(
            mostly_unknown(impressions.ids, rows.origin, impressions.ids.find(rows.ids))
            or f"{rows.origin.name} has one value a row, and the rows of an impression are not "
            "together. Say whose each value is, in a column “news_id” or “candidate_index”."
        )
    starts = offsets_of(lengths)[:-1]
    faulty = owners(starts, np.array(lists.faulty, np.int64)).tolist()
    faults = {
        o: lists.faults[r] for o, r in zip(faulty, lists.faulty, strict=True) if r in lists.faults
    }
    ids = rows.ids.take(starts) if rows.ids else None
    heads = Rows(rows.origin, rows.lines[starts], ids, rows.role, rows.problems)
    return Lists(heads, lengths, lists.values, None, sorted(set(faulty)), faults)


class _Reader:
    def __init__(self, layout: Layout, impressions: Impressions) -> None:
        self.layout, self.articles = layout, impressions.articles
        self.parts: dict[str, list[Array]] = {"lines": [], "lengths": [], "values": [], "news": []}
        self.indexes: list[Array] = []
        self.ids: list[Ids] = []
        self.faulty: set[int] = set()
        self.faults: dict[int, str] = {}
        self.rows = self.count = 0

    def read(self, block: Block) -> None:
        lengths, values, news = self._cells(block)
        numbers, offsets = parse_numbers(values), offsets_of(lengths)
        for row, at in self._first_in_rows(~np.isfinite(numbers), offsets):
            self.faults.setdefault(row, number_fault(values[at]))
        if news is not None:
            self.parts["news"].append(found := self.articles.find(Ids.of(news)))
            for row, at in self._first_in_rows(found < 0, offsets):
                self.faults.setdefault(row, self._no_candidate(text_of(news[at])))
        if self.layout.indexes is not None:
            self.indexes.append(self._indexes(block, self.layout.indexes, lengths))
        if self.layout.id is not None:
            self.ids.append(Ids.of(block.column(self.layout.id)))
        for name, part in (
            ("lines", block.line_array()),
            ("lengths", lengths),
            ("values", numbers),
        ):
            self.parts[name].append(part)
        self.rows, self.count = self.rows + len(lengths), self.count + len(numbers)

    def finish(self, table: Table) -> Lists:
        whole = {name: joined(parts, np.int64) for name, parts in self.parts.items()}
        ids = Ids.join(self.ids) if self.ids else None
        rows = Rows(table.origin, whole["lines"], ids, self.layout.role, table.problems)
        news = None if self.layout.news is None else whole["news"]
        lists = Lists(
            rows, whole["lengths"], whole["values"], news, sorted(self.faulty), self.faults
        )
        if not self.indexes:
            return lists
        one_a_row = self.layout.shape == "single"
        lists = companions.in_candidate_order(lists, np.hstack(self.indexes), one_a_row=one_a_row)
        return companions.gathered(lists) if one_a_row else lists

    def _no_candidate(self, news: str) -> str:
        usual, advice = self.articles.text(0), "Check the split."
        if news.isdigit() and not usual.isdigit():
            advice = (
                f"Write ids in full, as in {shown(usual)}. A column that counts the candidates "
                "must be named “candidate_index”."
            )
        elif news and not any(map(str.isalnum, news)):
            advice = "Put only spaces or commas between the ids."
        elif (bare := without_labels([news])[0]) != news:
            advice = f"Leave out the label at its end: {shown(text_of(bare))}."
        return f"“{shown(news)}” is no candidate's news id. {advice}"

    def _indexes(self, block: Block, column: int, lengths: Array) -> Array:
        """One for each value. In a row with too few or too many, none counts."""
        pairs = zip(self._lists(block, column), lengths, strict=True)
        return parse_numbers(_flat([own if len(own) == n else [None] * n for own, n in pairs]))

    def _first_in_rows(self, bad: Array, offsets: Array) -> list[tuple[int, int]]:
        """Note the rows with a bad entry, and give the first such entry of those to be worded."""
        entries = np.flatnonzero(bad)
        rows, first = np.unique(owners(offsets, entries), return_index=True)
        self.faulty.update((rows + self.rows).tolist())
        found = zip((rows + self.rows).tolist(), entries[first].tolist(), strict=True)
        return list(found) if len(self.faults) < _WORDED_FAULTS else []

    def _cells(self, block: Block) -> tuple[Array, Sequence[Cell], Sequence[Cell] | None]:
        """The number of values in each row, the values, and their news ids if there are any."""
        layout = self.layout
        if layout.shape == "single" and layout.values is not None:
            named = None if layout.news is None else block.column(layout.news)
            return np.ones(len(block.lines), np.int64), block.column(layout.values), named
        values = None if layout.values is None else self._lists(block, layout.values)
        news = None if layout.news is None else self._lists(block, layout.news)
        if values is None:
            news, values = map(list, zip(*map(news_and_values, news or []), strict=True))
        elif news is not None:
            news = list(map(without_labels, news))
            for row, pair in enumerate(zip(news, values, strict=True)):
                if len(pair[0]) != len(pair[1]):
                    self.faulty.add(self.rows + row)
                    self.faults[self.rows + row] = (
                        f"{len(pair[1])} values for {len(pair[0])} news ids. Give one for each."
                    )
                    news[row] = values[row] = []
        lengths = np.fromiter(map(len, values), np.int64)
        return lengths, _flat(values), None if news is None else _flat(news)

    def _lists(self, block: Block, column: int) -> list[Sequence[Cell]]:
        if self.layout.shape == "spread":
            rests = (row[column : filled_width(row)] for row in block.rows())
            return [members_of(rest[0]) if len(rest) == 1 else rest for rest in rests]
        return [members_of(cell) for cell in block.column(column)]


def _flat(lists: Sequence[Sequence[Cell]]) -> list[Cell]:
    return list(chain.from_iterable(lists))


def _is_best_first(table: Table, layout: Layout) -> bool:
    """Whether the file gives nothing but news ids, in order of preference."""
    if layout.values is not None or layout.news is None:
        return False
    lists = (members for members in map(members_of, table.sampled(layout.news)) if members)
    return is_plain(next(lists, []))
