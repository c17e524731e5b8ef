"""Notices files that share a track as seeds, though their paths speak of different things."""

import re
from collections.abc import Mapping
from itertools import permutations

from scoring.benchmarks.definition import Definition, Language
from scoring.benchmarks.paths.parts import Part, split, words
from scoring.benchmarks.seeds import called_seed, named_numbers, without_run_details
from scoring.errors import listing

_LIKE_A_SHARE_OR_SIZE = {*range(10, 101, 10), 128, 256, 384, 512, 768, 1024, 2048, 4096}
_NUMBER = re.compile(r"[0-9]+\.[0-9]+|[1-9][0-9]*")  # A whole one without its leading zeros
_LIKE_A_LANGUAGE = re.compile("[a-z]{2,3}", re.IGNORECASE)
# As FLORES spells a language. `hant` is not among them: beside `hans` it is another input.
_SCRIPTS = {"cyrl", "arab", "hebr", "deva", "taml", "geor", "hans", "jpan", "hang"}


def pooling_doubts(definition: Definition, language: str, paths: Mapping[int, str]) -> list[str]:
    """A warning for one track's paths, by seed, if one of them says what another does not."""
    is_latin = bool(words(definition.language(language).native))  # Else `Latn` is romanised text
    scripts = {"latn"} if is_latin else _SCRIPTS
    said = {seed: _said(definition, path) - scripts for seed, path in paths.items()}
    differing = {
        word
        for one, other in permutations(said, 2)
        if not _has_lost_folders(paths[other], beside=paths[one])
        for word in said[one] - said[other] - {str(one)}
        if not _is_expected(definition.find_language(word), language)
    }
    unsure = {str(n) for n in _LIKE_A_SHARE_OR_SIZE & {*paths} if n not in called_seed(paths[n])}
    differing |= unsure if len(unsure) > 1 else set()
    if not differing:
        return []
    return [
        "The files of this track are averaged as seeds of one system, though their paths differ "
        f"in {listing(sorted(differing))}. Another system or training share "
        "needs a submission of its own, and another language its own track."
    ]


def _is_expected(named: Language | None, language: str) -> bool:
    """The track's own, in any spelling, or the one that a system was trained on."""
    return named is not None and (named.code == language or named.reference)


def _has_lost_folders(path: str, *, beside: str) -> bool:
    """As a mended file has, that is sent apart from the others."""
    own, other = path.split("/"), beside.split("/")
    return len(own) < len(other) and own[0] != other[0]


def _said(definition: Definition, path: str) -> set[str]:
    """The words and numbers of a path, besides its setting and what it calls a seed."""
    parts = split(definition, path)
    top = parts[-1]
    may_be_language = _LIKE_A_LANGUAGE.fullmatch(top.text) and not any(
        part.languages_or_tag for part in parts
    )
    if len(parts) > 1 and not (top.names_track or may_be_language):
        parts.pop()  # A mended file often comes in a zip or folder of another name
    said = set()
    for part in parts:
        named, rest = named_numbers(without_run_details(part.text))
        said |= named | Part(definition, rest).other_words
        said |= set(_NUMBER.findall(rest))
    return said
