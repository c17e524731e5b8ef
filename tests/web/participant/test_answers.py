"""Saying how files are read, on a submission's page."""

import re

import pytest

from leaderboard.domain.entries import uploads
from tests.support import builders
from tests.support.builders import drain
from tests.support.entries import CUT_SHORT, FIN, GOOD, SWH, from_zero
from tests.support.xmind import ZERO_SHOT

pytestmark = pytest.mark.usefixtures("logged_in")


def test_an_answer_is_for_the_ticked_files_alone(client, ranking, participant):
    submission = builders.submit(participant, ranking, dict.fromkeys([SWH, FIN], from_zero(GOOD)))
    address, ticked = f"/my/submissions/{submission.pk}/", f"{ZERO_SHOT}/fin/1"
    assert f'name="cell" value="{ticked}" checked' in client.get(address).text
    assert "Tick the files" in client.post(f"{address}answer/", {"as": "ranks"}, follow=True).text
    client.post(f"{address}answer/", {"as": "ranks", "cell": ticked})
    drain()
    statuses = dict(submission.runs.values_list("track__language", "status"))
    assert statuses == {"fin": "scored", "swh": "rejected"}
    assert client.get(address).text.count("read as <b>ranks</b>") == 1


def test_a_threshold_goes_to_files_of_one_scale_unless_others_are_ticked(
    client, classification, participant
):
    ends = [(0.1, 0.9), (-2.5, 3.5), (0.25, 99.5), (0.2, 0.7), (1.5, 7.5)]
    files = {f"seed{n}.txt": b"%g\n%g\n" % each * 200 for n, each in enumerate(ends, 1)}
    entry = builders.submit(participant, classification, files)
    page = client.get(f"/my/submissions/{entry.pk}/").text
    assert re.findall(r'/(\d)"( checked|)> <bdi>.*?small">\((.*?)\)<', page) == [
        ("1", " checked", "usual threshold: 0.5"),
        ("2", "", "usual threshold: 0 for logits"),
        ("3", "", "usual threshold: 50 for percentages"),
        ("4", " checked", "usual threshold: 0.5"),
        ("5", "", "values not from 0 to 1"),
    ]


def test_a_file_to_mend_is_listed_before_those_that_ask(client, ranking, participant):
    submission = builders.submit(participant, ranking, {SWH: from_zero(GOOD), FIN: CUT_SHORT})
    refused = client.get(f"/my/submissions/{submission.pk}/").context["refused"]
    assert [run.language for run in refused] == ["fin", "swh"]


@pytest.mark.parametrize(("is_check", "read_as"), [(True, "order"), (False, "ranks")])
def test_an_answer_can_be_corrected_until_it_is_scored(
    client, ranking, participant, is_check, read_as
):
    entry = builders.submit(participant, ranking, {SWH: from_zero(GOOD)}, check_only=is_check)
    address = f"/my/submissions/{entry.pk}/"
    for answer in ("ranks", "order"):
        client.post(f"{address}answer/", {"as": answer, "cell": f"{ZERO_SHOT}/swh/1"})
        drain()
    assert ("Change how files are read" in client.get(address).text) == is_check
    again = builders.delivery({"swh_zs_mono.txt": from_zero(GOOD)})
    uploads.add_files(by=participant, submission=entry, delivery=again)
    drain()
    run = entry.runs.get()
    assert (run.read_as, run.status) == (read_as, "valid" if is_check else "scored")


def test_a_check_shows_the_reading_that_it_found_and_takes_another(client, ranking, participant):
    check = builders.submit(participant, ranking, {SWH: GOOD}, check_only=True)
    address = f"/my/submissions/{check.pk}/"
    assert "now ranks" in client.get(address).text
    client.post(f"{address}answer/", {"as": "order", "cell": f"{ZERO_SHOT}/swh/1"})
    drain()
    assert "read as <b>order</b>" in client.get(address).text


def test_a_correction_keeps_the_warnings_about_the_path_alone(client, ranking, participant):
    tied = re.sub(rb"(?<=[\[,])2\b", b"1", GOOD)
    fields = {"read_as": "ranks", "language": "fin"}
    check = builders.submit(participant, ranking, {SWH: tied}, check_only=True, fields=fields)
    assert "ranks have ties" in check.runs.get().warnings[1]
    answer = {"as": "scores", "cell": f"{ZERO_SHOT}/swh/1"}
    client.post(f"/my/submissions/{check.pk}/answer/", answer)
    drain()
    path, ties = check.runs.get().warnings
    assert ("so fin was not used" in path, "scores have ties" in ties) == (True, True)


def test_a_file_that_its_answer_does_not_fit_asks_again(client, ranking, participant):
    entry = builders.submit(participant, ranking, {SWH: re.sub(rb"(?<=[\[,])(\d+)", rb"-\1", GOOD)})
    address = f"/my/submissions/{entry.pk}/"
    for answer, asks in [("order", True), ("scores", False)]:
        client.post(f"{address}answer/", {"as": answer, "cell": f"{ZERO_SHOT}/swh/1"})
        drain()
        assert ("needs an answer" in client.get(address).text) == asks
    assert entry.runs.get().status == "scored"


def test_a_correction_does_not_pick_one_of_two_files_for_a_cell(client, ranking, participant):
    files = {SWH: GOOD, "swh_zs_mono.txt": from_zero(GOOD)}
    check = builders.submit(
        participant, ranking, files, check_only=True, fields={"read_as": "ranks"}
    )
    answer = {"as": "order", "cell": f"{ZERO_SHOT}/swh/1"}
    client.post(f"/my/submissions/{check.pk}/answer/", answer)
    assert check.runs.get().status == "rejected"
