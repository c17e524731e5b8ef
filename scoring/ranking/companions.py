"""Values may be sorted, with a column of any name beside them that says whose each one is."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scoring.arrays import Array, offsets_of, run_lengths
from scoring.files import columns
from scoring.files.cells import Cell, parse_number, parse_numbers, split_list, text_of
from scoring.files.ids import Ids
from scoring.files.tables import Table
from scoring.ranking import names
from scoring.ranking.impressions import Impressions
from scoring.ranking.layouts import Layout
from scoring.ranking.lists import Lists

_SAYS_INDEX = re.compile(r"cand(idate)?(idx|index|indexes|indices|pos|position|positions)")
_FEWEST_PAIRS = 8  # Fewer could be in order by chance


def with_companion(table: Table, layout: Layout, impressions: Impressions) -> Layout:
    """Add the column of news ids or candidate indexes that no known name gave away."""
    if layout.values is None or layout.news is not None or layout.shape == "spread":
        return layout
    values = _sampled_lists(table, layout, layout.values)
    taken = [layout.id, layout.values, *table.matching(names.LABELS | names.USER | {"history"})]
    for column in (i for i in table.filled() if i not in taken):
        lists = _sampled_lists(table, layout, column)
        if not columns.mostly(bool, [len(a) == len(b) for a, b in zip(lists, values, strict=True)]):
            continue
        if layout.shape == "list" and _are_news(lists, impressions):
            is_repeat = _is_their_ranking(table, layout, impressions, lists, values)
            return layout if is_repeat else replace(layout, news=column)
        is_named = table.header is not None and _SAYS_INDEX.fullmatch(table.names[column])
        if (is_named or _are_sorted(values)) and _are_shuffled_indexes(lists, layout):
            return replace(layout, indexes=column)
    return layout


def has_sorted_values(table: Table, layout: Layout) -> bool:
    return layout.values is not None and _are_sorted(_sampled_lists(table, layout, layout.values))


def in_candidate_order(lists: Lists, indexes: Array, *, one_a_row: bool) -> Lists:
    """Put each value where its candidate's index says."""
    rows, row_of = lists.rows, np.repeat(np.arange(len(lists.lengths)), lists.lengths)
    groups = np.unique(rows.ids.keys, return_inverse=True)[1] if one_a_row and rows.ids else row_of
    order = np.lexsort((indexes, groups))
    lengths = run_lengths(groups[order])
    base = int(not (indexes == 0).any())
    due = np.arange(len(order)) - np.repeat(offsets_of(lengths)[:-1], lengths) + base
    wrong = np.flatnonzero(indexes[order] != due)
    firsts = wrong[np.unique(groups[order][wrong], return_index=True)[1]]
    rows.blame(
        np.sort(row_of[order][firsts]),
        lambda _: f"give each candidate's index once, counting from {base}.",
    )
    rows.problems.refuse_if_any()
    if one_a_row:  # The rows of an impression keep their places, and trade values
        values = np.empty_like(lists.values)
        values[np.argsort(groups, kind="stable")] = lists.values[order]
        return replace(lists, values=values)
    return replace(lists, values=lists.values[order])


def _sampled_lists(table: Table, layout: Layout, column: int) -> list[Sequence[Cell]]:
    """The column's members for each impression."""
    if layout.shape == "list":
        return [split_list(cell) for cell in table.sampled(column)]
    groups: dict[str, list[Cell]] = defaultdict(list)
    if layout.id is not None:
        for key, cell in zip(table.sampled(layout.id), table.sampled(column), strict=True):
            groups[text_of(key)].append(cell)
    return list(groups.values())


def _are_news(lists: list[Sequence[Cell]], impressions: Impressions) -> bool:
    firsts = [text_of(each[0]) for each in lists if each]
    if not firsts or parse_number(firsts[0]) is not None:
        return False
    if impressions.news is None:
        return columns.mostly(re.compile(r"N\d+").fullmatch, firsts)
    return columns.are_among(impressions.articles, firsts)


def _steps(lists: list[Sequence[Cell]]) -> tuple[int, int]:
    """How often a value is below the one before it, and how often above."""
    numbers = list(map(parse_numbers, lists))
    falls = sum(int((each[1:] < each[:-1]).sum()) for each in numbers)
    return falls, sum(int((each[1:] > each[:-1]).sum()) for each in numbers)


def _are_sorted(lists: list[Sequence[Cell]]) -> bool:
    rarer, commoner = sorted(_steps(lists))
    return rarer == 0 and commoner >= _FEWEST_PAIRS


def _are_shuffled_indexes(lists: list[Sequence[Cell]], layout: Layout) -> bool:
    """Each list counts its candidates, and not every one in order."""
    if layout.shape == "single":  # The sample may end within an impression
        lists = lists[:-1]
    return _steps(lists)[0] > 0 and columns.mostly(_counts, lists)


def _counts(cells: Sequence[Cell]) -> bool:
    numbers = np.sort(parse_numbers(cells))
    return any(np.array_equal(numbers, np.arange(len(numbers)) + base) for base in (0, 1))


def _is_their_ranking(
    table: Table,
    layout: Layout,
    impressions: Impressions,
    news: list[Sequence[Cell]],
    values: list[Sequence[Cell]],
) -> bool:
    """Whether the values are in candidate order, and the news ids only say again how they rank."""
    if impressions.news is None or _are_sorted(values):
        return False
    rows = np.flatnonzero(impressions.lengths)[: len(news)]
    if layout.id is not None and layout.role == "id":
        found = impressions.ids.find(Ids.of(table.sampled(layout.id)))
        rows = found if (found >= 0).any() else rows
    listed: list[Sequence[Cell]] = []
    for row, named, own in zip(rows, news, values, strict=False):
        candidates = impressions.news[impressions.offsets[row] : impressions.offsets[row + 1]]
        if row >= 0 and len(candidates) == len(own):
            value_of = dict(zip(candidates.tolist(), own, strict=True))
            listed.append([value_of.get(x) for x in impressions.articles.find(Ids.of(named))])
    return _are_sorted(listed)
