"""Files become runs; cells are filled later, and a scored run never changes."""

from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from leaderboard.domain.entries import (
    follow_ups,
    reports,
    submissions,
    tidying,
    upload_plans,
    uploads,
)
from leaderboard.models import Benchmark, Score, Standing, Submission, Upload
from scoring.errors import Refusal
from tests.support import builders
from tests.support.builders import CLASSIFICATION, delivery, drain, submit, upload
from tests.support.entries import CUT_SHORT, FIN, GOOD, OTHER, SWH, from_zero
from tests.support.files import zipped
from tests.support.xmind import ZERO_SHOT


def add(user, submission, files, **fields):
    uploads.add_files(by=user, submission=submission, delivery=delivery(files, **fields))
    drain()
    return report(submission)


def report(submission):
    return reports.report(Submission.objects.get(pk=submission.pk), insider=True)


def test_a_mended_zip_fills_the_rejected_cell_and_repeats_nothing(ranking, participant):
    files = {SWH: GOOD, FIN: CUT_SHORT, "notes.txt": b"?", "__MACOSX/._x": b""}
    files[f"{SWH}:Zone.Identifier"] = b"[ZoneTransfer]"
    submission = submit(participant, ranking, {"entry.zip": zipped(files)})
    before = report(submission)
    assert before.counts == {"scored": 1, "rejected": 1}
    assert [error.split()[0] for error in before.errors] == ["entry.zip/notes.txt"]

    after = add(participant, submission, {"mended.zip": zipped({SWH: GOOD, FIN: OTHER})})
    assert (after.counts, after.errors) == ({"scored": 2}, ())
    assert after.runs[0] == before.runs[0]
    assert add(participant, submission, {SWH: GOOD}).runs == after.runs


def test_a_mended_file_that_lost_its_seed_is_asked_for_it(ranking, participant):
    track = {"language": "swh", "setting": ZERO_SHOT}
    files = {"seed0/p.txt": CUT_SHORT, "seed2/p.txt": CUT_SHORT}
    submission = submit(participant, ranking, files, fields=track)
    with pytest.raises(Refusal, match="names no seed, and may be meant for seed 0 or 2"):
        add(participant, submission, {"p.txt": GOOD}, **track)
    add(participant, submission, {"p.txt": GOOD}, seed=0, **track)
    whole = add(participant, submission, {"p.txt": OTHER, "seed2/p.txt": CUT_SHORT}, **track)
    assert [run.status for run in whole.runs] == ["scored", "scored", "rejected"]
    assert add(participant, submission, {"p.txt": OTHER}, **track).runs == whole.runs


def test_a_scored_run_never_changes(ranking, participant):
    submission = submit(participant, ranking, {SWH: GOOD}, fields={"read_as": "ranks"})
    before = report(submission).runs
    for files, fields in [({SWH: OTHER}, {}), ({SWH: GOOD}, {"read_as": "scores"})]:
        with pytest.raises(Refusal, match=r"never changes\. If this file corrects it, start a new"):
            add(participant, submission, files, **fields)
    assert report(submission).runs == before
    assert Upload.objects.count() == 1


def test_a_repeated_key_makes_no_second_submission_until_it_is_withdrawn(ranking, participant):
    first, again = (upload(participant, ranking, {SWH: GOOD}, request_key="k") for _ in range(2))
    assert (again, first.runs.count(), first.jobs.count()) == (first, 1, 1)
    submissions.withdraw(by=participant, submission=first)
    assert upload(participant, ranking, {SWH: GOOD}, request_key="k") != first


def test_an_upload_is_judged_by_its_arrival(ranking, participant):
    submission = upload(participant, ranking, {SWH: GOOD})
    deadline = timezone.now()
    Benchmark.objects.update(closes_at=deadline)
    with pytest.raises(Refusal, match="closed on"):
        add(participant, submission, {FIN: GOOD})
    assert add(participant, submission, {FIN: GOOD}, arrived_at=deadline).counts == {"scored": 2}


