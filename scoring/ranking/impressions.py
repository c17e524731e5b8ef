"""The arrays of a ranking test set. All the candidates of all impressions lie end to end."""

import numpy as np

from scoring.arrays import Array, mix
from scoring.files.ids import Ids
from scoring.kinds import Labels

_ROWS_AT_ONCE = 20_000


class Impressions:
    """Ids and shapes, which is all that the check of a file may look at."""

    def __init__(self, labels: Labels) -> None:
        self.ids = labels.ids
        self.offsets: Array = labels.extras["offsets"]
        self.lengths: Array = np.diff(self.offsets)
        self.candidates = int(self.offsets[-1])
        # A truth file names no articles. Otherwise each candidate has an index into `articles`.
        self.news: Array | None = labels.extras.get("news")
        self.articles = Ids(labels.extras["article_keys"], labels.extras["article_text"])

    def order_checksum(self) -> str:
        """Of each article's place in its impression, in any order of rows. Empty without news."""
        if self.news is None:
            return ""
        total = 0
        for start in range(0, len(self.ids), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            lengths, firsts = self.lengths[rows], self.offsets[:-1][rows].astype(np.uint64)
            at = np.arange(firsts[0], int(firsts[0]) + int(lengths.sum()), dtype=np.uint64)
            places = at + np.repeat(mix(self.ids.loose_keys[rows]) - firsts, lengths)
            total += int(mix(mix(places) ^ self.articles.keys[self.news[at]]).sum())
        return f"{total % 16**12:012x}"


def clicks_of(labels: Labels) -> tuple[Array, Array]:
    """The index of each clicked candidate, and of its impression."""
    return labels.values, labels.extras["click_rows"]
