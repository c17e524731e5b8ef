"""Values may be sorted, with a column of any name beside them that says whose each one is."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scoring.arrays import Array, distinct, offsets_of, run_lengths
from scoring.files import columns
from scoring.files.cells import Cell, parse_number, parse_numbers, text_of
from scoring.files.matching import Rows
from scoring.files.tables import Table
from scoring.ranking import names
from scoring.ranking.glances import are_shuffled_indexes, are_sorted, in_places, sampled_lists
from scoring.ranking.impressions import Impressions
from scoring.ranking.layouts import Layout
from scoring.ranking.lists import Lists
from scoring.ranking.meaning import ask_if_no_order

_SAYS_INDEX = re.compile(r"cand(idate)?(idx|index|indexes|indices|pos|position|positions)")
_PLACES = {"position", "pos"}  # Among the candidates, or in the ranking


def with_companion(table: Table, layout: Layout, impressions: Impressions) -> Layout:
    """Add the column of news ids or candidate indexes that no known name gave away."""
    if layout.values is None or layout.news is not None or layout.shape == "spread":
        return layout
    values = sampled_lists(table, layout, layout.values)
    taken = [layout.id, layout.values, *table.matching(names.LABELS | names.USER | {"history"})]
    for column in (i for i in table.filled() if i not in taken):
        lists = sampled_lists(table, layout, column)
        if not columns.mostly(bool, [len(a) == len(b) for a, b in zip(lists, values, strict=True)]):
            continue
        if layout.shape == "list" and _are_news(lists, impressions):
            return replace(layout, news=column)
        name = "" if table.header is None else table.names[column]
        # Rows may be in any order, so the first ones need hold no whole impression.
        is_long = layout.shape == "single" and _SAYS_INDEX.fullmatch(name)
        if is_long and (parse_numbers(table.sampled(column)) <= impressions.lengths.max()).all():
            return replace(layout, indexes=column)
        is_place = name in _PLACES and not are_sorted(in_places(lists, values))
        is_named = _SAYS_INDEX.fullmatch(name) or is_place
        if (is_named or are_sorted(values)) and are_shuffled_indexes(lists, layout):
            return replace(layout, indexes=column)
    return layout


def has_sorted_values(table: Table, layout: Layout) -> bool:
    return layout.values is not None and are_sorted(sampled_lists(table, layout, layout.values))


def ranked_by_order(lists: Lists, *, one_a_row: bool) -> Lists:
    """Ranks, from values that are indexes into the file's own lists of articles, best first."""
    _, groups = _rows_and_groups(lists, one_a_row)
    order, ranks = np.argsort(groups, kind="stable"), np.empty_like(lists.values)
    ranks[order] = _turns(groups[order]) + 1
    _, misindexed, _ = _by_index(lists, lists.values, one_a_row)
    ask_if_no_order(lists.rows, misindexed, len(distinct(groups)))
    return in_candidate_order(replace(lists, values=ranks), lists.values, one_a_row=one_a_row)


def in_candidate_order(lists: Lists, indexes: Array, *, one_a_row: bool) -> Lists:
    """Put each value where its candidate's index says."""
    rows, (order, wrong, base) = lists.rows, _by_index(lists, indexes, one_a_row)
    rows.blame(wrong, lambda _: f"give each candidate's index once, counting from {base}.")
    rows.problems.refuse_if_any()
    if one_a_row:  # The rows of an impression keep their places, and trade values
        _, groups = _rows_and_groups(lists, one_a_row)
        values = np.empty_like(lists.values)
        values[np.argsort(groups, kind="stable")] = lists.values[order]
        return replace(lists, values=values)
    return replace(lists, values=lists.values[order])


def gathered(lists: Lists) -> Lists:
    """One value a row, with the rows of each impression brought together."""
    rows = lists.rows
    assert rows.ids is not None
    _, first, which = np.unique(rows.ids.keys, return_index=True, return_inverse=True)
    order = np.argsort(first[which], kind="stable")
    moved_to = np.argsort(order)
    return replace(
        lists,
        rows=Rows(rows.origin, rows.lines[order], rows.ids.take(order), rows.role, rows.problems),
        values=lists.values[order],
        faulty=[int(moved_to[row]) for row in lists.faulty],
        faults={int(moved_to[row]): fault for row, fault in lists.faults.items()},
    )


def _by_index(lists: Lists, indexes: Array, one_a_row: bool) -> tuple[Array, Array, int]:
    """The values' order, a row of each impression whose indexes are wrong, and the first index."""
    row_of, groups = _rows_and_groups(lists, one_a_row)
    order = np.lexsort((indexes, groups))
    base = int(not (indexes == 0).any())
    wrong = np.flatnonzero(indexes[order] != _turns(groups[order]) + base)
    firsts = wrong[np.unique(groups[order][wrong], return_index=True)[1]]
    return order, np.sort(row_of[order][firsts]), base


def _rows_and_groups(lists: Lists, one_a_row: bool) -> tuple[Array, Array]:
    """For each value, its row, and a number that it shares with the others of its impression."""
    ids, row_of = lists.rows.ids, np.repeat(np.arange(len(lists.lengths)), lists.lengths)
    return row_of, np.unique(ids.keys, return_inverse=True)[1] if one_a_row and ids else row_of


def _turns(ordered: Array) -> Array:
    lengths = run_lengths(ordered)
    turns: Array = np.arange(len(ordered)) - np.repeat(offsets_of(lengths)[:-1], lengths)
    return turns


def _are_news(lists: list[Sequence[Cell]], impressions: Impressions) -> bool:
    firsts = [text_of(each[0]) for each in lists if each]
    if not firsts or parse_number(firsts[0]) is not None:
        return False
    if impressions.news is None:
        return columns.mostly(re.compile(r"N\d+").fullmatch, firsts)
    return columns.are_among(impressions.articles, firsts)
