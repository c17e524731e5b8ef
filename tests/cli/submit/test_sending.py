"""`polyboard submit` against a real site."""

import json
import socket

import httpx
import pytest

from leaderboard.cli.client import api
from leaderboard.cli.client.results import remarks
from scoring.files.clutter import PASSED_OVER
from tests.support import builders
from tests.support.entries import CUT_SHORT, FIN, GOOD, OTHER, SWH, mine
from tests.support.files import write, zipped
from tests.support.xmind import LANGUAGES, ZERO_SHOT


def losing_replies(monkeypatch, is_lost):
    """The site takes each request, but some replies never come back."""
    real, routes = httpx.Client.request, []

    def request(client, method, route, **options):
        reply = real(client, method, route, **options)
        routes.extend([route] if "files" in options else [])
        if "files" in options and is_lost(len(routes)):
            raise httpx.ReadError("The connection dropped")
        return reply

    monkeypatch.setattr(httpx.Client, "request", request)
    monkeypatch.setattr(api, "RETRY_SECONDS", (0,))


def test_a_grid_with_a_broken_file_resumes_and_ends_complete_and_ranked(site, submit, tmp_path):
    files = builders.grid(1, languages=LANGUAGES, seeds=(1, 2, 3))
    folder = write(tmp_path / "entry", files | {SWH: CUT_SHORT})
    with pytest.MonkeyPatch.context() as patch:
        losing_replies(patch, lambda count: True)
        dropped = submit(folder, "--name", "Grid")
    assert dropped.exit_code == 1
    assert "goes on where it stopped" in dropped.stderr

    resumed = submit(folder, "--name", "Grid")
    [submission] = mine(site, "Grid")
    assert resumed.exit_code == 1
    assert "25 files had arrived already.\nSending 17 files" in resumed.stderr
    assert f"Rejected, swh, {ZERO_SHOT}, seed 1:" in resumed.stderr
    assert f"41 scored, 1 rejected: {submission['url']}" in resumed.stdout

    write(folder, {SWH: files[SWH]})
    options = ["--url", site.url, "--token", site.token, "--add-to", submission["id"]]
    mended = site.run("submit", "xmind", folder, *options)
    assert "Sending 1 file," in mended.stderr
    assert "42 scored: " in mended.stdout
    with site.client() as visitor:
        [row] = visitor.get(f"/api/v1/benchmarks/xmind/{ZERO_SHOT}/all/").json()["results"]
    assert (row["rank"], row["submission"], row["seeds"]) == (1, submission["id"], 3)


def test_a_lost_reply_makes_no_second_submission(site, submit, tmp_path, monkeypatch):
    losing_replies(monkeypatch, lambda count: count == 1)
    file = write(tmp_path, {SWH: GOOD}) / SWH
    done = submit(file, "--name", "Once", "--declare", "tuned_on=Nothing", "--json")
    printed = json.loads(done.stdout)
    assert done.exit_code == 0
    assert printed["declarations"] == {"tuned_on": "Nothing"}
    assert [each["id"] for each in mine(site, "Once")] == [printed["id"]]


def test_options_fill_in_what_a_path_leaves_out(submit, tmp_path):
    file = write(tmp_path / "fin-7", {"out.zip": zipped({"p.txt": GOOD})})
    done = submit(file / "out.zip", "--name", "Zip", "--language", "tam", "--setting", ZERO_SHOT)
    header, row = (line.split() for line in done.stdout.splitlines()[:2])
    assert header[:5] == ["Setting", "Language", "Seed", "Status", "AUC"]
    assert row[:4] == [ZERO_SHOT, "tam", "1", "scored"]


def test_files_of_several_languages_are_not_advised_one(submit, tmp_path):
    one = write(tmp_path, {"zs_mono/preds_sw_1.txt": GOOD})
    assert "give --language" in submit(one, "--name", "Tagged").stderr
    two = write(tmp_path, {"zs_mono/preds_vi_2.txt": GOOD})
    assert "give --language" not in submit(two, "--name", "Tagged").stderr


def test_a_check_blames_neither_of_two_rivals(submit, tmp_path):
    done = submit(write(tmp_path, {SWH: GOOD, "swh_zs_mono.txt": OTHER}), "--name", "2", "--check")
    assert done.stdout.splitlines()[1].endswith("rejected  2 files, named below")


