"""What `import-gold` does with the stored file: read it, rescore, switch, and say how it went."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click
from django.conf import settings
from django.db import Error, connection

from leaderboard.cli import asking, pack_beside
from leaderboard.cli.progress import progress_bar
from leaderboard.domain import disclosure
from leaderboard.domain.gold import lost_files, packs, preview, switching, test_sets
from leaderboard.domain.results.notation import score_text
from leaderboard.jobs import runner
from leaderboard.models import Run, Score, TestSet
from scoring.errors import Refusal, counted, shown

MISFITS_LISTED = 10
POLL_SECONDS = 1


def take_live(test_set: TestSet, file: Path) -> None:
    lost = len(lost_files.of_the_same_gold(test_set))
    _read(test_set)
    if lost:
        click.echo(f"The storage had lost {counted(lost, 'file')} of this gold, now put back.")
    if twin := test_sets.live_twin(test_set):
        others = twin.live_tracks.exclude(pk__in=test_set.tracks.all()).count()
        test_sets.discard(by=None, test_set=test_set, reason=f"it is live already, as {twin}")
        click.echo(f"{twin.benchmark}: this file is live already, as {twin}. No table changed.")
        gap = pack_beside.gap_warning(file, twin)
        if others:
            remedy = "" if gap else f" {packs.HOW_TO_CLOSE}"
            click.echo(f"It stays live on {counted(others, 'other track')} too.{remedy}")
        if gap:
            click.echo(f"Warning: {gap}", err=True)
        _record_pack(twin, file)
        _warn_of_recipe(twin)
        return
    _record_pack(test_set, file)
    if _preview(test_set, file) and _is_declined(test_set):
        test_sets.discard(by=None, test_set=test_set)
        raise Refusal("The tables did not switch, since you declined. Nothing changed.")
    before, unfit = _live_scores(test_set), _unfit_runs(test_set)
    _switch(test_set)
    _tell_of_largest_move(test_set, before, _live_scores(test_set))
    unfit_now = _unfit_runs(test_set)
    if returned := len(unfit - unfit_now):
        click.echo(f"It fits {counted(returned, 'run')} that had been unranked.")
    if dropped := len(unfit_now - unfit):
        click.echo(f"It unranks {counted(dropped, 'run')}.")
    _list_misfits(test_set)
    if unfit != unfit_now and not settings.MAIL_IS_CONFIGURED:
        click.echo("This command has no EMAIL_URL, so tell their teams yourself.", err=True)
    tracks = counted(test_set.live_tracks.count(), "track")
    click.echo(f"{test_set.benchmark}: {test_set} is live on {tracks}.")
    if bare := test_set.benchmark.tracks.filter(test_set=None).count():
        click.echo(
            f"Still without gold: {counted(bare, 'track')}. An average over any of them stays "
            "empty. Import theirs, or remove their languages from the definition, in the console."
        )
    _warn_of_recipe(test_set)


def _read(test_set: TestSet) -> None:
    row = TestSet.objects.filter(pk=test_set.pk)
    _work(test_set, "Reading", lambda: row.values_list("progress", flat=True).first() or 0)
    if not row.exists():
        raise Refusal("An organiser discarded this draft in the console. Nothing changed.")
    test_set.refresh_from_db()
    if test_set.status != TestSet.Status.READY:
        test_sets.discard(by=None, test_set=test_set)
        raise Refusal(*test_set.errors, "Nothing changed.")


def _record_pack(test_set: TestSet, file: Path) -> None:
    if said := pack_beside.record(file, test_set):
        click.echo(said)


def _warn_of_recipe(test_set: TestSet) -> None:
    """It comes last, since participants now have no way to the inputs."""
    pack = packs.pack_of(test_set)
    if pack and not pack.stored_name and (warning := packs.recipe_warning(test_set)):
        click.echo(f"Warning: {warning}", err=True)


def _preview(test_set: TestSet, file: Path) -> bool:
    """Whether it had a warning."""
    facts = dict(preview.facts(test_set))
    if replaced := test_sets.replaced_by(test_set).order_by("version"):
        facts["Replaces"] = ", ".join(map(str, replaced))
    width = max(map(len, facts))
    for caption, text in facts.items():
        click.echo(f"{caption:<{width}}  {text}")
    warnings = [*test_set.flaws, *preview.cautions(test_set), packs.loss_warning(test_set)]
    warnings.append(pack_beside.gap_warning(file, test_set))
    for warning in filter(None, warnings):
        click.echo(f"Warning: {warning}", err=True)
    return any(warnings)


def _is_declined(test_set: TestSet) -> bool:
    scored = test_set.tracks.filter(runs__status=Run.Status.SCORED)
    return scored.exists() and asking.is_declined("Rescore the entries, and switch the tables?")


def _switch(test_set: TestSet) -> None:
    def part_rescored() -> float:
        done, total = switching.rescoring_progress(test_set)
        return done / (total + 1)  # The switch itself is the last step

    switching.stage(by=None, test_set=test_set, switch_when_ready=True)
    try:
        _work(test_set, "Rescoring", part_rescored)
    except KeyboardInterrupt:
        raise Refusal(f"Interrupted. The site's worker will take {test_set} live.") from None
    if test_set.tracks.exclude(test_set=test_set).exists():
        failed = test_set.jobs.filter(failed=True)
        cause = "an organiser called the switch off, or replaced it, meanwhile."
        if job := failed.first():
            cause = (
                f"{counted(failed.count(), 'job')} failed ({job.last_error}). Requeue them in "
                "the console's queue, or drop them, which unranks their runs. It then goes live."
            )
        raise Refusal(f"The tables did not switch to {test_set}, because {cause}")


def _live_scores(test_set: TestSet) -> dict[int, float]:
    """By run, the primary metric on the public share of its tracks."""
    key = test_set.benchmark.definition.primary.key
    scores = Score.objects.filter(
        disclosure.ON_LIVE_TEST_SET, private=False, run__track__in=test_set.tracks.all()
    )
    standing = scores.filter(run__submission__sanction="", run__submission__withdrawn_at=None)
    pairs = standing.values_list("run", "metrics").iterator()
    return {run: metrics[key] for run, metrics in pairs if metrics.get(key) is not None}


def _unfit_runs(test_set: TestSet) -> set[int]:
    """Those of its tracks that do not fit the gold that is live now."""
    unfit = Score.objects.misfits().filter(
        disclosure.ON_LIVE_TEST_SET,
        run__track__in=test_set.tracks.all(),
        run__submission__withdrawn_at=None,
    )
    return set(unfit.values_list("run", flat=True))


def _tell_of_largest_move(
    test_set: TestSet, before: dict[int, float], after: dict[int, float]
) -> None:
    """The wrong gold may fit every run, and show in the scores alone."""
    moves = {run: abs(after[run] - before[run]) for run in before.keys() & after.keys()}
    if moves:
        run = Run.objects.get(pk=max(moves, key=moves.__getitem__))
        old, new = (score_text(disclosure.rounded(each[run.pk])) for each in (before, after))
        title = test_set.benchmark.definition.primary.title
        moved = f"{title} moved most for {shown(run.submission)} ({run}): from {old} to {new}."
        click.echo(moved if old != new else f"Of the runs that fit, no {title} has moved.")


def _list_misfits(test_set: TestSet) -> None:
    misfits = switching.misfits(test_set)
    if count := misfits.count():
        click.echo(f"Warning: it does not fit {counted(count, 'run')}, now unranked:", err=True)
    for score in misfits[:MISFITS_LISTED]:
        entry = score.run.submission
        whose = f"{shown(entry)}, by {shown(entry.team)} ({score.run})"
        click.echo(f"  {whose}: {score.errors[0]}", err=True)
    if count > MISFITS_LISTED:
        click.echo(f"  and {count - MISFITS_LISTED:,} more, which the console lists", err=True)
    if count:
        click.echo("Nothing is lost: the console can switch back to an earlier version.", err=True)


def _work(test_set: TestSet, description: str, part_done: Callable[[], float]) -> None:
    """See a test set's jobs through. Any worker may hold them, so the bar follows the database."""
    ended = threading.Event()

    def follow() -> None:
        with progress_bar(description) as advance, suppress(Error):
            while not ended.wait(POLL_SECONDS):
                advance(part_done())
        connection.close()

    follower = threading.Thread(target=follow)
    follower.start()
    try:
        runner.see_through(test_set.jobs.all())
    finally:
        ended.set()
        follower.join()
