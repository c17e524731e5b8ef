"""The arrays of a ranking test set. All the candidates of all impressions lie end to end."""

import numpy as np

from scoring.arrays import Array
from scoring.files.ids import Ids
from scoring.kinds import Labels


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


def clicks_of(labels: Labels) -> tuple[Array, Array]:
    """The index of each clicked candidate, and of its impression."""
    return labels.values, labels.extras["click_rows"]
