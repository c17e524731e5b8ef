"""Reads a prediction file's track and seed from its path."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from scoring.benchmarks import track_name
from scoring.benchmarks.definition import Definition
from scoring.benchmarks.paths import seeding, tracks
from scoring.benchmarks.paths.parts import Part, possible_settings, split, words
from scoring.benchmarks.seeds import DEFAULT_SEED
from scoring.errors import listing

ABOUT_THE_PATH = "The path"  # How a warning starts that holds however the file is read
NO_FREE_CELL = "has no free cell"  # Said of a file whose cell holds a run that never changes
_SPLITS = {"train", "val", "valid", "validation", "dev"}


@dataclass(frozen=True, order=True)
class Cell:
    """Where one run goes within a submission."""

    setting: str
    language: str
    seed: int

    def __str__(self) -> str:
        return f"{track_name(self.setting, self.language)}, seed {self.seed}"


def place(
    definition: Definition,
    path: str,
    *,
    setting: str = "",
    language: str = "",
    seed: int | None = None,
) -> Cell:
    """Find the cell of a path. The keywords fill in what the path leaves out.

    Where parts of a path disagree, the one nearest the file wins: `final-fin/swh.txt` is `swh`.
    """
    parts = split(definition, path)
    language = tracks.choose_language(definition, path, parts, given=language)
    if not language:
        raise tracks.without_language(definition, path, parts, given_setting=setting)
    setting = tracks.choose_setting(definition, path, parts, given=setting, language=language)
    seed = seeding.choose_seed(parts, given=seed)
    return Cell(setting, language, DEFAULT_SEED if seed is None else seed)


def rivalry(cell: Cell, paths: list[str]) -> str:
    # It is only said, since a validation split is often the one that is scored, as MIND's is.
    if len({frozenset(_SPLITS.intersection(words(path))) for path in paths}) > 1:
        advice = "They seem to be for different splits: keep the one for this test set."
    else:
        advice = (
            "Keep one. If they are runs of one system, give each its own seed, as in seed2.txt. "
            "If they are parts of one run, join them. Another system needs a submission of its own."
        )
    return f"{len(paths)} files are for {cell}: {', '.join(paths[:20])}. {advice}"


def count_of_rivals(error: str) -> int:
    """How many files a `rivalry` is about; 0 for any other error."""
    found = re.match(r"([0-9]+) files are for ", error)
    return int(found[1]) if found else 0


def names_seed(definition: Definition, path: str) -> bool:
    return seeding.choose_seed(split(definition, path), given=None) is not None


def languages_named(definition: Definition, path: str) -> set[str]:
    """The codes of the target languages in a path."""
    parts = split(definition, path)
    return {each.code for part in parts for each in part.languages_or_tag if not each.reference}


def is_plainly_in(definition: Definition, path: str, code: str) -> bool:
    """Whether a name in the path holds this language and no other word, unlike `pred_fin.txt`."""
    return any(x.lone_language and x.lone_language.code == code for x in split(definition, path))


def language_doubts(definition: Definition, path: str, taken: str) -> list[str]:
    """A warning, if the path names another target language too."""
    others = sorted(languages_named(definition, path) - {taken})
    return [f"{ABOUT_THE_PATH} names {code} too, and {taken} was taken." for code in others]


def tag_doubts(definition: Definition, path: str, taken: str) -> list[str]:
    """A warning, if the form or a code among other words won over a tag, as in `pred_sw_fin`."""
    if is_plainly_in(definition, path, taken):
        return []
    parts = split(definition, path)
    named = languages_named(definition, path) | {taken}
    tags = {word: definition.find_language(word) for part in parts for word in words(part.text)}
    return [
        f"{ABOUT_THE_PATH} has “{word}” too, and {taken} was taken. If “{word}” stands for "
        f"{language.name}, put the file in a folder {language.code}/."
        for word, language in tags.items()
        if language and not language.reference and language.code not in named
    ]


def loose_tag_doubts(definition: Definition, path: str) -> list[str]:
    """A warning, if no language was given, and only two letters among other words name one."""
    if len(definition.languages) == 1 or any(x.languages_or_tag for x in split(definition, path)):
        return []
    return [
        f"{ABOUT_THE_PATH} names its language only by two letters among other words. If they stand "
        "for something else, choose the language."
    ]


def foreign_doubts(
    definition: Definition, path: str, taken: str, languages: Mapping[str, str]
) -> list[str]:
    """A warning, if the path names only a language that the benchmark lacks.

    `languages` has the world's names by code. A code counts as a whole folder, as in `de/`.
    """
    if taken in languages_named(definition, path):
        return []
    return [
        f"{ABOUT_THE_PATH} seems to name {name}, which {definition.title} lacks, and {taken} was "
        "taken. If it does, the file does not belong in this entry."
        for name in _foreign_names(definition, path, languages)
    ]


def foreign_problems(definition: Definition, path: str, languages: Mapping[str, str]) -> list[str]:
    """Why a path with no language fits no track, where choosing one would misplace the file."""
    if len(definition.languages) == 1 or any(x.languages_or_tag for x in split(definition, path)):
        return []
    return [
        f"{path} fits no track: it seems to name {name}, which {definition.title} lacks. If it "
        "does, leave the file out. Otherwise put its language's code in the path."
        for name in _foreign_names(definition, path, languages)[:1]
    ]


def _foreign_names(definition: Definition, path: str, languages: Mapping[str, str]) -> list[str]:
    parts = split(definition, path)
    said = {word for part in parts for word in words(part.text)}
    folders = {part.text.lower() for part in parts[1:]}
    return [
        name
        for code, name in languages.items()
        if name.lower() in said or code in folders
        if not (definition.find_language(code) or definition.find_language(name))
    ]


def setting_doubts(definition: Definition, path: str, taken: Cell) -> list[str]:
    """A warning, if the setting rests on an abbreviation among other words."""
    sure = possible_settings(definition, [part.sure_phrases for part in split(definition, path)])
    if sum((each.slug, taken.language) in definition.tracks for each in sure) < 2:
        return []
    return [
        f"{ABOUT_THE_PATH} abbreviates part of a setting among other words, and {taken.setting} "
        "was taken. If that is part of a model's name, choose the setting."
    ]


def seed_doubts(definition: Definition, path: str, taken: int) -> list[str]:
    """A warning, if the path has several numbers that could be its seed."""
    numbers = seeding.rival_numbers(split(definition, path))
    if len(numbers) < 2:
        return []
    return [
        f"{ABOUT_THE_PATH} has the numbers {listing(sorted(numbers))}, and calls none a seed, "
        f"so {taken} was taken. To leave no doubt, name it, as in seed{taken}.txt."
    ]


def setting_named(definition: Definition, name: str) -> str:
    """The slug of a setting, given in any spelling that a path may use."""
    first, *others = possible_settings(definition, [Part(definition, name).phrases])
    return definition.setting(name).slug if others or len(definition.settings) == 1 else first.slug
