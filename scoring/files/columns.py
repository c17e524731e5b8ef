"""Tells which column holds the ids, by its name or else by what is in it."""

import re
from collections.abc import Callable, Collection, Sequence

from scoring.files.cells import Cell, parse_number, text_of
from scoring.files.ids import Ids
from scoring.files.matching import IdRole
from scoring.files.tables import Table

ID = {"id", "ids", "מזהה"}
ITEM_ID = {
    *(f"{thing}id" for thing in ("item", "example", "sample", "instance", "pair", "row", "test")),
    *("guid", "uid", "uuid", "identifier", "key"),
}
INDEX = {"index", "idx", "row", "rownumber", "rowindex", "unnamed0", "level0", "no", "num"}
DOCUMENT = {
    *(doc + end for doc in ("document", "doc") for end in ("", "id", "index", "idx", "name")),
    *("cluster", "clusterid", "מסמך"),
}
TEXT = {
    *(text + end for text in ("sentence", "text", "sent") for end in ("", "1", "2", "a", "b")),
    *("context", "window", "premise", "hypothesis", "משפט"),
}
# The truth, where it stands beside the predictions.
TRUTH = {"gold", "truth", "groundtruth", "gt", "true", "ytrue", "actual", "reference", "expected"}
TRUTH |= {
    whose + what
    for whose in ("gold", "groundtruth", "gt", "true", "actual", "reference", "human", "target")
    for what in ("label", "score")
}
TRUTH |= {f"{name}s" for name in TRUTH}
PREDICTION = {"prediction", "predictions", "pred", "preds", "predicted", "ypred", "yhat", "חיזוי"}
PREDICTION |= {"output", "outputs", "תחזית"}
KNOWN = ID | ITEM_ID | INDEX | DOCUMENT | TEXT | TRUTH


def says_prediction(name: str) -> bool:
    is_about_one = re.search("(times?|seconds|latency|correct|errors?)$", name)
    return name in PREDICTION or bool(
        re.search(r"predict|^pred|preds?$", name) and not is_about_one
    )


def says_feature(title: str) -> bool:
    """Whether a heading, as it is written, names a fact about the item or the run."""
    facts = r"entropy|uncertain|std|varian|latenc|second|length|count|position|overlap|popular"
    guarded = r"time(?!nt)|ratio(?!n)|^(is|has|n|num)[_ ]|_(ms|len|pos)$"  # No sentiment, iteration
    return bool(re.search(f"{facts}|{guarded}", title.lower()))


def says_distance(name: str) -> bool:
    """Whether a name suggests that the lowest value is best."""
    if re.search("^(neg|inv|1|oneminus).*dist|(?<!dis)sim(ilarit(y|ies))?$", name):  # Turned round
        return False
    measures = "distance|dists?$|dissim|^l2(norm|error)?$|loss(es)?$|nll$|perplexit|^ppl"
    return bool(re.search(measures, name))


def find_ids(table: Table, gold: Ids | None, values: Collection[int]) -> tuple[int | None, IdRole]:
    """The column of ids, which is none of `values`, and how the file introduces it."""
    if (named := table.find(ID, ITEM_ID)) is not None:
        return named, "id"
    names = table.names or [""] * table.width
    indexes = [i for i in table.matching(INDEX | {""}) if i not in values and i in table.filled()]
    unlike = DOCUMENT | TEXT | TRUTH
    free = [
        i
        for i in table.filled()
        if i not in values and i not in indexes and names[i] not in unlike
        if not re.search("position|index|idx", names[i]) and looks_like_ids(table.sampled(i))
    ]
    # A count of the rows may stand beside the real ids.
    free.sort(key=lambda i: counts_rows(table.sampled(i)))
    likely = [i for i in free if gold is not None and are_among(gold, table.sampled(i))]
    likely += [i for i in free if names[i].endswith("id") or i == 0 or not table.header]
    if likely:
        return likely[0], "id" if table.header else "unnamed"
    return (indexes[-1], "index") if indexes else (None, "id")


def looks_like_ids(cells: Sequence[Cell]) -> bool:
    """Mostly different from each other, and neither fractions, lists nor sentences."""
    fit = {text_of(cell) for cell in cells if _could_be_id(cell)}
    return len(fit) > 0.6 * len(cells) and (len(cells) < 3 or not fit <= {"0", "1", "-1"})


def are_among(ids: Ids, cells: Sequence[Cell]) -> bool:
    return bool((ids.find(Ids.of(cells)) >= 0).mean() > 0.5)


def counts_rows(cells: Sequence[Cell], *, start: int = 0) -> bool:
    return len(cells) > 2 and all(parse_number(x) == n for n, x in enumerate(cells, start))


def row_numbers(table: Table) -> list[int]:
    """The columns that count the rows: from 0 as pandas does, or unnamed and from 1 as R does."""
    unnamed = table.matching(INDEX | {""})
    return [
        i
        for i in table.filled()
        if counts_rows(table.sampled(i))
        or (i in unnamed and counts_rows(table.sampled(i), start=1))
    ]


def mostly(test: Callable[[Cell], object], cells: Sequence[Cell]) -> bool:
    return sum(bool(test(cell)) for cell in cells) > len(cells) / 2


def _could_be_id(cell: Cell) -> bool:
    number = parse_number(cell)
    if number is not None:
        return number.is_integer()
    return not isinstance(cell, list | dict) and 0 < len(text_of(cell).split()) < 3


def is_own_index(table: Table, column: int) -> bool:
    """Whether it is the count of rows that pandas or R puts in front."""
    return column in table.matching({"", "index", "unnamed0"}) and column in row_numbers(table)
