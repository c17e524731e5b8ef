"""Importing gold. A test set changes no table until it is staged and switched to."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import IO, Any

from django.conf import settings
from django.core.files import File
from django.db import transaction
from django.db.models import Max, QuerySet

from leaderboard import storage
from leaderboard.domain import audit, disclosure, queue
from leaderboard.domain.gold import lost_files
from leaderboard.domain.locks import locked
from leaderboard.models import Benchmark, Job, TestSet, Track, User
from scoring.benchmarks.paths import setting_named
from scoring.errors import Refusal, listing
from scoring.files.limits import size_text
from scoring.scorer import SCORER_VERSION
from scoring.task import is_range

STORED_FILES = ("stored_name", "sample_stored_name", "packs__stored_name")


def choose_tracks(
    benchmark: Benchmark, *, languages: Sequence[str] = (), settings: Sequence[str] = ()
) -> list[Track]:
    """A benchmark's tracks, narrowed to the given languages and settings, if any."""
    definition = benchmark.definition
    tracks = benchmark.tracks.all()
    if languages:
        tracks = tracks.filter(language__in=[definition.language(c).code for c in languages])
    if settings:
        tracks = tracks.filter(setting__in=[setting_named(definition, name) for name in settings])
    if not tracks:
        raise Refusal(f"{listing(languages)} takes no part in {listing(settings)}.")
    return list(tracks)


def add(
    *,
    by: User | None,
    benchmark: Benchmark,
    file: "File[bytes]",
    file_name: str,
    tracks: Sequence[Track],
    labels: str | None = None,
    private_share: float | None = None,
    score_range: tuple[float, float] | None = None,
    generated: bool = False,
) -> TestSet:
    """Store a gold file for a worker to read. Options left out are those of the live test set."""
    disclosure.require_organiser(by, benchmark)
    if not tracks or any(track.benchmark_id != benchmark.pk for track in tracks):
        raise Refusal(f"Choose at least one track of {benchmark} for the test set to serve.")
    if file.size > settings.LIMITS.upload_bytes:
        limit = size_text(settings.LIMITS.upload_bytes)
        raise Refusal(f"{file_name} is over the limit of {limit}. Compress it.")
    options = _options(benchmark, tracks, labels, private_share, score_range)
    stored = storage.store("gold", file)
    with locked(benchmark.pk):
        test_set = TestSet.objects.create(
            benchmark=benchmark,
            stored_name=stored.name,
            file_name=file_name,
            checksum=stored.checksum,
            scorer_version=SCORER_VERSION,
            generated=generated,
            **options,
        )
        test_set.tracks.set(tracks)
        queue.add(Job.Kind.READ_GOLD, benchmark, [{"test_set": test_set}])
        terms = [f"{test_set.labels} labels", f"private share {test_set.private_share:g}"]
        terms += [f"range {low:g} to {high:g}" for low, high in filter(None, [test_set.scale])]
        scope = benchmark.definition.scope_of([(each.setting, each.language) for each in tracks])
        terms += [f"for {scope}"] * bool(scope)
        detail = ", ".join([file_name, *terms, f"sha256 {stored.checksum}"])
        audit.record(by=by, benchmark=benchmark, action="import gold", detail=detail, on=test_set)
    return test_set


def record_reading(test_set: TestSet, found: dict[str, Any]) -> None:
    """Keep what the worker found: the fields of the preview, or `errors`."""
    status = TestSet.Status.REFUSED if found.get("errors") else TestSet.Status.READY
    TestSet.objects.filter(pk=test_set.pk).update(status=status, progress=1, **found)


def discard(*, by: User | None, test_set: TestSet, reason: str = "") -> None:
    """Delete a draft and its files. What has been staged once is a version, and stays."""
    disclosure.require_organiser(by, test_set.benchmark)
    with locked(test_set.benchmark_id) as benchmark:
        drafts = TestSet.objects.filter(pk=test_set.pk, version=None)
        files = set(chain(*drafts.values_list(*STORED_FILES)))
        if not files:
            raise Refusal("Only a draft can be discarded. A version stays, so that it can return.")
        detail = f"{test_set.file_name}, sha256 {test_set.checksum}" + f": {reason}" * bool(reason)
        audit.record(by=by, benchmark=benchmark, action="discard draft", detail=detail, on=test_set)
        drafts.delete()
        for name in filter(None, files):
            transaction.on_commit(partial(storage.discard, name))


def download(*, by: User, test_set: TestSet) -> IO[bytes]:
    """The gold file as it was imported. This is the one way to it, and is logged."""
    benchmark = test_set.benchmark
    disclosure.require_organiser(by, benchmark)
    if lost_files.is_lost(test_set):
        raise Refusal("The storage lacks this file, so it cannot be downloaded.")
    file = storage.open_stored(test_set.stored_name)
    detail = f"{test_set}, {test_set.file_name}"
    audit.record(by=by, benchmark=benchmark, action="download gold", detail=detail, on=test_set)
    return file


