"""A command that is repeated, or nearly so, makes no second entry unasked."""

import json
import re
import shlex

import pytest

from tests.scoring.examples import zipped
from tests.support.entries import CUT_SHORT, FIN, GOOD, OTHER, SWH, from_zero
from tests.support.files import write
from tests.support.xmind import ZERO_SHOT


@pytest.mark.slow
def test_a_forgotten_option_changes_the_entry_and_makes_no_second(site, submit, tmp_path):
    common = [write(tmp_path, {SWH: GOOD}), "--json", "--token", site.add_user("forgot")[1]]
    first = json.loads(submit(*common, "--name", "Hidden").stdout)
    again = submit(*common, "--name", "Hidden", "--visibility", "private")
    assert "no new entry is made" in again.stderr
    assert json.loads(again.stdout) == first | {"visibility": "private"}
    assert json.loads(submit(*common, "--name", "Hidden").stdout)["visibility"] == "private"
    assert json.loads(submit(*common, "--name", "Another").stdout)["id"] != first["id"]


@pytest.mark.slow
def test_an_equivalent_command_makes_no_second_entry(site, submit, tmp_path):
    _, token = site.add_user("twice")
    with site.client(token) as client:
        client.post("/api/v1/teams/", json={"name": "Lab"}).raise_for_status()
    file = write(tmp_path, {"p.txt": GOOD}) / "p.txt"
    common = [file, "--json", "--token", token, "--name", "Same", "--setting", ZERO_SHOT]
    first = submit(*common, "--language", "swh", "--team", "Lab", "--visibility", "anonymous")
    again = submit(*common, "--language", "Swahili", "--seed", "1")
    assert json.loads(again.stdout) == json.loads(first.stdout)
    other = submit(*common, "--language", "swh", "--team", "twice")
    assert (other.exit_code, "This submission belongs to Lab" in other.stderr) == (1, True)


@pytest.mark.slow
def test_a_check_is_entered_for_the_team_that_it_named(site, submit, tmp_path):
    _, token = site.add_user("checker")
    with site.client(token) as client:
        client.post("/api/v1/teams/", json={"name": "Checkers"}).raise_for_status()
    common = [write(tmp_path, {SWH: GOOD}), "--json", "--token", token]
    check = json.loads(submit(*common, "--name", "A", "--team", "Checkers", "--check").stdout)
    assert "Name one" in submit(*common, "--name", "B").stderr
    entry = json.loads(submit(*common, "--name", "A").stdout)
    assert (entry["id"], entry["team"], entry["status"]) == (check["id"], "Checkers", "scored")


@pytest.mark.slow
def test_leaving_out_check_enters_it_with_its_answers_and_details(site, submit, tmp_path):
    write(tmp_path, {SWH: from_zero(GOOD)})
    command = [tmp_path, "--name", "Tried", "--json", "--token", site.add_user("tries")[1]]
    check = json.loads(submit(*command, "--check", "--description", "Mine").stdout)["id"]
    submit(*command, "--check", "--add-to", check, "--as", "ranks")
    for again in ([], [], ["--add-to", check]):
        entry = json.loads(submit(*command, *again).stdout)
        assert (entry["id"], entry["status"], entry["description"]) == (check, "scored", "Mine")


@pytest.mark.slow
def test_a_check_that_is_read_another_way_is_shown_before_it_is_entered(site, submit, tmp_path):
    write(tmp_path, {SWH: from_zero(GOOD)})
    command = [tmp_path, "--name", "Other", "--json", "--token", site.add_user("other")[1]]
    check = json.loads(submit(*command, "--check", "--as", "order").stdout)["id"]
    for status in ("valid", "scored", "scored"):
        found = json.loads(submit(*command, "--as", "ranks").stdout)
        assert (found["id"], found["status"], found["runs"][0]["as"]) == (check, status, "ranks")


@pytest.mark.slow
def test_a_reading_that_is_dropped_with_check_is_not_entered(site, submit, tmp_path):
    write(tmp_path, {SWH: GOOD})
    command = [tmp_path, "--name", "Dropped", "--json", "--token", site.add_user("drops")[1]]
    assert json.loads(submit(*command, "--check", "--as", "order").stdout)["status"] == "valid"
    stopped = submit(*command)
    assert (stopped.exit_code, "reads every file with --as order" in stopped.stderr) == (1, True)
    submit(*command, "--check")
    [run] = json.loads(submit(*command).stdout)["runs"]
    assert (run["status"], run["as"]) == ("scored", "")


