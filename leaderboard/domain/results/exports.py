"""A ranking as CSV, JSON or LaTeX. Whatever a user typed stays text in each."""

import csv
import io
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from operator import attrgetter
from typing import Any

from leaderboard.domain.results import latex
from leaderboard.domain.results.notation import range_text, score_text
from leaderboard.domain.results.rankings import GENERATED, Estimate, Heading, Ranking, Row
from scoring.metrics import Metric

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def heading_json(heading: Heading) -> dict[str, Any]:
    return {
        "benchmark": heading.benchmark,
        "setting": heading.setting,
        "language": heading.scope.code,
        "share": "private" if heading.private else "public",
        "primary_metric": heading.metrics[0].key,
        "labels": heading.basis.labels or None,
        "test_set_versions": list(heading.basis.versions),
        "generated": heading.basis.generated,
    }


def row_json(row: Row) -> dict[str, Any]:
    return vars(row) | {
        "rank_range": row.rank_range and list(row.rank_range),
        "submission": str(row.submission),
        "metrics": {key: dict(vars(estimate)) for key, estimate in row.metrics.items()},
        "submitted_at": f"{row.submitted_at:%Y-%m-%dT%H:%M:%SZ}",
    }


def as_json(ranking: Ranking) -> str:
    results = [row_json(row) for row in ranking.rows]
    heading = ranking.heading
    erased = {"taken_down": heading.taken_down} if heading.taken_down else {}
    table = {"count": len(results), **heading_json(heading), **erased, "results": results}
    return json.dumps(table, ensure_ascii=False, indent=2) + "\n"


def as_csv(ranking: Ranking) -> str:
    columns = _csv_columns(ranking.heading)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows([_csv_cell(read(row)) for read in columns.values()] for row in ranking.rows)
    # Without the byte order mark, Excel reads UTF-8 as the system's code page.
    return "\ufeff" + text.getvalue()


def _csv_columns(heading: Heading) -> dict[str, Callable[[Row], object]]:
    def fields(*names: str) -> dict[str, Callable[[Row], object]]:
        return {name: attrgetter(name) for name in names}

    def estimate(key: str, part: str) -> Callable[[Row], object]:
        return lambda row: getattr(row.metrics.get(key), part, None)

    def declared(key: str) -> Callable[[Row], object]:
        return lambda row: row.declarations.get(key)

    return {
        **fields("rank"),
        # Two columns, since Excel would take 1-2 for a date.
        "rank_best": lambda row: row.rank_range and row.rank_range[0],
        "rank_worst": lambda row: row.rank_range and row.rank_range[1],
        **(fields("public_rank") if heading.private else {}),
        **fields("name", "team", "seeds"),
        **{
            metric.key if part == "mean" else f"{metric.key}_{part}": estimate(metric.key, part)
            for metric in heading.metrics
            for part in asdict(Estimate())
        },
        **fields("provisional", "deterministic", "baseline", "verified", "paper_url", "code_url"),
        **{f"declared_{key}": declared(key) for key in heading.declarations},
        "submitted_at": lambda row: f"{row.submitted_at:%Y-%m-%dT%H:%M:%SZ}",
        **fields("submission"),
        "labels": lambda _: heading.basis.labels,
        "test_set_version": lambda _: " ".join(map(str, heading.basis.versions)),
        "generated": lambda _: heading.basis.generated,
        **({"taken_down": lambda _: heading.taken_down} if heading.taken_down else {}),
    }


def _csv_cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return float(f"{value:.15g}")  # Without the noise that a division leaves in the last digit
    if not isinstance(value, str):
        return value
    # Where the list separator is a semicolon, Excel starts a new cell after each one.
    return ";".join(
        f"'{part}" if part.lstrip(' \t\r\n"').startswith(FORMULA_STARTS) else part
        for part in " ".join(value.split()).split(";")
    )


def as_latex(ranking: Ranking) -> str:
    heading = ranking.heading
    metrics = [metric for metric in heading.metrics if not metric.variant]
    titles = ["Rank", "Range", "System", "Team", "Seeds", *(metric.title for metric in metrics)]
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}.",
        *latex.advice(f"{row.name} {row.team} {heading.title}" for row in ranking.rows),
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_caption(ranking)}}}",
        r"\resizebox{\linewidth}{!}{%",
        rf"\begin{{tabular}}{{rcllr{'r' * len(metrics)}}}",
        r"\toprule",
        " & ".join(map(latex.escape, titles)) + r" \\",
        r"\midrule",
        *(" & ".join(_latex_cells(row, metrics)) + r" \\" for row in ranking.rows),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _caption(ranking: Ranking) -> str:
    basis = ranking.heading.basis
    sentences = [latex.escape(ranking.heading.title.replace(" · ", "; ")) + "."]
    if basis.versions:
        sentences.append(f"{basis.version_text}, {basis.labels_text.lower()}.")
    if ranking.frozen_at:
        sentences.append(f"Frozen on {ranking.frozen_at:%Y-%m-%d}.")
    sentences += ranking.heading.remarks
    primary = ranking.heading.metrics[0]
    sentences.append(f"Ranked by {latex.escape(primary.title)}.")
    sentences.append(r"Mean $\pm$ standard deviation over seeds.")
    sentences.append(r"A range spans the ranks that paired tests at 5\% cannot tell apart.")
    if any(row.provisional for row in ranking.rows):
        sentences.append(rf"$^\dagger$Provisional: fewer than {ranking.heading.seeds} seeds.")
    return " ".join([*sentences, *[GENERATED] * basis.generated])


def _latex_cells(row: Row, metrics: Sequence[Metric]) -> list[str]:
    cells = [
        str(row.rank),
        range_text(row.rank_range).replace("–", "--"),
        latex.escape(row.name) + r"$^\dagger$" * row.provisional,
        latex.escape(row.team),
        str(row.seeds),
    ]
    for metric in metrics:
        estimate = row.metrics.get(metric.key, Estimate())
        known = [value for value in (estimate.mean, estimate.sd) if value is not None]
        numbers = r" \pm ".join(latex.number(score_text(value, metric)) for value in known)
        cells.append(f"${numbers}$" if known else "--")
    return cells


@dataclass(frozen=True)
class Format:
    title: str
    extension: str
    content_type: str
    write: Callable[[Ranking], str]

    def file_name(self, heading: Heading) -> str:
        parts = [heading.benchmark, heading.setting, heading.scope.code]
        parts += ["final"] * heading.private + ["generated"] * heading.basis.generated
        return f"{'-'.join(parts)}.{self.extension}"


FORMATS = {
    "csv": Format("CSV", "csv", "text/csv; charset=utf-8", as_csv),
    "json": Format("JSON", "json", "application/json", as_json),
    "latex": Format("LaTeX", "tex", "application/x-tex; charset=utf-8", as_latex),
}
