"""The list of one's own submissions."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from leaderboard.domain.entries import statuses
from leaderboard.domain.entries.reports import page_of
from leaderboard.models import Benchmark, Job, Submission
from scoring.files.clutter import is_passed_over


@dataclass(frozen=True, kw_only=True)
class Summary:
    """A line in the list of one's own submissions."""

    id: UUID
    url: str
    benchmark: Benchmark
    name: str
    team: str
    status: str
    counts: dict[str, int]
    not_taken: int  # Files
    visibility: str
    check_only: bool
    withdrawn: bool
    final: bool
    sanction: str
    created_at: datetime


def summaries(submissions: Sequence[Submission]) -> list[Summary]:
    """For submissions of the viewer's own teams, in three queries however many they are."""
    counts = statuses.run_counts(submissions)
    jobs = statuses.ranking_jobs(Job.objects.filter(submission__in=submissions))
    being_ranked = set(jobs.values_list("submission", flat=True))
    return [
        Summary(
            id=each.pk,
            url=page_of(each),
            benchmark=each.benchmark,
            name=each.name,
            team=each.team.name,
            status=statuses.of_submission(
                set(counts[each.pk]), being_ranked=each.pk in being_ranked
            ),
            counts=counts[each.pk],
            not_taken=sum(not is_passed_over(error) for error in each.errors),
            visibility=each.visibility,
            check_only=each.check_only,
            withdrawn=each.withdrawn_at is not None,
            final=each.final,
            sanction=each.sanction,
            created_at=each.created_at,
        )
        for each in submissions
    ]
