"""Benchmarks from TOML: errors name the field, and no change orphans a result."""

import html
import re
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

import leaderboard
from leaderboard.domain.organising import benchmarks, finals
from leaderboard.models import Benchmark
from scoring.benchmarks.definition import parse_definition
from scoring.errors import Refusal
from tests.support.builders import SIMILARITY, drain, load_gold, submit
from tests.support.organising import PAIRS, close, logged, ranked

ROOT = Path(leaderboard.__file__).parents[1]
FINNISH = '{ code = "fin", name = "Finnish" }'
HEBREW = '{ code = "heb", name = "עברית" }'
SOURCE = f"""\
slug = "own"
title = "Own"
languages = [{FINNISH}, {HEBREW}]
declarations = [{{ key = "size", label = "Size", choices = ["Small", "Large"] }}]
[task]
kind = "similarity"
"""


@pytest.fixture
def own(organiser, participant):
    benchmarks.add(by=organiser, source=SOURCE)
    benchmark = load_gold("own", SIMILARITY.gold())
    declared = {"declarations": {"size": "Small"}}
    submit(participant, benchmark, {"fin.csv": SIMILARITY.predictions(1)}, details=declared)
    return benchmark


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('slug = "own"', 'slug = "My Own"', "slug: use small letters"),
        ('title = "Own"', "", "title: this field is required"),
        ('title = "Own"', 'title = "Own"\nsead = 3', "sead: there is no such field"),
        ('title = "Own"', 'title = "Own"\nrules = "Be fair"', "rules: give a list"),
        ('title = "Own"', 'title = "Own"\nsuspicious_score = 97', "suspicious_score: krc is never"),
        ('title = "Own"', 'title = "Own"\nseeds = 9', "seeds: asks for more"),
        ('title = "Own"', 'title = "Own"\nmetrics = ["auc"]', "metrics: auc is not among krc"),
        ('title = "Own"', 'title = "Own"\nmetrics = ["krc", "mae_per_n"]', "metrics: mae_per_n n"),
        ('title = "Own"', 'title = "Own"\nfinals = { language = "x" }', "finals: its setting"),
        ('title = "Own"', 'title = "Own', "The definition is not valid TOML"),
        (
            'title = "Own"',
            "title = “Own”",
            "The definition is not valid TOML, perhaps for its curly quotes",
        ),
        ('title = "Own"', 'title = "O\\u0000wn"', "title: "),
        ('"similarity"', '"regression"', "task.kind: Input should be 'ranking'"),
        ('"similarity"', '"similarity"\nrange = [5, 0]', "task.range: the low end"),
        ('"similarity"', '"similarity"\nrange = [0, inf]', "task.range[2]: "),
        ('"similarity"', '"ranking"\nrange = [0, 5]', "task.range: only similarity"),
        ('"similarity"', '"similarity"\npositive = ["spam"]', "task: only classification"),
        ('"similarity"', '"similarity"\nseeds = 3', "task.seeds: there is no such field"),
        (', name = "Finnish"', "", "languages[1].name: this field is required"),
        ('"heb"', '"fin"', "languages: the name fin is taken"),
        ('"heb"', '"all"', "languages: the name all is taken"),
        (', choices = ["Small", "Large"]', "", "declarations[1]: choices: give them"),
    ],
)
def test_an_error_names_the_field(old, new, problem):
    with pytest.raises(Refusal) as refused:
        parse_definition(SOURCE.replace(old, new))
    assert [each[: len(problem)] for each in refused.value.problems] == [problem]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_adds_a_benchmark_however_it_was_saved(console, organiser, encoding):
    file = SimpleUploadedFile("own.toml", SOURCE.replace("\n", "\r\n").encode(encoding))
    console.post(reverse("console-new"), {"source": "left in the box", "file": file})
    added = organiser.organised.get(slug="own")
    assert (added.source, added.tracks.count()) == (SOURCE, 2)


def test_the_forms_own_example_is_valid_and_a_taken_slug_is_refused(console):
    example = console.get(reverse("console-new")).context["form"].initial["source"]
    assert "choose your own" in console.post(reverse("console-new"), {"source": example}).text
    example = example.replace("my-benchmark", "mine")
    assert console.post(reverse("console-new"), {"source": example}).status_code == 302
    again = console.post(reverse("console-new"), {"source": example + "# Mine"}).text
    assert "has a benchmark mine already" in again
    assert "# Mine" in again


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        (f"{FINNISH}, ", "", "these tracks have runs, so they must stay: fin"),
        ("[task]", 'settings = [{ slug = "a", title = "A" }]\n[task]', "these tracks have runs"),
        ('"similarity"', '"classification"', "task: it cannot change"),
        ('"own"', '"other"', "slug: it must stay own"),
        ('key = "size"', 'key = "scale"', "submissions state size, so it must stay"),
        ('"Small", ', "", "submissions state size as Small"),
    ],
)
def test_a_change_that_would_orphan_results_is_refused(console, own, old, new, problem):
    address = reverse("console-definition", args=["own"])
    assert problem in html.unescape(
        console.post(address, {"source": SOURCE.replace(old, new)}).text
    )
    assert Benchmark.objects.get(slug="own").source == SOURCE
    assert logged("update definition") == []


