"""The gold of a ranking task: MIND's behaviors.tsv, or its truth.txt."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from scoring.arrays import Array, distinct, joined, offsets_of, owners, spans
from scoring.errors import Refusal, counted
from scoring.files import columns
from scoring.files.cells import OPENS_LIST, Cell, text_of
from scoring.files.ids import Ids
from scoring.files.matching import Rows
from scoring.files.mistakes import refuse_if_news
from scoring.files.reader import read_table
from scoring.files.repeats import distinct_rows
from scoring.files.source import Source
from scoring.files.tables import Block, Row, Table, filled_width
from scoring.kinds import Labels
from scoring.ranking import names
from scoring.ranking.candidates import BAD, Codes
from scoring.ranking.impressions import Impressions, clicks_of
from scoring.ranking.lists import lists_differ
from scoring.task import Task

if TYPE_CHECKING:
    from scoring.gold import Gold

_LABELLED = re.compile(r"\W*[^\s,]+-[01](?![\w/-])")
_UNLABELLED = re.compile(r"\W*N\d+\b")


@dataclass(frozen=True)
class _Layout:
    candidates: int
    has_news: bool
    id: int | None
    user: int | None


def read_gold(task: Task, source: Source) -> Labels:
    table = _gathered(read_table(source, names.expect()))
    table.clear_name = "impressions"
    layout = _find_layout(table)
    codes = Codes(layout.has_news)
    lines, ids, users, sizes, parts = [], [], [], [], []
    for block in table.even_blocks():
        lengths, coded = codes.of(block.column(layout.candidates))
        lines.append(block.line_array())
        sizes.append(lengths)
        parts.append(coded)
        ids += [] if layout.id is None else [Ids.of(block.column(layout.id))]
        users += [] if layout.user is None else [Ids.of(block.column(layout.user))]
    all_ids = Ids.join(ids) if ids else None
    rows = Rows(table.origin, joined(lines, np.int64), all_ids, problems=table.problems)
    lengths, coded = joined(sizes, np.int64), joined(parts, np.int32)
    del parts
    return _compile(rows, Ids.join(users) if users else None, lengths, coded, codes)


def _gathered(table: Table) -> Table:
    """Where each candidate has a cell of its own, as in a space-separated file, join them."""
    ends = [text_of(row[filled_width(row) - 1]) for row in table.sample if filled_width(row)]
    is_ragged = len(set(map(filled_width, table.sample))) > 2
    if table.header or not is_ragged or not _mostly_match(r"(\S+-)?[01]$", ends):
        return table

    def gather(row: Row) -> Row:
        cells = list(map(text_of, row[: filled_width(row)]))
        if ends[0] in ("0", "1"):
            return [cells[0] if cells else "", cells[1:]]
        first = next((i for i, x in enumerate(cells) if i > 1 and _LABELLED.match(x)), len(cells))
        return [*[*cells, "", ""][:2], "", "", " ".join(cells[first:])]

    blocks = (Block(block.lines, list(map(gather, block.rows()))) for block in table.blocks)
    return replace(table, sample=list(map(gather, table.sample)), blocks=blocks)


def _compile(rows: Rows, users: Ids | None, lengths: Array, coded: Array, codes: Codes) -> Labels:
    offsets = offsets_of(lengths)
    form = "NEWS-0 or NEWS-1" if codes.has_news else "0 or 1, in a closed list"
    faulty = distinct(owners(offsets, np.flatnonzero(coded == BAD)))
    if not codes.has_news and len(faulty) > max(len(lengths) / 2, 1):
        raise Refusal(
            f"{rows.origin.name} was given as the gold, but most of its rows are not closed lists "
            "of 0 and 1. Is it a prediction file? Give behaviors.tsv or truth.txt as the gold."
        )
    rows.blame(
        faulty,
        lambda _: f"a candidate or its label is missing or malformed. Write each as {form}.",
    )
    if users:
        rows.blame(users.empty(), lambda _: "the user is empty. Name every impression's user.")
    kept = distinct_rows(rows, lists_differ(offsets, coded))
    ids = rows.ids or Ids.numbers(np.arange(len(lengths)))
    clusters = (users or ids).loose_keys[kept]
    if len(kept) < len(lengths):
        ids, coded = ids.take(kept), coded[spans(offsets[kept], lengths[kept])]
        offsets = offsets_of(lengths[kept])
    if not len(coded):
        raise Refusal(f"{rows.origin.name} has no labels: every impression in it is masked.")
    clicks = np.flatnonzero(coded.astype(np.uint8) & 1)
    articles = Ids.of(list(codes.articles) if codes.has_news else [])
    extras = {
        "offsets": offsets,
        "click_rows": owners(offsets, clicks),
        "article_keys": articles.keys,
        "article_text": articles.blob,
    }
    if codes.has_news:
        extras["news"] = np.right_shift(coded, 1, out=coded)
    is_counted = np.diff(offsets) > 0
    return Labels(ids, bool(rows.ids), clusters, is_counted, clicks, extras, tuple(rows.warnings))


def _find_layout(table: Table) -> _Layout:
    refuse_if_news(table)
    filled = table.filled()
    labelled = [i for i in filled if _mostly_match(_LABELLED, table.sampled(i))]
    listed = [i for i in filled if columns.mostly(_is_list, table.sampled(i))]
    has_labels = labelled or table.matching(names.LABELS - {"impressions"})
    if not has_labels and any(_mostly_match(_UNLABELLED, table.sampled(i)) for i in filled):
        raise Refusal(
            f"{table.origin.name} is unlabelled: its candidates have no labels (N123-1 for a "
            "click, N456-0 for none), as in MIND's test split. Use a file with the clicks."
        )
    found = labelled or listed
    if not found:
        raise Refusal(
            f"{table.origin.name} is not ranking gold. Use a behaviors.tsv (impression, user, "
            "time, history, labelled candidates), or a truth file (an id and a list of labels)."
        )
    named = [i for i in found if i in table.matching(names.LABELS)]
    candidates = table.only(named or (labelled[-1:] if table.header is None else []) or found)
    others = [i for i in filled if i not in found]
    return _Layout(candidates, bool(labelled), *_id_and_user(table, others))


def _id_and_user(table: Table, others: list[int]) -> tuple[int | None, int | None]:
    user = table.find(names.USER)
    if user is None:
        user = next((i for i in others if _mostly_match(r"U\d+$", table.sampled(i))), None)
    impression = table.find(names.IMPRESSION, columns.ID)
    if impression is None:
        # Neither a time nor a history.
        single = [i for i in others if _mostly_match(r"(?!N\d)[^\s/:]+$", table.sampled(i))]
        single.sort(key=lambda i: table.width > 5 and columns.counts_rows(table.sampled(i)))
        if single and columns.is_own_index(table, single[0]):
            named = table.matching(lambda name: name.endswith(("id", "idx")))
            single.sort(
                key=lambda i: i not in named or not columns.looks_like_ids(table.sampled(i))
            )
        impression = next((i for i in single if i != user), None)
    if user is None and table.header is None and table.width == 5 and impression == 0:
        user = 1
    return impression, user


def _mostly_match(pattern: str | re.Pattern[str], cells: Sequence[Cell]) -> bool:
    return columns.mostly(lambda cell: re.match(pattern, text_of(cell)), cells)


def _is_list(cell: Cell) -> bool:
    text = text_of(cell)
    return bool(OPENS_LIST.match(text) or re.fullmatch(r"[01]([ ,]+[01])+", text))


def labels_of(labels: Labels, rows: Array) -> Array:
    clicks, click_rows = clicks_of(labels)
    return clicks[rows[click_rows]]


def _sizes(gold: Gold) -> tuple[Array, Array]:
    """The number of candidates and of clicks in each impression that counts."""
    labels = gold.labels
    clicks = np.bincount(clicks_of(labels)[1], minlength=len(labels.ids))
    return Impressions(labels).lengths[labels.counted], clicks[labels.counted]


NEWS_CAPTION = "News ids"
CANDIDATE_ORDER_CAPTION = "Candidate order checksum"


def describe(gold: Gold) -> dict[str, str]:
    lengths, clicks = _sizes(gold)
    facts = {
        "Candidates": f"{lengths.sum():,}",
        "Candidates per impression": (
            f"mean {lengths.mean():.1f}, median {np.median(lengths):g}, "
            f"from {lengths.min():,} to {lengths.max():,}"
        ),
        "Clicks per impression": (
            f"mean {clicks.mean():.2f}; {np.mean(clicks > 1):.0%} have more than one"
        ),
    }
    order = Impressions(gold.labels).order_checksum()
    facts |= (
        {NEWS_CAPTION: "Yes", CANDIDATE_ORDER_CAPTION: order} if order else {NEWS_CAPTION: "No"}
    )
    if masked := len(gold.labels.ids) - gold.items:
        facts["Masked impressions"] = f"{masked:,}"
    return facts


def flaws(gold: Gold) -> Iterator[str]:
    lengths, clicks = _sizes(gold)
    for count, what in (
        ((clicks == 0).sum(), "no click"),
        ((clicks == lengths).sum(), "only clicks"),
    ):
        if count:
            yield (
                f"The test set has {counted(count, 'impression')} with {what}. Every system "
                "gets an AUC of 0 there, which lowers all scores alike."
            )
    if _clicks_follow_position(gold.labels):
        yield (
            "The clicks follow the candidates' position, so that a system can score well without "
            "reading anything. Shuffle the candidates of each impression, and build the inputs "
            "afterwards."
        )


def _clicks_follow_position(labels: Labels) -> bool:
    impressions, (clicks, rows) = Impressions(labels), clicks_of(labels)
    # From -0.5 for the first candidate to 0.5 for the last. By chance its variance is 1/12 at most.
    lean = (clicks - impressions.offsets[rows] + 0.5) / impressions.lengths[rows] - 0.5
    return len(lean) > 0 and abs(lean.mean()) > max(0.03, 3.5 / (12 * len(lean)) ** 0.5)