def test_one_mail_follows_the_last_file(ranking, participant, settings, mailoutbox):
    settings.MAIL_IS_CONFIGURED = True
    submission = submit(participant, ranking, {SWH: GOOD}, fields={"more": True})
    add(participant, submission, {FIN: CUT_SHORT}, more=True)
    assert (mailoutbox, Standing.objects.count()) == ([], 0)
    uploads.finish(by=participant, submission=submission)
    drain()
    assert Standing.objects.count() == 1
    add(participant, submission, {FIN: OTHER})
    [mail] = mailoutbox
    assert mail.to == [participant.email]
    assert "1 scored\n  1 rejected" in mail.body
    assert str(submission.pk) in mail.body


def test_a_check_scores_nothing_until_it_is_entered(ranking, participant):
    check = submit(participant, ranking, {SWH: GOOD, FIN: CUT_SHORT}, check_only=True)
    assert report(check).counts == {"rejected": 1, "valid": 1}
    assert (Score.objects.count(), check.charged_at) == (0, None)
    follow_ups.enter_check(by=participant, submission=check)
    drain()
    assert report(check).counts == {"scored": 1, "rejected": 1}
    assert report(check).created_at > check.created_at  # Or a check would hold a place among ties
    assert Standing.objects.get().submission == check


@pytest.mark.parametrize("is_key_taken", [False, True])
def test_an_entered_check_keeps_its_key_if_that_is_free(ranking, participant, is_key_taken):
    def send(**options):
        return submit(participant, ranking, {SWH: GOOD}, request_key="k", **options)

    check = send(check_only=True)
    first = send() if is_key_taken else check
    follow_ups.enter_check(by=participant, submission=check)
    assert send() == first
    assert Submission.objects.filter(check_only=False).count() == 1 + is_key_taken
    assert send(check_only=True) not in (check, first)


def test_a_check_cannot_be_entered_after_the_deadline(ranking, participant):
    check = submit(participant, ranking, {SWH: GOOD}, check_only=True)
    Benchmark.objects.update(closes_at=timezone.now())
    with pytest.raises(Refusal, match="closed on"):
        follow_ups.enter_check(by=participant, submission=check)
    assert report(check).check_only


def test_an_answered_file_scores_as_the_clean_one(ranking, participant):
    submission = submit(participant, ranking, {SWH: GOOD, FIN: from_zero(GOOD)})
    assert [run.language for run in report(submission).questions["as"]] == ["fin"]
    with pytest.raises(Refusal, match="waits for that answer"):
        follow_ups.answer(by=participant, submission=submission, threshold=0.5)
    with pytest.raises(Refusal, match=r"no cell “fin”\. It has .*zero-shot-monolingual/fin/1"):
        follow_ups.answer(by=participant, submission=submission, read_as="ranks", cells=["fin"])
    follow_ups.answer(by=participant, submission=submission, read_as="ranks")
    drain()
    clean, answered = report(submission).runs
    assert answered.metrics == clean.metrics != {}


def test_probabilities_wait_for_a_threshold(classification, participant):
    lines = "".join(f"{0.1 + 0.8 * label}\n" for label in CLASSIFICATION.truth)
    submission = submit(participant, classification, {"p.txt": lines.encode()})
    assert list(report(submission).questions) == ["threshold"]
    follow_ups.answer(by=participant, submission=submission, threshold=0.5)
    drain()
    assert report(submission).runs[0].metrics[classification.definition.primary.key] == 1


def test_abandoned_uploads_are_cleared(
    ranking, participant, monkeypatch, django_capture_on_commit_callbacks
):
    submit(participant, ranking, {SWH: GOOD}, check_only=True)
    entry = submit(participant, ranking, {SWH: GOOD, FIN: CUT_SHORT}, fields={"more": True})
    stored = list(Upload.objects.order_by("pk").values_list("stored_name", flat=True))
    tidying.tidy()
    assert Upload.objects.count() == 3

    later = timezone.now() + timedelta(days=8)
    monkeypatch.setattr(timezone, "now", lambda: later)
    with django_capture_on_commit_callbacks(execute=True):
        tidying.tidy()
    drain()
    assert [default_storage.exists(name) for name in stored] == [False, True, False]
    assert Submission.objects.get() == Standing.objects.get().submission == entry