def test_strays_and_rivals_are_named_and_sink_no_other_file(submit, tmp_path):
    files = {SWH: GOOD, "swh_zs_mono.txt": OTHER, FIN: GOOD, "features.bin": b"0" * 10**6}
    done = submit(write(tmp_path, files | {"README.md": b""}), "--name", "Mixed")
    assert done.exit_code == 1
    assert "1 scored, 1 rejected" in done.stdout
    assert "Sending 3 files" in done.stderr
    assert "2 files are for swh" in done.stderr
    assert "features.bin fits no track" in done.stderr
    assert "README" not in done.stderr


@pytest.mark.slow
def test_an_earlier_uploads_strays_are_not_told_again(site, submit, tmp_path):
    token = ["--token", site.add_user("strays")[1]]
    folder = write(tmp_path / "first", {SWH: GOOD, "old.txt": GOOD})
    first = json.loads(submit(folder, "--name", "Strays", "--json", *token).stdout)
    assert "old.txt fits no track" in first["errors"][0]
    again = submit(write(tmp_path / "next", {"som.txt": GOOD}), "--add-to", first["id"], *token)
    assert (again.exit_code, "som.txt fits no track" in again.stderr) == (1, True)
    assert "old.txt" not in again.stderr


def test_a_script_beside_an_entry_is_named_and_is_no_fault(submit, tmp_path):
    scripts = dict.fromkeys(["run.sh", *(f"step{n}.py" for n in range(9))], b"python a.py")
    done = submit(write(tmp_path, {SWH: GOOD, **scripts}), "--name", "Scripted")
    [remark] = [line for line in done.stderr.splitlines() if line.startswith("Passed over")]
    assert all(name in remark for name in scripts)
    assert done.exit_code == 0
    assert "Not taken" not in done.stderr
    assert "--add-to" not in done.stderr


def test_a_broken_link_sinks_no_other_file(submit, tmp_path):
    (write(tmp_path, {SWH: GOOD}) / "fin.txt").symlink_to("/gone")
    done = submit(tmp_path, "--name", "Linked", "--check")
    assert (done.exit_code, "1 valid" in done.stdout) == (1, True)
    assert "fin.txt is a link to /gone, which is missing." in done.stderr


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--token", "wrong"], "unknown or revoked"),
        (["--language", "xx"], "has no language 'xx'"),
        (["--paper", "nowhere"], "Error: --paper: Give a link"),
        (["--team", "other"], "Choose one of yours: first"),
    ],
)
def test_a_refusal_comes_before_any_upload(submit, tmp_path, options, reason):
    done = submit(write(tmp_path, {SWH: GOOD}), "--name", "Refused", *options)
    assert done.exit_code == 1
    assert reason in done.stderr
    assert "Sending" not in done.stderr


def test_a_file_without_a_track_is_told_the_options(submit, tmp_path):
    done = submit(write(tmp_path, {"prediction.txt": GOOD}), "--name", "Nowhere", "--check")
    assert done.exit_code == 1
    assert "Choose both" in done.stderr
    assert "give --language or --setting" in done.stderr


def test_a_correction_of_a_scored_file_is_led_to_a_new_submission(site, submit, tmp_path):
    common = [write(tmp_path, {SWH: GOOD}), "--json", "--token", site.add_user("corrects")[1]]
    first = json.loads(submit(*common, "--name", "Twice").stdout)
    write(tmp_path, {SWH: OTHER})
    refused = submit(*common, "--add-to", first["id"])
    assert "with --name, and without --add-to" in refused.stderr.splitlines()[-1]
    second = json.loads(submit(*common, "--name", "Twice").stdout)
    assert (second["status"], second["id"] == first["id"]) == ("scored", False)


def test_a_site_that_is_down_is_named_at_once(submit, tmp_path):
    with socket.socket() as reserved:  # Bound, and not listening
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        done = submit(write(tmp_path, {SWH: GOOD}), "--name", "N", "--url", url)
    assert done.exit_code == 1
    assert f"Cannot reach {url}" in done.stderr


