"""Installing and updating benchmarks from their definitions."""

import hashlib
from collections.abc import Iterator

from django.core.exceptions import PermissionDenied
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Count, Exists, OuterRef, QuerySet

from leaderboard.domain import audit, disclosure, queue
from leaderboard.domain.locks import locked, mark_changed
from leaderboard.models import Benchmark, Job, Run, Standing, Table, TestSet, Track, User
from scoring.benchmarks import built_in
from scoring.benchmarks.definition import Definition, parse_definition
from scoring.errors import Refusal, counted, listing

UPDATE = "update definition"


class Overtaken(Refusal):
    """An edit of a definition that has been changed since."""


class Costly(Refusal):
    """A definition that would cost gold or standings, from someone who may not know."""


_ADD = "add benchmark"


def find(slug: str) -> Benchmark:
    # A title may be the slug in capitals.
    if benchmark := Benchmark.objects.filter(slug=slug.lower()).first():
        return benchmark
    known = ", ".join(Benchmark.objects.values_list("slug", flat=True))
    raise Refusal(f"There is no benchmark {slug!r}. This site has: {known}.")


def in_order() -> QuerySet[Benchmark]:
    """Those without gold come last."""
    served = Track.objects.filter(benchmark=OuterRef("pk")).exclude(test_set=None)
    return Benchmark.objects.order_by(Exists(served).desc(), "pk")


def may_add(user: User) -> bool:
    return user.is_superuser or user.organised.exists()


def add(*, by: User | None, source: str) -> Benchmark:
    """Add a benchmark, which its author then organises."""
    if by and not may_add(by):
        raise PermissionDenied("Only organisers may add a benchmark.")
    slug = parse_definition(source).slug
    with transaction.atomic():
        benchmark, new = Benchmark.objects.get_or_create(slug=slug, defaults={"source": source})
        if not new:
            raise Refusal(f"slug: this site has a benchmark {slug} already. Choose another.")
        if by:
            benchmark.organisers.add(by)
        audit.record(by=by, benchmark=benchmark, action=_ADD, detail=slug)
        return _define(benchmark.pk, source, built_in=False)


def edition(benchmark: Benchmark) -> str:
    """Changes whenever the definition's text does."""
    return hashlib.sha256(benchmark.source.encode()).hexdigest()


def update(
    *, by: User | None, benchmark: Benchmark, source: str, based_on: str = "", sure: bool = True
) -> Benchmark:
    """Redefine a benchmark. A built-in one then stops following releases.

    `based_on` is the edition that was edited, so that nobody undoes a change unawares.
    """
    disclosure.require_organiser(by, benchmark)
    new = parse_definition(source)
    if new.slug != benchmark.slug:
        raise Refusal(f"slug: it must stay {benchmark.slug}, since links and results rest on it.")
    with locked(benchmark.pk) as current:
        if source == current.source:
            return current
        detail = changes(current, new)
        if based_on not in ("", edition(current)):
            raise Overtaken(
                "The definition has changed since you opened this page, so nothing was saved. Your "
                f"text is kept below, and differs from it in: {detail}. Open the Definition tab in "
                "another window to see it. Saving again replaces it."
            )
        if not sure and (costs := cautions(current, new)):
            raise Costly(*costs, "Nothing is saved yet. If you are sure, tick the box at the end.")
        detail += f"\n{current.source}"  # Nothing else keeps it
        audit.record(by=by, benchmark=benchmark, action=UPDATE, detail=detail)
        return _define(benchmark.pk, source, built_in=False)


def changes(benchmark: Benchmark, new: Definition) -> str:
    changed = [
        field.alias or name
        for name, field in Definition.model_fields.items()
        if getattr(new, name) != getattr(benchmark.definition, name)
    ]
    return ", ".join(changed) or "comments or layout"


def saved_in_console_by(benchmark: Benchmark) -> str:
    """Who saved the present text, unless it came from a file."""
    last = benchmark.log.filter(action__in=[_ADD, UPDATE]).first()
    return last.actor if last and last.actor != audit.actor_name(None) else ""


def cautions(benchmark: Benchmark, new: Definition) -> list[str]:
    """What a new definition would cost. Ask before the update."""
    _refuse_to_orphan(benchmark, new)  # Nobody is asked about what cannot be done
    return list(filter(None, [_lost_gold(benchmark, new), _lost_standings(benchmark, new)]))


def _lost_gold(benchmark: Benchmark, new: Definition) -> str:
    served = benchmark.tracks.exclude(test_set=None).values_list("setting", "language")
    if lost := {*served} - {*new.tracks}:
        scope = benchmark.definition.scope_of(lost) or "every language and setting loses some"
        return (
            f"This removes {counted(len(lost), 'track')} with live gold: {scope}. "
            "A track that returns needs its gold imported again. See too that the summary, the "
            "description and the rules still hold."
        )
    return ""