def test_a_file_has_arrived_only_for_the_cell_that_it_went_to(ranking, participant):
    def arrived(**fields):
        plan = upload_plans.plan(
            by=participant,
            benchmark=ranking,
            paths=["zs-mono.txt"],
            delivery=delivery({}, **fields),
            team=None,
            check_only=False,
            submission=submission,
        )
        return [each.path for each in plan.arrived]

    submission = submit(participant, ranking, {"zs-mono.txt": GOOD}, fields={"language": "swh"})

    assert arrived(language="swh") == ["zs-mono.txt"]
    assert arrived(language="som") == arrived(language="swh", seed=2) == []


def test_the_mail_waits_for_an_answer(ranking, participant, settings, mailoutbox):
    settings.MAIL_IS_CONFIGURED = True
    submission = submit(participant, ranking, {SWH: from_zero(GOOD)})
    assert not mailoutbox

    follow_ups.answer(by=participant, submission=submission, read_as="ranks")
    drain()
    assert ["1 scored" in mail.body for mail in mailoutbox] == [True]


def test_a_verified_mark_lapses_with_new_claims_or_runs(ranking, participant):
    submission = submit(participant, ranking, {SWH: GOOD})

    def stays_verified(deed):
        Submission.objects.update(verified=True)
        deed()
        return report(submission).verified

    def edit(**details):
        details = submissions.Details(name="Renamed", **details)
        return lambda: submissions.edit(by=participant, submission=submission, details=details)

    assert stays_verified(edit(description="Typos mended"))
    assert stays_verified(lambda: add(participant, submission, {SWH: GOOD}))
    assert not stays_verified(edit(deterministic=True))
    assert not stays_verified(lambda: add(participant, submission, {FIN: OTHER}))
    assert ranking.log.filter(action="verification lapsed").count() == 2


@pytest.mark.parametrize("name", [" ", "\x01", "Clear\x1b[2J"])
def test_a_name_is_text(ranking, participant, name):
    with pytest.raises(Refusal, match="name: Give 1 to 100 characters of text"):
        upload(participant, ranking, {SWH: GOOD}, name=name)


@pytest.mark.parametrize(
    ("name", "fields", "seed", "warned"),
    [
        ("naml_768_42.txt", {}, 1, True),
        ("42/gpt-4.txt", {}, 42, True),
        ("naml_768_42.txt", {"seed": 42}, 42, False),
        ("seed42/gpt-4_768.txt", {}, 42, False),
        ("naml_42.txt", {}, 42, False),
    ],
)
def test_a_seed_that_is_in_doubt_is_told(ranking, participant, name, fields, seed, warned):
    files = {f"{ZERO_SHOT}/swh/{name}": GOOD}
    run = builders.submit(participant, ranking, files, fields=fields).runs.get()
    assert (run.seed, f"so {seed} was taken" in "".join(run.warnings)) == (seed, warned)


@pytest.mark.parametrize(
    ("path", "given", "warned"),
    [
        ("zs_mono/pred_sw_fin.txt", "", "“sw” stands for Swahili, put the file in a folder swh/"),
        ("zs_mono/ron_pred_ja.txt", "", "“ja” stands for Japanese"),
        ("zs_mono/pred_sw_fin.txt", "fin", ""),
        ("zs_mono/naml_ja_seed2.txt", "swh", "“ja” stands for Japanese"),
        ("zs_mono/naml-en-tr/seed2.txt", "swh", "“tr” stands for Turkish"),
        ("zs_mono/naml_en_sw.txt", "swh", ""),
        ("zs_mono/German/seed1.txt", "swh", "seems to name German"),
        ("zs_mono/de/seed1.txt", "swh", "seems to name German"),
        ("zs_mono/from_german/swh.txt", "", ""),
        ("zs_mono/it_works.txt", "swh", ""),
        ("zs_mono/swh/pred_sw_fin.txt", "", "names fin too"),
        ("zs_mono/fin/by_id.txt", "", ""),
        ("zs_mono/en_fin_pred_fi.txt", "", ""),
    ],
)
def test_a_path_that_may_be_for_another_language_gets_a_warning(
    ranking, participant, path, given, warned
):
    run = builders.submit(participant, ranking, {path: GOOD}, fields={"language": given}).runs.get()
    assert [warned in each for each in run.warnings] == [True] * bool(warned)


