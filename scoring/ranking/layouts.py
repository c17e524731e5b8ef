"""Tells how a table of ranking predictions is laid out."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from scoring.errors import Refusal
from scoring.files import columns
from scoring.files.cells import parse_number, parse_numbers, split_list, text_of
from scoring.files.ids import Ids
from scoring.files.matching import IdRole
from scoring.files.mistakes import refuse_if_news
from scoring.files.tables import Table, filled_width
from scoring.kinds import Labels, ReadAs
from scoring.ranking import names
from scoring.ranking.contents import (
    has_decimal_commas,
    holds_clicks,
    holds_fractions,
    holds_news,
    is_list,
    is_whole,
    starts_with_number,
)
from scoring.ranking.impressions import Impressions

# A row holds a list in one cell, a list spread over its remaining cells, or one candidate's value.
Shape = Literal["list", "spread", "single"]


@dataclass(frozen=True)
class Layout:
    shape: Shape
    id: int | None
    # With news ids and no values, a list is in order of preference.
    values: int | None
    news: int | None = None
    role: IdRole = "id"
    # What the header says the values are.
    said: ReadAs | None = None
    # The candidate's index for each value, where the values are in another order.
    indexes: int | None = None


TREC, TREC_RANK = Layout("single", 0, 4, news=2, said="scores"), 3


def find_layout(gold: Labels, table: Table, read_as: ReadAs | None) -> Layout:
    _refuse_if_mistaken(gold, table)
    impressions = Impressions(gold)
    layout = _by_header(table, impressions, read_as) or _with_named_ids(table, impressions)
    may_be_news = layout.news is None and layout.shape != "single"
    if may_be_news and layout.values is not None and holds_news(table, layout.values, impressions):
        return replace(layout, news=layout.values, values=None)
    is_named = layout.values is not None and layout.values in table.matching(names.says_order)
    return replace(layout, said="order") if is_named and may_be_news else layout


def _refuse_if_mistaken(gold: Labels, table: Table) -> None:
    refuse_if_news(table)
    name, firsts = table.origin.name, table.sampled(0)
    texts = [" ".join(map(text_of, row[:6])) for row in table.sample[:20]]
    if table.header is None and columns.mostly(re.compile(r"U\d+ \d+/\d+/\d+ ").search, texts):
        raise Refusal(
            f"{name} is laid out as a behaviors file, the model's input. Write a line for each "
            "impression, with only its id and its candidates' ranks or scores: 17 [3,1,2]"
        )
    titles = [title for title in table.header or () if re.fullmatch(r"N\d+", title)]
    if len(titles) > max(Impressions(gold).lengths.max() + 1, table.width / 2):
        raise Refusal(
            f"{name} has a column for each article. Write a row for each candidate, with "
            "impression_id, news_id and score: pandas' melt and dropna do that."
        )
    only_user = table.matching(names.USER) and not table.matching(names.IMPRESSION | columns.ID)
    are_users = columns.mostly(re.compile(r"U\d+").fullmatch, list(map(text_of, firsts)))
    if are_users and not table.matching(names.IMPRESSION) and table.width < 4:
        are_users = table.width < 3 or not columns.are_among(gold.ids, table.sampled(1))
        only_user = are_users and not columns.are_among(gold.ids, firsts)
    if only_user and not table.matching(columns.INDEX):
        raise Refusal(
            f"{name} is keyed by user, as NewsRecLib's recommendations.json is. A user has several "
            "impressions, and an article's score in one overwrites that in another, so it cannot "
            "be scored. Write one row for each impression with scoring.write_predictions()."
        )


def _by_header(table: Table, impressions: Impressions, read_as: ReadAs | None) -> Layout | None:
    scored, ranked = table.matching(names.says_score), table.matching(names.says_rank)
    if len(scored) > 2 or len(ranked) > 2:  # score_1, score_2, …
        first = min(scored + ranked)
        return Layout("spread", 0 if first else None, first, said=_said(table.names[first]))
    values, news = _values_and_news(table, impressions, read_as)
    column = news if values is None else values
    if column is None:
        return None
    identifier, role = _impression_ids(table, impressions, [values, news])
    said = None if values is None else _said(table.names[values])
    return Layout(_shape(table, column, news), identifier, values, news, role, said)


def _values_and_news(
    table: Table, impressions: Impressions, read_as: ReadAs | None
) -> tuple[int | None, int | None]:
    values = _named_values(table, read_as)
    ranking, news = table.find(names.RANKING), _named_news(table, impressions)
    if ranking is not None and holds_news(table, ranking, impressions):
        return values if falls(table, values) else None, ranking
    if values is not None and holds_news(table, values, impressions):
        return values, None  # They name the articles themselves.
    if news is None and values is not None and _shape(table, values, None) == "single":
        news = next((i for i in table.filled() if holds_news(table, i, impressions)), None)
    if values is None and news is not None:
        values = _unnamed_values(table, news)
    elif values is None and any(holds_clicks(table, i) for i in table.matching(names.LABELS)):
        known = table.matching(names.IMPRESSION | names.LABELS | names.USER | columns.KNOWN)
        left = [i for i in table.filled() if i not in known]
        if len(left) == 1 and not columns.says_feature((table.header or [])[left[0]]):
            values = left[0] if holds_fractions(table, left[0]) else None
    return values, news


def _named_values(table: Table, read_as: ReadAs | None) -> int | None:
    scored = table.matching(names.says_score)
    predicted = [i for i in table.matching(columns.PREDICTION) if not holds_clicks(table, i)]
    if scored and predicted and read_as != "ranks" and all(holds_clicks(table, i) for i in scored):
        return table.only(predicted)  # Relevance judgements are often called a score
    says = [names.says_score, names.says_rank][:: -1 if read_as == "ranks" else 1]
    return table.find(*says, columns.says_prediction, names.RANKING, names.ORDER)


def _named_news(table: Table, impressions: Impressions) -> int | None:
    named = table.matching(names.NEWS)
    return named[0] if _are_echoes(table, named, impressions) else table.find(names.NEWS)


def _are_echoes(table: Table, found: list[int], impressions: Impressions) -> bool:
    """Whether these are several lists of articles, which the test set's order may tell apart."""
    lists = (x for x in found if columns.mostly(is_list, table.sampled(x)))
    held = sum(holds_news(table, x, impressions) for x in lists)
    return impressions.news is not None and 1 < held == len(found)


