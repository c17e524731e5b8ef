"""How a published number or instant is written, wherever it appears."""

from datetime import UTC, datetime

from leaderboard.domain.disclosure import DECIMALS
from scoring.metrics import Metric

MISSING = "–"


def score_text(value: float | None, metric: Metric | None = None) -> str:
    if value is None:
        return MISSING
    return f"{value:.3e}" if metric and metric.per_item_of else f"{value:.{DECIMALS}f}"


def difference_text(value: float | None) -> str:
    if value is None:
        return MISSING
    return ("+" if value > 0 else "−" if value < 0 else "") + score_text(abs(value))


def range_text(ends: tuple[int, int] | None) -> str:
    """Such as 1–3, or 4 where both ends are the same."""
    return "–".join(map(str, dict.fromkeys(ends or ())))


def instant_text(moment: datetime) -> str:
    moment = moment.astimezone(UTC)
    return f"{moment.day} {moment:%b %Y, %H:%M} UTC"