def test_a_path_with_two_target_languages_gets_a_warning(ranking, participant):
    paths = ["zs_mono/swh/pred_fin.txt", "zs_mono/eng-kat.txt", "som/zs_mono/ja/seed1.txt"]
    files = dict.fromkeys(paths, GOOD)
    runs = builders.submit(participant, ranking, files).runs.all()
    assert {run.track.language: run.warnings for run in runs} == {
        "swh": ["The path names fin too, and swh was taken."],
        "som": ["The path names jpn too, and som was taken."],
        "kat": [],
    }


def test_a_language_may_be_given_by_its_name(ranking, participant):
    fields = {"language": "Swahili", "setting": ZERO_SHOT}
    entry = builders.submit(participant, ranking, {"prediction.txt": GOOD}, fields=fields)
    assert entry.runs.get().track.language == "swh"


def test_two_files_for_one_cell_leave_no_rejection_once_each_has_its_seed(ranking, participant):
    rivals = {f"zs_mono/{code}/{name}.txt": GOOD for code in ("swh", "fin") for name in "ab"}
    submission = submit(participant, ranking, rivals)
    after = add(
        participant, submission, {"zs_mono/swh/seed42.txt": GOOD, "zs_mono/swh/seed43.txt": OTHER}
    )
    assert {(run.language, run.seed, run.status) for run in after.runs} == {
        ("swh", 42, "scored"),
        ("swh", 43, "scored"),
        ("fin", 1, "rejected"),
    }


def test_a_later_request_of_one_upload_clears_a_rejection_only_with_its_file(ranking, participant):
    rivals = {"zs_mono/swh/a.txt": GOOD, "zs_mono/swh/b.txt": GOOD}
    submission = upload(participant, ranking, rivals, fields={"more": True})
    assert (
        "rejected"
        in add(participant, submission, {"zs_mono/swh/seed2.txt": OTHER}, more=True).counts
    )
    assert (
        "rejected"
        not in add(participant, submission, {"zs_mono/swh/seed3.txt": GOOD}, more=True).counts
    )


def test_a_file_that_was_not_taken_stays_named_while_another_is_mended(ranking, participant):
    entry = submit(participant, ranking, {SWH: CUT_SHORT, "zs_mono/Finish/seed1.txt": GOOD})
    [error] = add(participant, entry, {"swh_zs_mono_1.txt": GOOD}).not_taken
    assert error.startswith("zs_mono/Finish/seed1.txt fits no track")
    assert add(participant, entry, {FIN: GOOD}).not_taken == []


@pytest.mark.parametrize(("name", "left"), [("final (2).txt", 1), ("seed1.txt", 2)])
def test_a_file_that_was_not_taken_may_fill_a_rejected_cell(ranking, participant, name, left):
    files = {SWH: CUT_SHORT, "web/final (2).txt": GOOD, "Finish/seed1.txt": GOOD}
    cell = {"language": "swh", "setting": ZERO_SHOT, "seed": 1}
    after = add(participant, submit(participant, ranking, files), {name: GOOD}, **cell)
    assert (after.counts, len(after.not_taken)) == ({"scored": 1}, left)


@pytest.mark.parametrize(("second", "warnings"), [(GOOD, 1), (OTHER, 0)], ids=["same", "other"])
def test_one_file_in_two_tracks_gets_a_warning(ranking, participant, second, warnings):
    report = add(participant, submit(participant, ranking, {SWH: GOOD}), {FIN: second})
    said = [sum("in another track" in each for each in run.warnings) for run in report.runs]
    assert said == [warnings] * 2


@pytest.mark.parametrize(("fields", "warnings"), [({}, 1), ({"setting": ZERO_SHOT}, 0)])
def test_a_setting_that_is_abbreviated_among_words_gets_a_warning(
    ranking, participant, fields, warnings
):
    [run] = submit(participant, ranking, {"zs/swh/naml_mono.txt": GOOD}, fields=fields).runs.all()
    assert sum("abbreviates part of a setting" in each for each in run.warnings) == warnings