def live(benchmark: Benchmark) -> QuerySet[TestSet]:
    return TestSet.objects.filter(pk__in=benchmark.tracks.values("test_set"))


def live_but_lost(benchmark: Benchmark) -> list[TestSet]:
    return list(filter(lost_files.is_lost, live(benchmark).order_by("version")))


def scales(benchmark: Benchmark) -> list[str]:
    """The range of scores, in words. Where the tracks differ, each with its languages."""
    languages: dict[tuple[float, float], dict[str, None]] = defaultdict(dict)
    for track in benchmark.tracks.select_related("test_set__benchmark"):
        if track.test_set and track.test_set.scale:
            languages[track.test_set.scale][track.language] = None
    return [
        f"{low:g} to {high:g}" + f" in {', '.join(codes)}" * (len(languages) > 1)
        for (low, high), codes in languages.items()
    ]


def stage_of(test_set: TestSet) -> str:
    """Where it stands on its way: reading, refused or draft; rescoring, rescored or switching;
    and then live or retired.
    """
    if test_set.status != TestSet.Status.READY:
        return test_set.status
    if test_set.version is None:
        return "draft"
    if not test_set.staged_tracks.exists():
        return "live" if test_set.live_tracks.exists() else "retired"
    if test_set.jobs.filter(kind=Job.Kind.RESCORE).exists():
        return "rescoring"
    return "switching" if test_set.switch_asked_by else "rescored"


def undecided(benchmark: Benchmark) -> list[TestSet]:
    """Those that wait for an organiser to make them live, or to give them up."""
    return [x for x in benchmark.test_sets.all() if stage_of(x) in ("draft", "rescored")]


def predecessor(benchmark: Benchmark, tracks: Sequence[Track] = ()) -> TestSet | None:
    """The live test set whose options a new one on these tracks takes by default."""
    current = live(benchmark).order_by("-private_share", "-version")
    return current.filter(live_tracks__in=tracks).first() or current.first()


def model_for_correction(corrected: TestSet) -> TestSet:
    """Whose options to offer. A draft's suit an immediate retry, and must not undo later gold's."""
    current = predecessor(corrected.benchmark, list(corrected.tracks.all()))
    is_overtaken = current and corrected.version is None and current.pk > corrected.pk
    return current if current and is_overtaken else corrected


def replaced_by(test_set: TestSet) -> QuerySet[TestSet]:
    """The other test sets that are live on this one's tracks."""
    return TestSet.objects.filter(pk__in=test_set.tracks.values("test_set")).exclude(pk=test_set.pk)


def staged_rivals(test_set: TestSet) -> QuerySet[TestSet]:
    """The other test sets that await a switch on the tracks which this one would take."""
    awaited = test_set.tracks.exclude(test_set=test_set).values("next_test_set")
    return TestSet.objects.filter(pk__in=awaited).exclude(pk=test_set.pk)


def live_twin(test_set: TestSet) -> TestSet | None:
    """The test set that serves all of this one's tracks already, from the same file and options."""
    same = ("checksum", "labels", "private_share", "task", "scorer_version")
    for other in replaced_by(test_set):
        serves_all = not test_set.tracks.exclude(test_set=other).exists()
        if serves_all and all(getattr(other, name) == getattr(test_set, name) for name in same):
            return other
    return None


def number(test_set: TestSet) -> None:
    """Give a test set the next version, under the benchmark's lock, unless it has one."""
    if test_set.version is None:
        latest = test_set.benchmark.test_sets.aggregate(version=Max("version", default=0))
        test_set.version = latest["version"] + 1
        test_set.save(update_fields=["version"])


def _options(
    benchmark: Benchmark,
    tracks: Sequence[Track],
    labels: str | None,
    private_share: float | None,
    score_range: tuple[float, float] | None,
) -> dict[str, Any]:
    if labels not in (None, *TestSet.Labels.values):
        raise Refusal(f"Labels are {' or '.join(TestSet.Labels.values)}, not {labels}.")
    if score_range and benchmark.definition.task.kind != "similarity":
        raise Refusal(f"A range is for similarity scores, and {benchmark} has none. Leave it out.")
    if private_share is not None and not 0 <= private_share < 1:
        raise Refusal(f"The private share is {private_share}. It must be from 0 to below 1.")
    if score_range and not is_range(*score_range):
        raise Refusal("The range needs a low end that is below its high end.")
    given = {"labels": labels, "private_share": private_share, "score_range": score_range}
    # A corrected gold that lost its private share by an oversight would publish private labels.
    earlier = predecessor(benchmark, tracks)
    inherited = {name: getattr(earlier, name) for name in given} if earlier else {}
    return inherited | {name: value for name, value in given.items() if value is not None}
