"""Which class a column of probabilities is for. The wrong one would invert the result."""

import re

from scoring.classification.labels import Classes
from scoring.errors import Refusal
from scoring.files.tables import Table

# What surrounds the class in the name of its column, as in prob_1 or positive_score.
_AROUND_CLASS = re.compile(r"prob(?:abilities|ability|a|s)?|scores?|logits?|class|pred|^p(?=\d)")
# A letter or a number may as well count models or folds.
_UNSURE = re.compile(r"(pred|score|logit)?s?\w")


def named_pair(table: Table, classes: Classes) -> list[int]:
    """The columns of the negative and the positive class, if both are named."""
    meanings = [_class_in(name, classes) for name in table.names]
    if meanings.count(0) == meanings.count(1) == 1:
        return [meanings.index(0), meanings.index(1)]
    return []


def positive_last(table: Table, classes: Classes, pair: list[int]) -> list[int]:
    """One name is enough, as in prob_yes,prob_other. In prob_1,prob_2 the numbers only count."""
    names = [table.names[column] if table.header else "0" for column in pair]
    first, second = (None if re.search(r"\d", x) else _class_in(x, classes) for x in names)
    return pair[::-1] if first == 1 or second == 0 else pair


def refuse_if_negative(table: Table, classes: Classes, column: int) -> None:
    name = table.names[column] if table.header else ""
    if _class_in(name, classes) == 0 and (name == "p0" or not _UNSURE.fullmatch(name)):
        raise Refusal(
            f"{table.origin.name}: {table.titles([column])} seems to be for the negative class. "
            "Give the probability of the positive class, and name it “probability”."
        )


def _class_in(name: str, classes: Classes) -> float:
    bare = _AROUND_CLASS.sub("", name)
    is_after_p = bare not in classes.words and len(bare) > 2 and bare.startswith("p")  # P(yes)
    return classes.number(bare[1:] if is_after_p else bare)
