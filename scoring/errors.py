"""The one error that users are meant to read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Literal, SupportsInt

Question = Literal["as", "threshold"]
LISTED = 20


class Refusal(ValueError):
    """Input that is turned down. Each problem is a sentence that says what to do about it.

    `question` names the option whose answer would let an ambiguous file be read.
    """

    def __init__(self, *problems: str, question: Question | None = None) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems
        self.question = question


class Problems:
    """Collects what is wrong with a file: it lists the first few and counts the rest."""

    def __init__(self) -> None:
        self.listed: list[str] = []
        self.count = 0

    def add(self, problem: str) -> None:
        self.extend(1, [problem])

    def add_first(self, problem: str) -> None:
        """One that explains the others, and so is always listed."""
        self.listed = [problem, *self.listed][:LISTED]
        self.count += 1

    def extend(self, count: int, problems: Iterable[str]) -> None:
        """Add `count` problems. Given a generator, only the listed ones are ever worded."""
        self.listed += islice(problems, LISTED - len(self.listed))
        self.count += count

    def refusal(self) -> Refusal:
        rest = self.count - len(self.listed)
        return Refusal(*self.listed, *[f"… and {counted(rest, 'more problem')}."] * (rest > 0))

    def refuse_if_any(self) -> None:
        if self.count:
            raise self.refusal()


@dataclass(frozen=True)
class Origin:
    """Words the place of a problem."""

    name: str
    unit: str = "line"

    def at(self, line: int, item: str | None = None) -> str:
        place = f"{self.name}, {self.unit} {line}"
        return f"{place} (id {shown(item)})" if item else place


def shown(value: object, longest: int = 60) -> str:
    """A user's text made short, and harmless to a terminal."""
    text = str(value)
    short = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:longest])
    return short + "…" * (len(text) > longest)


def listing(names: Iterable[object]) -> str:
    quoted = [f"“{shown(name, 120)}”" for name in names]
    rest = len(quoted) - LISTED
    return ", ".join(quoted[:LISTED]) + (f" and {rest:,} more" if rest > 0 else "")


def counted(count: SupportsInt, noun: str) -> str:
    return f"1 {noun}" if int(count) == 1 else f"{int(count):,} {noun}s"


def all_of(count: int, plural: str) -> str:
    return f"Both {plural}" if count == 2 else f"All {count} {plural}"


def usual_threshold(problem: str) -> str:
    """The one that a question for a threshold suggests, as in `0 for logits`; or nothing."""
    found = re.findall(r", such as (-?[0-9.]*[0-9](?: for [a-z-]+)?)", problem)
    return found[-1] if found else ""