@pytest.mark.slow
def test_adding_to_a_submission_heeds_every_option(site, submit, tmp_path):
    _, token = site.add_user("adder")
    file = write(tmp_path, {"pred.txt": GOOD}) / "pred.txt"
    common = [file, "--token", token, "--setting", ZERO_SHOT, "--json"]
    first = json.loads(submit(*common, "--name", "Added to", "--language", "swh").stdout)
    again = [*common, "--add-to", first["url"], "--language", "som"]

    checked = submit(*again, "--check")
    assert (checked.exit_code, "is no check" in checked.stderr) == (1, True)

    added = json.loads(submit(*again, "--visibility", "anonymous").stdout)
    assert [run["language"] for run in added["runs"]] == ["swh", "som"]
    assert added["visibility"] == "anonymous"


@pytest.mark.slow
def test_an_archive_that_is_not_read_is_not_asked_for_its_language(site, submit, tmp_path):
    folder = write(tmp_path, dict.fromkeys(["entry.tar.gz", "entry.tgz", "entry.7z"], b"packed"))
    done = submit(folder, "--name", "Packed", "--token", site.add_user("packer")[1])
    assert (done.exit_code, done.stderr.count("Send its folder, or a zip")) == (1, 3)
    assert "no language" not in done.stderr


@pytest.mark.slow
def test_a_cut_off_zip_is_not_asked_for_its_language(site, submit, tmp_path):
    folder = write(tmp_path, {"entry.zip": zipped({SWH: GOOD, FIN: OTHER})[:-30]})
    done = submit(folder / "entry.zip", "--name", "Cut", "--token", site.add_user("cut")[1])
    assert (done.exit_code, "entry.zip is a cut-off or damaged archive" in done.stderr) == (1, True)
    assert "no language" not in done.stderr


@pytest.mark.slow
def test_a_changed_file_for_a_scored_cell_is_told_how_to_start_anew(site, submit, tmp_path):
    common = [write(tmp_path, {SWH: GOOD}), "--json", "--token", site.add_user("changer")[1]]
    first = json.loads(submit(*common, "--name", "Changed").stdout)
    write(tmp_path, {SWH: OTHER})
    again = submit(*common, "--add-to", first["id"])
    assert (again.exit_code, "with --name, and without --add-to" in again.stderr) == (1, True)

    anew = json.loads(submit(*common, "--name", "Changed").stdout)

    assert (anew["status"], len(anew["runs"])) == ("scored", 1)
    assert anew["id"] != first["id"]
    assert anew["runs"][0]["metrics"] != first["runs"][0]["metrics"]


@pytest.mark.slow
def test_a_checked_file_is_not_entered_in_two_languages_unseen(site, submit, tmp_path):
    token = ["--token", site.add_user("mistaken")[1], "--setting", ZERO_SHOT]
    file = write(tmp_path, {"pred.txt": GOOD}) / "pred.txt"
    check = json.loads(
        submit(file, "--name", "M", "--language", "swh", "--check", "--json", *token).stdout
    )

    done = submit(file, "--add-to", check["id"], "--language", "tur", *token)

    assert "This stays a check" in done.stderr
    assert "The same file stands in another cell" in done.stderr
    assert "2 valid" in done.stdout


@pytest.mark.slow
def test_a_file_that_was_deleted_after_its_check_is_not_scored(site, submit, tmp_path):
    token = ["--token", site.add_user("tidy")[1]]
    folder = write(tmp_path / "entry", {SWH: GOOD, FIN: OTHER})
    check = json.loads(submit(folder, "--name", "T", "--check", "--json", *token).stdout)
    (folder / FIN).unlink()

    done = submit(folder, "--add-to", check["id"], *token)

    assert f"also holds “entry/{FIN}” for “fin, {ZERO_SHOT}”" in done.stderr
    assert f"--add-to {check['id']}" not in done.stderr
    assert "2 valid" in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("option", [("--language", "jpn"), ("--setting", "few-shot-bilingual")])
def test_a_correction_that_the_path_overrules_stops_a_check(site, submit, tmp_path, option):
    token = ["--token", site.add_user(f"overruled{option[0]}")[1]]
    folder = write(tmp_path / "entry", {SWH: GOOD})
    check = json.loads(submit(folder, "--name", "O", "--check", "--json", *token).stdout)

    warned, insisted = (submit(folder, "--add-to", check["id"], *option, *token) for _ in range(2))

    assert f"so {option[1]} was not used" in warned.stderr
    assert "1 valid" in warned.stdout
    assert "1 scored" in insisted.stdout


