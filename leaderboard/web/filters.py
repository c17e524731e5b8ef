"""Template filters that every page may use."""

import re
from datetime import UTC, date, datetime
from typing import Any

from django import template
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe

from leaderboard.domain.results import notation
from leaderboard.models import Benchmark
from scoring.metrics import Metric

register = template.Library()
_FITS_A_PHONE_COLUMN = 14


@register.filter
def score(value: float | str | None, metric: Metric | None = None) -> str:
    """A published number, written the same way everywhere."""
    # A template gives an empty string for what is absent.
    return notation.score_text(None if isinstance(value, str) else value, metric)


@register.filter
def difference(value: float | None) -> str:
    return notation.difference_text(value)


@register.filter
def rank_range(ends: tuple[int, int] | None) -> str:
    return notation.range_text(ends)


@register.filter
def get(mapping: dict[Any, Any], key: Any) -> Any:
    return mapping.get(key) if mapping else None


@register.filter
def instant(moment: datetime) -> str:
    """A moment in UTC, which the browser then shows in the reader's own time zone."""
    moment, text = moment.astimezone(UTC), notation.instant_text(moment)
    return format_html('<time datetime="{}" data-local>{}</time>', moment.isoformat(), text)


@register.filter
def local_dates(sentence: str, benchmark: Benchmark) -> str:
    """A sentence whose mention of the opening or the close becomes an `instant`."""
    for moment in filter(None, [benchmark.opens_at, benchmark.closes_at]):
        before, found, after = sentence.rpartition(notation.instant_text(moment))
        if found:
            return format_html("{}{}{}", before, instant(moment), after)
    return sentence


@register.filter
def day(when: datetime | str) -> str:
    """The day of a moment, in the reader's zone as with `instant`; or a day as JSON stores it."""
    on = date.fromisoformat(when) if isinstance(when, str) else when.astimezone(UTC)
    text = f"{on.day} {on:%b %Y}"
    if isinstance(when, str):
        return format_html('<time datetime="{}">{}</time>', when, text)
    return format_html('<time datetime="{}" data-local="day">{}</time>', f"{on:%FT%RZ}", text)


@register.filter
def is_past(moment: datetime) -> bool:
    return moment < timezone.now()


@register.filter
def has_closed(benchmark: Benchmark) -> bool:
    return benchmark.closes_at is not None and is_past(benchmark.closes_at)


@register.simple_tag
def setting_url(benchmark: Benchmark, setting: str, code: str = "") -> str:
    """A setting's table for a language if it has one, and otherwise its front page."""
    definition = benchmark.definition
    if len(languages := definition.languages_in(setting)) == 1:
        code = languages[0].code
    if (setting, code) in definition.tables:
        return reverse("table", args=[benchmark.slug, setting, code])
    return reverse("overview", args=[benchmark.slug, setting])


@register.filter
def paragraphs(text: str) -> list[str]:
    """Apart, so that each can take its own direction."""
    return [part for part in re.split(r"\s*\n\s*\n\s*", text.strip()) if part]


@register.filter
def bare_links(text: str) -> str:
    """`urlize` would take Markdown's `[text](address)` for one address."""
    return re.sub(r"\[([^\[\]]+)\]\((https?://(?:[^\s()]|\([^\s()]*\))+)\)", r"\1 (\2)", text)


@register.filter
def breakable(name: str) -> str:
    """Lets a long model name wrap at its slashes and underscores, before it must within a word."""
    parts = re.split(r"(?<=[/_])", name) if len(name) > _FITS_A_PHONE_COLUMN else [name]
    return format_html_join(mark_safe("<wbr>"), "{}", zip(parts))


@register.filter
def command(text: str) -> str:
    """Keeps each option whole, where a browser would break the line after its dashes."""
    return format_html_join(
        " ",
        "{}",
        ((_unbroken(word) if word.startswith("--") else word,) for word in text.split(" ")),
    )


def _unbroken(word: str) -> str:
    return format_html('<span class="unbroken">{}</span>', word)
