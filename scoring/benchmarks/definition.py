"""The TOML format that defines a benchmark."""

import math
import re
import tomllib
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from scoring.benchmarks import DEFAULT_SETTING
from scoring.errors import Refusal, shown
from scoring.files.cells import parse_number
from scoring.metrics import Metric, metrics_of
from scoring.task import Task, is_range

ALL_LANGUAGES = "all"

_SLUG = r"^[a-z0-9]+(-[a-z0-9]+)*$"
_KEY = r"^[a-z][a-z0-9]*(_[a-z0-9]+)*$"
_LINE = r"^[^\x00-\x1f]+$"
_LINK = r"^(https?://\S+)?$"
# In place of pydantic's, by the pattern that failed or by the type of error.
_PLAIN_WORDS = {
    _SLUG: "use small letters, digits and hyphens, as in my-name",
    _KEY: "use small letters, digits and underscores, as in my_name",
    _LINE: "give one line of text",
    _LINK: "give a link that starts with http:// or https://",
    "missing": "this field is required",
    "extra_forbidden": "there is no such field here; check its spelling, and the [table] above it",
    "unexpected_keyword_argument": "there is no such field here; top-level ones go above [task]",
    "tuple_type": "give a list, in square brackets",
    **dict.fromkeys(["model_type", "dataclass_type", "dict_type"], "give a table of fields"),
}