def test_a_second_language_does_not_silently_replace_the_first(submit, tmp_path):
    done = submit(tmp_path, "--name", "P", "--language", "swh", "--language", "jpn")
    assert (done.exit_code, "'--language': Give one" in done.stderr) == (2, True)


@pytest.mark.slow
def test_advice_repeats_no_option_that_would_misplace_an_earlier_file(site, submit, tmp_path):
    token = ["--json", "--token", site.add_user("one-by-one")[1]]
    broken = {SWH: CUT_SHORT, f"{ZERO_SHOT}/fin/seed2.txt": CUT_SHORT}
    first = json.loads(submit(write(tmp_path / "all", broken), "--name", "Two", *token).stdout)
    mended = write(tmp_path / "mended", {"pred.txt": GOOD}) / "pred.txt"
    command = [mended, "--add-to", first["id"], "--language", "fin", "--setting", ZERO_SHOT, *token]

    assert "To choose for all such files at once, give --seed." in submit(*command).stderr
    assert submit(*command, "--seed", 2).stderr.endswith(f"with --add-to {first['id']}\n")


@pytest.mark.parametrize("check", [[], ["--check"]])
def test_rejected_files_yield_to_their_copy_with_another_ending(site, submit, tmp_path, check):
    token = site.add_user(f"mender{len(check)}")[1]
    folder = write(tmp_path / "entry", {FIN: OTHER})

    def send(*options):
        done = submit(folder, "--name", "Anew", "--token", token, "--json", *options)
        return done.exit_code, json.loads(done.stdout)["id"], json.loads(done.stdout)["status"]

    ends = []
    for ending, content in {".txt": CUT_SHORT, ".tsv": b"nonsense", ".csv": GOOD}.items():
        write(folder, {SWH.replace(".txt", ending): content})
        ends.append(send(*check))
    first = ends[0][1]
    assert [end[:2] for end in ends] == [(1, first), (1, first), (0, first)]
    assert send() == send() == (0, first, "scored")
    again = submit(folder, "--name", "Anew", "--token", token).stderr
    assert again.count("is passed over for its mended copy") == 2
    assert "2 files had arrived already" in again
    assert "Sending" not in again


def test_what_each_seeds_folder_repeats_is_named_once():
    errors = [f"seed{n}/{name} {PASSED_OVER}" for n in (1, 2) for name in ("a.log", "model.pt")]
    [remark] = remarks({"runs": [], "errors": errors}, errors)
    assert remark.endswith(": “a.log”, “model.pt”.")


@pytest.mark.slow
def test_a_file_that_fits_no_track_is_told_how_to_stay_at_home(submit, tmp_path):
    folder = write(tmp_path / "one", {SWH: GOOD, "summary_table.csv": b"lang,auc\nsw,0.6"})
    command = [folder, "--name", "Tabled", "--check"]
    assert "a pattern with --exclude" in submit(*command).stderr
    assert submit(*command, "--exclude", "summary_table.csv").exit_code == 0


@pytest.mark.slow
def test_a_folder_that_comes_again_keeps_its_setting(site, submit, tmp_path):
    files = {"swh/seed1.txt": GOOD, "fin/seed1.txt": CUT_SHORT, "swh/train.log": b"Done"}
    command = [write(tmp_path / "sweep", files), "--token", site.add_user("sweeper")[1], "--json"]
    assert "passed over" not in submit(*command, "--name", "Swept").stderr
    first = submit(*command, "--name", "Swept", "--check", "--setting", "few-shot-bilingual")
    command += ["--add-to", json.loads(first.stdout)["id"]]

    write(command[0], {"fin/seed1.txt": OTHER})
    assert submit(*command, "--check").exit_code == 0
    runs = json.loads(submit(*command).stdout)["runs"]
    assert [(x["setting"], x["status"]) for x in runs] == [("few-shot-bilingual", "scored")] * 2
    write(command[0], {"tha/seed1.txt": GOOD})
    assert "tha/seed1.txt fits no track" in submit(*command).stderr
