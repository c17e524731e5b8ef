"""Runs a kit. What it writes appears whole, or not at all."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from typing import Any

from scoring.benchmarks import find_source
from scoring.benchmarks.definition import parse_definition
from scoring.errors import Refusal, listing, shown
from scoring.files.ids import Ids
from scoring.gold import load_gold
from scoring.kits import layout
from scoring.kits.draft import Draft
from scoring.kits.hashing import ids_checksum
from scoring.kits.kit import Contents, Kit, Method, Progress
from scoring.kits.manifest import FORMAT, Manifest, checksum_of, describe
from scoring.kits.pack import Pack


@dataclass(frozen=True)
class Prepared:
    manifest: Manifest
    gold: Path | None  # None if the source has no test labels.
    notes: list[str]
    only_languages: list[str]  # Empty if it has all of the benchmark's
    range: tuple[int, int] | None  # None if the scores keep to the benchmark's


def prepare(kit: Kit, out: Path, options: Mapping[str, Any], progress: Progress) -> Prepared:
    """Write `out/public`, the input pack, and `out/private`, the gold."""
    for side in (layout.PUBLIC, layout.PRIVATE):
        if (out / side).exists():
            raise Refusal(f"{out / side} exists already. Remove it, or choose another --out.")
    definition = parse_definition(find_source(kit.benchmark))
    with _staged(out) as folder:
        draft = Draft(folder, definition, progress)
        contents = kit.build(draft, **options)
        manifest = _manifest(kit, draft, contents, {**options, **contents.settled})
        _write_covers(kit, manifest, folder / layout.PUBLIC)
        gold = next((folder / layout.PRIVATE).glob("*"), None)
        if gold:
            draft.notes += load_gold(definition.task, gold, progress=progress("Checking")).flaws()
    codes = list(dict.fromkeys(language for _, language in manifest.tracks))
    only = codes if len(codes) < len(definition.languages) else []
    kept = gold and out / layout.PRIVATE / gold.name
    return Prepared(manifest, kept, draft.notes, only, contents.range)


def run_baseline(
    kit: Kit,
    method: Method,
    pack: Pack,
    out: Path,
    options: Mapping[str, Any],
    progress: Progress,
) -> list[Path]:
    """Write an entry into `out`, with each file's track and seed in its path."""
    if pack.benchmark != kit.benchmark:
        raise Refusal(f"This is a pack of {pack.benchmark}, not of {kit.benchmark}.")
    if present := sorted(path.name for path in out.glob("*")):
        # Its old files would be submitted with the new.
        raise Refusal(f"{out} is not empty: it holds {listing(present)}. Choose another --out.")
    paths = []
    with _staged(out) as folder:
        for output in method.run(pack, progress, **options):
            paths.append(Path(*output.track, f"seed{output.seed}.txt"))
            pack.write_predictions(folder / paths[-1], output.values)
    return [out / path for path in paths]


@contextmanager
def _staged(out: Path) -> Iterator[Path]:
    """A scratch folder, whose contents move into `out` if all goes well."""
    is_new = not out.exists()
    try:
        out.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=out, prefix=".unfinished-") as scratch:
            yield Path(scratch)
            for path in sorted(Path(scratch).iterdir()):
                path.rename(out / path.name)
    except OSError as error:
        raise Refusal(f"{error.filename or out}: {error.strerror or error}.") from None
    finally:
        if is_new:
            with suppress(OSError):  # It stays unless it is empty.
                out.rmdir()


def _manifest(kit: Kit, draft: Draft, contents: Contents, values: Mapping[str, Any]) -> Manifest:
    public, files = draft.folder / layout.PUBLIC, {}
    names = sorted(path.relative_to(public).as_posix() for path in public.rglob("*.jsonl"))
    for name in draft.tracked("Computing checksums", names):
        with (public / name).open("rb") as file:
            files[name] = describe(file)
    options: dict[str, str | bool] = {}
    for option in kit.options:
        value = values.get(option.keyword)
        if isinstance(value, Path):
            options[option.name] = option.usual_name
        elif value is not None:
            options[option.name] = value if isinstance(value, bool) else shown(value, 400)
    return Manifest(
        format=FORMAT,
        benchmark=kit.benchmark,
        kind=draft.definition.task.kind,
        checksum=checksum_of(files),
        ids_checksum=ids_checksum(Ids.of(contents.ids).texts()),  # As the gold's reader has them.
        options=options,
        tracks=contents.tracks or list(draft.definition.tracks),
        missing_translations=dict(contents.missing_translations),
        files=files,
    )


def _write_covers(kit: Kit, manifest: Manifest, public: Path) -> None:
    readme = Template(kit.readme).substitute(
        command=manifest.command, checksum=manifest.checksum, terms=kit.terms
    )
    (public / layout.README).write_bytes(readme.encode())
    (public / layout.MANIFEST).write_bytes(manifest.as_text().encode())
