"""The scoring child: answers JSON lines on standard input. It has no Django and no database."""

import errno
import json
import os
import resource
import shutil
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from leaderboard import disk
from leaderboard.processes import exit_with
from scoring.errors import Refusal
from scoring.files.limits import Limits
from scoring.gold import Gold, load_gold, open_gold
from scoring.samples import write_sample
from scoring.scorer import Result, evaluate, read_predictions
from scoring.task import Task

Message = dict[str, Any]
PROGRESS_STEP = 0.02
# Any other OSError, such as a seek to where a damaged archive points, comes from the file itself.
DISK_FAULTS = (
    *disk.FULL,
    *(errno.EACCES, errno.EIO, errno.EMFILE, errno.ENFILE, errno.ENOENT, errno.EROFS, errno.ESTALE),
)


def score(
    *, compiled: str, path: str, shares: list[bool], needs_ids: bool, **options: Any
) -> Message:
    gold = _open_compiled(Path(compiled))
    if gold is None:
        return {"uncompiled": True}
    gold = replace(gold, labels=replace(gold.labels, needs_ids=needs_ids))
    predictions = read_predictions(gold, Path(path), **options)
    return {
        "warnings": predictions.warnings,
        "fingerprint": predictions.fingerprint,
        "read_as": predictions.read_as,
        "results": [_plain(evaluate(gold, predictions, private=private)) for private in shares],
    }


def compile_gold(
    *,
    compiled: str,
    path: str,
    task: dict[str, Any],
    private_share: float,
    salt: str,
    sample: str | None,
    **options: Any,
) -> Message:
    fields = {name: tuple(v) if isinstance(v, list) else v for name, v in task.items()}
    definition = Task(**fields)  # type: ignore[arg-type]
    gold = load_gold(definition, Path(path), progress=_progress_reporter(), **options)
    if private_share:
        gold = gold.with_private_share(private_share, salt)
    _save_whole(gold, Path(compiled))
    if sample is None:
        return {}
    from scoring.kits.hashing import ids_checksum  # Slow to import, and seldom needed

    write_sample(gold, Path(sample))
    return {
        "items": gold.items,
        "clusters": gold.clusters,
        "facts": list(gold.describe().items()),
        "flaws": gold.flaws(),
        "ids_checksum": ids_checksum(gold.ids),
    }


def _open_compiled(folder: Path) -> Gold | None:
    if not folder.exists():
        return None
    try:
        os.utime(folder)  # Folders that go unused are cleared
        return open_gold(folder)
    except (FileNotFoundError, ValueError, EOFError):
        shutil.rmtree(folder, ignore_errors=True)
        return None


def _plain(result: Result) -> Message:
    return {
        "signature": result.signature,
        "items": result.items,
        "metrics": result.metrics,
        "hints": result.hints,
        "leave_out": {key: values.tolist() for key, values in result.leave_out.items()},
    }


def _save_whole(gold: Gold, folder: Path) -> None:
    """Other children may compile the same gold, or be killed: the folder appears whole or not."""
    folder.parent.mkdir(exist_ok=True)
    draft = Path(mkdtemp())
    try:
        gold.save(draft)
        disk.flush(*draft.iterdir(), draft)
        draft.rename(folder)
    except OSError:
        shutil.rmtree(draft, ignore_errors=True)
        if not folder.exists():
            raise


def _progress_reporter() -> Callable[[float], None]:
    reported = 0.0

    def report(progress: float) -> None:
        nonlocal reported
        if progress >= reported + PROGRESS_STEP:
            reported = progress
            _send({"progress": progress})

    return report


def _answer(request: Message) -> Message:
    actions: dict[str, Callable[..., Message]] = {"score": score, "compile_gold": compile_gold}
    limits = request["limits"]
    with suppress(ValueError, OSError):  # macOS has no such limit
        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (limits["memory"], ceiling))
    try:
        action = actions[request["action"]]
        return {"answer": action(limits=Limits(**limits["files"]), **request["arguments"])}
    except Refusal as refusal:
        return {"answer": {"errors": refusal.problems, "question": refusal.question or ""}}
    except Exception as error:
        return _failure(error)


def _failure(error: Exception) -> Message:
    code = error.errno if isinstance(error, OSError) else None
    if isinstance(error, MemoryError) or code == errno.ENOMEM:
        return {"exceeded": "memory"}
    if code in DISK_FAULTS:
        return {"outage": code}
    # The error's own text could quote a label, so only its place is told.
    place = traceback.extract_tb(error.__traceback__)[-1]
    return {"crash": f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"}


def _send(message: Message) -> None:
    print(json.dumps(message, allow_nan=False), flush=True)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the worker's to handle
    exit_with(int(sys.argv[1]))
    for line in sys.stdin:
        _send(_answer(json.loads(line)))