@pytest.mark.slow
@pytest.mark.parametrize("again", [0, 1], ids=["entered at once", "checked again"])
def test_a_mended_or_grown_folder_goes_on_with_its_check(site, submit, tmp_path, again):
    write(tmp_path, {SWH: from_zero(GOOD), "fin_zs_mono.txt": b"broken"})
    command = [tmp_path, "--name", "Draft", "--json", "--token", site.add_user(f"d{again}")[1]]
    check = json.loads(submit(*command, "--check", "--description", "Mine").stdout)["id"]
    submit(*command, "--check", "--as", "ranks")
    write(tmp_path, {"fin_zs_mono.txt": OTHER, "tur_zs_mono.txt": OTHER + b"\n"})
    if again:
        assert json.loads(submit(*command, "--check").stdout)["id"] == check
    found = json.loads(submit(*command).stdout)
    assert (found["id"], found["counts"], found["description"]) == (check, {"scored": 3}, "Mine")


@pytest.mark.slow
def test_the_files_of_an_entered_check_make_no_second_submission(site, submit, tmp_path):
    files = [write(tmp_path, {SWH: GOOD}), "--json", "--token", site.add_user("careful")[1]]
    check = json.loads(submit(*files, "--name", "Once", "--check").stdout)["id"]
    submit(*files, "--add-to", check)
    again = submit(*files, "--name", "Once")
    assert json.loads(again.stdout)["id"] == check
    assert "Sending" not in again.stderr


@pytest.mark.slow
def test_a_mended_or_grown_folder_goes_on_with_its_entry(site, submit, tmp_path):
    command = [tmp_path, "--name", "Mended", "--json", "--token", site.add_user("mender")[1]]
    write(tmp_path, {SWH: GOOD, "fin_zs_mono.txt": b"broken"})
    first = json.loads(submit(*command, "--visibility", "anonymous").stdout)
    write(tmp_path, {"fin_zs_mono.txt": GOOD, "tur_zs_mono.txt": GOOD})

    again = json.loads(submit(*command).stdout)
    assert (again["id"], again["visibility"]) == (first["id"], "anonymous")
    assert again["counts"] == {"scored": 3}
    write(tmp_path, {"tur_zs_mono.txt": GOOD + b"\n"})
    assert json.loads(submit(*command, "--visibility", "private").stdout)["id"] != first["id"]


@pytest.mark.slow
def test_a_lone_file_that_is_mended_goes_on_with_its_entry(site, submit, tmp_path):
    command = [tmp_path, "--name", "Lone", "--json", "--token", site.add_user("lone")[1]]
    write(tmp_path, {SWH: GOOD[:-9]})
    first = json.loads(submit(*command, "--description", "Mine").stdout)
    write(tmp_path, {SWH: GOOD})
    again = json.loads(submit(*command).stdout)
    assert (again["id"], again["status"], again["description"]) == (first["id"], "scored", "Mine")


@pytest.mark.slow
def test_an_answer_still_counts_what_was_not_taken(site, submit, tmp_path):
    token = ["--token", site.add_user("counts")[1]]
    write(tmp_path, {SWH: from_zero(GOOD), "final.txt": GOOD})
    entry = json.loads(submit(tmp_path, *token, "--name", "Stray", "--json").stdout)["id"]
    done = submit(tmp_path / SWH, *token, "--add-to", entry, "--as", "ranks")
    assert (done.exit_code, "1 scored, 1 not taken earlier" in done.stdout) == (0, True)
    assert "names what was not taken earlier. Its Dismiss button" in done.stderr


@pytest.mark.slow
def test_a_check_of_a_mended_folder_points_to_the_submission_that_it_mends(site, submit, tmp_path):
    command = [tmp_path, "--name", "Checked late", "--token", site.add_user("late")[1], "--json"]
    write(tmp_path, {SWH: GOOD, FIN: CUT_SHORT})
    first = json.loads(submit(*command).stdout)
    write(tmp_path, {FIN: OTHER})
    checked = submit(*command, "--check")
    advised, check = re.findall(r"--add-to (\S+)", checked.stderr)
    assert (advised, check) == (first["id"], json.loads(checked.stdout)["id"])
    assert json.loads(submit(*command, "--add-to", advised).stdout)["counts"] == {"scored": 2}
    assert f"withdraw it at {first['url']}" in submit(*command, "--add-to", check).stderr