def _impression_ids(
    table: Table, impressions: Impressions, taken: list[int | None]
) -> tuple[int | None, IdRole]:
    if (named := table.find(names.IMPRESSION, columns.ID)) is not None:
        return named, "id"
    indexes = table.matching(columns.INDEX | {""})
    taken = [*taken, *indexes, *table.matching(names.LABELS | names.USER)]
    for i in table.filled():
        cells = table.sampled(i)
        is_free = i not in taken and not columns.mostly(is_list, cells)
        leads = i == 0 and (len(cells) == 1 or len(set(map(text_of, cells))) > 1)  # No model's name
        if is_free and (leads or columns.are_among(impressions.ids, cells)):
            return i, "id"
    if len(indexes) > 1 and columns.is_own_index(table, indexes[0]):
        cells = table.sampled(indexes[1])
        if columns.looks_like_ids(cells) and columns.are_among(impressions.ids, cells):
            return indexes[1], "index"
    return (indexes[0], "index") if indexes else (None, "id")


def _unnamed_values(table: Table, news: int) -> int | None:
    """The one column left beside a news column."""
    taken = [0, news, *table.matching(names.IMPRESSION | names.USER | columns.ID)]
    left = [i for i in table.filled() if i not in taken]
    left = [i for i in left if columns.mostly(starts_with_number, table.sampled(i))]
    left = [i for i in left if i not in table.matching(names.LABELS)] or left
    return table.only(left) if left else None


def _shape(table: Table, column: int, news: int | None) -> Shape:
    if news is not None and not columns.mostly(is_list, table.sampled(news)):
        return "single" if column != news else "spread"
    is_last = column == table.width - 1
    if is_last and columns.mostly(lambda row: filled_width(row) > table.width, table.sample):
        return "spread"
    has_lists = any(map(is_list, table.sampled(column)))
    return "list" if has_lists and not _is_long_with_decimal_commas(table, column) else "single"


def _is_long_with_decimal_commas(table: Table, column: int) -> bool:
    """`2,1` may be a list of two. It is one number where each impression has several rows."""
    ids = table.matching(names.IMPRESSION) or table.matching(columns.ID) or [0]
    if ids[0] == column or not has_decimal_commas(table, [column]):
        return False
    cells = list(map(text_of, table.sampled(ids[0])))
    return len(set(cells)) <= len(cells) / 2


def _said(name: str) -> ReadAs | None:
    if name in names.ORDER:
        return "order"
    return "scores" if names.says_score(name) else "ranks" if names.says_rank(name) else None


