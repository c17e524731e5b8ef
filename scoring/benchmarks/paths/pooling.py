"""Notices files that share a track as seeds, though their paths speak of different things."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import combinations

from scoring.benchmarks.definition import Definition
from scoring.benchmarks.paths.parts import Part, split
from scoring.benchmarks.seeds import called_seed, without_run_details
from scoring.errors import listing

_LIKE_A_SHARE = range(10, 101, 10)


def pooling_doubts(definition: Definition, paths: Mapping[int, str]) -> list[str]:
    """A warning for one track's paths, by seed, if two of them each say what the other does not."""
    said = [_said(definition, path, seed) for seed, path in paths.items()]
    differing = set.union(*said) - set.intersection(*said)
    if not any(a - b and b - a for a, b in combinations(said, 2)):
        differing = _in_place_of_a_language(definition, paths.values())
    if not differing:
        return []
    return [
        "The files of this track are averaged as seeds of one system, though their paths differ "
        f"in {listing(sorted(differing))}. Another system or training share "
        "needs a submission of its own, and another language its own track."
    ]


def _in_place_of_a_language(definition: Definition, paths: Iterable[str]) -> set[str]:
    """A folder such as `deu/` beside `swh/`, whose files only the form put in this track."""
    folders: dict[tuple[str, ...], list[Part]] = defaultdict(list)
    strangers = []
    for path in paths:
        parts = split(definition, path)
        for depth, part in enumerate(parts[1:], 2):
            parent = tuple(each.text for each in parts[depth:])
            folders[parent].append(part)
            if part.other_words and not any(each.languages_or_tag for each in parts):
                strangers.append((parent, part))
    return {
        each.text
        for parent, stranger in strangers
        for sibling in folders[parent]
        if sibling.lone_language
        for each in (stranger, sibling)
    }


def _said(definition: Definition, path: str, seed: int) -> set[str]:
    """The words and numbers of a path, besides its cell."""
    parts = split(definition, path)
    if len(parts) > 1 and not parts[-1].names_track:
        parts.pop()  # A mended file often comes in a zip or folder of another name
    texts = [without_run_details(part.text) for part in parts]
    said = {word for text in texts for word in Part(definition, text).other_words}
    said |= {number.lstrip("0") for text in texts for number in re.findall("[0-9]+", text)}
    is_surely_a_seed = seed not in _LIKE_A_SHARE or seed in called_seed(path)
    return said - {"", str(seed) * is_surely_a_seed}
