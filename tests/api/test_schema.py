"""The OpenAPI schema is valid, and Schemathesis finds no request that breaks the API.

SCHEMATHESIS_EXAMPLES asks for a longer search.
"""

import os
from contextlib import closing

import pytest
import schemathesis
from django.core import signals
from django.core.management import call_command
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings, strategies
from rest_framework.throttling import UserRateThrottle
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from leaderboard.domain.people import accounts
from leaderboard.wsgi import application
from tests.support.builders import submit
from tests.support.entries import CUT_SHORT, FIN, GOOD, SWH
from tests.support.xmind import ZERO_SHOT

EXAMPLES = int(os.environ.get("SCHEMATHESIS_EXAMPLES", 4))
CHECKS = [not_a_server_error, checks.status_code_conformance, checks.response_schema_conformance]


@pytest.fixture
def _one_connection():
    """As Django's own client does, or a request would end the test's transaction."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


def site(environ, start_response):
    """Closes each reply as a server would, which deletes the request's temporary files."""
    with closing(application(environ, start_response)) as reply:
        return list(reply)


def test_the_schema_is_valid_and_leaves_nothing_to_guess(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=str(tmp_path / "schema"))
    assert "/api/v1/submissions/{id}/runs/" in (tmp_path / "schema").read_text()


def test_each_route_has_a_summary_of_its_own(db, client):
    paths = client.get("/api/v1/schema/?format=json").json()["paths"]
    summaries = [operation["summary"] for path in paths.values() for operation in path.values()]
    assert [each for each in summaries if not each or summaries.count(each) > 1] == []
    assert "`" not in "".join(summaries)
    table = paths["/api/v1/benchmarks/{benchmark}/{setting}/{language}/"]["get"]
    assert {"page", "page_size"} <= {each["name"] for each in table["parameters"]}


@pytest.mark.usefixtures("_one_connection")
def test_no_request_gets_a_server_error_or_an_undocumented_reply(ranking, participant, monkeypatch):
    monkeypatch.setattr(UserRateThrottle, "THROTTLE_RATES", {"user": None})
    submission = submit(participant, ranking, {SWH: GOOD, FIN: CUT_SHORT})
    headers = {"Authorization": f"Token {accounts.issue_token(user=participant, name='Test')}"}
    headers["Accept-Encoding"] = "identity"  # Schemathesis's WSGI client cannot inflate
    names = {"benchmark": "xmind", "setting": ZERO_SHOT, "language": "swh"}
    ids = {"submissions": submission.pk, "teams": submission.team_id}
    statuses = set()

    def search(operation):
        real = names | {"file_id": submission.uploads.first().pk}
        real["id"] = str(ids.get(operation.path.split("/")[3], 1))
        modes = [operation.as_strategy(generation_mode=m) for m in schemathesis.GenerationMode]

        @settings(
            max_examples=EXAMPLES,
            derandomize=True,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(strategies.one_of(modes), strategies.sampled_from([True, True, True, False]))
        def check(case, is_aimed):
            if is_aimed:  # Random names would never get past "not found"
                for part in (case.path_parameters, case.body):
                    if isinstance(part, dict):
                        part |= {name: real[name] for name in part.keys() & real.keys()}
            with transaction.atomic():
                reply = case.call_and_validate(headers=headers, checks=CHECKS)
                transaction.set_rollback(True)
            statuses.add(reply.status_code)

        check()

    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", site)
    for operation in schema.get_all_operations():
        search(operation.ok())
    assert statuses >= {200, 201, 400, 404}