def _lost_standings(benchmark: Benchmark, new: Definition) -> str:
    standings = Standing.objects.filter(table__benchmark=benchmark, table__private=False)
    standings = standings.filter(disclosure.listed("submission__"))
    dropped, lacking = set(), set()
    for setting, code in _changed_averages(benchmark.definition, new):
        rows = standings.filter(table__setting=setting)
        for language in new.tables.get((setting, code), ()):
            complete = rows.filter(table__language=language).values("submission")
            left = rows.filter(table__language=code).exclude(submission__in=complete)
            if found := set(left.values_list("submission", flat=True)):
                dropped |= found
                lacking.add(language)
    if not dropped:
        return ""
    return (
        "An average ranks only those who have all its languages. It loses "
        f"{counted(len(dropped), 'submission')} with no runs in {listing(sorted(lacking))}. "
        "Undoing the change restores it."
    )


def install_built_ins(**_: object) -> None:
    """Add the built-in benchmarks, and update those that no organiser has redefined."""
    if migrations_are_pending():
        return
    # The benchmark with the most tracks leads the home page.
    sources = [path.read_text("utf-8") for path in built_in().values()]
    for source in sorted(sources, key=lambda source: -len(parse_definition(source).tracks)):
        with transaction.atomic():
            benchmark, new = Benchmark.objects.get_or_create(
                slug=parse_definition(source).slug, defaults={"source": source, "built_in": True}
            )
            if new or (benchmark.built_in and benchmark.source != source):
                _define(benchmark.pk, source, built_in=True)


def migrations_are_pending() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _define(benchmark_id: int, source: str, *, built_in: bool) -> Benchmark:
    definition = parse_definition(source)
    with locked(benchmark_id) as benchmark:
        _refuse_to_orphan(benchmark, definition)
        benchmark.source, benchmark.built_in = source, built_in
        benchmark.save(update_fields=["source", "built_in"])
        _match_tracks_and_tables(benchmark)
        if benchmark.submissions.exists():
            benchmark.jobs.waiting().filter(kind=Job.Kind.REBUILD).delete()
            queue.add(Job.Kind.REBUILD, benchmark, [{}])
        mark_changed(benchmark_id)
    return benchmark


def _refuse_to_orphan(benchmark: Benchmark, new: Definition) -> None:
    if problems := list(_orphaned_results(benchmark, new)):
        raise Refusal(*problems)


def _orphaned_results(benchmark: Benchmark, new: Definition) -> Iterator[str]:
    entries = benchmark.submissions.entries()
    read = benchmark.test_sets.exclude(status=TestSet.Status.REFUSED)
    if new.task != benchmark.definition.task and read.exists():
        remedy = "" if read.exclude(version=None).exists() else " Discard the drafts first."
        yield f"task: it cannot change, because test sets were read by it.{remedy}"
    used = benchmark.tracks.filter(runs__submission__in=entries).distinct()
    if lost := [str(t) for t in used if (t.setting, t.language) not in new.tracks]:
        yield f"languages, settings: these tracks have runs, so they must stay: {'; '.join(lost)}."
    if benchmark.revealed_at and new.primary != benchmark.definition.primary:
        yield "metrics: the first cannot change, because it decided the final ranking."
    for setting, code in _changed_averages(benchmark.definition, new):
        final = benchmark.tables.filter(setting=setting, language=code, private=True)
        if benchmark.revealed_at and final.filter(standings__isnull=False).exists():
            yield (
                f"languages: the average “{code}” in {setting} must keep its languages, because "
                "its final ranking is out."
            )
    finals = entries.filter(final=True, withdrawn_at=None).values("team").annotate(n=Count("pk"))
    if new.finals.count < benchmark.definition.finals.count and finals.filter(
        n__gt=new.finals.count
    ):
        yield f"finals.count: some teams have more than {new.finals.count} final submissions."
    yield from _orphaned_declarations(benchmark, new)


def _changed_averages(old: Definition, new: Definition) -> list[tuple[str, str]]:
    return [
        key
        for key, languages in old.tables.items()
        if key not in old.tracks and set(languages) != set(new.tables.get(key, ()))
    ]


def _orphaned_declarations(benchmark: Benchmark, new: Definition) -> Iterator[str]:
    kept = {declaration.key: declaration for declaration in new.declarations}
    declared = list(benchmark.submissions.entries().values_list("declarations", flat=True))
    for old in benchmark.definition.declarations:
        values = {each[old.key] for each in declared if old.key in each}
        if values and (old.key not in kept or kept[old.key].kind != old.kind):
            yield f"declarations: submissions state {old.key}, so it must stay, as a {old.kind}."
        elif values and old.choices and (lost := sorted(values - set(kept[old.key].choices))):
            yield f"declarations: submissions state {old.key} as {lost[0]}, so that must stay."


def _match_tracks_and_tables(benchmark: Benchmark) -> None:
    definition = benchmark.definition
    for track in benchmark.tracks.all():
        if (track.setting, track.language) not in definition.tracks:
            Run.objects.filter(track=track, submission__check_only=True).delete()
            track.delete()
    for table in benchmark.tables.all():
        if (table.setting, table.language) not in definition.tables:
            table.delete()
    Track.objects.bulk_create(
        (Track(benchmark=benchmark, setting=s, language=code) for s, code in definition.tracks),
        ignore_conflicts=True,
    )
    Table.objects.bulk_create(
        (
            Table(benchmark=benchmark, setting=setting, language=code, private=private)
            for setting, code in definition.tables
            for private in (False, True)
        ),
        ignore_conflicts=True,
    )
