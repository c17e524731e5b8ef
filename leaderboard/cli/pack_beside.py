"""Finds the input pack that `prepare` wrote beside a gold file."""

from contextlib import suppress
from pathlib import Path

from django.core.files import File

from leaderboard.domain.gold import packs
from leaderboard.models import Benchmark, Run, TestSet
from scoring.errors import Refusal
from scoring.kits import layout
from scoring.kits.catalogue import KITS
from scoring.kits.manifest import Manifest, read_manifest


def require_same_task(gold: Path, benchmark: Benchmark) -> None:
    """Class labels would pass for similarity scores."""
    if manifest := _readable_manifest(gold):
        packs.require_same_task(manifest, benchmark)


def gap_warning(gold: Path, test_set: TestSet) -> str:
    manifest = _readable_manifest(gold)
    return packs.gap_warning(manifest, test_set) if manifest else ""


def record(gold: Path, test_set: TestSet) -> str:
    """Record it with the test set, and say what came of that, if anything.

    Only the manifest: handing out the files is the organiser's decision.
    """
    if not (path := _manifest_beside(gold)):
        return ""
    present, kit = packs.pack_of(test_set), KITS.get(test_set.benchmark.slug)
    try:
        with path.open("rb") as file:
            manifest = read_manifest(file, path.name)
        if present and present.checksum == manifest.checksum:
            return ""
        if present and present.stored_name:
            raise Refusal("Another one is on offer for download. Replace that in the console.")
        if present and test_set.tracks.filter(runs__status=Run.Status.SCORED).exists():
            raise Refusal(
                f"Entries may rest on the present one, from “{present.command}”, and would not "
                "compare with those made from this one. To replace it anyway, use the console."
            )
        terms = present.terms if present else kit.terms if kit else ""
        with path.open("rb") as file:
            packs.attach(
                by=None, test_set=test_set, file=File(file), file_name=path.name, terms=terms
            )
    except (Refusal, OSError) as error:
        return f"The input pack in {path.parent} was not recorded. {error}"
    command = ", and the pack's command," * packs.shows_command(test_set)
    return (
        f"The input pack has the checksum {manifest.checksum}. The benchmark's page shows that"
        f"{command} while this gold is live."
    ) + (f" It replaces the pack from “{present.command}”." if present else "")


def _readable_manifest(gold: Path) -> Manifest | None:
    if path := _manifest_beside(gold):
        with suppress(Refusal, OSError), path.open("rb") as file:  # `record` tells of a fault
            return read_manifest(file, path.name)
    return None


def _manifest_beside(gold: Path) -> Path | None:
    folder = gold.resolve().parent
    path = folder.parent / layout.PUBLIC / layout.MANIFEST
    return path if folder.name == layout.PRIVATE and path.is_file() else None
