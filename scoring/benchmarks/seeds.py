"""Tells a seed from the other numbers in the name of a file or a folder."""

import re

DEFAULT_SEED = 1
MAX_SEED = 2**32 - 1

_SEED = re.compile(  # seed42, or 42seed
    r"(?:seed[\W_]*|(?<![a-z0-9])(?=[0-9]+seed(?![a-z]|[\W_]*[0-9])))([0-9]+)", re.IGNORECASE
)
_RUN = re.compile(r"(?<![a-z0-9])(?:s|rs|run|rep|trial)[\W_]*([0-9]+)(?![a-z0-9])", re.IGNORECASE)
# Not part of a word or a decimal, and not the "(2)" that a browser adds to a second download.
_BARE_NUMBER = re.compile(r"(?<![^\W_]|\()(?<![0-9]\.)[0-9]+(?![^\W_]|\.[0-9])")
_POWER = r"([0-9]+\.)?[0-9]+e[-+_]?[0-9]+"
_DATE = re.compile(
    r"(?<![0-9])20[0-9]{2}([-_.]?)(0[1-9]|1[0-2])\1([0-2][0-9]|3[01])"
    r"([-_T ][0-2][0-9]([-_.:]?)[0-5][0-9](\5[0-5][0-9])?)?(?![0-9])"
    r"|(?<![0-9])1[6-9][0-9]{8}(?![0-9])"  # In seconds since 1970
    r"|[A-Z][a-z]{2}[0-3][0-9]_[0-9-]{8}(_[a-z][a-z0-9-]*)?"  # TensorBoard's, with the host
    r"|(?<![0-9])[0-2][0-9][-:][0-5][0-9][-:][0-5][0-9](?![0-9])"  # Hydra's folder for the time
)
_OTHER_NUMBER = re.compile(
    r"(?<![a-z])(epochs?|ep|steps?|iter|checkpoint|ckpt|fold|layers?|batch|bs|dim|top|k|v|version"
    rf"|share|lr|wd|dropout|heads|hidden|len|copy)[\W_]*({_POWER}|0[._,][0-9]+|[0-9]+)|{_POWER}"
    r"|(@|(?<![a-z])ndcg[\W_]*(at)?[\W_]*)[0-9]+"
    r"|[0-9]+[\W_]*(epochs|steps|layers|heads|shots?|%|pct|percent)(?![a-z])",
    re.IGNORECASE,
)
# Its number may be taken for a seed, but is likelier the model's.
_MODEL = re.compile(
    r"(?<![a-z])(gpt|llama|gemma|gemini|claude|phi|qwen|olmo|aya)[\W_]*[0-9]+", re.IGNORECASE
)
# How far a run got, a tool's counter or id for it, or the mark of a second try.
_RUN_DETAIL = re.compile(
    r"(?<![a-z])(epochs?|ep|steps?|iter|checkpoint|ckpt|v|version)[\W_]*[0-9]+|^[0-9]$|\([0-9]\)"
    r"|(?<![a-z])(fix(ed)?|mended|corrected|new|copy( [0-9])?|best|last|final)(?![a-z])"
    r"|[0-9]{5,}|(?<![a-z0-9])(?=[a-z]*[0-9])[a-z0-9]{8,}",
    re.IGNORECASE,
)


def called_seed(name: str) -> set[int]:
    return _found(_SEED, name)


def called_run(name: str) -> set[int]:
    return _found(_RUN, name)


def called_nothing(name: str) -> set[int]:
    return _found(_BARE_NUMBER, _OTHER_NUMBER.sub(" ", _DATE.sub(" ", name)))


def without_run_details(name: str) -> str:
    """A name without what may differ between the runs of one system."""
    for pattern in (_DATE, _SEED, _RUN, _RUN_DETAIL):
        name = pattern.sub(" ", name)
    return name


def named_numbers(name: str) -> tuple[set[str], str]:
    """Such as `lr1e-5` and `gpt-4`, and the name without them."""
    found: set[str] = set()
    for pattern in (_OTHER_NUMBER, _MODEL):
        found |= {each[0].lower() for each in pattern.finditer(name)}
        name = pattern.sub(" ", name)
    return found, name


def _found(pattern: re.Pattern[str], name: str) -> set[int]:
    numbers = (int(number[:20]) for number in pattern.findall(name))
    return {number for number in numbers if number <= MAX_SEED}
