"""Values that would pass for scores, in a file that hints that the lowest is best."""

from scoring.files import columns
from scoring.files.cells import parse_numbers
from scoring.files.tables import Table
from scoring.ranking import names
from scoring.ranking.glances import always_rise, in_places, sampled_lists
from scoring.ranking.layouts import TREC, TREC_RANK, Layout


def lowest_may_be_best(table: Table, layout: Layout) -> str:
    """The sign of it, or nothing."""
    if layout.values is None or layout.shape == "spread":
        return ""
    title = table.titles([layout.values])
    if layout.values in table.matching(columns.says_distance):
        return f"the values in {title} are named as distances are"
    values = sampled_lists(table, layout, layout.values)
    for column in [TREC_RANK] if layout == TREC else table.matching(names.says_rank):
        ranks = sampled_lists(table, layout, column)
        are_numbers = all((parse_numbers(own) >= 0).all() for own in ranks)
        if column != layout.values and are_numbers and always_rise(in_places(ranks, values)):
            return f"the values in {title} are lowest at the best rank in {table.titles([column])}"
    return ""
