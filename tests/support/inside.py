"""Runs within a `Site`, to do quickly what would take many commands or requests."""

import json

import click
from django.db import OperationalError, connection

from leaderboard.cli.site import open_site, set_up


@click.group()
def main():
    set_up()


@main.command()
def migrate():
    open_site(expected=False)
    connection.close()  # SQLite then folds its journal into the one file


@main.command()
def writable():
    """Print whether a write to the database would go ahead now."""
    from leaderboard.domain.locks import locked
    from leaderboard.models import Benchmark

    impatience = {"sqlite": "PRAGMA busy_timeout = 500", "postgresql": "SET lock_timeout = 500"}
    connection.cursor().execute(impatience[connection.vendor])
    try:
        with locked(Benchmark.objects.get(slug="xmind").pk):
            print(True)
    except OperationalError:
        print(False)


@main.command()
@click.argument("gold", type=click.File("rb"))
@click.argument("count", type=int)
def contest(gold, count):
    """Load xMIND's gold. Print the tokens of new accounts, each with quota to spare."""
    open_site(expected=False)
    from leaderboard.domain.people import accounts, teams
    from leaderboard.models import QuotaGrant, User
    from tests.support.builders import load_gold

    benchmark = load_gold("xmind", gold.read())
    for number in range(count):
        user = User.objects.create_user(f"entrant{number}")
        team = teams.default_team(user, benchmark)
        QuotaGrant.objects.create(benchmark=benchmark, team=team, submissions=10**5, runs=10**6)
        print(accounts.issue_token(user=user, name="Tests"))


@main.command()
def ledger():
    """Print what the database holds of each submission, by name."""
    from leaderboard.models import Submission

    submissions = Submission.objects.prefetch_related("runs__scores", "runs__track", "standings")
    entries = [
        {
            "name": each.name,
            "charged": each.charged_at is not None,
            "ranked": bool(each.standings.all()),
            "runs": {
                f"{run.track.language}/{run.seed}": {
                    "id": run.pk,
                    "status": run.status,
                    "auc": [score.metrics["auc"] for score in run.scores.all()],
                }
                for run in each.runs.all()
            },
        }
        for each in submissions
    ]
    print(json.dumps(entries))


if __name__ == "__main__":
    main()
