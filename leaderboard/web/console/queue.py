"""What workers owe a benchmark, and its failed jobs."""

from django.db.models import Count, Min, Q
from django.http import HttpResponse
from django.shortcuts import redirect

from leaderboard.domain.organising import failures
from leaderboard.models import Benchmark, Job
from leaderboard.web.base import UserRequest, page_of, posted, reported
from leaderboard.web.console.access import for_organisers_of, show

CAPTIONS = {
    Job.Kind.READ_GOLD: "Reading gold",
    Job.Kind.REFRESH: "Ranking an entry",
    Job.Kind.SWITCH: "Switching test sets",
    Job.Kind.REVEAL: "Revealing the final ranking",
    Job.Kind.REBUILD: "Rebuilding the tables",
    Job.Kind.SNAPSHOT: "Freezing a snapshot",
    Job.Kind.MAIL: "Sending mail",
    Job.Kind.SCORE: "Scoring a run",
    Job.Kind.RESCORE: "Rescoring a run",
}


@for_organisers_of(Benchmark)
def queue(request: UserRequest, benchmark: Benchmark) -> HttpResponse:
    failed = benchmark.jobs.filter(failed=True).order_by("pk")
    if request.method == "POST":
        _deal_with_failures(request, benchmark)
        return redirect("console-queue", benchmark.slug)
    owed = benchmark.jobs.owed()
    kinds = owed.values("kind").annotate(
        running=Count("leased_until"),
        waiting=Count("pk", filter=Q(leased_until=None)),
        since=Min("due_at"),
        place=Min("priority"),
    )
    about = ("submission", "run__track", "test_set")
    return show(
        request,
        "queue",
        benchmark,
        captions=CAPTIONS,
        kinds=kinds.order_by("place"),
        retried=owed.exclude(last_error="").select_related(*about)[:10],
        page=page_of(request, failed.select_related(*about)),
        droppable=failures.DROPPABLE,
        elsewhere=Job.objects.owed().exclude(benchmark=benchmark).count(),
    )


def _deal_with_failures(request: UserRequest, benchmark: Benchmark) -> None:
    by, wanted = request.user, request.POST.get("job", "")
    jobs = benchmark.jobs.all()
    if wanted:
        jobs = jobs.filter(pk=wanted) if wanted.isdecimal() else jobs.none()
    if posted(request, "requeue"):
        with reported(request, "It is back in the queue."):
            failures.requeue(by=by, benchmark=benchmark, jobs=jobs)
    elif posted(request, "drop") and wanted and (job := jobs.first()):
        with reported(request, "The job has been dropped."):
            failures.drop(by=by, job=job)
