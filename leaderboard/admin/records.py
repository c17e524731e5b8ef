from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from leaderboard.admin.base import ReadOnly, console_link, for_each, owner, owners_site
from leaderboard.domain.organising import failures
from leaderboard.models import Benchmark, Job, LogEntry, Submission, TestSet


@admin.register(Benchmark, site=owners_site)
class BenchmarkAdmin(ReadOnly):
    list_display = ["slug", "built_in", "opens_at", "closes_at", "revealed_at", "console"]
    also_shown = ["organisers"]

    def console(self, benchmark: Benchmark) -> str:
        return console_link("console-benchmark", benchmark.slug)


@admin.register(TestSet, site=owners_site)
class TestSetAdmin(ReadOnly):
    list_display = ["file_name", "version", "live", "benchmark", "status", "items", "console"]
    list_filter = ["benchmark", "status"]
    also_shown = ["labels", "private_share", "checksum", "created_at"]

    @admin.display(boolean=True)
    def live(self, test_set: TestSet) -> bool:
        return test_set.live_tracks.exists()

    def console(self, test_set: TestSet) -> str:
        return console_link("console-test-set", test_set.pk)


@admin.register(Submission, site=owners_site)
class SubmissionAdmin(ReadOnly):
    list_display = ["name", "benchmark", "team", "created_at", "visibility", "sanction", "console"]
    list_filter = ["benchmark", "visibility", "sanction"]
    search_fields = ["name", "team__name"]
    ordering = ["-created_at"]
    also_shown = ["sanction_reason", "baseline", "verified", "final", "withdrawn_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Submission]:
        return Submission.objects.entries()

    def console(self, submission: Submission) -> str:
        return console_link("console-submission", submission.pk)


@admin.register(Job, site=owners_site)
class JobAdmin(ReadOnly):
    list_display = ["kind", "benchmark", "submission", "due_at", "crashes", "failed", "last_error"]
    list_filter = ["failed", "kind", "benchmark"]
    list_select_related = ["benchmark", "submission"]
    actions = ["requeue"]

    @admin.action(description="Requeue, if failed")
    def requeue(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        def again(job: Job) -> None:
            failures.requeue(
                by=owner(request), benchmark=job.benchmark, jobs=jobs.filter(pk=job.pk)
            )

        for_each(request, jobs, again)


@admin.register(LogEntry, site=owners_site)
class LogAdmin(ReadOnly):
    list_display = ["at", "actor", "action", "benchmark", "summary"]
    also_shown = ["kept_text"]
    list_filter = ["benchmark", "action"]
    list_select_related = ["benchmark"]
    search_fields = ["actor", "detail"]
