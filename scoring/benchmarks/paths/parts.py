"""What the name of one file or folder says of a track."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from unicodedata import normalize

from scoring.benchmarks.definition import Definition, Language, Setting

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_ENDINGS = re.compile(
    r"(\.([a-z]{3,5}|gz|pt|h5|parquet|feather|pickle|joblib|ndjson))+$", re.IGNORECASE
)
_NO_MODEL = re.compile(
    r"(pred|predict|predicted|prediction|out|output|score|rank|result|submission"
    r"|sim|similarity|similarities|prob|logit)s?"
)
_NUMBERED = re.compile(rf"^{_NO_MODEL.pattern}(?=[0-9]+\.[a-z])", re.IGNORECASE)  # pred2.txt
_SD = re.compile(r"^sd(?=[0-9]+\.[a-z])", re.IGNORECASE)  # Among other words it may be a deviation
_Y_HAT = re.compile(r"(?<![a-z])y[-_ ]?(hat|preds?)(?![a-z])", re.IGNORECASE)  # No Haitian Creole
_MODEL = re.compile(r"(bi|mono) (encoder|directional|lstm|gru|rnn|gram|linear|bert|electra|t 5)")
_KEY = re.compile(r"(?<![a-z])(lang|language|setting)=", re.IGNORECASE)  # As sweeps name folders
_TARGET = re.compile(
    r"(?<![a-z0-9])(?:(?:tgt|target)[-_]?lang(?:uage)?[-_=]|tgt[-_=]|target=)([a-z]+)",
    re.IGNORECASE,
)
_KEYED_TAG = re.compile(
    r"(?P<source>(train|src|source|pivot)[a-z]*[-_.]?)?lang(uage)?=(?P<tag>[a-z]{2})(?![a-z-])",
    re.IGNORECASE,
)
_MAX_WORDS_IN_A_NAME = 6
_MAX_DEPTH = 12


@dataclass(frozen=True, eq=False)
class Part:
    definition: Definition
    text: str

    @cached_property
    def phrases(self) -> set[str]:
        """Every run of words, joined, so that `zero_shot`, `ZeroShot` and `zeroshot` are alike."""
        own = words(self.text)
        return {
            "".join(own[start : start + length])
            for start in range(len(own))
            for length in range(1, _MAX_WORDS_IN_A_NAME + 1)
        }

    @cached_property
    def languages(self) -> list[Language]:
        """Those that it mentions by code or by name, also its own."""
        return [
            each
            for each in self.definition.languages
            if _mentions(self.phrases, _names_of(each)) or _holds_word(self.text, each.native)
        ]

    @cached_property
    def lone_language(self) -> Language | None:
        """One that only a setting and a seed join. Then a tag such as `id` is no plain word."""
        return self.definition.find_language(self._remainder) or self._target_of_pair

    @property
    def _target_of_pair(self) -> Language | None:
        """As in `en-sw` or `preds_eng_to_sw`."""
        own = [word for word in self._remainder.split("-") if not _NO_MODEL.fullmatch(word)]
        first, _, rest = "-".join(own).partition("-")
        source = self.definition.find_language(first)
        is_pair = source is not None and source.reference
        return self.definition.find_language(rest.removeprefix("to-")) if is_pair else None

    @property
    def languages_or_tag(self) -> list[Language]:
        lone = self.lone_language
        return [*self.languages, *([lone] if lone and lone not in self.languages else [])]

    @property
    def spells_out_target(self) -> bool:
        """True of `swh` and `swahili_zs_42`, and false of `sw`, `train_swh` and `eng`."""
        return any(each is self.lone_language and not each.reference for each in self.languages)

    @property
    def is_only_a_language(self) -> bool:
        names = {_joined(name) for each in self.definition.languages for name in _names_of(each)}
        return bool(self.phrases) and self.phrases <= names

    @property
    def names_track(self) -> bool:
        return len(self._settings) < len(self.definition.settings) or bool(self.languages_or_tag)

    @property
    def names_setting(self) -> bool:
        """In full, and where there is a choice."""
        return len(self._settings) == 1 < len(self.definition.settings)

    @property
    def names_no_model(self) -> bool:
        """True of `swh_zs_42` and `pred_4`, and false of `gpt-4`."""
        return not self.has_other_words or bool(_NO_MODEL.fullmatch(self._remainder))

    @property
    def sure_phrases(self) -> set[str]:
        """Without half a setting that is abbreviated among other words, as in `bi_lstm`."""
        if not self.has_other_words or len(self._settings) == 1:
            return self.phrases
        return self.phrases - set(map(_joined, _abbreviations(self.definition)))

    @property
    def likely_phrases(self) -> set[str]:
        """With such a half, unless it starts the name of a well-known model."""
        return self.sure_phrases if _MODEL.search(" ".join(words(self.text))) else self.phrases

    @cached_property
    def _settings(self) -> list[Setting]:
        return possible_settings(self.definition, [self.phrases])

    @property
    def has_other_words(self) -> bool:
        return bool(self._remainder) and not self.lone_language

    @property
    def other_words(self) -> set[str]:
        """Those that name no setting or seed, and do not just call it predictions."""
        own = self._remainder.split("-") if self.has_other_words else []
        others = {x for x in own if not _NO_MODEL.fullmatch(x)}
        # As in `test_predictions`, and in Transformers' `predict_results_None`
        return others - {"test", "none"} if others != {*own} else others

    @cached_property
    def _remainder(self) -> str:
        """What it says besides a setting and a seed."""
        settings = self.definition.settings
        names = [name for each in settings for name in (each.slug, *each.facets.values())]
        names += _abbreviations(self.definition)
        known = {"seed", "s", *map(_joined, names), *words(" ".join(names))}
        own = words(_ENDINGS.sub("", self.text))
        return "-".join(word for word in own if word not in known and word.isalpha())


def split(definition: Definition, path: str) -> list[Part]:
    """The file's name, and then its folders from the nearest on."""
    path = _KEYED_TAG.sub(lambda key: _spelled_out(definition, key), path)
    path = _TARGET.sub(lambda key: key[1] if definition.find_language(key[1]) else key[0], path)
    names = re.split(r"[/\\]", _KEY.sub("", _Y_HAT.sub("pred", path)))
    names[-1] = _NUMBERED.sub(r"\g<0>_", _SD.sub("", names[-1]))
    return [Part(definition, name) for name in names[::-1][:_MAX_DEPTH]]


