"""`import-gold` and `add-benchmark`, with no server running."""

import subprocess
import sys

import pytest
from click.testing import CliRunner

from leaderboard.cli import asking, main
from leaderboard.demo.generated import GeneratedTestSet
from leaderboard.domain.organising import benchmarks
from leaderboard.jobs import child_calls, sandbox
from leaderboard.models import Benchmark, TestSet
from tests.support.builders import RANKING, SIMILARITY, load_gold
from tests.support.organising import PAIRS, REVERSED, logged, ranked, submit_pairs


@pytest.fixture
def polyboard(db, tmp_path):
    def run(*arguments, file, typed=None, name="file.txt"):
        (tmp_path / name).write_bytes(file)
        words = [str(tmp_path / name) if word == "FILE" else word for word in arguments]
        return CliRunner().invoke(main, words, typed, catch_exceptions=False)

    return run


def test_it_previews_warns_and_serves_the_chosen_tracks(polyboard):
    gold = b"1 [0,0,0]\n2 [0,1,0]\n"
    done = polyboard(
        "import-gold", "xmind", "FILE", "--language", "zho", "--labels", "public", file=gold
    )
    assert done.exit_code == 0
    assert "4 tracks: Mandarin Chinese" in done.stdout
    assert "version 1 is live on 4 tracks.\nStill without gold: 53 tracks." in done.stdout
    assert "1 impression with no click" in done.stderr
    assert TestSet.objects.get().labels == "public"


def test_languages_can_be_listed_as_for_prepare(polyboard):
    done = polyboard("import-gold", "xmind", "FILE", "--language", "fin, tur", file=RANKING.gold())
    assert "version 1 is live on 8 tracks." in done.stdout


def test_a_first_import_says_that_it_takes_the_labels_for_held_out(polyboard):
    said = [
        "again with --labels public" in polyboard("import-gold", PAIRS, "FILE", file=gold).stdout
        for gold in (GeneratedTestSet("similarity", 9).gold(), REVERSED.gold())
    ]
    assert said == [True, False]


def test_a_correction_is_rescored_and_switched_to_once(polyboard, similarity, participant):
    submit_pairs(participant, similarity, "Entry", 2)
    before = ranked(similarity)["Entry"]
    done = polyboard("import-gold", PAIRS, "FILE", file=REVERSED.gold())
    assert (done.exit_code, ranked(similarity)) == (0, {"Entry": -before})
    assert f"Entry (heb, seed 1): from {before:.4f} to {-before:.4f}." in done.stdout
    again = polyboard("import-gold", PAIRS, "FILE", file=REVERSED.gold())
    assert (again.exit_code, TestSet.objects.count()) == (0, 2)
    assert "live already, as version 2" in again.stdout

    shorter = polyboard("import-gold", PAIRS, "FILE", file=GeneratedTestSet("similarity", 9).gold())
    assert "it does not fit 1 run" in shorter.stderr
    assert "It unranks 1 run." in shorter.stdout
    assert "Entry, by participant (heb, seed 1): " in shorter.stderr
    assert "switch back" in shorter.stderr
    repaired = polyboard("import-gold", PAIRS, "FILE", file=REVERSED.gold())
    assert "It fits 1 run that had been unranked" in repaired.stdout
    assert ["lose their ranks" in x.output for x in (shorter, repaired)] == [True, False]
    assert ["tell their teams" in x.stderr for x in (done, shorter, repaired)] == [
        False,
        True,
        True,
    ]


def test_someone_at_a_terminal_is_asked_before_a_doubtful_switch(
    polyboard, similarity, participant, monkeypatch
):
    monkeypatch.setattr(asking, "_is_attended", lambda: True)
    submit_pairs(participant, similarity, "Entry", 2)
    shorter = GeneratedTestSet("similarity", 9).gold()
    declined = polyboard("import-gold", PAIRS, "FILE", file=shorter, typed="\n")
    assert (declined.exit_code, TestSet.objects.count(), len(ranked(similarity))) == (1, 1, 1)
    agreed = polyboard("import-gold", PAIRS, "FILE", file=shorter, typed="y\n")
    assert (agreed.exit_code, ranked(similarity)) == (0, {})
    assert "no EMAIL_URL, so tell their teams" in agreed.stderr


