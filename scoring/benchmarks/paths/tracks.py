"""Chooses a path's language and setting, or says why it fits no track."""

from scoring.benchmarks.definition import Definition
from scoring.benchmarks.paths.parts import Part, possible_settings, words
from scoring.errors import Refusal


def choose_language(definition: Definition, path: str, parts: list[Part], *, given: str) -> str:
    return _mentioned(path, parts) or _tagged(parts) or given or _only_language(definition, path)


def choose_setting(
    definition: Definition, path: str, parts: list[Part], *, given: str, language: str
) -> str:
    offered = [setting for setting, code in definition.tracks if code == language]
    fitting = [slug for slug in _likely_settings(definition, parts, given) if slug in offered]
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


def _mentioned(path: str, parts: list[Part]) -> str:
    # Targets come first: in `swh/trained-on-eng.txt` the reference language is only the source.
    # But a folder that is called `eng`, and no more, hides the names of those above it.
    last = next((n for n, part in enumerate(parts) if part.is_only_a_language), len(parts))
    for reference in (False, True):
        for part in parts[: last + 1]:
            codes = [each.code for each in part.languages if each.reference == reference]
            if len(codes) > 1:
                raise Refusal(f"{path} names several languages ({', '.join(codes)}). Keep one.")
            if codes:
                return codes[0]
    return ""


def _tagged(parts: list[Part]) -> str:
    found = [part.lone_language for part in parts if part.lone_language]
    return min(found, key=lambda each: each.reference).code if found else ""


def _only_language(definition: Definition, path: str) -> str:
    first, *others = definition.languages
    if not others:
        return first.code
    codes = ", ".join(each.code for each in definition.languages)
    advice = f"Choose one, or put its code in the path, as in {_example(definition)}."
    for word in words(path):
        if language := definition.find_language(word):
            advice = (
                f"If “{word}” stands for {language.name}, write {language.code} there. "
                "Otherwise choose one."
            )
    raise Refusal(f"{path} fits no track: it names no language of {codes}. {advice}")


def _likely_settings(definition: Definition, parts: list[Part], given: str) -> list[str]:
    """What the path says for sure comes first, then the given setting, then the rest of it."""
    possible = possible_settings(definition, [part.sure_phrases for part in parts])
    if any(each.slug == given for each in possible):
        return [given]
    likely = possible_settings(definition, [part.phrases for part in parts], among=possible)
    return [each.slug for each in likely]


def _example(definition: Definition) -> str:
    setting, language = definition.tracks[0]
    return f"{setting}/{language}/seed1.txt"
