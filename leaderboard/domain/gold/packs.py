"""Input packs: organisers record or attach one, and participants build or download it."""

from dataclasses import dataclass
from functools import partial
from typing import IO, cast

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.core.files import File
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from leaderboard import storage
from leaderboard.domain import audit, disclosure
from leaderboard.domain.gold import orders
from leaderboard.domain.locks import locked, mark_changed
from leaderboard.domain.organising import schedule
from leaderboard.models import Benchmark, Pack, PackAcceptance, TestSet, Track, User
from scoring.errors import Refusal, counted, shown
from scoring.files.limits import size_text
from scoring.kits.archive import inspect
from scoring.kits.catalogue import KITS
from scoring.kits.manifest import Manifest

HOW_TO_CLOSE = "To close a language with no runs, remove it from the definition, in the console."


@dataclass(frozen=True)
class Offer:
    """The pack of a live test set. It is the same for every viewer."""

    pack: Pack
    version: int | None
    tracks: list[Track]
    serves_all: bool
    command: str


def pack_of(test_set: TestSet) -> Pack | None:
    """Its own pack, or that of a test set with the same items in the same order, earlier first."""
    fitting = Q(test_set=test_set)
    if test_set.ids_checksum:
        fitting |= Q(
            Q(test_set__lt=test_set.pk) | Q(test_set__version__isnull=False),
            test_set__ids_checksum=test_set.ids_checksum,
            test_set__tracks__in=test_set.tracks.all(),
        )
    found = Pack.objects.filter(fitting).select_related("test_set").order_by("-test_set_id", "-pk")
    nearest = sorted(found, key=lambda each: each.test_set_id > test_set.pk)
    latest = next((each for each in nearest if not orders.changes(test_set, each.test_set)), None)
    # A removal stands: it does not bring an older pack back.
    return latest if latest and not latest.removed_at else None


def loss_warning(test_set: TestSet) -> str:
    """Says that a test set lacks the pack which its tracks had before; empty if it does not."""
    earlier = Pack.objects.filter(
        Q(test_set__lt=test_set.pk) | Q(test_set__in=test_set.tracks.values("test_set")),
        test_set__tracks__in=test_set.tracks.all(),
        removed_at=None,
    ).last()
    if earlier is None or pack_of(test_set) or test_set.packs.exists():
        return ""
    differs = "another order" if orders.changes(test_set, earlier.test_set) else "other items"
    return (
        f"The {earlier} has {differs} than this test set, so participants are not offered it "
        "while this one is live. This one needs a pack of its own."
    )


def shows_command(test_set: TestSet) -> bool:
    """Never for held-out labels: the command writes them too."""
    return bool(test_set.labels != TestSet.Labels.HELD_OUT)


def recipe_warning(test_set: TestSet) -> str:
    """Says that held-out labels can be rebuilt from the source; empty if they are public."""
    if shows_command(test_set):
        return ""
    return (
        "The labels are declared held out, so only organisers see the “polyboard prepare” command: "
        "it rebuilds them, private share and all, for anyone who has its source files. If those "
        "are public, import the gold with public labels. If not, keep them private and offer the "
        "pack as a zip, whose README and manifest do name the command."
    )


def gap_warning(manifest: Manifest, test_set: TestSet) -> str:
    """Says that a pack lacks inputs for tracks of a test set; empty if it does not."""
    served = set(test_set.tracks.values_list("setting", "language"))
    if not (lacking := served - set(manifest.tracks)):
        return ""
    with_gold = test_set.benchmark.tracks.exclude(test_set=None).values_list("setting", "language")
    narrowing = "An import for the pack's languages and settings alone keeps them from having gold."
    remedy = f"{narrowing} " * (not lacking <= set(with_gold)) + HOW_TO_CLOSE
    return (
        f"The input pack has no inputs for {len(lacking)} of this gold's tracks. They take "
        f"uploads all the same. {remedy}"
    )


def usual_command(benchmark: Benchmark) -> str:
    """For want of a recorded pack. It writes the gold too, so held-out labels get none."""
    kit = KITS.get(benchmark.slug)
    held_out = benchmark.tracks.filter(
        test_set__labels=TestSet.Labels.HELD_OUT, test_set__generated=False
    )
    return kit.usual_command if kit and not held_out.exists() else ""


def offers(benchmark: Benchmark) -> list[Offer]:
    tracks = list(benchmark.tracks.exclude(test_set=None))
    found = []
    for test_set in benchmark.test_sets.filter(pk__in={track.test_set_id for track in tracks}):
        if pack := pack_of(test_set):
            served = [track for track in tracks if track.test_set_id == test_set.pk]
            command = pack.command if shows_command(test_set) else ""
            found.append(Offer(pack, test_set.version, served, len(served) == len(tracks), command))
    return found


def find_offered(benchmark: Benchmark, pk: int) -> Pack | None:
    return next((offer.pack for offer in offers(benchmark) if offer.pack.pk == pk), None)


