"""A file that joins a submission is not read unlike the earlier ones, unless its team says so."""

import re

import pytest

from leaderboard.domain.entries import follow_ups, uploads
from tests.support.builders import delivery, drain, submit
from tests.support.entries import CUT_SHORT, FIN, GOOD, SWH, from_zero

ORDER = {"read_as": "order"}
SCORES = re.sub(rb"(?<=[\[,])(\d+)", rb"-\1.5", GOOD)


def add(submission, files, **fields):
    sent = delivery(files, **fields)
    uploads.add_files(by=submission.created_by, submission=submission, delivery=sent)
    drain()
    return submission.runs.get(path=FIN)


@pytest.mark.parametrize(
    "first",
    [{FIN: CUT_SHORT}, {SWH: GOOD, FIN: CUT_SHORT}, {SWH: GOOD}],
    ids=["mended alone", "mended", "added"],
)
def test_a_forgotten_declaration_is_asked_for(ranking, participant, first):
    right = submit(participant, ranking, {FIN: GOOD}, fields=ORDER).runs.get().scores.get()
    submission = submit(participant, ranking, first, fields=ORDER)
    assert add(submission, {FIN: CUT_SHORT}).question == ""
    for _ in range(2):
        asking = add(submission, {FIN: GOOD})
        assert (asking.status, asking.question, asking.scores.count()) == ("rejected", "as", 0)
    assert "looks like ranks, but an earlier file" in asking.errors[0]

    follow_ups.answer(by=participant, submission=submission, read_as="order")
    drain()
    assert asking.scores.get().metrics == right.metrics


def test_a_check_asks_too(ranking, participant):
    check = submit(participant, ranking, {FIN: CUT_SHORT}, fields=ORDER, check_only=True)
    assert add(check, {FIN: GOOD}).question == "as"


@pytest.mark.parametrize(
    ("declared", "file", "fields", "status"),
    [
        ("ranks", GOOD, {}, "scored"),
        ("order", GOOD, {"read_as": "ranks"}, "scored"),
        ("ranks", SCORES, {}, "rejected"),
    ],
    ids=["alike", "declared anew", "perhaps distances"],
)
def test_only_a_difference_is_asked_about(ranking, participant, declared, file, fields, status):
    submission = submit(participant, ranking, {FIN: CUT_SHORT}, fields={"read_as": declared})
    assert add(submission, {FIN: file}, **fields).status == status


def test_an_answer_for_some_files_raises_no_question_for_a_new_one(ranking, participant):
    submission = submit(participant, ranking, {SWH: from_zero(GOOD), "tur_zs_mono.txt": GOOD})
    follow_ups.answer(by=participant, submission=submission, read_as="order")
    assert add(submission, {FIN: GOOD}).status == "scored"
