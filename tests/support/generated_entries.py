"""Fills a benchmark with entries whose scores are generated, with no file behind them."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import uuid4

import numpy as np
from django.db import transaction
from django.utils import timezone

from leaderboard.domain.results import evidence
from leaderboard.models import Benchmark, Run, Score, Submission, Team
from scoring.shares import MOST_GROUPS

ITEMS = 73_152
STANDARD_ERROR = 0.002  # Of each metric, from test-set noise

Values = Mapping[tuple[str, str], Sequence[float | None]]


@transaction.atomic
def add_entry(
    benchmark: Benchmark, team: Team, values: Values, random: np.random.Generator, **fields: Any
) -> Submission:
    """`values` gives, for each track, the primary metric of each seed. Standings are left to do."""
    submission = Submission.objects.create(
        benchmark=benchmark, team=team, charged_at=timezone.now(), **fields
    )
    tracks = {(track.setting, track.language): track for track in benchmark.tracks.all()}
    cells = [(key, *seed) for key, seeds in values.items() for seed in enumerate(seeds, 1)]
    runs = Run.objects.bulk_create(
        Run(submission=submission, track=tracks[key], seed=seed, status=Run.Status.SCORED)
        for key, seed, _ in cells
    )
    metrics = benchmark.definition.metrics
    noise = random.normal(0, STANDARD_ERROR / MOST_GROUPS, MOST_GROUPS)
    deviations = evidence.pack_leave_out({m.key: noise for m in metrics if not m.variant})
    Score.objects.bulk_create(
        Score(
            run=run,
            test_set_id=run.track.test_set_id or 0,
            fingerprint=uuid4().hex,
            items=ITEMS,
            metrics={m.key: value and value / place for place, m in enumerate(metrics, 1)},
            deviations=deviations,
        )
        for run, (_, _, value) in zip(runs, cells, strict=True)
    )
    return submission


def add_full_entries(benchmark: Benchmark, count: int, random: np.random.Generator) -> None:
    """Each has every target language in every setting, at the seeds that are asked for."""
    definition = benchmark.definition
    tracks = [key for key in definition.tracks if not definition.language(key[1]).reference]
    for number in range(benchmark.submissions.count(), count):
        skill = random.normal(0.6, 0.03)
        values = {key: random.normal(skill, 0.002, definition.seeds).tolist() for key in tracks}
        team, _ = Team.objects.get_or_create(name=f"Generated team {number // 5}")
        add_entry(benchmark, team, values, random, name=f"Generated system {number}")
