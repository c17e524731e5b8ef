"""BibTeX entries for a table and for a submission."""

from leaderboard.domain import disclosure
from leaderboard.domain.results import latex
from leaderboard.domain.results.rankings import GENERATED, Basis, Ranking
from leaderboard.models import Snapshot, Submission

CONTENT_TYPE = "application/x-bibtex; charset=utf-8"


def of_table(ranking: Ranking, url: str, snapshot: Snapshot | None = None) -> str:
    heading = ranking.heading
    fields = {
        "title": f"Leaderboard: {heading.title.replace(' · ', '; ')}",
        "author": f"{heading.benchmark_title} organisers",
        "year": max((str(row.submitted_at.year) for row in ranking.rows), default=""),
    }
    key = f"{heading.benchmark}-{heading.setting}-{heading.scope.code}"
    key += "-final" * heading.private
    if snapshot:
        key += f"-{snapshot.pk.hex[:8]}"
        fields["title"] += f" ({snapshot.title}, frozen on {snapshot.created_at:%Y-%m-%d})"
    return _entry(key, fields, url, heading.basis, *heading.remarks)


def of_submission(submission: Submission, basis: Basis, url: str) -> str:
    benchmark = submission.benchmark
    fields = {
        "title": f"{submission.name}: an entry on the {benchmark} leaderboard",
        "author": disclosure.credit(submission).team,
        "year": str(submission.created_at.year),
    }
    return _entry(f"{benchmark.slug}-{submission.pk.hex[:8]}", fields, url, basis)


def _entry(key: str, fields: dict[str, str], url: str, basis: Basis, *remarks: str) -> str:
    notes = [f"{basis.version_text}, {basis.labels_text.lower()}."] * bool(basis.versions)
    notes += [*remarks, GENERATED * basis.generated]
    fields = fields | {"note": " ".join(filter(None, notes)).removesuffix(".")}
    values = {name: latex.escape(text) for name, text in fields.items() if text}
    # The inner braces keep a title's capitals, and an "and" in a team's name from splitting it.
    values |= {name: f"{{{values[name]}}}" for name in ("title", "author")}
    lines = [f"  {name} = {{{value}}}" for name, value in (values | {"url": url}).items()]
    return f"@misc{{{key},\n" + ",\n".join(lines) + "\n}\n"
