"""The end of a competition: each team's final submissions, and the reveal of their ranking."""

from collections import defaultdict
from datetime import timedelta

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from leaderboard.domain import audit, disclosure, queue
from leaderboard.domain.gold import upgrades
from leaderboard.domain.locks import locked
from leaderboard.domain.organising import schedule
from leaderboard.domain.results import standings
from leaderboard.models import Benchmark, Job, Run, Score, Standing, Submission, Team, User
from scoring.errors import Refusal, counted

REVEAL_WAIT = timedelta(seconds=1)


def has_private_share(benchmark: Benchmark) -> bool:
    return benchmark.tracks.filter(test_set__private_share__gt=0).exists()


def takes_finals(benchmark: Benchmark) -> bool:
    """Whether teams may choose now. They still may after the deadline, once all is scored."""
    if benchmark.revealed_at:
        return False
    return has_private_share(benchmark) and not schedule.reveal_is_asked(benchmark)


def all_chosen(benchmark: Benchmark) -> QuerySet[Submission]:
    return _candidates(benchmark).filter(final=True)


def chosen(team: Team, benchmark: Benchmark) -> QuerySet[Submission]:
    return all_chosen(benchmark).filter(team=team)


def is_eligible(submission: Submission) -> bool:
    eligible = Submission.objects.filter(disclosure.listed(), runs__status__in=Run.BINDING)
    return eligible.filter(pk=submission.pk).exists()


def choose(*, by: User, submission: Submission, final: bool) -> None:
    """Make a submission one of its team's finals, or stop it from being one."""
    disclosure.require_member(by, submission.team)
    with locked(submission.benchmark_id) as benchmark:
        if not takes_finals(benchmark):
            why = "is over" if has_private_share(benchmark) else "has no final ranking"
            raise Refusal(f"{benchmark} {why}, so there are no final submissions to choose.")
        if final:
            _require_room_for(submission, benchmark)
        submission.final = final
        submission.save(update_fields=["final"])


def pick(benchmark: Benchmark) -> list[Submission]:
    """The finals as they would be revealed now: each team's choice, and every baseline.

    A team with no choice that stands in a table gets its best in the definition's table, and
    then its latest.
    """
    ranked, places = _ranked(benchmark), _places(benchmark)
    by_team = defaultdict(list)
    decided = ranked.filter(final=True).values("team")
    undecided = ranked.filter(baseline=False).exclude(team__in=decided)
    for submission in undecided.order_by("-created_at", "pk"):
        by_team[submission.team_id].append(submission)
    own = all_chosen(benchmark).exclude(team__in=list(by_team))
    picked = list({*own, *ranked.filter(baseline=True)})
    for entries in by_team.values():
        entries.sort(key=lambda submission: places.get(submission.pk, len(places)))
        picked += entries[: benchmark.definition.finals.count]
    return picked


def under_review(benchmark: Benchmark) -> QuerySet[Submission]:
    """Hidden ones. The reveal settles the finals for good, and picks none of these by default."""
    hidden = _candidates(benchmark).filter(sanction=Submission.Sanction.HIDDEN)
    return hidden.select_related("team").order_by("created_at")


def with_misfits(benchmark: Benchmark) -> QuerySet[Submission]:
    """Those that a change of gold has taken off some tables, and so may not be picked."""
    misfits = Score.objects.misfits().filter(disclosure.ON_LIVE_TEST_SET).values("run__submission")
    listed = benchmark.submissions.filter(disclosure.listed(), pk__in=misfits)
    return listed.select_related("team").order_by("created_at")


def of_suspended(benchmark: Benchmark) -> QuerySet[Submission]:
    """A suspension stops an account, and leaves what it has sent in the tables."""
    sent = _ranked(benchmark).filter(created_by__is_active=False)
    return sent.select_related("team").order_by("created_at")


def picks_by_date_alone(benchmark: Benchmark) -> bool:
    """Whether there are entries, and none stands in the table that picks finals."""
    return _candidates(benchmark).exists() and not _places(benchmark)


def teams_left_out(benchmark: Benchmark) -> QuerySet[Team]:
    """Those that would have no final, since they keep all their scored submissions private."""
    scored = _candidates(benchmark).filter(runs__status=Run.Status.SCORED)
    private = scored.filter(visibility=Submission.Visibility.PRIVATE, sanction="")
    listed = scored.filter(disclosure.listed())
    left_out = Team.objects.filter(pk__in=private.values("team"))
    return left_out.exclude(pk__in=listed.values("team")).order_by("name")


def too_narrow(benchmark: Benchmark) -> QuerySet[Submission]:
    """Finals that keep their team out of the definition's table, though it has an entry there."""
    there = benchmark.submissions.filter(disclosure.listed(), pk__in=list(_places(benchmark)))
    missing = there.exclude(team__in=there.filter(final=True).values("team")).filter(baseline=False)
    narrow = _ranked(benchmark).filter(final=True, team__in=missing.values("team"))
    return narrow.select_related("team").order_by("created_at")


