"""Lays out the SVG badge for a README."""

import unicodedata
from dataclasses import dataclass

from leaderboard.domain.results.notation import range_text, score_text
from leaderboard.domain.results.placings import Placing
from leaderboard.domain.results.rankings import Estimate, Heading

PADDING = 7
NARROW = " .,:;·|!'()-ijlrtfI"


@dataclass(frozen=True)
class Part:
    text: str
    x: int
    text_width: int

    @property
    def width(self) -> int:
        return self.text_width + 2 * PADDING

    @property
    def middle(self) -> int:
        return self.x + self.width // 2


@dataclass(frozen=True)
class Badge:
    title: str
    label: Part
    result: Part

    @property
    def width(self) -> int:
        return self.label.width + self.result.width


def of(name: str, heading: Heading, placing: Placing) -> Badge:
    """It gives the rank range where there is one, since a lone rank would claim too much."""
    primary = heading.metrics[0]
    mean = placing.metrics.get(primary.key, Estimate()).mean
    parts = [
        f"{primary.title} {score_text(mean)}",
        f"rank {range_text(placing.rank_range) or placing.rank}",
        *["provisional"] * placing.provisional,
        *["generated data"] * heading.basis.generated,
    ]
    label = _part(heading.title, 0)
    result = _part(" · ".join(parts), label.width)
    return Badge(_for_xml(f"{name} on {label.text}: {result.text}"), label, result)


def _part(text: str, x: int) -> Part:
    # An estimate for 11 px type. The SVG's textLength makes up for the reader's font.
    widths = (
        11 if unicodedata.east_asian_width(c) in "WF" else 4 if c in NARROW else 7 for c in text
    )
    return Part(_for_xml(text), x, sum(widths))


def _for_xml(text: str) -> str:
    """XML has no way to write control characters or noncharacters."""
    return "".join(c for c in text if unicodedata.category(c) != "Cc" and c not in "\ufffe\uffff")
