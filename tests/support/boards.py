"""Puts entries with chosen scores on a board, and reads pages back."""

import re
from html import unescape

import numpy as np

from leaderboard.domain.results import standings
from leaderboard.models import Benchmark, Team
from tests.support.generated_entries import add_entry
from tests.support.xmind import LANGUAGES, ZERO_SHOT


def open_board(slug, **fields):
    """A benchmark whose tracks have a test set, with no file behind it."""
    benchmark = Benchmark.objects.get(slug=slug)
    test_set = benchmark.test_sets.create(
        version=1, scorer_version=1, status="ready", checksum="c0ffee" * 8, **fields
    )
    benchmark.tracks.update(test_set=test_set)
    return benchmark


def seeds(mean, spread=0.001):
    return [mean - spread, mean, mean + spread]


def tracks(mean, languages=LANGUAGES, setting=ZERO_SHOT, **exceptions):
    return {(setting, code): seeds(mean) for code in languages} | {
        (setting, code): seeds(value) for code, value in exceptions.items()
    }


def enter(benchmark, name, values, *, team="A team", **fields):
    """`values` are by track. A mean, or a list with one for each seed, goes to the first track."""
    if not isinstance(values, dict):
        values = {
            benchmark.definition.tracks[0]: values if isinstance(values, list) else seeds(values)
        }
    if isinstance(team, str):
        team, _ = Team.objects.get_or_create(name=team)
    random = np.random.default_rng(benchmark.submissions.count())
    submission = add_entry(benchmark, team, values, random, name=name, **fields)
    standings.store(standings.plan_refresh(submission))
    return submission


def text(response):
    """What a page says, without its markup."""
    assert response.status_code == 200, response.status_code
    plain = re.sub(r"</?(?:bdi|strong|b|wbr)\b[^>]*>", "", response.text)
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", plain)).split())
