"""The gate itself. Other tests check that every page and route goes through it."""

import pytest
from django.utils import timezone

from leaderboard.domain import disclosure
from leaderboard.models import Benchmark, Submission
from tests.support.builders import SIMILARITY, load_gold, make_user, submit

FILES = {"predictions.csv": SIMILARITY.predictions(1)}


def test_numbers_are_rounded_and_a_tiny_metric_tells_no_more_digits(similarity):
    exact = {"krc": -0.00004, "mae": 0.123456789, "mae_per_n": 0.000123456789}

    published = disclosure.publish(similarity.definition, exact, items=1000)

    assert published == {"krc": 0, "mae": 0.1235, "mae_per_n": 0.1235 / 1000}
    assert str(published["krc"]) == "0.0"


@pytest.mark.parametrize(
    ("fields", "listed"),
    [
        ({}, True),
        ({"visibility": "anonymous"}, True),
        ({"visibility": "private"}, False),
        ({"sanction": "hidden"}, False),
        ({"sanction": "disqualified"}, False),
        ({"withdrawn_at": timezone.now()}, False),
        ({"check_only": True}, False),
    ],
)
def test_who_sees_a_submission(similarity, participant, rival, organiser, fields, listed):
    submit(participant, similarity, FILES)
    Submission.objects.update(**fields)
    elsewhere = make_user("organiser-of-another")
    elsewhere.organised.set(Benchmark.objects.exclude(pk=similarity.pk))

    def sees(viewer):
        return disclosure.visible_submissions(viewer).exists()

    assert [sees(each) for each in (disclosure.VISITOR, rival, elsewhere)] == [listed] * 3
    assert disclosure.visible_standings().exists() == listed
    assert sees(participant)
    assert sees(organiser)


def test_an_anonymous_submission_hides_its_team_and_links(similarity, participant):
    details = {"visibility": "anonymous", "code_url": "https://example.org/participant"}
    submission = submit(participant, similarity, FILES, details=details)

    assert "participant" not in repr(disclosure.credit(submission))
    assert disclosure.credit(submission, insider=True).team == "participant"


@pytest.mark.parametrize(
    ("revealed", "final", "shown"), [(False, True, 0), (True, False, 0), (True, True, 1)]
)
def test_private_scores_show_only_for_finals_after_the_reveal(participant, revealed, final, shown):
    benchmark = load_gold("mevaker-allocation", SIMILARITY.gold(), private_share=0.5)
    submission = submit(participant, benchmark, FILES)
    submission.final = final
    submission.benchmark.revealed_at = timezone.now() if revealed else None

    assert disclosure.visible_scores(submission, private=True).count() == shown
    assert [score.private for score in disclosure.visible_scores(submission)] == [False]


def test_only_scores_on_the_live_test_set_show(similarity, participant):
    submission = submit(participant, similarity, FILES)
    load_gold(similarity.slug, SIMILARITY.gold(), labels="public")
    assert [score.test_set.version for score in disclosure.visible_scores(submission)] == [2]


def test_a_published_signature_gives_the_version_and_not_the_hash(similarity, participant):
    score = disclosure.visible_scores(submit(participant, similarity, FILES)).get()

    assert "gold:" in score.signature
    assert disclosure.published_signature(score) == "scorer:1|test-set:1"