def test_the_text_that_added_a_benchmark_counts_as_saved_in_the_console(own):
    assert benchmarks.saved_in_console_by(own) == "organiser"
    assert not benchmarks.saved_in_console_by(
        benchmarks.update(by=None, benchmark=own, source=WIDER)
    )


def test_the_average_of_two_languages_is_called_both(client, own):
    assert "Both languages" in client.get("/benchmarks/own/default/all/").text


def test_no_page_names_a_lone_setting(console, own):
    entry = own.submissions.get()
    for page in (entry.get_absolute_url(), f"/my/submissions/{entry.pk}/"):
        assert ">Default<" not in console.get(page).text


def test_other_changes_reach_the_tables(console, own, participant):
    submit(participant, own, {"heb.csv": SIMILARITY.predictions(1)}, check_only=True)
    krc = ranked(own, "default", "fin")["System"]
    source = 'metrics = ["mae", "krc"]\n' + SOURCE.replace(HEBREW, '{code = "tur", name = "Türk"}')
    console.post(reverse("console-definition", args=["own"]), {"source": source, "sure": "on"})
    for address in ("/", "/benchmarks/own/default/", "/benchmarks/own/default/fin/"):
        assert console.get(address).status_code == 200  # Before the tables are rebuilt
    drain()
    assert ranked(own, "default", "fin")["System"] != krc
    assert set(own.tracks.values_list("language", "test_set__version")) == {
        ("fin", 1),
        ("tur", None),
    }
    assert logged("update definition") == [("organiser", "metrics, languages")]


WIDER = SOURCE.replace(HEBREW, HEBREW + ', {code = "tur", name = "Turkish"}')
BOTH = {"fin.csv": SIMILARITY.predictions(1), "heb.csv": SIMILARITY.predictions(2)}


def test_saving_asks_before_anyone_leaves_an_average(console, own, participant):
    submit(participant, own, BOTH, name="Both")
    address = reverse("console-definition", args=["own"])
    for sent, asked, left in [
        ({"source": WIDER}, True, ["Both"]),
        ({"source": WIDER, "sure": "on"}, False, []),
        ({"source": SOURCE}, False, ["Both"]),
    ]:
        page = console.post(address, sent, follow=True).text
        drain()
        assert ("It loses 1 submission with no runs in “tur”." in page) == asked
        assert ('type="checkbox" name="sure"' in page) == asked
        assert list(ranked(own, "default", "all")) == left


def test_an_edit_undoes_no_other_unawares(console, own, organiser):
    address = reverse("console-definition", args=["own"])

    def save(page, source):
        edition = re.search('name="edition" value="(.*?)"', page.text)[1]
        return console.post(address, {"source": source, "edition": edition})

    page, mine = console.get(address), SOURCE.replace('"Own"', '"Mine"')
    benchmarks.update(by=organiser, benchmark=own, source=SOURCE.replace('"Own"', '"Theirs"'))
    page = save(save(page, "no TOML"), mine)
    assert ("changed since you opened" in page.text, "Mine" in page.text) == (True, True)
    assert "Theirs" in Benchmark.objects.get(slug="own").source
    save(page, mine)
    assert Benchmark.objects.get(slug="own").source == mine


def test_a_revealed_average_keeps_its_languages(organiser, participant, monkeypatch):
    monkeypatch.setattr(finals, "REVEAL_WAIT", timedelta(0))
    benchmarks.add(by=organiser, source=SOURCE)
    benchmark = load_gold("own", SIMILARITY.gold(), private_share=0.5)
    submit(participant, benchmark, BOTH)
    close(benchmark)
    finals.reveal(by=organiser, benchmark=benchmark)
    drain()
    with pytest.raises(Refusal, match="“all” in default must keep its languages"):
        benchmarks.update(by=organiser, benchmark=benchmark, source=WIDER)
    benchmark = benchmarks.update(by=organiser, benchmark=benchmark, source="seeds = 1\n" + SOURCE)
    drain()
    assert list(ranked(benchmark, "default", "all", private=True)) == ["System"]


def test_a_built_in_benchmark_follows_releases_until_it_is_redefined(organiser):
    benchmark = Benchmark.objects.get(slug=PAIRS)
    shipped, mine = benchmark.source, benchmark.source + "\n# Mine"
    Benchmark.objects.filter(slug=PAIRS).update(source=shipped + "\n# An earlier release")
    benchmarks.install_built_ins()
    assert Benchmark.objects.get(slug=PAIRS).source == shipped
    benchmarks.update(by=organiser, benchmark=benchmark, source=mine)
    benchmarks.install_built_ins()
    assert Benchmark.objects.get(slug=PAIRS).source == mine


def test_no_code_knows_the_built_in_benchmarks_by_name():
    allowed = ("scoring/kits/", "leaderboard/demo/")
    files = [
        path
        for folder in ("scoring", "leaderboard", "templates", "static")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".html", ".txt", ".js", ".css")
        and not path.relative_to(ROOT).as_posix().startswith(allowed)
    ]
    assert len(files) > 100
    assert [p for p in files if re.search("xmind|mevaker", p.read_text("utf-8"), re.I)] == []
