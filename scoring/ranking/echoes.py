"""A record may list its articles twice: as the input had them, and as the system ranks them.

Which list is which, and which one the values go with, is told from the lists and not their names.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scoring.arrays import Array
from scoring.files import columns
from scoring.files.cells import Cell, parse_numbers
from scoring.files.ids import Ids
from scoring.files.tables import Table
from scoring.ranking import names
from scoring.ranking.contents import holds_news
from scoring.ranking.glances import are_shuffled_indexes, are_sorted, sampled_lists
from scoring.ranking.impressions import Impressions
from scoring.ranking.layouts import Layout, falls
from scoring.ranking.members import is_plain, members_of, news_and_values, without_labels

TEST_SET = None  # In place of a column: the test set's own order


def past_the_input(
    table: Table, layout: Layout, impressions: Impressions, *, is_order: bool
) -> Layout:
    """The layout, with the news ids that are the ranking or that the values belong to."""
    if impressions.news is None or layout.shape == "spread":
        return layout
    listings = _Listings(table, replace(layout, shape="list"), impressions)
    if not listings.articles or (layout.news is not None and layout.news not in listings.articles):
        return layout
    values = listings.fitting_values()
    if values and not (are_sorted(values) or falls(table, layout.values)):
        found = listings.explained_by(_ranks_of(values) if is_order else values)
        return replace(layout, news=found[0] if found else listings.likeliest())
    if values and (indexes := listings.indexes()) is not None:
        if found := listings.explained_by(_ranks_of(sampled_lists(table, layout, indexes))):
            return replace(layout, news=found[1], indexes=None)
        return replace(layout, news=listings.likeliest(), indexes=indexes)
    if layout.news is None or layout.news in table.matching(names.RANKING):
        return layout
    column = listings.ranking(layout.news)
    if column == layout.news:
        return layout
    kept = layout.values if values and column in listings.plain else None
    return replace(layout, shape="list", news=column, values=kept)


def _ranks_of(orders: list[Sequence[Cell]]) -> list[Sequence[Cell]]:
    return [np.argsort(parse_numbers(order)).tolist() for order in orders]


class _Listings:
    """The columns that list articles, in a table's first rows."""

    def __init__(self, table: Table, layout: Layout, impressions: Impressions) -> None:
        self.table, self.layout = table, layout
        self.articles: dict[int, list[Array]] = {}
        self.plain: set[int] = set()  # Those without a value for each article
        for column in table.filled():
            lists = [members_of(cell) for cell in table.sampled(column)]
            is_list = any(len(news_and_values(own)[0]) > 1 for own in lists[:20])
            is_history = column in table.matching({"history"})
            if is_list and not is_history and holds_news(table, column, impressions):
                named = (without_labels(news_and_values(own)[0]) for own in lists)
                self.articles[column] = [impressions.articles.find(Ids.of(own)) for own in named]
                if columns.mostly(is_plain, lists):
                    self.plain.add(column)
        self.offered = self._offered(impressions) if self.articles else []
        self.whole = [
            column
            for column, lists in self.articles.items()
            if columns.mostly(lambda x: sorted(x[0]) == sorted(x[1]), self._beside_offered(lists))
        ]

    def fitting_values(self) -> list[Sequence[Cell]]:
        """The lists of values, if they hold one for each candidate and are not the truth."""
        if self.layout.values is None or self.layout.values in self.table.matching(names.LABELS):
            return []
        values = sampled_lists(self.table, self.layout, self.layout.values)
        fits = [len(own) == len(due) for own, due in zip(values, self.offered, strict=False)]
        return values if columns.mostly(bool, fits) else []

    def indexes(self) -> int | None:
        taken = [self.layout.id, self.layout.values, *self.table.matching(names.LABELS)]
        free = (column for column in self.table.filled() if column not in taken)
        lists = ((column, sampled_lists(self.table, self.layout, column)) for column in free)
        return next((at for at, own in lists if are_shuffled_indexes(own, self.layout)), None)

    def explained_by(self, values: list[Sequence[Cell]]) -> tuple[int | None, int] | None:
        """A list that the values belong to, and another that is the first one sorted by them."""
        for source in [TEST_SET, *self.whole]:
            given = self.offered if source is None else self.articles[source]
            pairs = zip(given, values, strict=False)
            tables = [dict(zip(own.tolist(), row, strict=False)) for own, row in pairs]
            for result in (column for column in self.whole if column != source):
                rows = zip(tables, self.articles[result], strict=False)
                if are_sorted([list(map(value_of.get, own.tolist())) for value_of, own in rows]):
                    return source, result
        return None

    def likeliest(self) -> int | None:
        """The list that values go with, where no other tells."""
        if self.layout.news in self.table.matching(names.NEWS):
            return self.table.find(names.NEWS)  # It refuses two
        truth = self.table.matching(names.LABELS - {"impressions"})
        plain = (column for column in self.whole if column in self.plain and column not in truth)
        return next(plain, TEST_SET) if self.layout.news is None else self.layout.news

    def ranking(self, default: int) -> int:
        """The one that lists candidates otherwise than the test set does."""
        truth = self.table.matching(names.LABELS)
        others = [x for x in self.articles if x not in truth and not self._is_input(x)]
        distinct = {np.hstack(self.articles[x]).tobytes(): x for x in others if x in self.whole}
        found = list(distinct.values()) or list(filter(self._is_among_candidates, others))
        named = [x for x in found if x in self.table.matching(columns.says_prediction)]
        return self.table.only(named or found or [default])

    def _is_input(self, column: int) -> bool:
        pairs = self._beside_offered(self.articles[column])
        return column in self.plain and all(np.array_equal(*pair) for pair in pairs)

    def _is_among_candidates(self, column: int) -> bool:
        pairs = self._beside_offered(self.articles[column])
        return columns.mostly(lambda pair: len(pair[0]) and np.isin(*pair).all(), pairs)

    def _beside_offered(self, lists: list[Array]) -> list[tuple[Array, Array]]:
        return [(own, due) for own, due in zip(lists, self.offered, strict=False) if len(due)]

    def _offered(self, impressions: Impressions) -> list[Array]:
        """The test set's candidates for each row, and none for a row that it does not know."""
        assert impressions.news is not None
        rows = np.flatnonzero(impressions.lengths)[: len(self.table.sample)]
        if self.layout.id is not None and self.layout.role == "id":
            found = impressions.ids.find(Ids.of(self.table.sampled(self.layout.id)))
            rows = found if (found >= 0).any() else rows
        spans = zip(impressions.offsets[rows], impressions.lengths[rows] * (rows >= 0), strict=True)
        return [impressions.news[start : start + length] for start, length in spans]
