"""Reads a prediction file's track and seed from its path."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from scoring.benchmarks import seeds, track_name
from scoring.benchmarks.definition import Definition, Language, Setting
from scoring.errors import Refusal, listing

ABOUT_THE_PATH = "The path"  # How a warning starts that holds however the file is read

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_ENDINGS = re.compile(r"(\.[a-z]{3,5}|\.gz)+$", re.IGNORECASE)
_MAX_WORDS_IN_A_NAME = 6
_MAX_DEPTH = 12
_SEED_FOLDER = re.compile(r"[0-9]{1,4}")  # Longer ones tend to be dates or the ids of jobs
_NO_MODEL = re.compile(r"(pred|prediction|out|output|score|rank|result|submission)s?|")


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
    parts = _parts(path)
    phrases = [_phrases(part) for part in parts]
    named_language = _language_in(definition, path, phrases) or _tagged_language(definition, parts)
    language = named_language or language or _lone_language(definition, path)
    settings = _likely_settings(definition, parts, phrases, setting)
    setting = _choose_setting(definition, path, settings, setting, language)
    seed = _choose_seed(definition, parts, seed)
    return Cell(setting, language, seeds.DEFAULT_SEED if seed is None else seed)


def names_seed(definition: Definition, path: str) -> bool:
    parts = _parts(path)
    # The usual case first, since a submission's page asks at every poll.
    return _named_seed(parts, []) is not None or _choose_seed(definition, parts, None) is not None


def language_doubts(definition: Definition, path: str, taken: str) -> list[str]:
    """A warning, if the path names another target language too."""
    phrases = {phrase for part in _parts(path) for phrase in _phrases(part)}
    return [
        f"{ABOUT_THE_PATH} names {each.code} too. {taken} was taken, which is nearer to the file."
        for each in definition.languages
        if each.code != taken and not each.reference and _mentions(phrases, _names_of(each))
    ]


def seed_doubts(definition: Definition, path: str, taken: int) -> list[str]:
    """A warning, if the path has several numbers that could be its seed."""
    parts = _parts(path)
    loose = _may_hold_seed(definition, parts)
    numbers = {number for part in loose for number in seeds.called_nothing(part)}
    if len(numbers) < 2 or _named_seed(parts, loose) is not None:
        return []
    return [
        f"{ABOUT_THE_PATH} has the numbers {listing(sorted(numbers))}, and calls none a seed, "
        f"so {taken} was taken. To leave no doubt, name it, as in seed{taken}.txt."
    ]


def setting_named(definition: Definition, name: str) -> str:
    """The slug of a setting, given in any spelling that a path may use."""
    first, *others = _settings_in(definition, [_phrases(name)])
    return definition.setting(name).slug if others or len(definition.settings) == 1 else first.slug


def _parts(path: str) -> list[str]:
    """The file's name, and then its folders from the nearest on."""
    return re.split(r"[/\\]", path)[::-1][:_MAX_DEPTH]


def _words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def _phrases(text: str) -> set[str]:
    """Every run of words, joined, so that `zero_shot`, `ZeroShot` and `zeroshot` are alike."""
    words = _words(text)
    return {
        "".join(words[start : start + length])
        for start in range(len(words))
        for length in range(1, _MAX_WORDS_IN_A_NAME + 1)
    }


def _mentions(phrases: set[str], names: Iterable[str]) -> bool:
    return any(_joined(name) in phrases for name in names)


@lru_cache(maxsize=4096)
def _joined(name: str) -> str:
    return "".join(_words(name))


def _language_in(definition: Definition, path: str, phrases: list[set[str]]) -> str:
    # Targets come first: in `swh/trained-on-eng.txt` the reference language is only the source.
    # But a folder that is called `eng`, and no more, hides the names of those above it.
    own = {_joined(name) for each in definition.languages for name in _names_of(each)}
    last = next((n for n, part in enumerate(phrases) if part and part <= own), len(phrases))
    for reference in (False, True):
        for part in phrases[: last + 1]:
            codes = [
                each.code
                for each in definition.languages
                if each.reference == reference and _mentions(part, _names_of(each))
            ]
            if len(codes) > 1:
                raise Refusal(f"{path} names several languages ({', '.join(codes)}). Keep one.")
            if codes:
                return codes[0]
    return ""


def _tagged_language(definition: Definition, parts: list[str]) -> str:
    """A tag such as `id` or `so` may be a plain word, so only a setting and a seed may join it."""
    found = map(definition.find_language, _remainders(definition, parts))
    languages = sorted(filter(None, found), key=lambda each: each.reference)
    return languages[0].code if languages else ""


def _remainders(definition: Definition, parts: list[str]) -> list[str]:
    """What each part says besides a setting and a seed."""
    names = [name for each in definition.settings for name in (each.slug, *each.facets.values())]
    names += [short for shorts in definition.abbreviations.values() for short in shorts]
    known = {"seed", "s", *map(_joined, names), *_words(" ".join(names))}
    return [
        "-".join(word for word in words if word not in known and word.isalpha())
        for words in (_words(_ENDINGS.sub("", part)) for part in parts)
    ]


