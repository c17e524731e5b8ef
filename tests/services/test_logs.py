"""Log lines are structured, and hold no label and no token."""

import json
import logging

import pytest
from django.db import OperationalError
from django.http import HttpResponse
from django.urls import include, path

from leaderboard.jobs import child_calls
from leaderboard.logs import JsonFormatter, TextFormatter
from tests.support.builders import grid, submit


def broken(request, key):
    raise ValueError(f"The label is {key}")


def without_database(request):
    raise OperationalError("connection refused")


urlpatterns = [
    path("join/<key>/", broken),
    path("fine/<key>/", lambda request, key: HttpResponse()),
    path("outage/", without_database),
    path("", include("leaderboard.urls")),
]


@pytest.fixture
def lines(caplog):
    caplog.set_level(logging.INFO, "leaderboard")
    return lambda: [json.loads(JsonFormatter().format(record)) for record in caplog.records]


@pytest.mark.urls(__name__)
def test_a_request_is_logged_by_its_route_alone(db, client, lines, caplog):
    client.raise_request_exception = False

    client.get("/fine/hush/?token=hush", headers={"Authorization": "Token hush"})
    client.get("/join/hush/")

    assert lines()[0].items() >= {"route": "/fine/<key>/", "status_code": 200}.items()
    assert any(line.get("error") == "ValueError" and line["stack"] for line in lines())
    assert "hush" not in str(lines())
    assert "hush" not in "".join(map(TextFormatter().format, caplog.records))


@pytest.mark.urls(__name__)
def test_a_database_outage_is_told_to_the_visitor_and_the_log(db, client, lines):
    response = client.get("/outage/", headers={"Accept": "text/html"})

    assert (response.status_code, response["Retry-After"]) == (503, "10")
    assert "cannot reach its database" in response.text
    assert "<h1>" in response.text
    assert lines()[0]["error"] == "OperationalError: connection refused"


def test_a_crash_is_logged_without_its_text(ranking, participant, lines, monkeypatch):
    monkeypatch.setattr(child_calls, "score", lambda *_, **__: {}["N123-1"])

    run = submit(participant, ranking, grid(1)).runs.get()

    crashes = [line for line in lines() if line["message"] == "job crashed"]
    assert [(line["run"], line["error"]) for line in crashes] == [(run.pk, "KeyError")] * 3
    assert "N123" not in str(lines())


def test_a_librarys_line_loses_what_looks_like_a_secret(lines):
    logging.getLogger("library").error("redis://:hunter2@127.0.0.1 refused %s", "ab12" * 12)

    assert lines()[0]["message"] == "redis://[hidden]@127.0.0.1 refused [hidden]"


def test_a_wrong_host_is_logged_with_the_settings_that_mend_it(db, client, lines):
    assert client.get("/", headers={"Host": "board.example.org"}).status_code == 400
    assert any("POLYBOARD_HOSTS" in line["message"] for line in lines())
