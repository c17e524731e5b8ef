"""Chooses a path's language and setting, or says why it fits no track."""

from scoring.benchmarks.definition import Definition, Language
from scoring.benchmarks.paths.parts import Part, possible_settings, words
from scoring.errors import Refusal

_SOURCE = {"train", "trained", "tuned", "finetuned", "from", "to", "src", "source"}


def choose_language(definition: Definition, path: str, parts: list[Part], *, given: str) -> str:
    """Empty where nothing names one, and the benchmark has several."""
    # A folder that is called `eng`, and no more, hides the names of those above it.
    last = next((n for n, part in enumerate(parts) if part.is_only_a_language), len(parts))
    parts = parts[: last + 1]
    # Targets come first: in `swh/trained-on-eng.txt` the reference language is only the source.
    # Beside a folder `swh`, a folder `id` or a file `sorted_ind.txt` likely means something else.
    sure = [part for part in parts if part.spells_out_target]
    if target := _nearest(path, sure or parts, reference=False):
        return target
    alone = next((n for n, part in enumerate(parts) if part.lone_language), len(parts))
    tag = _tag_among(definition, parts[:alone])
    may_be_source = tag and not tag[1].reference  # en/preds_sw.txt
    reference = "" if may_be_source else _nearest(path, parts, reference=True)
    if reference and not any(part.lone_language for part in parts):  # It is among other words
        if given:
            return given
        _refuse_if_source(path, parts, reference)
    return reference or given or _only_language(definition, path, parts)


def choose_setting(
    definition: Definition, path: str, parts: list[Part], *, given: str, language: str
) -> str:
    offered = [setting for setting, code in definition.tracks if code == language]
    fitting = [slug for slug in _likely_settings(definition, parts, given) if slug in offered]
    if not fitting:
        remedy = f"move it to {offered[0]}/{language}/"
        if set(_likely_settings(definition, parts, "")) & set(offered):
            remedy = "send it without the chosen setting"
        raise Refusal(
            f"{path} fits no track: {language} is ranked in {', '.join(offered)} only. "
            f"If the file is for that, {remedy}. Otherwise leave it out."
        )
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


def without_language(
    definition: Definition, path: str, parts: list[Part], *, given_setting: str
) -> Refusal:
    """It names an open setting too, so that one more try is enough."""
    codes = ", ".join(each.code for each in definition.languages)
    settings = _likely_settings(definition, parts, given_setting)
    remedy = "Choose one, or put its code in the path"
    if len(settings) > 1:
        remedy = (
            f"Its setting could be {' or '.join(settings)}. Choose both, or put them in the path"
        )
    example = _example(definition)
    return Refusal(
        f"{path} fits no track: it names no language of {codes}. {remedy}, as in {example}."
    )


def _nearest(path: str, parts: list[Part], *, reference: bool) -> str:
    for part in parts:
        codes = [each.code for each in part.languages_or_tag if each.reference == reference]
        if len(codes) > 1:
            raise Refusal(f"{path} names several languages ({', '.join(codes)}). Keep one.")
        if codes:
            return codes[0]
    return ""


def _refuse_if_source(path: str, parts: list[Part], reference: str) -> None:
    """In `train_eng/german/1.txt` the file's own language is one that the benchmark lacks."""
    place = next(n for n, part in enumerate(parts) if part.languages)
    if _SOURCE & parts[place].phrases or any(part.has_other_words for part in parts[1:place]):
        raise Refusal(
            f"{path} fits no track: its language is not clear, since {parts[place].text} may name "
            f"the one it was trained on. Choose one, or give it a folder such as {reference}/."
        )


def _tag_among(definition: Definition, parts: list[Part]) -> tuple[str, Language] | None:
    """The nearest word that could stand for a language, with a target before a reference."""
    found = [
        (word, language)
        for part in parts
        for word in words(part.text)
        if (language := definition.find_language(word))
    ]
    return min(found, key=lambda each: each[1].reference, default=None)


def _only_language(definition: Definition, path: str, parts: list[Part]) -> str:
    first, *others = definition.languages
    if not others:
        return first.code
    if code := _likely_tag(definition, parts):
        return code
    if tag := _tag_among(definition, parts):
        word, language = tag
        raise Refusal(
            f"{path} fits no track: its language is not clear. If “{word}” stands for "
            f"{language.name}, write {language.code} there. Otherwise choose one."
        )
    return ""


def _likely_tag(definition: Definition, parts: list[Part]) -> str:
    """One beside the setting, as in `xlmr_sw_zs_mono`, or a target, as in `mind_en_to_sw`.

    It counts only if no other part of the path could name one.
    """
    sources = [each.tag for each in definition.languages if each.reference]
    tags = [
        (part.names_setting or any(f"{x}to{word}" in part.phrases for x in sources), language.code)
        for part in parts
        for word in words(part.text)
        if (language := definition.find_language(word)) and not language.reference
    ]
    is_alone = len({code for _, code in tags}) == 1 and not any(x.languages_or_tag for x in parts)
    return next((code for is_likely, code in tags if is_alone and is_likely), "")


def _likely_settings(definition: Definition, parts: list[Part], given: str) -> list[str]:
    """What the path says for sure comes first, then the given setting, then the rest of it."""
    possible = possible_settings(definition, [part.sure_phrases for part in parts])
    if any(each.slug == given for each in possible):
        return [given]
    likely = possible_settings(definition, [part.likely_phrases for part in parts], among=possible)
    return [each.slug for each in likely]


def _example(definition: Definition) -> str:
    setting, language = definition.tracks[0]
    return f"{setting}/{language}/seed1.txt"
