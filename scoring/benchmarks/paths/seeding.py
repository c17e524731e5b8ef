"""Chooses a path's seed among its numbers."""

import re
from collections.abc import Iterator

from scoring.benchmarks.paths.parts import Part
from scoring.benchmarks.seeds import called_nothing, called_run, called_seed

_SEED_FOLDER = re.compile(r"[0-9]{1,4}")  # Longer ones tend to be dates or the ids of jobs


def choose_seed(parts: list[Part], *, given: int | None) -> int | None:
    """The likeliest number that has no rival in its own name, or else the given seed."""
    return next((min(found) for found in _numbers(parts, given) if len(found) == 1), given)


def rival_numbers(parts: list[Part]) -> set[int]:
    """The numbers that could be the seed, if none is called a seed or a run."""
    if any(len(called(p.text)) == 1 for p in parts for called in (called_seed, called_run)):
        return set()
    return {number for part in _may_hold_seed(parts) for number in called_nothing(part.text)}


def _numbers(parts: list[Part], given: int | None) -> Iterator[set[int]]:
    """The numbers in each name, from the likeliest seeds on."""
    yield from (called_seed(part.text) for part in parts)  # seed42
    if given is not None and not any(part.names_track for part in parts):
        return  # The form describes this file, whose path follows no scheme
    yield from (called_run(part.text) for part in parts)  # run-2
    if parts[0].names_no_model:
        yield called_nothing(parts[0].text)  # pred_4.txt
    for folder in _folders_within_track(parts):
        if _SEED_FOLDER.fullmatch(folder.text):
            yield called_nothing(folder.text)  # swh/42/
    for part in _may_hold_seed(parts):
        if given is None or _overrules_form(part, is_file=part is parts[0]):
            yield called_nothing(part.text)  # naml_42.txt, or swh_42/


def _folders_within_track(parts: list[Part]) -> list[Part]:
    """Up to the nearest part that names the track. Without one, the file's own folder."""
    last = next((n for n, part in enumerate(parts) if part.names_track), 1)
    return parts[1 : last + 1]


def _may_hold_seed(parts: list[Part]) -> list[Part]:
    """The parts whose number could be a seed. That of a folder like `results-2024` is not."""
    return parts[:1] + [
        folder
        for folder in parts[1:]
        if called_run(folder.text)
        or folder.text.partition(".")[0].isdecimal()
        or folder.names_track
    ]


def _overrules_form(part: Part, *, is_file: bool) -> bool:
    """Not a model's number, as in `gpt-4.txt`, nor a few-shot share, as in `few_shot_bi_50/`."""
    if part.names_track:
        return is_file or bool(part.languages_or_tag)
    return part.names_no_model