@pytest.mark.slow
def test_a_mended_file_alone_fills_its_rejected_cell(site, submit, tmp_path):
    command = ["--name", "Mended alone", "--token", site.add_user("piecemeal")[1], "--json"]
    first = json.loads(submit(write(tmp_path, {SWH: GOOD, FIN: CUT_SHORT}), *command).stdout)
    again = json.loads(submit(write(tmp_path, {FIN: OTHER}) / FIN, *command).stdout)
    assert (again["id"], again["counts"]) == (first["id"], {"scored": 2})


@pytest.mark.slow
def test_a_stray_beside_a_scored_file_starts_no_second_entry(site, submit, tmp_path):
    command = [tmp_path, "--name", "Untidy", "--token", site.add_user("untidy")[1], "--json"]
    names = {"a_old.txt": OTHER, "pred.txt": GOOD, "z_old.txt": OTHER}
    write(tmp_path, {f"swh_zs_mono_1/{name}": data for name, data in names.items()})
    first = json.loads(submit(*command, "--exclude", "*_old*").stdout)
    again = submit(*command)
    assert json.loads(again.stdout)["id"] == first["id"]
    assert "pred.txt, which is scored" in again.stderr
    assert "with --exclude" in again.stderr


@pytest.mark.slow
def test_a_corrected_setting_keeps_the_details_of_the_check(site, submit, tmp_path):
    token = site.add_user("unsettled")[1]
    command = [write(tmp_path, {"swh/1.txt": GOOD}), "--name", "Moved", "--token", token, "--json"]
    details = ["--description", "Long", "--declare", "tuned_on=English only", "--deterministic"]
    submit(*command, "--check", "--setting", "zs-bi", *details)
    submit(*command, "--check", "--setting", "zs-mono")
    entry = json.loads(submit(*command, "--setting", "zs-mono").stdout)
    assert [run["setting"] for run in entry["runs"]] == ["zero-shot-monolingual"]
    assert (entry["description"], entry["deterministic"]) == ("Long", False)
    assert entry["declarations"] == {"tuned_on": "English only"}


@pytest.mark.slow
def test_a_changed_folder_makes_no_public_twin_of_an_anonymous_entry(site, submit, tmp_path):
    command = [tmp_path, "--name", "Veiled", "--token", site.add_user("veiled")[1]]
    write(tmp_path, {SWH: GOOD})
    first = json.loads(submit(*command, "--visibility", "anonymous", "--json").stdout)
    write(tmp_path, {SWH: GOOD + b"\n"})

    stopped = submit(*command)
    assert (stopped.exit_code, f"--add-to {first['id']}" in stopped.stderr) == (1, True)
    assert "is anonymous" in submit(*command, "--name", "VEILED").stderr
    another = submit(*command, "--visibility", "private")
    assert "This starts another submission of this name.\n" in another.stderr
    assert f"stays, unless you withdraw it at {first['url']}" in another.stderr
    assert "Team veiled, private." in another.stdout


@pytest.mark.slow
def test_a_renamed_entry_is_found_by_either_name_and_keeps_the_new(site, submit, tmp_path):
    token = site.add_user("renamer")[1]
    command = [write(tmp_path, {SWH: GOOD}), "--token", token, "--json", "--name"]
    first = json.loads(submit(*command, "Our lab").stdout)
    with site.client(token) as client:
        client.patch(f"/api/v1/submissions/{first['id']}/", json={"name": "Blind"})

    for name in ("Our lab", "Blind"):
        again = json.loads(submit(*command, name).stdout)
        assert (again["id"], again["name"]) == (first["id"], "Blind")


@pytest.mark.slow
def test_a_private_check_is_not_followed_by_a_public_entry(
    site, submit, tmp_path, tmp_path_factory
):
    command = [write(tmp_path, {SWH: GOOD}), "--name", "Shy", "--token", site.add_user("shy")[1]]
    check = json.loads(submit(*command, "--check", "--visibility", "private", "--json").stdout)
    other = write(tmp_path_factory.mktemp("other"), {"fin_zs_mono.txt": GOOD})
    assert "Your check Shy is private" in submit(other, *command[1:]).stderr
    write(tmp_path, {SWH: GOOD + b"\n"})
    entered = json.loads(submit(*command, "--json").stdout)
    assert (entered["id"], entered["visibility"]) == (check["id"], "private")


@pytest.mark.slow
def test_a_withdrawn_private_entry_is_not_followed_by_a_public_one(site, submit, tmp_path):
    token = site.add_user("withdraws")[1]
    command = [write(tmp_path, {SWH: GOOD}), "--name", "Gone", "--json", "--token", token]
    first = json.loads(submit(*command, "--visibility", "private").stdout)
    with site.client(token) as client:
        client.post(f"/api/v1/submissions/{first['id']}/withdraw/").raise_for_status()
    stopped = submit(*command)
    assert (stopped.exit_code, "is private" in stopped.stderr) == (1, True)
    assert "--add-to" not in stopped.stderr


