"""What must hold for any file at all."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import Refusal
from scoring.files.source import open_source
from scoring.ranking.decimals import parse_decimals
from scoring.ranking.fast import read_clean
from scoring.ranking.impressions import Impressions
from scoring.scorer import read_predictions
from tests.scoring import examples, spellings
from tests.scoring.examples import as_bytes, mind, seeded
from tests.support import generated

KINDS = {
    "impressions": spellings.RANKING,
    "sentences": spellings.CLASSIFICATION,
    "pairs": spellings.SIMILARITY,
}
files = st.sampled_from([(gold, name) for gold, named in KINDS.items() for name in named])
noise = st.sampled_from(
    [b"", b"\xff", b"\0", b"nan", b"9" * 30, *(bytes([c]) for c in b"\n\t ,;.-e0\"'[]{}():")]
)
harms = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 1, 7, 10**6]), noise), min_size=1, max_size=3
)


def harmed(content, harms):
    data = as_bytes(content)
    for where, lost, added in harms:
        at = int(where * len(data))
        data = data[:at] + added + data[at + lost :]
    return data


def verdict(gold, path, **options):
    try:
        predictions = read_predictions(gold, path, name="file", **options)
    except Refusal as refusal:
        return refusal.problems, refusal.question
    return predictions.warnings, predictions.fingerprint


@pytest.fixture(scope="module")
def twins(gold_of, impressions, sentences, pairs):
    """Test sets that differ in their labels alone."""
    clicks = [[1 - label for label in own[::-1]] for own in examples.CLICKS]
    return {
        "impressions": (impressions, gold_of(examples.RANKING, examples.behaviors(clicks))),
        "sentences": (sentences, gold_of(examples.CLASSIFICATION, examples.labelled([1] * 30))),
        "pairs": (pairs, gold_of(examples.SIMILARITY, examples.scored(range(30)))),
    }


@seeded(300)
@given(files, harms)
def test_a_check_never_crashes_and_never_depends_on_the_labels(twins, file_of, file, harms):
    path = file_of(harmed(KINDS[file[0]][file[1]], harms))
    first, second = twins[file[0]]
    assert verdict(first, path) == verdict(second, path)


@seeded(80)
@given(st.sampled_from([examples.behaviors(), mind(examples.CLICKS), examples.labelled()]), harms)
def test_damaged_gold_never_crashes(gold_of, content, harms):
    for task in (examples.RANKING, examples.CLASSIFICATION, examples.SIMILARITY):
        with suppress(Refusal):
            assert gold_of(task, harmed(content, harms)).items > 0


@seeded(80)
@given(st.sampled_from(["gzip", "zip", "zip in zip", "gzip in zip"]), harms)
def test_a_damaged_archive_is_refused_or_scores_right(scored, impressions, packing, harms):
    content = spellings.PACKINGS[packing](mind(examples.SCORES))
    with suppress(Refusal):
        assert scored(impressions, harmed(content, harms)) == scored(impressions, content)


@seeded(200)
@given(files, st.floats(0, 1), st.integers(1, 30))
def test_a_file_that_lost_lines_is_refused_or_scores_right(twins, scored, file, where, count):
    gold, content = twins[file[0]][0], KINDS[file[0]][file[1]]
    rows = as_bytes(content).splitlines(keepends=True)
    # Without its header, a table may rightly mean something else.
    at = 1 + int(where * len(rows))
    with suppress(Refusal):
        found = scored(gold, b"".join(rows[:at] + rows[at + count :]))
        assert found.metrics == scored(gold, content).metrics


@seeded(200)
@given(st.sampled_from([examples.RANKS, examples.SCORES]), harms)
def test_the_tuned_and_the_general_reader_agree_on_any_file(impressions, file_of, values, harms):
    data = b"101" + harmed(mind(values)[3:], harms)
    # A space at the very start changes nothing, but is enough to put off the tuned reader.
    assert verdict(impressions, file_of(data)) == verdict(impressions, file_of(b" " + data))


@pytest.mark.parametrize("form", ["ranks", "single", "double", "shuffled", "Windows"])
def test_they_agree_on_files_of_many_chunks(gold_of, file_of, form):
    log = generated.click_log(5000 if form in ("ranks", "shuffled", "Windows") else 1500)
    gold = gold_of(examples.RANKING, "".join(generated.mind_lines(log, log.clicked.view("u1"))))
    scores = generated.model_scores(log)
    values = {"single": scores, "double": scores.astype(float) / 999}.get(form)
    rows = list(
        generated.mind_lines(log, generated.ranks_of(log, scores) if values is None else values)
    )
    text = "".join(rows[::-1] if form == "shuffled" else rows)
    if form == "Windows":
        text = text.replace(",", ", ").replace("\n", "\r\n")
    clean, unusual = file_of(text), file_of(" " + text)
    for path in (clean, unusual):
        with open_source(path) as source:
            assert (read_clean(source, Impressions(gold.labels)) is None) == (path is unusual)
    assert verdict(gold, clean) == verdict(gold, unusual) != verdict(gold, file_of("1 [1]"))


def parsed(texts):
    ends = np.cumsum([len(text) + 1 for text in texts]) - 1
    return parse_decimals(",".join([*texts, ""]).encode(), np.append(0, ends[:-1] + 1), ends)


def test_decimals_are_parsed_to_the_very_floats_that_python_gives():
    random = np.random.default_rng(0)
    numbers = (random.normal(size=30_000) * 10.0 ** random.integers(-7, 9, 30_000)).tolist()
    texts = [form(x) for x in numbers for form in (repr, "{:.4f}".format, "{:.19f}".format)]
    texts += ["9007199254740993", "9007199254740992.5", "1.", ".5", "-.5", "+1", "007", "9" * 25]
    assert parsed(texts).tolist() == list(map(float, texts))


@pytest.mark.parametrize(
    "text", ["", "-", ".", "1.2.3", "1-2", ".-5", "1_0", "nan", "1e999", "1 2"]
)
def test_what_is_no_number_is_not_parsed(text):
    assert parsed(["0.5", text, "1.5"]) is None
