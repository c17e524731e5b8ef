"""Which files of an existing submission --as reaches."""

import json
import re

import pytest
from click.testing import CliRunner

from leaderboard.cli import main
from tests.support import entries
from tests.support.entries import CUT_SHORT, FIN, GOOD, OTHER, SWH
from tests.support.files import write, zipped
from tests.support.xmind import ZERO_SHOT

pytestmark = pytest.mark.slow


def test_a_check_is_answered_and_entered_without_a_new_upload(site, submit, tmp_path):
    files = [write(tmp_path, {SWH: entries.from_zero(GOOD)}), "--token", site.add_user("asked")[1]]
    asked = submit(*files, "--name", "Zero", "--check", "--json")
    assert "--as ranks|scores|order" in asked.stderr
    answer = [*files, "--add-to", json.loads(asked.stdout)["id"], "--as", "ranks"]
    answered = submit(*answer, "--check")
    assert (answered.exit_code, "Sending" in answered.stderr) == (0, False)
    assert "1 valid: " in answered.stdout
    assert re.search(f"{ZERO_SHOT} +swh +1 +valid .*{SWH}", answered.stdout)
    assert "leave out --check" in answered.stderr
    assert "changes nothing" not in answered.stderr
    entered = submit(*answer)
    assert (entered.exit_code, "1 scored: " in entered.stdout) == (0, True)
    assert "Sending" not in entered.stderr
    assert "changes nothing" not in entered.stderr


def test_another_reading_of_a_scored_file_is_not_passed_over_in_silence(site, submit, tmp_path):
    common = [write(tmp_path, {SWH: GOOD}), "--json", "--token", site.add_user("reader")[1]]
    first = json.loads(submit(*common, "--name", "Read once").stdout)
    again = submit(*common, "--add-to", first["id"], "--as", "scores")
    assert "--as changes nothing for a file that had arrived" in again.stderr
    assert json.loads(again.stdout)["runs"] == first["runs"]


def test_an_answer_leaves_a_mended_file_of_scores_alone(site, submit, tmp_path):
    token = ["--token", site.add_user("answers")[1]]
    stray = {"rest.zip": zipped({"tam_zs_mono.txt": OTHER, "de/seed1.txt": GOOD})}
    folder = write(tmp_path, {SWH: entries.from_zero(GOOD), FIN: CUT_SHORT} | stray)
    asked = json.loads(submit(folder, "--name", "Zero", "--json", *token).stdout)
    write(folder, {FIN: re.sub(rb"(?<=[\[,])(\d+)", rb"-\1.5", GOOD)})
    done = submit(folder, "--add-to", asked["id"], "--as", "ranks", "--json", *token)
    aucs = {run["language"]: run["metrics"]["auc"] for run in json.loads(done.stdout)["runs"]}
    assert aucs["fin"] == aucs["swh"] > 0.6
    assert "rest.zip/de/seed1.txt fits no track: it seems to name German," in done.stderr


def test_a_command_that_answered_means_the_same_once_a_file_is_mended(site, submit, tmp_path):
    token = ["--json", "--token", site.add_user("up-arrow")[1]]
    folder = write(tmp_path, {SWH: entries.from_zero(GOOD), FIN: CUT_SHORT})
    asked = json.loads(submit(folder, "--name", "Again", *token).stdout)
    command = [folder, "--add-to", asked["id"], "--as", "ranks", *token]
    submit(*command)
    write(folder, {FIN: re.sub(rb"(?<=[\[,])(\d+)", rb"-\1.5", GOOD)})
    swh, fin = json.loads(submit(*command).stdout)["runs"]
    assert (swh["as"], fin["as"]) == ("ranks", "")
    assert fin["metrics"]["auc"] == swh["metrics"]["auc"] > 0.6


def test_a_reading_that_was_given_from_the_start_holds_for_a_mended_file(site, submit, tmp_path):
    common = ["--as", "order", "--json", "--token", site.add_user("orders")[1]]
    folder = write(tmp_path, {SWH: GOOD, FIN: CUT_SHORT})
    first = json.loads(submit(folder, "--name", "Orders", *common).stdout)
    swh, fin = json.loads(
        submit(write(folder, {FIN: GOOD}), "--add-to", first["id"], *common).stdout
    )["runs"]
    assert (fin["as"], fin["metrics"]) == ("order", swh["metrics"])


