import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from leaderboard.cli import main
from leaderboard.domain.results import comparisons
from tests.support import builders
from tests.support.builders import CLASSIFICATION, RANKING, SIMILARITY

STRONG = [RANKING.predictions(1.5, seed=seed) for seed in (1, 2, 3)]
WEAK = [RANKING.predictions(0.3, system=1, seed=seed) for seed in (1, 2, 3)]


@pytest.fixture
def arguments(tmp_path):
    def write(benchmark, data, a, b):
        files = [("--gold", data.gold()), *(("--a", x) for x in a), *(("--b", x) for x in b)]
        words = ["compare", benchmark]
        for number, (flag, content) in enumerate(files):
            (path := tmp_path / f"file{number}.txt").write_bytes(content)
            words += [flag, str(path)]
        return words

    return write


def report(words):
    done = CliRunner().invoke(main, [*words, "--json"])
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def test_it_gives_the_same_test_as_the_site(arguments, ranking, participant):
    close = [RANKING.predictions(1.4, system=2, seed=seed) for seed in (1, 2)]
    entries = [
        builders.submit(
            participant, ranking, {f"swh_zs_mono_{n}.txt": x for n, x in enumerate(side)}
        )
        for side in (STRONG, close)
    ]
    offline = report(arguments("xmind", RANKING, STRONG, close))["metrics"]
    assert list(offline) == ["auc", "mrr", "ndcg@5", "ndcg@10"]
    for metric in ranking.definition.metrics[:4]:
        online, test = comparisons.compare(*entries, metric).headline(""), offline[metric.key]
        found = online.difference
        assert (found.mean, found.low, found.high, float(online.p)) == tuple(
            round(test[name], 4) for name in ("difference", "low", "high", "p")
        )


def test_the_same_file_twice_counts_once_with_a_warning(arguments):
    once = report(arguments("xmind", RANKING, STRONG[:2], WEAK))
    resaved = STRONG[0].replace(b"\n", b"\r\n")
    twice = report(arguments("xmind", RANKING, [*STRONG[:2], resaved], WEAK))
    assert (twice["metrics"], twice["seeds"]) == (once["metrics"], {"a": 2, "b": 3})
    [warning] = twice["warnings"]
    assert "file3.txt holds the same predictions" in warning


def test_it_gives_a_verdict_in_words_and_says_what_one_seed_covers(arguments):
    done = CliRunner().invoke(main, arguments("xmind", RANKING, WEAK[:1], STRONG))
    assert done.stdout.splitlines()[1].endswith("<0.0001  b is better")
    assert "System a has one seed. With one seed, only test-set noise" in done.stderr


def test_an_inverted_result_gets_a_hint(arguments):
    words = arguments("xmind", RANKING, STRONG[:1], [RANKING.predictions(-1)])
    assert "\nHint: " in CliRunner().invoke(main, words).stderr
    assert "clearly below chance" in report(words)["warnings"][-1]


def test_a_null_metric_is_not_compared_and_a_lower_error_is_better(arguments):
    constant = b"id,prediction\n" + b"".join(b"p%d,0.99\n" % n for n in range(1, 151))
    found = report(
        arguments("mevaker-allocation", SIMILARITY, [SIMILARITY.predictions(2)], [constant])
    )
    assert found["metrics"]["krc"]["p"] is None
    assert "System b has no krc, so that is not compared." in found["warnings"]
    assert found["metrics"]["mae"]["difference"] < 0
    assert found["metrics"]["mae"]["verdict"] == "better"


def test_a_file_that_does_not_fit_is_refused_by_name(arguments):
    good = CLASSIFICATION.predictions(2)
    words = arguments("mevaker-extraction", CLASSIFICATION, [good], [good[: good.index(b"s300")]])
    done = CliRunner().invoke(main, words)
    assert (done.exit_code, done.stdout) == (1, "")
    assert "file2.txt" in done.stderr


def test_it_needs_no_django():
    code = "import sys, leaderboard.cli.compare; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_file_without_its_own_flag_is_not_passed_over(arguments):
    *words, _, last = arguments("xmind", RANKING, STRONG[:1], WEAK[:2])
    done = CliRunner().invoke(main, [*words, last])
    assert (done.exit_code, "file3.txt belongs to neither system" in done.stderr) == (2, True)