Slug = Annotated[str, Field(pattern=_SLUG, max_length=50)]
Name = Annotated[str, Field(pattern=_LINE, max_length=200)]
Count = Annotated[int, Field(ge=1, le=1_000_000)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Language(Part):
    code: Slug
    name: Name
    native: str = ""
    tag: str = ""  # BCP 47, which lets a browser choose the right font for the native name
    script: str = ""
    group: Slug | None = None
    aliases: tuple[Slug, ...] = ()
    reference: bool = False  # The source language: gaps are measured to it, and no average has it
    settings: tuple[Slug, ...] = ()  # Empty means every setting

    @property
    def informal_names(self) -> set[str]:
        words = self.name.lower().split()
        return {self.tag.lower(), *(joint.join(words) for joint in (" ", "-", "_", ""))}


class Setting(Part):
    slug: Slug
    title: Name
    description: str = ""
    # What sets it apart from the others, such as {training = "zero-shot"}.
    facets: dict[Slug, Slug] = {}


class Declaration(Part):
    """Something that submitters state, since predictions cannot show it."""

    key: Annotated[str, Field(pattern=_KEY, max_length=50)]
    label: Name
    help: str = ""
    kind: Literal["choice", "number", "text"] = "choice"
    choices: tuple[Name, ...] = ()
    minimum: float | None = None
    maximum: float | None = None
    required: bool = False

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if (self.kind == "choice") != bool(self.choices):
            raise ValueError("choices: give them if, and only if, the kind is choice")
        if self.minimum is not None and self.maximum is not None and self.minimum > self.maximum:
            raise ValueError("minimum: it must not be above the maximum")
        return self

    def number_in(self, text: str) -> float:
        """A share may be typed with its per cent sign."""
        number = parse_number(text.removesuffix("%") if "%" in self.label else text)
        if number is None or not math.isfinite(number):
            raise Refusal(f"{self.key}: “{shown(text)}” is not a number.")
        return int(number) if number.is_integer() and abs(number) < 2**53 else number


class Citation(Part):
    text: str
    url: Annotated[str, Field(pattern=_LINK)] = ""
    bibtex: str = ""


class Quota(Part):
    submissions_per_day: Count = 5
    runs_per_day: Count = 600
    seeds_per_track: Count = 5


class Finals(Part):
    """How many final submissions a team has, and which table picks them if it chose none."""

    count: Count = 1
    setting: Slug | None = None  # By default the first
    language: Slug = ALL_LANGUAGES


class Definition(Part):
    slug: Slug
    title: Name
    summary: str = ""
    description: str = ""
    task: Task
    metric_keys: tuple[str, ...] = Field(default=(), alias="metrics")  # Primary first; default all
    seeds: Count = 1
    suspicious_score: float | None = None  # A primary score past this is flagged for review
    rules: tuple[str, ...] = ()
    caveats: tuple[str, ...] = ()
    citation: Citation | None = None
    languages: Annotated[tuple[Language, ...], Field(min_length=1, max_length=500)]
    settings: Annotated[tuple[Setting, ...], Field(min_length=1, max_length=50)] = (
        Setting(slug=DEFAULT_SETTING, title="Default"),
    )
    abbreviations: dict[Slug, tuple[Slug, ...]] = {}  # Of settings and facets, in file paths
    declarations: tuple[Declaration, ...] = ()
    quota: Quota = Quota()
    finals: Finals = Finals()

    @cached_property
    def metrics(self) -> tuple[Metric, ...]:
        known = {metric.key: metric for metric in metrics_of(self.task.kind)}
        return tuple(known[key] for key in self.metric_keys or known)

    @property
    def primary(self) -> Metric:
        return self.metrics[0]

    @cached_property
    def tracks(self) -> tuple[tuple[str, str], ...]:
        """Each (setting, language) that takes prediction files."""
        return tuple(
            (setting.slug, language.code)
            for setting in self.settings
            for language in self.languages_in(setting.slug)
        )

    @cached_property
    def tables(self) -> dict[tuple[str, str], tuple[str, ...]]:
        """Each track and each average, as (setting, code), with the languages that it covers."""
        averages = {
            (setting.slug, code): languages
            for setting in self.settings
            for code, languages in self.averages_in(setting.slug).items()
        }
        return averages | {track: (track[1],) for track in self.tracks}

    def languages_in(self, setting: str) -> list[Language]:
        return [each for each in self.languages if setting in (each.settings or (setting,))]

    def averages_in(self, setting: str) -> dict[str, tuple[str, ...]]:
        """The average over all target languages, then one over each group of them."""
        targets = [language for language in self.languages_in(setting) if not language.reference]
        if len(targets) < 2:
            return {}
        groups = dict.fromkeys(language.group for language in targets if language.group)
        return {ALL_LANGUAGES: tuple(each.code for each in targets)} | {
            group: tuple(each.code for each in targets if each.group == group) for group in groups
        }

    def scope_of(self, tracks: Collection[tuple[str, str]]) -> str:
        """The languages and settings of some tracks, by name, unless they are all there are."""
        slugs, codes = ({track[part] for track in tracks} for part in (0, 1))
        languages = [each.name for each in self.languages if each.code in codes]
        titles = [each.title for each in self.settings if each.slug in slugs]
        narrowed = [", ".join(languages)] * (len(languages) < len(self.languages))
        narrowed += titles * (len(titles) < len(self.settings))
        return "; ".join(filter(None, narrowed))

    def find_language(self, code: str) -> Language | None:
        """By its code or an alias, or by a name or tag that nothing else goes by."""
        code = code.strip().lower()
        found = [each for each in self.languages if code in (each.code, *each.aliases)]
        if not found and code not in ("", ALL_LANGUAGES, *(each.group for each in self.languages)):
            found = [x for x in self.languages if code in x.informal_names]
        return found[0] if len(found) == 1 else None

    def language(self, code: str) -> Language:
        if language := self.find_language(code):
            return language
        known = ", ".join(each.code for each in self.languages)
        raise Refusal(f"{self.title} has no language {code!r}. It has: {known}.")

    def setting(self, slug: str) -> Setting:
        for setting in self.settings:
            if setting.slug == slug.strip().lower():
                return setting
        known = ", ".join(each.slug for each in self.settings)
        raise Refusal(f"{self.title} has no setting {slug!r}. It has: {known}.")

    def find_table(self, setting: str, code: str) -> tuple[str, str] | None:
        """The key of a table, given an alias too, or `all` for a setting's lone language."""
        if language := self.find_language(code):
            code = language.code
        elif code == ALL_LANGUAGES and not self.averages_in(setting):
            languages = sorted(self.languages_in(setting), key=lambda each: each.reference)
            code = languages[0].code if languages else code
        return (setting, code) if (setting, code) in self.tables else None

    @property
    def finals_table(self) -> tuple[str, str] | None:
        return self.find_table(self.finals.setting or self.settings[0].slug, self.finals.language)

    @model_validator(mode="after")
    def _metrics_fit_the_task(self) -> Self:
        known = [metric.key for metric in metrics_of(self.task.kind)]
        _require_known("metrics", self.metric_keys, known)
        _require_unique("metrics", self.metric_keys)
        if self.primary.variant or self.primary.per_item_of:
            raise ValueError(f"metrics: {self.primary.key} cannot come first, as the primary one")
        for metric in self.metrics:
            if metric.per_item_of not in (None, *(each.key for each in self.metrics)):
                raise ValueError(f"metrics: {metric.key} needs {metric.per_item_of} beside it")
        bound = self.suspicious_score
        if bound is not None and self.primary.within_bounds(bound) != bound:
            raise ValueError(f"suspicious_score: {self.primary.key} is never {bound:g}")
        return self

    @model_validator(mode="after")
    def _task_fits_its_kind(self) -> Self:
        task = self.task
        if not is_range(*task.range):
            raise ValueError("task.range: the low end must be below the high end")
        if task.kind != "similarity" and task.range != Task.range:
            raise ValueError(f"task.range: only similarity has one, and the kind is {task.kind}")
        if task.kind != "classification" and (task.positive or task.negative):
            raise ValueError(f"task: only classification has classes, and the kind is {task.kind}")
        return self

    @model_validator(mode="after")
    def _names_are_consistent(self) -> Self:
        settings = [setting.slug for setting in self.settings]
        codes = [code for each in self.languages for code in (each.code, *each.aliases)]
        groups = {language.group for language in self.languages if language.group}
        _require_unique("settings", settings)
        _require_unique("languages", [ALL_LANGUAGES, *codes, *groups])
        _require_unique("declarations", [each.key for each in self.declarations])
        for language in self.languages:
            _require_known(f"languages.{language.code}.settings", language.settings, settings)
        if empty := [setting for setting in settings if not self.languages_in(setting)]:
            raise ValueError(f"settings: no language takes part in {empty[0]}")
        if self.finals_table is None:
            raise ValueError("finals: its setting and language name no table")
        if self.seeds > self.quota.seeds_per_track:
            raise ValueError("seeds: asks for more than quota.seeds_per_track allows")
        return self


def _require_known(field: str, names: Iterable[str], known: list[str]) -> None:
    if unknown := [name for name in names if name not in known]:
        raise ValueError(f"{field}: {unknown[0]} is not among {', '.join(known)}")


def _require_unique(field: str, names: Iterable[str]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"{field}: the name {repeated[0]} is taken already")


@lru_cache(maxsize=128)
def parse_definition(source: str) -> Definition:
    """Read a definition's TOML text, or refuse it with a problem for each wrong field."""
    try:
        return Definition.model_validate(tomllib.loads(source.removeprefix("\ufeff")))
    except tomllib.TOMLDecodeError as error:
        why = ", perhaps for its curly quotes" if re.search(r"[=\[]\s*[“‘„]", source) else ""
        raise Refusal(f"The definition is not valid TOML{why}: {error}.") from None
    except ValidationError as error:
        # A list whose only item is wrong also counts as too short, which would only confuse.
        errors = [e for e in error.errors() if e["type"] != "too_short" or not e["input"]]
        raise Refusal(*map(_describe, errors)) from None


def _describe(error: ErrorDetails) -> str:
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in error["loc"])
    pattern = error.get("ctx", {}).get("pattern")
    message = _PLAIN_WORDS.get(pattern or error["type"], error["msg"])
    field = "".join(parts).lstrip(".")
    return ": ".join(filter(None, [field, message.removeprefix("Value error, ")]))