def words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(normalize("NFD", text))]  # Guaraní


def possible_settings(
    definition: Definition, phrases: list[set[str]], *, among: Sequence[Setting] = ()
) -> list[Setting]:
    """The settings that the phrases of some parts leave possible: all, if they say nothing."""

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


def _spelled_out(definition: Definition, key: re.Match[str]) -> str:
    """After `lang=` two letters are no plain word, whatever else the name holds."""
    language = None if key["source"] else definition.find_language(key["tag"])
    return key[0].removesuffix(key["tag"]) + language.code if language else key[0]


def _mentions(phrases: set[str], names: Iterable[str]) -> bool:
    return any(_joined(name) in phrases for name in names)


def _holds_word(text: str, word: str) -> bool:
    """In any script, where `words` knows only the Latin one."""
    text, word = (normalize("NFC", each).casefold() for each in (text, word))
    alone = rf"(?<![^\W\d_]){re.escape(word)}(?![^\W\d_])"
    return bool(word and word in text and re.search(alone, text))


@lru_cache(maxsize=4096)
def _joined(name: str) -> str:
    return "".join(words(name))


def _names_of(language: Language) -> tuple[str, ...]:
    return (language.code, language.name, *language.aliases)


def _abbreviations(definition: Definition) -> list[str]:
    return [short for shorts in definition.abbreviations.values() for short in shorts]