def test_a_checked_file_can_be_read_another_way(site, submit, tmp_path):
    common = [write(tmp_path, {SWH: GOOD}), "--check", "--token", site.add_user("unsure")[1]]
    first = json.loads(submit(*common, "--name", "Unsure", "--as", "ranks", "--json").stdout)
    assert f"{SWH}  --as order" in submit(*common, "--add-to", first["id"], "--as", "order").stdout
    assert f"{SWH}  --as order" in submit(*common, "--name", "Unsure", "--as", "ranks").stdout


def test_a_corrected_answer_is_for_the_answered_files_and_outlasts_a_new_zip(
    site, submit, tmp_path
):
    common = [tmp_path / "r.zip", "--check", "--json", "--token", site.add_user("zipper")[1]]
    files = {SWH: entries.from_zero(GOOD), FIN: GOOD, "tam_zs_mono.txt": CUT_SHORT}
    write(tmp_path, {"r.zip": zipped(files)})
    common += ["--add-to", json.loads(submit(*common, "--name", "Zipped").stdout)["id"]]

    def read(*options):
        return [
            (r["as"], r["status"]) for r in json.loads(submit(*common, *options).stdout)["runs"]
        ]

    assert read("--as", "ranks") == [("ranks", "valid"), ("", "rejected"), ("", "valid")]
    assert read("--as", "order") == [("order", "valid"), ("", "rejected"), ("", "valid")]
    write(tmp_path, {"r.zip": zipped(files | {"tam_zs_mono.txt": GOOD})})
    assert read() == [("order", "valid"), ("", "valid"), ("", "valid")]


def test_a_check_is_not_entered_by_the_command_that_reads_it_anew(site, submit, tmp_path):
    folder, token = write(tmp_path, {SWH: GOOD, FIN: GOOD}), site.add_user("looks")[1]
    common = ["--json", "--token", token]
    common += [
        "--add-to",
        json.loads(submit(folder, "--name", "Look", "--check", *common).stdout)["id"],
    ]

    def read(path, *options):
        shown = json.loads(submit(path, *common, *options).stdout)
        return shown["status"], [run["as"] for run in shown["runs"]]

    assert read(folder, "--as", "scores") == ("valid", ["scores", "scores"])
    assert read(folder / SWH, "--as", "ranks") == ("valid", ["ranks", "scores"])
    assert read(folder, "--as", "ranks") == ("valid", ["ranks", "scores"])
    assert read(folder / FIN, "--as", "ranks") == ("valid", ["ranks", "ranks"])
    assert read(folder, "--as", "ranks") == ("scored", ["ranks", "ranks"])


def test_an_answer_is_for_the_given_files_alone_and_as_they_are_now(site, submit, tmp_path):
    common = ["--json", "--token", site.add_user("two-readings")[1]]
    unclear = entries.from_zero(GOOD)
    folder = write(
        tmp_path, {SWH: unclear, FIN: unclear, "tam_zs_mono.txt": entries.from_zero(OTHER)}
    )
    sent = submit(folder, "--name", "Two", *common)
    assert "3 files ask, and an answer holds for all of them that you give" in sent.stderr
    asked = json.loads(sent.stdout)

    def answer(path, reading):
        done = submit(folder / path, "--add-to", asked["id"], "--as", reading, *common)
        return {
            run["language"]: run["metrics"].get("auc") for run in json.loads(done.stdout)["runs"]
        }

    first = answer(SWH, "ranks")
    assert (first["fin"], first["tam"]) == (None, None)
    assert answer(FIN, "scores")["fin"] == pytest.approx(1 - first["swh"], abs=2e-4)
    write(folder, {"tam_zs_mono.txt": unclear})
    assert answer("tam_zs_mono.txt", "ranks")["tam"] == first["swh"]


def test_a_zip_beside_its_file_is_one_run_and_can_be_answered(site, submit, tmp_path):
    unclear = entries.from_zero(GOOD)
    pair = {"swh_zs_mono/p.txt": unclear, "swh_zs_mono/p.zip": zipped({"p.txt": unclear})}
    command = [write(tmp_path, pair), "--name", "Pair", "--token", site.add_user("pairs")[1]]
    assert "--as ranks|scores|order" in submit(*command).stderr
    done = submit(*command, "--as", "ranks")
    assert (done.exit_code, "1 scored: " in done.stdout) == (0, True)
    assert "another submission" not in done.stderr