@pytest.mark.slow
def test_a_folder_that_is_mended_after_an_answer_goes_on_with_its_entry(site, submit, tmp_path):
    command = [tmp_path, "--name", "Answered", "--json", "--token", site.add_user("both")[1]]
    write(tmp_path, {SWH: from_zero(GOOD), "fin_zs_mono.txt": b"broken"})
    first = json.loads(submit(*command).stdout)
    submit(*command, "--add-to", first["id"], "--as", "ranks")
    write(tmp_path, {"fin_zs_mono.txt": GOOD})
    again = json.loads(submit(*command).stdout)
    assert (again["id"], again["counts"]) == (first["id"], {"scored": 2})


@pytest.mark.slow
def test_files_are_known_again_however_they_are_packed(site, submit, tmp_path):
    common = ["--name", "Packed", "--json", "--token", site.add_user("packer")[1]]
    mended = {SWH: GOOD, "fin_zs_mono.txt": GOOD}
    write(tmp_path, {"a.zip": zipped(mended | {"fin_zs_mono.txt": b"?"}), "b.zip": zipped(mended)})
    write(tmp_path / "loose", mended)
    sent = [json.loads(submit(tmp_path / x, *common).stdout) for x in ("a.zip", "b.zip", "loose")]
    assert len({each["id"] for each in sent}) == 1
    assert (sent[-1]["counts"], sent[-1]["errors"]) == ({"scored": 2}, [])


@pytest.mark.slow
@pytest.mark.parametrize(("visibility", "slip"), [("anonymous", "Other"), ("private", "Draft-v1")])
def test_a_slip_in_the_name_publishes_nothing(site, submit, tmp_path, visibility, slip):
    command = [write(tmp_path, {SWH: GOOD}), "--token", site.add_user(f"{visibility}-slip")[1]]
    submit(*command, "--name", "Draft v1", "--visibility", visibility)
    stopped = submit(*command, "--name", slip)
    assert (stopped.exit_code, f"Draft v1 is {visibility}" in stopped.stderr) == (1, True)
    meant = submit(*command, "--name", slip, "--visibility", "public")
    assert meant.exit_code == 0
    assert ("can show whose" in meant.output) == (visibility == "anonymous")
    write(tmp_path, {SWH: GOOD.replace(b"\n", b"\r\n")})
    resaved = submit(*command, "--name", "Saved anew", "--visibility", "public")
    assert ("can show whose" in resaved.output) == (visibility == "anonymous")


@pytest.mark.slow
@pytest.mark.parametrize("first", [[], ["--check"]], ids=["submission", "check"])
def test_an_answer_in_a_repeated_command_makes_no_second_entry(site, submit, tmp_path, first):
    write(tmp_path, {SWH: from_zero(GOOD), "fin_zs_mono.txt": GOOD})
    command = [tmp_path, "--name", "Asked", "--json", "--token", site.add_user(f"u{len(first)}")[1]]
    entry = json.loads(submit(*command, *first, "--description", "Mine").stdout)["id"]
    assert json.loads(submit(*command, *first, "--as", "ranks").stdout)["id"] == entry
    for again in (["--as", "ranks"], []):
        found = json.loads(submit(*command, *again).stdout)
        assert (found["id"], found["counts"], found["description"]) == (
            entry,
            {"scored": 2},
            "Mine",
        )


@pytest.mark.slow
def test_a_leftover_check_is_not_entered_beside_its_submission(site, submit, tmp_path):
    command = [write(tmp_path, {SWH: GOOD}), "--name", "Left", "--json"]
    command += ["--token", site.add_user("leaves")[1]]
    submit(*command, "--as", "order")
    check = json.loads(submit(*command, "--check").stdout)["id"]
    done = submit(*command)
    assert json.loads(done.stdout)["id"] != check
    assert "This starts another submission of this name" in done.stderr


@pytest.mark.slow
def test_a_folder_around_a_declared_file_starts_no_second_entry(site, submit, tmp_path):
    common = ["--name", "Rest", "--json", "--token", site.add_user("rest")[1]]
    write(tmp_path, {SWH: GOOD, "fin_zs_mono.txt": OTHER})
    first = json.loads(submit(tmp_path / "fin_zs_mono.txt", *common, "--as", "order").stdout)["id"]
    stopped = submit(tmp_path, *common)
    assert (stopped.exit_code, f"--add-to {first}" in stopped.stderr) == (1, True)

    assert "ranks" in submit(tmp_path, *common, "--add-to", first).stderr
    entry = json.loads(submit(tmp_path, *common, "--add-to", first, "--as", "ranks").stdout)
    assert {run["language"]: run["as"] for run in entry["runs"]} == {"fin": "order", "swh": "ranks"}
    assert entry["counts"] == {"scored": 2}