def _lone_language(definition: Definition, path: str) -> str:
    first, *others = definition.languages
    if not others:
        return first.code
    codes = ", ".join(each.code for each in definition.languages)
    advice = f"Choose one, or put its code in the path, as in {_example(definition)}."
    for word in _words(path):
        if language := definition.find_language(word):
            advice = (
                f"If “{word}” stands for {language.name}, write {language.code} there. "
                "Otherwise choose one."
            )
    raise Refusal(f"{path} fits no track: it names no language of {codes}. {advice}")


def _likely_settings(
    definition: Definition, parts: list[str], phrases: list[set[str]], given: str
) -> list[Setting]:
    """An abbreviation among other words, as in `bi_lstm`, counts only where nothing else tells."""
    shorts = {_joined(short) for each in definition.abbreviations.values() for short in each}
    clear = [
        part
        if not rest or definition.find_language(rest) or len(_settings_in(definition, [part])) == 1
        else part - shorts
        for part, rest in zip(phrases, _remainders(definition, parts), strict=True)
    ]
    possible = _settings_in(definition, clear)
    chosen = [each for each in possible if each.slug == given]
    return chosen or _settings_in(definition, phrases, among=possible)


def _settings_in(
    definition: Definition, phrases: list[set[str]], *, among: Sequence[Setting] = ()
) -> list[Setting]:
    """The settings that the path leaves possible: all of them, if it says nothing."""

    def nearest(names: set[str]) -> set[str]:
        for part in phrases:
            if found := {
                name
                for name in names
                if _mentions(part, (name, *definition.abbreviations.get(name, ())))
            }:
                # `few-shot-large` mentions `few-shot` too.
                return {name for name in found if not any(name in o for o in found - {name})}
        return names

    among = among or definition.settings
    slugs = nearest({setting.slug for setting in among})
    possible = [setting for setting in among if setting.slug in slugs]
    for facet in sorted({facet for setting in possible for facet in setting.facets}):
        values = nearest({setting.facets.get(facet, setting.slug) for setting in possible})
        possible = [each for each in possible if each.facets.get(facet, each.slug) in values]
    return possible


def _choose_setting(
    definition: Definition, path: str, possible: list[Setting], given: str, language: str
) -> str:
    slugs = [setting.slug for setting in possible]
    offered = [setting for setting, code in definition.tracks if code == language]
    fitting = [slug for slug in slugs if slug in offered]
    if not fitting:
        raise Refusal(f"{path} fits no track: {language} is ranked in {', '.join(offered)} only.")
    if len(fitting) > 1 and given:
        raise Refusal(
            f"{path} fits no track: its path says {' or '.join(fitting)}, which rules out the "
            f"chosen {given}. Choose one of those, or rename it."
        )
    if len(fitting) > 1:
        raise Refusal(
            f"{path} fits no track: its setting could be {' or '.join(fitting)}. "
            f"Choose one, or put it in the path, as in {_example(definition)}."
        )
    return fitting[0]


def _choose_seed(definition: Definition, parts: list[str], given: int | None) -> int | None:
    loose = _may_hold_seed(definition, parts)
    on_track = [part for part in parts if _names_track(definition, part)]
    if given is not None and not on_track:
        loose = []
    # A number among other words, as in `gpt-4.txt`, yields to a folder such as `swh/42/`,
    # and to a seed that was given.
    near = parts[: parts.index(on_track[0]) + 1] if on_track else parts[:2]
    plain = [part for part in loose[:1] if _says_only_its_cell(definition, part)]
    plain += [part for part in near[1:] if part in loose and _SEED_FOLDER.fullmatch(part)]
    rest = [
        p for p in loose if given is None or p in on_track or _says_only_its_cell(definition, p)
    ]
    if given is not None:  # So does that of a setting's folder, which may be a few-shot share
        rest = [
            p for p in rest if p == parts[0] or p not in on_track or _names_language(definition, p)
        ]
    bare = seeds.first_alone(map(seeds.called_nothing, plain + rest))
    return next(
        (each for each in (_named_seed(parts, loose), bare, given) if each is not None), None
    )


def _named_seed(parts: list[str], loose: list[str]) -> int | None:
    return seeds.first_alone([*map(seeds.called_seed, parts), *map(seeds.called_run, loose)])


def _may_hold_seed(definition: Definition, parts: list[str]) -> list[str]:
    """The parts whose number could be a seed. That of a folder like `results-2024` is not."""
    return parts[:1] + [
        part
        for part in parts[1:]
        if seeds.called_run(part)
        or part.partition(".")[0].isdecimal()
        or _names_track(definition, part)
    ]


def _names_track(definition: Definition, part: str) -> bool:
    narrowed = len(_settings_in(definition, [_phrases(part)])) < len(definition.settings)
    return narrowed or _names_language(definition, part)


def _names_language(definition: Definition, part: str) -> bool:
    languages = (name for each in definition.languages for name in _names_of(each))
    return _mentions(_phrases(part), languages) or bool(_tagged_language(definition, [part]))


def _says_only_its_cell(definition: Definition, part: str) -> bool:
    [rest] = _remainders(definition, [part])
    return bool(_NO_MODEL.fullmatch(rest) or definition.find_language(rest))


def _names_of(language: Language) -> tuple[str, ...]:
    return (language.code, language.name, *language.aliases)


def _example(definition: Definition) -> str:
    setting, language = definition.tracks[0]
    return f"{setting}/{language}/seed1.txt"