def test_a_file_deep_in_its_folder_can_be_answered_alone(site, submit, tmp_path):
    path = "zs_mono/fi/2024-05-01/eval/out/seed43/out.txt"
    common = ["--json", "--token", site.add_user("deep")[1]]
    folder = write(tmp_path, {path: entries.from_zero(GOOD)})
    asked = json.loads(submit(folder, "--name", "Deep", *common).stdout)
    done = submit(folder / path, "--add-to", asked["id"], "--as", "ranks", *common)
    assert (done.exit_code, json.loads(done.stdout)["counts"]) == (0, {"scored": 1})


def test_a_refused_answer_is_corrected_by_the_same_command(site, submit, tmp_path):
    counts = re.sub(rb"(?<=[\[,])(\d+)", rb"-\1", GOOD)
    command = [write(tmp_path, {SWH: counts, FIN: GOOD}), "--name", "Twice", "--json"]
    command += ["--token", site.add_user("corrects")[1]]
    tries = [
        json.loads(submit(*command, *x).stdout) for x in ([], ["--as", "order"], ["--as", "scores"])
    ]
    assert len({each["id"] for each in tries}) == 1
    assert [each["counts"].get("scored") for each in tries] == [1, 1, 2]


def test_an_answer_beside_other_mends_makes_no_second_submission(site, submit, tmp_path):
    common = [tmp_path, "--name", "Both", "--json", "--token", site.add_user("at-once")[1]]
    stray, tur = f"{ZERO_SHOT}/Tamill/seed1.txt", f"{ZERO_SHOT}/tur/seed1.txt"
    write(tmp_path, {SWH: GOOD, FIN: entries.from_zero(GOOD), stray: OTHER, tur: CUT_SHORT})
    first = json.loads(submit(*common).stdout)
    write(tmp_path, {tur: OTHER})

    options = ["--as", "ranks", "--language", "tam", "--name", "BOTH"]
    mended = json.loads(submit(*common, *options).stdout)

    assert (mended["id"], mended["name"], mended["counts"]) == (first["id"], "Both", {"scored": 4})
    assert [run["language"] for run in mended["runs"] if run["as"]] == ["fin"]


def test_an_answer_beside_a_changed_scored_file_starts_anew(site, submit, tmp_path):
    common = [tmp_path, "--name", "Anew", "--json", "--token", site.add_user("anew")[1]]
    write(tmp_path, {SWH: GOOD, FIN: entries.from_zero(GOOD)})
    first = json.loads(submit(*common).stdout)
    write(tmp_path, {SWH: OTHER})

    second = json.loads(submit(*common, "--as", "ranks").stdout)

    assert second["id"] != first["id"]
    assert second["counts"] == {"scored": 2}


def test_one_threshold_is_not_given_to_files_on_different_scales(site, tmp_path):
    site.import_gold("mevaker-extraction", b"label\n" + b"0\n1\n" * 20)
    files = {"seed1.txt": b"0.1\n0.9\n" * 20, "seed2.txt": b"-2.5\n0.25\n" * 20}
    folder, token = write(tmp_path / "entry", files), site.add_user("scales")[1]

    def submit(*arguments):
        options = ["--url", site.url, "--token", token, "--json", *map(str, arguments)]
        return CliRunner().invoke(main, ["submit", "mevaker-extraction", *options])

    asked = submit(folder, "--name", "Scales")
    refused = submit(folder, "--name", "Scales", "--threshold", 0.5)
    assert all("on different scales" in each.stderr for each in (asked, refused))
    assert refused.exit_code == 1
    add_to = ["--add-to", json.loads(asked.stdout)["id"], "--threshold"]
    submit(folder / "seed1.txt", *add_to, 0.5)
    runs = json.loads(submit(folder, *add_to, 0).stdout)["runs"]
    assert [(run["threshold"], run["metrics"]["f1"]) for run in runs] == [(0.5, 1), (0, 1)]