def ranked_tables(benchmark: Benchmark) -> list[tuple[str, str]]:
    """The tables that have a private share throughout, with the one that picks finals first."""
    definition = benchmark.definition
    tracks = benchmark.tracks.filter(test_set__private_share__gt=0)
    shared = set(tracks.values_list("setting", "language"))
    keys = [
        key
        for key, languages in definition.tables.items()
        if all((key[0], language) in shared for language in languages)
    ]
    return sorted(keys, key=lambda key: key != definition.finals_table)


def why_not_reveal(benchmark: Benchmark) -> str:
    """The reason why the final ranking cannot be revealed now; empty if it can."""
    if benchmark.revealed_at or schedule.reveal_is_asked(benchmark):
        return "The final ranking has been revealed, or is about to be."
    if not has_private_share(benchmark):
        return "No live test set has a private share, so there is nothing to reveal."
    if not schedule.has_closed(benchmark):
        step = "Come back after its closing time" if benchmark.closes_at else "Set a closing time"
        return f"The benchmark has not closed yet. {step}."
    if track := benchmark.tracks.exclude(next_test_set=None).first():
        return (
            f"The test set's {track.next_test_set} awaits a switch. Open it under Test sets, and "
            "switch the tables or keep them as they are."
        )
    return ""


def reveal(*, by: User | None, benchmark: Benchmark) -> None:
    """Have the final ranking published, for good, once every upload has been scored."""
    disclosure.require_organiser(by, benchmark)
    with locked(benchmark.pk) as current:
        if reason := why_not_reveal(current):
            raise Refusal(reason)
        queue.add(Job.Kind.REVEAL, current, [{"payload": {"by": audit.actor_name(by)}}])


def results_are_in(benchmark: Benchmark) -> bool:
    """Whether the public tables hold every upload, so that they can pick finals."""
    pending = Run.objects.filter(
        submission__in=benchmark.submissions.entries(), status__in=Run.PENDING
    )
    unranked = benchmark.jobs.filter(
        Q(kind__in=[Job.Kind.REFRESH, Job.Kind.REBUILD])
        | Q(kind=Job.Kind.RESCORE, test_set=F("run__track__test_set"))
    )
    # Failed jobs count too, until they are requeued: the tables lack what they would have stored.
    # In the order of a run's way, so that none slips between the two questions.
    return not (pending.exists() or unranked.exists() or upgrades.paused_tracks(benchmark))


def postpone_reveal(job: Job) -> None:
    again = {"payload": job.payload, "due_at": timezone.now() + REVEAL_WAIT}
    queue.add(Job.Kind.REVEAL, job.benchmark, [again])


def complete_reveal(job: Job, picked: list[Submission], plan: standings.Plan) -> None:
    """Under the lock. Whatever changed since the plan has left a run or a job behind."""
    benchmark = job.benchmark
    if not results_are_in(benchmark):
        postpone_reveal(job)
        return
    benchmark.submissions.filter(final=True).update(final=False)
    benchmark.submissions.filter(pk__in=[each.pk for each in picked]).update(final=True)
    Benchmark.objects.filter(pk=benchmark.pk).update(revealed_at=timezone.now())
    standings.store(plan)
    detail = counted(len(picked), "final submission")
    audit.record(by=job.payload["by"], benchmark=benchmark, action="reveal", detail=detail)


def _candidates(benchmark: Benchmark) -> QuerySet[Submission]:
    return benchmark.submissions.entries().filter(withdrawn_at=None)


def _ranked(benchmark: Benchmark) -> QuerySet[Submission]:
    has_standing = Exists(Standing.objects.filter(submission=OuterRef("pk")))
    return benchmark.submissions.filter(disclosure.listed(), has_standing)


def _require_room_for(submission: Submission, benchmark: Benchmark) -> None:
    if not is_eligible(submission):
        raise Refusal(
            "Only a submission that stands in the tables can be final: one that is public or "
            "anonymous, has a scored run, and is neither withdrawn, hidden nor disqualified."
        )
    others = chosen(submission.team, benchmark).exclude(pk=submission.pk)
    limit = benchmark.definition.finals.count
    if len(others) >= limit:
        raise Refusal(
            f"A team has {counted(limit, 'final submission')} in {benchmark}, and yours has "
            f"chosen {', '.join(each.name for each in others)}. Unmark one first."
        )


def _places(benchmark: Benchmark) -> dict[object, int]:
    setting, language = benchmark.definition.finals_table or ("", "")
    table = benchmark.tables.filter(setting=setting, language=language, private=False)
    ranked = Standing.objects.filter(table__in=table).values_list("submission", flat=True)
    return {submission: place for place, submission in enumerate(ranked)}
