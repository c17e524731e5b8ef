"""Puts a file's lists of values into the gold's order of impressions and candidates."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from scoring.arrays import Array, batches, offsets_of, owners, run_lengths, spans
from scoring.errors import counted, shown
from scoring.files.matching import Rows, choose, locate, note_missing, repeat_warning
from scoring.kinds import Labels
from scoring.ranking.impressions import Impressions

_BATCH = 1 << 20


@dataclass
class Lists:
    """A list of values for each row of a file, end to end."""

    rows: Rows
    lengths: Array
    values: Array
    # The article that each value is for, where the file names it: an index into the gold's.
    news: Array | None = None
    # Rows with a bad value, and what is wrong with the first few. A masked row's is passed over.
    faulty: list[int] = field(default_factory=list)
    faults: dict[int, str] = field(default_factory=dict)


def lists_differ(offsets: Array, values: Array) -> Callable[[Array, Array], Array]:
    def differ(first: Array, second: Array) -> Array:
        lengths = offsets[first + 1] - offsets[first]
        unequal: Array = lengths != offsets[second + 1] - offsets[second]
        lengths[unequal] = 0
        changed = values[spans(offsets[first], lengths)] != values[spans(offsets[second], lengths)]
        unequal[np.repeat(np.arange(len(first)), lengths)[changed]] = True
        return unequal

    return differ


def align_lists(gold: Labels, lists: Lists) -> Array:
    """The value of each candidate, from a file with one row for each impression."""
    impressions, rows, offsets = Impressions(gold), lists.rows, offsets_of(lists.lengths)
    targets = locate(gold, rows)
    wrong = (targets >= 0) & (lists.lengths != impressions.lengths[targets])
    # Whatever a matrix is padded with, such as -inf, its shape is the fault.
    is_padded = wrong.any() and lists.lengths.min() >= impressions.lengths.max()
    if not is_padded:
        wrong[_blame_faults(lists, targets)] = False

    def miscount(row: int) -> str:
        found, due = lists.lengths[row], impressions.lengths[targets[row]]
        advice = "Give exactly one for each candidate, " + (
            "and no padding." if found > due else "not only for the best few."
        )
        if is_padded:
            advice += " Write a line for each impression, or all values as one flat array."
        if found < due and row == len(targets) - 1 and not wrong[:row].any():
            advice = "The file ends here. Perhaps it was cut off."
        return f"{counted(found, 'value')} for {counted(due, 'candidate')}. {advice}"

    rows.blame(np.flatnonzero(wrong), miscount)
    sources = choose(gold, rows, targets, _rows_differ(lists, offsets))
    if lists.news is not None:
        used = np.flatnonzero(sources >= 0)
        picked = spans(offsets[sources[used]], impressions.lengths[used])
        row_of = np.repeat(sources, impressions.lengths)
        return _by_news(gold, lists, picked, row_of, targets, may_repeat=False)
    if ((offsets[sources] == impressions.offsets[:-1]) | ~gold.counted).all():
        return lists.values[: impressions.candidates]
    aligned = np.empty(impressions.candidates, lists.values.dtype)
    for start, stop in batches(impressions.offsets, _BATCH):
        picked = spans(offsets[sources[start:stop]], impressions.lengths[start:stop])
        aligned[impressions.offsets[start] : impressions.offsets[stop]] = lists.values[picked]
    return aligned


def align_candidates(gold: Labels, lists: Lists) -> Array:
    """The value of each candidate, from a file with one row for each candidate."""
    rows = lists.rows
    assert rows.ids is not None
    _, first, which = np.unique(rows.ids.keys, return_index=True, return_inverse=True)
    starts = np.sort(first)
    heads = Rows(rows.origin, rows.lines[starts], rows.ids.take(starts), rows.role)
    heads.problems, heads.warnings = rows.problems, rows.warnings
    targets = locate(gold, heads)[np.searchsorted(starts, first)][which]
    _blame_faults(lists, targets)
    known = np.flatnonzero(targets >= 0)
    rows.sources = np.full(len(gold.ids), -1)
    rows.sources[targets[known[::-1]]] = known[::-1]
    note_missing(gold, rows, np.flatnonzero((rows.sources < 0) & gold.counted))
    rows.problems.refuse_if_any()
    return _by_news(gold, lists, known, known, targets, may_repeat=True)


def _blame_faults(lists: Lists, targets: Array) -> Array:
    faulty = np.array(lists.faulty, np.int64)
    lists.rows.blame(
        faulty[targets[faulty] >= 0],
        lambda row: lists.faults.get(row, "a value or a news id cannot be read. Correct it."),
    )
    return faulty


def _rows_differ(lists: Lists, offsets: Array) -> Callable[[Array, Array], Array]:
    tests = [lists_differ(offsets, x) for x in (lists.values, lists.news) if x is not None]
    return lambda first, second: np.any([test(first, second) for test in tests], axis=0)


def _by_news(
    gold: Labels, lists: Lists, picked: Array, row_of: Array, targets: Array, *, may_repeat: bool
) -> Array:
    """Match the `picked` values, from the rows `row_of`, by impression and article.

    Where an impression lists an article twice, its values are taken in order.
    """
    impressions, rows = Impressions(gold), lists.rows
    assert impressions.news is not None
    assert lists.news is not None
    articles = len(impressions.articles)
    wanted = np.repeat(np.arange(len(gold.ids)) * articles, impressions.lengths) + impressions.news
    given = targets[row_of] * articles + lists.news[picked]
    wanted_order, given_order = (np.argsort(keys, kind="stable") for keys in (wanted, given))
    wanted, given = wanted[wanted_order], given[given_order]
    values, row_of = lists.values[picked][given_order], row_of[given_order]
    first, runs = np.searchsorted(wanted, given), run_lengths(given)
    due = np.searchsorted(wanted, given, side="right") - first
    turn = np.arange(len(given)) - np.repeat(offsets_of(runs)[:-1], runs)
    fits = turn < due
    aligned = np.full(len(wanted), np.nan)
    slots = wanted_order[(first + turn % np.maximum(due, 1)).clip(max=len(wanted) - 1)]
    aligned[slots[fits]] = values[fits]
    is_padding = ~fits & (due > 0) & (aligned[slots] == values) & may_repeat

    def fault(entry: int) -> str:
        article = shown(impressions.articles.text(given[entry] % articles))
        if due[entry]:
            return f"{article} is repeated{' with another value' * may_repeat}. Keep one."
        return f"{article} is not a candidate of this impression. Check the split."

    extra = np.flatnonzero(~fits & ~is_padding)
    extra = extra[np.argsort(row_of[extra], kind="stable")]
    rows.problems.extend(len(extra), (f"{rows.at(row_of[i])}: {fault(int(i))}" for i in extra))
    _note_missing_candidates(impressions, rows, np.flatnonzero(np.isnan(aligned)))
    rows.problems.refuse_if_any()
    if is_padding.any():
        padding = row_of[is_padding]
        rows.warnings.append(repeat_warning(len(padding), rows.at(padding.min())))
    return aligned


def _note_missing_candidates(impressions: Impressions, rows: Rows, missing: Array) -> None:
    assert impressions.news is not None
    rows.problems.extend(
        len(missing),
        (
            f"{rows.origin.name}: candidate {shown(impressions.articles.text(news))} of impression "
            f"{shown(impressions.ids.text(row))} is missing. Every candidate needs a prediction."
            for row, news in zip(
                owners(impressions.offsets, missing), impressions.news[missing], strict=True
            )
        ),
    )