def falls(table: Table, column: int | None) -> bool:
    """Whether a column's lists are sorted, and so go with the ranking beside them."""
    if column is None or column not in table.matching(names.says_score):
        return False
    lists = ([parse_number(x) or 0.0 for x in split_list(cell)] for cell in table.sampled(column))
    return all(values == sorted(values, reverse=True) for values in lists)


def _with_named_ids(table: Table, impressions: Impressions) -> Layout:
    """A header that names no values may still tell the ids from pandas' index."""
    layout = _by_content(table, impressions)
    if table.header is None:
        return layout
    if layout.shape == "spread" and _has_ids_after_index(table, impressions):
        return Layout(_shape(table, 2, None) if table.width == 3 else "spread", 1, 2)
    if layout.shape != "spread" and layout.id is not None:
        identifier, role = _impression_ids(table, impressions, [layout.values, layout.news])
        return layout if identifier is None else replace(layout, id=identifier, role=role)
    return layout


def _has_ids_after_index(table: Table, impressions: Impressions) -> bool:
    if 0 not in table.matching(columns.INDEX | {""}):
        return False
    if table.find(names.IMPRESSION, columns.ID) == 1:
        return True
    cells = table.sampled(1)
    found = impressions.ids.find(Ids.of(cells))
    counts = [filled_width(row) - 2 for row in table.sample]
    fit = (found >= 0) & (impressions.lengths[found] == counts)
    return bool(fit.all()) and columns.looks_like_ids(cells)


def _by_content(table: Table, impressions: Impressions) -> Layout:
    width, filled = table.width, table.filled()
    is_even = columns.mostly(lambda row: filled_width(row) == width, table.sample)
    is_tagged = not columns.mostly(starts_with_number, table.sampled(5))
    if (
        width == 6
        and is_tagged
        and columns.mostly(lambda cell: text_of(cell) in ("Q0", "q0", "0"), table.sampled(1))
    ):
        return TREC
    listed = [i for i in filled if columns.mostly(is_list, table.sampled(i))]
    listed = [i for i in listed if not _is_long_with_decimal_commas(table, i)]
    if listed and is_even and (width < 3 or not has_decimal_commas(table, listed)):
        return _with_lists(table, impressions, listed)
    news = [i for i in filled if holds_news(table, i, impressions)]
    if is_even and width in (3, 4, 5, 6) and len(news) == 1:
        others = [i for i in filled if i not in news]
        identifier = next(
            (i for i in others if columns.are_among(impressions.ids, table.sampled(i))), others[0]
        )
        numeric = [i for i in others if columns.mostly(starts_with_number, table.sampled(i))]
        if values := [i for i in numeric if i != identifier]:
            fractional = [i for i in values if not columns.mostly(is_whole, table.sampled(i))]
            return Layout("single", identifier, table.only(fractional or values), news[0])
    return _without_lists(table, impressions)


def _with_lists(table: Table, impressions: Impressions, listed: list[int]) -> Layout:
    others = [i for i in table.filled() if i not in listed]
    others.sort(key=lambda i: not columns.are_among(impressions.ids, table.sampled(i)))
    identifier = others[0] if others else None
    listed = [i for i in listed if i not in table.matching({"history"})] or listed
    if _are_echoes(table, listed, impressions):
        return Layout("list", identifier, None, listed[0])
    news = [i for i in listed if holds_news(table, i, impressions)]
    if len(listed) == 2 and len(news) == 1:
        return Layout("list", identifier, sum(listed) - news[0], news[0])
    return Layout("list", identifier, table.only(listed))


def _without_lists(table: Table, impressions: Impressions) -> Layout:
    """Judge by the rows' lengths whether each starts with an id."""
    widths = np.array([filled_width(row) for row in table.sample])
    if widths.max() == 1:
        return Layout("single", None, 0)
    found = impressions.ids.find(Ids.of(table.sampled(0)))
    in_order = np.resize(impressions.lengths, len(widths))
    with_id = np.mean(
        ((found >= 0) & (impressions.lengths[found] == widths - 1)) | (in_order == widths - 1)
    )
    firsts = parse_numbers(table.sampled(0))
    are_values = (found < 0) & ((firsts > np.floor(firsts)) | (firsts <= widths))
    if np.mean((in_order == widths) | are_values) > max(with_id, 0.5):
        return Layout("spread", None, 0)
    is_long = with_id < 0.5 and not columns.looks_like_ids(table.sampled(0))
    if is_long and widths.max() == 2:
        return Layout("single", 0, 1)
    if is_long and widths.max() == 3 and columns.are_among(impressions.articles, table.sampled(1)):
        return Layout("single", 0, 2, news=1)  # The news ids are numbers.
    return Layout("spread", 0, 1)