def attach(
    *, by: User | None, test_set: TestSet, file: "File[bytes]", file_name: str, terms: str = ""
) -> str:
    """Record a pack from its manifest or, given a zip of it, offer that for download too.

    Returns its `gap_warning`, which only the manifest can tell.
    """
    disclosure.require_organiser(by, test_set.benchmark)
    if test_set.status != TestSet.Status.READY:
        raise Refusal("A pack can only be added to a test set that has been read.")
    if file.size > settings.LIMITS.upload_bytes:
        limit = size_text(settings.LIMITS.upload_bytes)
        raise Refusal(f"{shown(file_name)} is over the limit of {limit}. Send its manifest alone.")
    manifest, has_files = inspect(cast(IO[bytes], file), file_name, settings.LIMITS)
    _require_fit(manifest, test_set)
    pack = Pack(test_set=test_set, command=manifest.command, checksum=manifest.checksum)
    pack.terms = _checked_terms(terms, needed=has_files)
    if has_files:
        stored = storage.store("packs", file)
        pack.stored_name, pack.size = stored.name, stored.size
    with locked(test_set.benchmark_id):
        for old in test_set.packs.filter(removed_at=None):
            _retire(old)
        pack.save()
        _log(by, pack, "attach pack" if has_files else "record pack")
    return gap_warning(manifest, test_set)


def change_terms(*, by: User | None, pack: Pack, terms: str) -> Pack:
    """Whoever accepted the old terms must accept the new before the next download."""
    disclosure.require_organiser(by, pack.test_set.benchmark)
    with locked(pack.test_set.benchmark_id):
        _require_current(pack)
        terms = _checked_terms(terms, needed=bool(pack.stored_name))
        if terms == pack.terms:
            return pack
        Pack.objects.filter(pk=pack.pk).update(removed_at=timezone.now(), stored_name="")
        kept = {
            name: getattr(pack, name) for name in ("command", "checksum", "stored_name", "size")
        }
        changed = Pack.objects.create(test_set=pack.test_set, terms=terms, **kept)
        _log(by, changed, "change pack terms")
    return changed


def remove(*, by: User | None, pack: Pack) -> None:
    """Delete the files. Who accepted the terms stays on record."""
    disclosure.require_organiser(by, pack.test_set.benchmark)
    with locked(pack.test_set.benchmark_id):
        _require_current(pack)
        _retire(pack)
        _log(by, pack, "remove pack")


def why_no_download(viewer: disclosure.Viewer, pack: Pack) -> str:
    """Empty if accepting the terms is all that it takes."""
    benchmark = pack.test_set.benchmark
    if not pack.stored_name:
        return "This pack is not for download. Build it from your own copy of the data."
    now = timezone.now()
    is_early = benchmark.opens_at and now < benchmark.opens_at
    if is_early and not disclosure.is_organiser(viewer, benchmark):
        return f"{schedule.why_closed(benchmark, now)} The pack can be downloaded from then on."
    return ""


def has_accepted(viewer: disclosure.Viewer, pack: Pack) -> bool:
    return isinstance(viewer, User) and pack.acceptances.filter(user=viewer).exists()


def accept_terms(*, by: User, pack: Pack) -> None:
    if reason := why_no_download(by, pack):
        raise Refusal(reason)
    PackAcceptance.objects.get_or_create(pack=pack, user=by)


def download(*, by: User, pack: Pack) -> IO[bytes]:
    if reason := why_no_download(by, pack):
        raise PermissionDenied(reason)
    if not has_accepted(by, pack):
        raise PermissionDenied("Accept the pack's terms before you download it.")
    return storage.open_stored(pack.stored_name)


def require_same_task(manifest: Manifest, benchmark: Benchmark) -> None:
    """Not the same slug: a second round has its own, and uses the first one's kit."""
    if manifest.kind != benchmark.definition.task.kind:
        raise Refusal(
            f"This was prepared for {manifest.benchmark}, a {manifest.kind} task, and "
            f"{benchmark.slug} is a {benchmark.definition.task.kind} task."
        )


def _require_fit(manifest: Manifest, test_set: TestSet) -> None:
    require_same_task(manifest, test_set.benchmark)
    if manifest.ids_checksum != test_set.ids_checksum:
        raise Refusal(
            f"This pack of {manifest.benchmark} has {counted(manifest.items, 'test item')}, and "
            f"they are not the {test_set.items:,} of this test set. Take the pack and the gold "
            "from one run of “polyboard prepare”."
        )


def _checked_terms(terms: str, *, needed: bool) -> str:
    terms = terms.replace("\r\n", "\n").strip()
    if needed and not terms:
        raise Refusal("State the terms that participants accept before they download the pack.")
    return terms


def _require_current(pack: Pack) -> None:
    pack.refresh_from_db()
    if pack.removed_at:
        raise Refusal("This pack has been replaced or removed meanwhile.")


def _retire(pack: Pack) -> None:
    if pack.stored_name:
        transaction.on_commit(partial(storage.discard, pack.stored_name))
    Pack.objects.filter(pk=pack.pk).update(removed_at=timezone.now(), stored_name="")


def _log(by: User | None, pack: Pack, action: str) -> None:
    test_set = pack.test_set
    detail = f"{test_set}, checksum {pack.checksum}"
    audit.record(by=by, benchmark=test_set.benchmark, action=action, detail=detail, on=test_set)
    mark_changed(test_set.benchmark_id)
