"""Puts the site's questions to the scoring child."""

import hashlib
import json
from dataclasses import asdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.files import File

from leaderboard import storage
from leaderboard.domain.entries.runs import Outcome
from leaderboard.domain.gold import orders
from leaderboard.jobs import sandbox
from leaderboard.models import Run, TestSet
from scoring.gold import COMPILED_VERSION


def score(run: Run, test_set: TestSet, *, check_only: bool) -> Outcome:
    if run.upload is None:
        return Outcome(errors=[f"{run.path} is no longer stored. Send it again."])
    ask = partial(
        sandbox.ask,
        "score",
        compiled=str(_compiled_folder(test_set)),
        path=str(storage.local_copy(run.upload.stored_name)),
        member=run.member or None,
        name=run.path,
        read_as=run.read_as or None,
        threshold=run.threshold,
        needs_ids=orders.was_sent_for_other_items(run, test_set),
        shares=[] if check_only else [False, True] if test_set.private_share else [False],
    )
    answer = ask()
    # Each machine compiles gold once. Whatever goes wrong there is no fault of this run's file.
    if "uncompiled" in answer and not _compile(test_set).get("errors"):
        answer = ask()
    if "uncompiled" in answer:
        raise sandbox.Crash(f"The gold of {test_set} could not be compiled within the limits.")
    return Outcome(**answer)


def read_gold(test_set: TestSet) -> dict[str, Any]:
    """The fields of a test set's preview, its sample file among them, or `errors`."""
    with storage.guarded(), TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        sample = Path(folder, "sample")
        found = _compile(test_set, sample=str(sample))
        if found.get("errors"):
            return {"errors": found["errors"]}
        with sample.open("rb") as file:
            return found | {"sample_stored_name": storage.store("samples", File(file)).name}


def _compile(test_set: TestSet, sample: str | None = None) -> dict[str, Any]:
    def show(progress: float) -> None:
        TestSet.objects.filter(pk=test_set.pk, status=TestSet.Status.READING).update(
            progress=progress
        )

    return sandbox.ask(
        "compile_gold",
        on_progress=show,
        compiled=str(_compiled_folder(test_set)),
        path=str(storage.local_copy(test_set.stored_name)),
        name=test_set.file_name,
        sample=sample,
        **_recipe(test_set),
    )


def _recipe(test_set: TestSet) -> dict[str, Any]:
    return {
        "task": asdict(test_set.task),
        "private_share": test_set.private_share,
        "salt": test_set.benchmark.salt,
    }


def _compiled_folder(test_set: TestSet) -> Path:
    inputs = json.dumps([COMPILED_VERSION, test_set.checksum, _recipe(test_set)])
    return storage.compiled_folder() / hashlib.sha256(inputs.encode()).hexdigest()