@pytest.mark.slow
def test_the_days_last_submission_can_be_mended_and_shown_again(site, submit, tmp_path):
    write(tmp_path, {SWH: GOOD, "fin_zs_mono.txt": b"broken"})
    command = [tmp_path, "--json", "--token", site.add_user("spent")[1], "--name"]
    *_, last = (json.loads(submit(*command, name).stdout)["id"] for name in "ABCDE")
    write(tmp_path, {"fin_zs_mono.txt": GOOD})
    for _ in range(2):
        again = json.loads(submit(*command, "E").stdout)
        assert (again["id"], again["counts"]) == (last, {"scored": 2})
    assert "no submission left today" in submit(*command, "F").stderr


@pytest.mark.slow
def test_a_correction_that_went_to_another_check_is_not_lost(site, submit, tmp_path):
    fin = "fin_zs_mono.txt"
    write(tmp_path, {SWH: from_zero(GOOD), fin: from_zero(OTHER), "tur_zs_mono.txt": GOOD})
    common = ["--name", "Fixed", "--json", "--token", site.add_user("fixes")[1]]
    check = json.loads(submit(tmp_path, *common, "--check").stdout)["id"]
    submit(tmp_path, *common, "--check", "--as", "order")
    astray = submit(tmp_path / fin, *common, "--check", "--as", "ranks")
    assert f"To go on with that instead, give --add-to {check}" in astray.stderr
    stopped = submit(tmp_path, *common)
    assert (stopped.exit_code, f"reads {fin} another way" in stopped.stderr) == (1, True)

    submit(tmp_path / fin, *common, "--check", "--as", "ranks", "--add-to", check)
    entry = json.loads(submit(tmp_path, *common).stdout)
    assert (entry["id"], entry["status"]) == (check, "scored")
    assert {run["language"]: run["as"] for run in entry["runs"]} == {
        "swh": "order",
        "fin": "ranks",
        "tur": "",
    }


@pytest.mark.slow
def test_a_warning_for_some_files_names_them(submit, tmp_path):
    write(tmp_path, {SWH: GOOD, "fin_zs_mono.txt": GOOD, "tur_zs_mono.txt": OTHER})
    said = submit(tmp_path, "--name", "Warned", "--check").stderr
    [files] = [line for line in said.splitlines() if "That is for" in line]
    assert (SWH in files, "fin_" in files, "tur_" in files) == (True, True, False)


@pytest.mark.slow
def test_the_advice_after_a_check_works_as_it_is_printed(site, submit, tmp_path):
    file = write(tmp_path, {"ours.txt": from_zero(GOOD)}) / "ours.txt"
    command = [file, "--json", "--token", site.add_user("advised")[1]]
    track = ["--language", "Mandarin Chinese", "--setting", ZERO_SHOT, "--seed", "7"]
    advice = submit(*command, "--name", "Advised", "--check", *track).stderr.splitlines()[-1]
    options = shlex.split(advice.partition(" with ")[2].replace("|scores|order", ""))

    check = json.loads(submit(*command, *options).stdout)
    assert (check["check_only"], check["counts"]) == (True, {"valid": 1})
    assert [(run["language"], run["seed"]) for run in check["runs"]] == [("cmn", 7)]


@pytest.mark.slow
def test_a_changed_scored_file_beside_a_mended_one_starts_nothing_unasked(site, submit, tmp_path):
    command = [tmp_path, "--name", "Touched", "--json", "--token", site.add_user("touched")[1]]
    second = SWH.replace("seed1", "seed2")
    write(tmp_path, {SWH: GOOD, FIN: OTHER, second: CUT_SHORT})
    first = json.loads(submit(*command).stdout)["id"]
    write(tmp_path, {SWH: GOOD + b"\n", second: OTHER})

    stopped = submit(*command)
    assert (stopped.exit_code, stopped.stdout) == (1, "")
    assert f"{SWH}”. To keep the scored runs" in stopped.stderr
    assert json.loads(submit(*command, "--add-to", first).stdout)["counts"] == {"scored": 3}
    anew = submit(*command)
    assert json.loads(anew.stdout)["id"] != first
    assert f"{SWH}”.\nThis starts another submission" in anew.stderr
