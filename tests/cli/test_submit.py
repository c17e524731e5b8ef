"""`polyboard submit` against a real site."""

import json
import re
import socket

import httpx
import pytest
from click.testing import CliRunner

from leaderboard.cli import main
from leaderboard.cli.client import api
from tests.support import builders, entries
from tests.support.entries import CUT_SHORT, FIN, GOOD, OTHER, SWH
from tests.support.files import write, zipped
from tests.support.sites import Site
from tests.support.xmind import LANGUAGES, ZERO_SHOT


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as site:
        site.import_gold("xmind", builders.RANKING.gold())
        _, site.token = site.add_user("first")
        yield site.start()


@pytest.fixture
def submit(site):
    def submit(*arguments):
        options = ["--url", site.url, "--token", site.token]
        command = ["submit", "xmind", *options, *map(str, arguments)]
        return CliRunner().invoke(main, command, catch_exceptions=False)

    return submit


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


def mine(site, name):
    with site.client(site.token) as client:
        return [
            s for s in client.get("/api/v1/submissions/").json()["results"] if s["name"] == name
        ]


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


@pytest.mark.slow
def test_another_reading_of_a_scored_file_is_not_passed_over_in_silence(site, submit, tmp_path):
    common = [write(tmp_path, {SWH: GOOD}), "--json", "--token", site.add_user("reader")[1]]
    first = json.loads(submit(*common, "--name", "Read once").stdout)
    again = submit(*common, "--add-to", first["id"], "--as", "scores")
    assert "--as changes nothing for a file that had arrived" in again.stderr
    assert json.loads(again.stdout)["runs"] == first["runs"]


@pytest.mark.slow
def test_an_answer_leaves_a_mended_file_of_scores_alone(site, submit, tmp_path):
    token = ["--token", site.add_user("answers")[1]]
    stray = {"rest.zip": zipped({"tam_zs_mono.txt": OTHER, "de/seed1.txt": GOOD})}
    folder = write(tmp_path, {SWH: entries.from_zero(GOOD), FIN: CUT_SHORT} | stray)
    asked = json.loads(submit(folder, "--name", "Zero", "--json", *token).stdout)
    write(folder, {FIN: re.sub(rb"(?<=[\[,])(\d+)", rb"-\1.5", GOOD)})
    done = submit(folder, "--add-to", asked["id"], "--as", "ranks", "--json", *token)
    aucs = {run["language"]: run["metrics"]["auc"] for run in json.loads(done.stdout)["runs"]}
    assert aucs["fin"] == aucs["swh"] > 0.6
    assert "rest.zip/de/seed1.txt fits no track: it names no language of swh," in done.stderr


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


@pytest.mark.slow
def test_a_reading_that_was_given_from_the_start_holds_for_a_mended_file(site, submit, tmp_path):
    common = ["--as", "order", "--json", "--token", site.add_user("orders")[1]]
    folder = write(tmp_path, {SWH: GOOD, FIN: CUT_SHORT})
    first = json.loads(submit(folder, "--name", "Orders", *common).stdout)
    swh, fin = json.loads(
        submit(write(folder, {FIN: GOOD}), "--add-to", first["id"], *common).stdout
    )["runs"]
    assert (fin["as"], fin["metrics"]) == ("order", swh["metrics"])


@pytest.mark.slow
def test_a_checked_file_can_be_read_another_way(site, submit, tmp_path):
    common = [write(tmp_path, {SWH: GOOD}), "--check", "--token", site.add_user("unsure")[1]]
    first = json.loads(submit(*common, "--name", "Unsure", "--as", "ranks", "--json").stdout)
    assert f"{SWH}  --as order" in submit(*common, "--add-to", first["id"], "--as", "order").stdout
    assert f"{SWH}  --as order" in submit(*common, "--name", "Unsure", "--as", "ranks").stdout


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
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
    assert "Passed over likewise: 7 more files." in done.stderr
    assert done.exit_code == 0
    assert "run.sh was passed over" in done.stderr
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
def test_a_forgotten_option_changes_the_entry_and_makes_no_second(site, submit, tmp_path):
    common = [write(tmp_path, {SWH: GOOD}), "--json", "--token", site.add_user("forgot")[1]]
    first = json.loads(submit(*common, "--name", "Hidden").stdout)
    again = submit(*common, "--name", "Hidden", "--visibility", "private")
    assert "no new entry is made" in again.stderr
    assert json.loads(again.stdout) == first | {"visibility": "private"}
    assert json.loads(submit(*common, "--name", "Hidden").stdout)["visibility"] == "private"
    assert json.loads(submit(*common, "--name", "Another").stdout)["id"] != first["id"]


@pytest.mark.slow
def test_an_archive_that_is_not_read_is_not_asked_for_its_language(site, submit, tmp_path):
    folder = write(tmp_path, dict.fromkeys(["entry.tar.gz", "entry.tgz", "entry.7z"], b"packed"))
    done = submit(folder, "--name", "Packed", "--token", site.add_user("packer")[1])
    assert (done.exit_code, done.stderr.count("Send its folder, or a zip")) == (1, 3)
    assert "no language" not in done.stderr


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
    assert (again.exit_code, "Without it, they start a new one" in again.stderr) == (1, True)


@pytest.mark.slow
def test_the_files_of_an_entered_check_make_no_second_submission(site, submit, tmp_path):
    files = [write(tmp_path, {SWH: GOOD}), "--json", "--token", site.add_user("careful")[1]]
    check = json.loads(submit(*files, "--name", "Once", "--check").stdout)["id"]
    submit(*files, "--add-to", check)
    again = submit(*files, "--name", "Once")
    assert json.loads(again.stdout)["id"] == check
    assert "Sending" not in again.stderr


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
def test_a_grown_folder_makes_no_public_twin_of_an_anonymous_entry(site, submit, tmp_path):
    command = [tmp_path, "--name", "Veiled", "--token", site.add_user("veiled")[1]]
    write(tmp_path, {SWH: GOOD})
    first = json.loads(submit(*command, "--visibility", "anonymous", "--json").stdout)
    write(tmp_path, {"fin_zs_mono.txt": GOOD})

    stopped = submit(*command)
    assert (stopped.exit_code, f"--add-to {first['id']}" in stopped.stderr) == (1, True)
    assert "starts another submission" in submit(*command, "--visibility", "private").stderr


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
def test_a_private_check_is_not_followed_by_a_public_entry(site, submit, tmp_path):
    command = [write(tmp_path, {SWH: GOOD}), "--name", "Shy", "--token", site.add_user("shy")[1]]
    submit(*command, "--check", "--visibility", "private")
    assert "Your check of this name is private" in submit(*command).stderr