@pytest.mark.parametrize(
    ("arguments", "file", "reason"),
    [
        ([PAIRS], b"id,score\na,1\nb,high", "file.txt, line 3"),
        ([PAIRS], b"", "empty"),
        ([PAIRS, "--private-share", "0.00001"], b"id,score\na,1\nb,0", "private side empty"),
        ([PAIRS, "--range", "5", "0"], SIMILARITY.gold(), "low end"),
        (["xmind", "--range", "0", "5"], RANKING.gold(), "A range is for similarity"),
        (["xmind", "--language", "xyz"], RANKING.gold(), "has no language 'xyz'"),
        (["mind"], RANKING.gold(), "There is no benchmark 'mind'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_exits_with_1_and_changes_nothing(polyboard, arguments, file, reason):
    done = polyboard("import-gold", *arguments, "FILE", file=file)
    assert (done.exit_code, done.stdout) == (1, "")
    assert reason in done.stderr
    assert not TestSet.objects.exists()


def test_it_exits_with_1_if_the_tables_did_not_switch(
    polyboard, similarity, participant, monkeypatch
):
    def crash(*_, **__):
        raise sandbox.Crash("The scorer broke")

    submit_pairs(participant, similarity, "Entry", 2)
    before = ranked(similarity)
    monkeypatch.setattr(child_calls, "score", crash)
    done = polyboard("import-gold", PAIRS, "FILE", file=REVERSED.gold())
    assert done.exit_code == 1
    assert "did not switch to version 2, because 1 job failed (The scorer broke)" in done.stderr
    assert ranked(similarity) == before


def test_add_benchmark_adds_updates_and_refuses(polyboard, rival):
    source = Benchmark.objects.get(slug=PAIRS).source.replace(PAIRS, "own").encode()
    unknown = polyboard("add-benchmark", "FILE", "--organiser", "nobody", file=source)
    assert (unknown.exit_code, Benchmark.objects.filter(slug="own").exists()) == (1, False)

    added = polyboard("add-benchmark", "FILE", "--organiser", "rival", file=source)
    assert added.stdout.startswith("Added own, with 1 track.")
    updated = polyboard("add-benchmark", "FILE", file=b"seeds = 2\n" + source)
    assert updated.stdout.startswith("Updated own")
    assert rival.organised.get().definition.seeds == 2
    assert logged("update definition") == [("(command line)", "seeds")]

    refused = polyboard("add-benchmark", "FILE", file=b"seeds = 0\n" + source)
    assert (refused.exit_code, refused.stderr[:13]) == (1, "Error: seeds:")


def test_the_suggested_import_replaces_no_other_gold(polyboard):
    def define(languages, settings):
        source = 'slug = "own"\ntitle = "Own"\ntask.kind = "similarity"\n'
        source += "".join(f'[[languages]]\ncode = "{x}"\nname = "{x}"\n' for x in languages)
        source += "".join(f'[[settings]]\nslug = "{x}"\ntitle = "{x}"\n' for x in settings)
        lines = polyboard("add-benchmark", "FILE", file=source.encode()).stdout.splitlines()
        return [line.partition(": polyboard ")[2] for line in lines if ": polyboard " in line]

    assert define(["fin"], ["open"]) == ["import-gold own FILE"]
    polyboard("import-gold", "own", "FILE", file=SIMILARITY.gold())
    assert define(["fin", "tur"], ["open"]) == ["import-gold own FILE --language tur"]
    commands = define(["fin", "tur"], ["open", "closed"])
    assert commands == [
        "import-gold own FILE --language tur --setting open",
        "import-gold own FILE --setting closed",
    ]
    for command in commands:
        assert "takes the place" not in polyboard(*command.split(), file=REVERSED.gold()).stderr
    assert define(["fin", "tur"], ["open", "closed"]) == []

    whole = polyboard("import-gold", "own", "FILE", file=SIMILARITY.gold())
    assert "the place of several test sets: “version 1”, “version 2”" in whole.stderr


def test_a_command_starts_without_waiting_for_scipy():
    code = "import sys, django; django.setup(); sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_new_organiser_is_told_from_a_participant(polyboard):
    printed = polyboard("add-user", "ada", "--organiser", file=b"").stdout
    assert (printed.count("It organises "), "It organises xmind," in printed) == (3, True)
    assert "organises" not in polyboard("add-user", "bo", file=b"").stdout


def test_adding_an_organiser_who_has_an_account_points_to_the_console(polyboard, participant):
    done = polyboard("add-user", "Participant", "--organiser", file=b"")
    assert (done.exit_code, "in the console, under Organisers" in done.stderr) == (1, True)


def test_a_file_that_would_undo_more_than_was_meant_is_asked_about(polyboard, owner, monkeypatch):
    monkeypatch.setattr(asking, "_is_attended", lambda: True)
    xmind = load_gold("xmind", RANKING.gold())
    edited = benchmarks.update(by=owner, benchmark=xmind, source=xmind.source + "# Edited\n").source
    other = xmind.source.replace('"xMIND"', '"Round two"').replace('{ code = "tur"', "# ").encode()

    declined = polyboard("add-benchmark", "FILE", file=other, typed="n\n")
    for words in ("4 tracks with live gold: Turkish.", "that owner saved", "a slug of its own"):
        assert words in declined.stderr
    assert (declined.exit_code, benchmarks.find("xmind").source) == (1, edited)
    done = polyboard("add-benchmark", "FILE", file=other, typed="y\n")
    assert "Changed: title, languages." in done.stdout
    assert xmind.log.first().kept_text == edited


def test_a_change_that_cannot_be_made_is_not_asked_about(polyboard, similarity, monkeypatch):
    monkeypatch.setattr(asking, "_is_attended", lambda: True)
    other = similarity.source.replace("range = [0", "range = [-1").replace("Mevaker a", "A")
    done = polyboard("add-benchmark", "FILE", file=other.encode())
    assert (done.exit_code, done.stderr[:29]) == (1, "Error: task: it cannot change")


def test_a_competitor_is_not_appointed_unasked(polyboard, similarity, participant, monkeypatch):
    monkeypatch.setattr(asking, "_is_attended", lambda: True)
    submit_pairs(participant, similarity, "Ours", 1)
    command = ("add-benchmark", "FILE", "--organiser", "participant")
    for typed, appointed in (("n\n", False), ("y\n", True)):
        done = polyboard(*command, file=similarity.source.encode(), typed=typed)
        assert "would see its labels" in done.stderr
        assert participant.organised.exists() == appointed


def test_a_forgotten_language_is_named_before_it_replaces_anothers_gold(polyboard):
    polyboard("import-gold", "xmind", "FILE", "--language", "fin", file=b"1 [1,0]\n2 [0,1]\n")
    done = polyboard("import-gold", "xmind", "FILE", file=b"1 [0,1]\n2 [1,0]\n")
    assert "place of version 1, which serves only 4 tracks: Finnish" in done.stderr
    assert "Replaces" in done.stdout
    corrected = polyboard("import-gold", "xmind", "FILE", file=b"1 [0,1]\n2 [0,1]\n")
    assert "takes the place" not in corrected.stderr


def test_so_is_one_that_the_files_name_gives_away(polyboard):
    command, gold = ["import-gold", "xmind", "FILE"], {"file": RANKING.gold(), "name": "p_fin.txt"}
    assert "named for fin, but it serves other" in polyboard(*command, **gold).stderr
    again = polyboard(*command, "--language", "fin", **gold)
    assert "stays live on 53 other tracks" in again.stdout
    gold["file"] = b"1 [0,1]\n2 [1,0]\n"
    assert "named for" not in polyboard(*command, "--language", "fin", **gold).stderr
