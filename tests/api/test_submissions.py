"""The routes that outside programs are written against."""

import io
import json
from datetime import timedelta

import pytest
from django.http.multipartparser import MultiPartParser
from django.test import Client
from django.utils import timezone
from rest_framework.throttling import UserRateThrottle

from leaderboard import storage
from leaderboard.domain.people import teams
from leaderboard.models import ApiToken, Benchmark, Submission, User
from tests.support import builders
from tests.support.builders import drain
from tests.support.entries import (
    CUT_SHORT,
    FIN,
    GOOD,
    OTHER,
    SWH,
    api_client,
    as_fields,
    with_quota,
)
from tests.support.xmind import ZERO_SHOT

URL = "/api/v1/submissions/"
JSON = {"content_type": "application/json"}


@pytest.fixture
def api(participant):
    return api_client(participant)


def send(api, files=None, **fields):
    return api.post(
        URL, {"benchmark": "xmind", "name": "N"} | as_fields(files or {SWH: GOOD}) | fields
    )


def test_a_file_goes_from_queued_to_scored_and_another_is_added(api, ranking):
    fields = {"language": "swh", "setting": ZERO_SHOT}
    reply = api.post(URL, {"benchmark": "xmind", "name": "N", "file": io.BytesIO(GOOD)} | fields)
    assert (reply.status_code, reply.json()["status"]) == (202, "queued")
    route = reply["Location"]
    added = api.post(f"{route}runs/", {"file": io.BytesIO(CUT_SHORT), "seed": 2} | fields)
    assert (added.status_code, [run["place"] for run in added.json()["runs"]]) == (202, [1, 2])
    drain()
    submission = api.get(route).json()
    scored, rejected = submission["runs"]
    assert (submission["status"], submission["errors"]) == ("scored", [])
    assert scored.items() >= (fields | {"seed": 1, "errors": [], "warnings": []}).items()
    assert 0.7 < scored["metrics"]["auc"] == round(scored["metrics"]["auc"], 4)
    assert (rejected["status"], rejected["metrics"]) == ("rejected", {})
    assert rejected["errors"]
    [listed] = api.get(URL).json()["results"]
    assert listed["counts"] == {"scored": 1, "rejected": 1}
    download = api.get(f"{route}files/{submission['files'][0]['id']}/")
    assert download.getvalue() == GOOD


def test_folders_in_a_files_name_are_kept_as_text(api, ranking):
    parts = [('name="benchmark"', "xmind"), ('name="name"', "N")]
    parts += [(f'name="file"; filename="../{path}"', GOOD.decode()) for path in (SWH, FIN)]
    body = "".join(f"--B\r\nContent-Disposition: form-data; {h}\r\n\r\n{v}\r\n" for h, v in parts)
    reply = api.generic("POST", URL, body + "--B--\r\n", "multipart/form-data; boundary=B")
    assert [run["path"] for run in reply.json()["runs"]] == [f"../{SWH}", f"../{FIN}"]


def test_a_deadline_that_passes_while_the_body_is_parsed_does_not_count(api, ranking, monkeypatch):
    parse = MultiPartParser.parse

    def close_and_parse(parser):
        Benchmark.objects.update(closes_at=timezone.now() - timedelta(microseconds=1))
        return parse(parser)

    with monkeypatch.context() as patch:
        patch.setattr(MultiPartParser, "parse", close_and_parse)
        assert send(api).status_code == 202
    assert "closed on" in send(api).json()["errors"][0]


def test_a_request_that_is_retried_with_its_key_is_one_submission(api, ranking):
    api.defaults["HTTP_IDEMPOTENCY_KEY"] = "once"
    assert send(api).json()["id"] == send(api).json()["id"]


def test_a_refusal_names_its_cause_and_keeps_nothing(api, ranking):
    for fields, cause in [
        ({"benchmark": "other"}, "There is no benchmark 'other'"),
        ({"name": ""}, "name: "),
        ({"file": []}, "file: "),
        ({"path": ["notes.txt"]}, "notes.txt fits no track"),
        ({"path": [SWH, FIN]}, "path: Give one for each file"),
        ({"seed": "-1"}, "seed: "),
        ({"as": "guess"}, "as: "),
        ({"threshold": "nan"}, "threshold: "),
        ({"code_url": "javascript:alert(1)"}, "code_url: Give a link"),
        ({"declarations.few_shot_share": "95"}, "few_shot_share: It must be at most 90"),
        ({"declarations": '{"gpu": "1"}'}, "does not ask for 'gpu'"),
        ({"declarations": "{"}, "declarations: "),
        ({"team": "rival"}, "team: "),
    ]:
        reply = send(api, **fields)
        assert (reply.status_code, reply.json()["code"]) == (400, "refused"), fields
        assert cause in reply.json()["errors"][0]
    assert not Submission.objects.exists()


def test_every_error_has_one_shape(api, ranking, monkeypatch):
    def full(*_):
        raise storage.StorageUnavailable

    with_quota(ranking, submissions_per_day=1)
    send(api)
    replies = {
        "not_authenticated": (401, send(Client())),
        "authentication_failed": (401, send(Client(headers={"Authorization": "Token x"}))),
        "not_found": (404, api.get(f"{URL}1/")),
        "method_not_allowed": (405, api.delete(URL)),
        "quota_exceeded": (429, send(api)),
    }
    monkeypatch.setattr(storage, "store", full)
    replies["unavailable"] = (503, send(api))
    monkeypatch.setattr(UserRateThrottle, "THROTTLE_RATES", {"user": "1/min"})
    replies["throttled"] = (429, api.get(URL))
    for code, (status, reply) in replies.items():
        assert (reply.status_code, [*reply.json()], reply.json()["code"]) == (
            (status, ["code", "errors"], code)
        )
    assert int(replies["quota_exceeded"][1]["Retry-After"]) > 0


def test_a_plan_foresees_cells_and_quota(api, ranking):
    def plan(*paths, **fields):
        return api.post(f"{URL}plan/", {"benchmark": "xmind", "paths": paths} | fields, **JSON)

    with_quota(ranking, runs_per_day=2)
    started = send(api, request_key="k").json()
    known = plan(SWH, FIN, "x.log", ".git/HEAD", request_key="k").json()
    assert (known["submission"], known["arrived"]) == (started["id"], started["files"])
    assert {each["path"]: bool(each["cell"]) for each in known["files"]} == (
        {SWH: True, FIN: True, "x.log": False}
    )
    assert plan(SWH, FIN).status_code == 429
    assert plan(SWH, FIN, check_only=True).status_code == 200


def test_a_plan_names_the_valid_file_that_another_would_replace(api, ranking):
    check = send(api, {f"run/{SWH}": GOOD}, check_only=True).json()["id"]
    drain()

    def warnings(path):
        fields = {"benchmark": "xmind", "submission": check, "paths": [path]}
        return api.post(f"{URL}plan/", fields, **JSON).json()["files"][0]["warnings"]

    assert warnings(f"old/{SWH}") == [f"This replaces run/{SWH}, which has passed the check."]
    assert warnings(f"run/{SWH}") == warnings(SWH) == warnings(FIN) == []


def test_a_submission_is_edited_and_withdrawn(api, client, ranking):
    route = send(api, description="Kept", **{"declarations.tuned_on": "nothing"})["Location"]
    drain()
    edited = api.patch(
        route, {"name": "New", "declarations": {"few_shot_share": 10}}, **JSON
    ).json()
    assert (edited["name"], edited["description"]) == ("New", "Kept")
    assert edited["declarations"] == {"tuned_on": "Nothing", "few_shot_share": 10}
    table = f"/api/v1/benchmarks/xmind/{ZERO_SHOT}/swh/"
    assert client.get(table).json()["results"][0]["name"] == "New"
    assert api.post(f"{route}withdraw/").json()["withdrawn"]
    assert (client.get(table).json()["count"], client.get(route).status_code) == (0, 404)
    assert "withdrawn" in api.post(f"{route}runs/", as_fields({FIN: OTHER})).json()["errors"][0]


def test_an_anonymous_submission_gives_nothing_away(api, client, ranking, participant):
    teams.rename(by=participant, team=teams.personal_team(participant), name="Telltale")
    files = {f"telltale/{SWH}": GOOD, f"telltale/{FIN}": CUT_SHORT, "telltale.log": b""}
    link = "https://example.org/telltale"
    sent = send(api, files, visibility="anonymous", paper_url=link, code_url=link)
    drain()
    table = f"/benchmarks/xmind/{ZERO_SHOT}/swh/"
    for route in (sent["Location"], sent.json()["url"], table, f"/api/v1{table}?format=csv"):
        reply = client.get(route)
        assert reply.status_code == 200
        assert b"telltale" not in reply.getvalue().lower()
    assert "telltale" in json.dumps(api.get(sent["Location"]).json())


def test_the_sample_is_valid_and_the_quota_is_told(api, ranking):
    sample = api.get("/api/v1/benchmarks/xmind/sample/").getvalue()
    route = send(api, {SWH: sample})["Location"]
    drain()
    assert api.get(route).json()["status"] == "scored"
    quota = api.get("/api/v1/benchmarks/xmind/quota/").json()
    assert (quota["submissions_left"], quota["runs_left"]) == (4, 599)
    assert quota["resets_at"].endswith("T00:00:00Z")


def test_a_token_is_shown_once_stored_hashed_and_revocable(api, participant):
    made = api.post("/api/v1/tokens/", {"name": "Laptop"}).json()
    laptop = Client(headers={"Authorization": f"Token {made['token']}"})
    assert laptop.get("/api/v1/account/").json()["username"] == "participant"
    assert made["token"] not in api.get("/api/v1/tokens/").text + str([*ApiToken.objects.values()])
    assert api.delete(f"/api/v1/tokens/{made['id']}/").status_code == 204
    assert laptop.get("/api/v1/account/").status_code == 401
    User.objects.update(is_active=False)
    assert api.get("/api/v1/account/").status_code == 401


def test_a_session_needs_its_csrf_token(ranking, participant):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(participant)
    assert send(browser).status_code == 403


def test_a_team_is_started_joined_and_left(api, rival):
    team, guest = api.post("/api/v1/teams/", {"name": "Lab"}).json(), api_client(rival)
    joined = guest.post("/api/v1/teams/join/", {"invitation": team["invitation"]}).json()
    assert joined["members"] == ["participant", "rival"]
    assert api.post("/api/v1/account/delete/", {"password": builders.PASSWORD}).status_code == 204
    route = f"/api/v1/teams/{team['id']}/"
    assert guest.get(route).json()["members"] == ["rival"]
    assert guest.post(f"{route}remove/", {"username": "rival"}).status_code == 204
    assert guest.get(route).status_code == 404


def test_the_slips_of_a_curl_user_are_named(api, ranking):
    fields = {"benchmark": "xmind", "name": "A", "file": "prediction.txt"}
    assert "file: This is text, not a file. With curl, put @" in api.post(URL, fields).text
    assert "ends in a slash" in api.post(URL.rstrip("/"), fields).json()["errors"][0]
    assert api.get("/api/v1/benchmarks?page=1")["Location"] == "/api/v1/benchmarks/?page=1"
    bearer = Client(headers={"Authorization": "Bearer x"}).get(URL)
    assert "Authorization: Token" in bearer.json()["errors"][0]


@pytest.mark.parametrize("slip", [{"check": "true"}, {"visiblity": "private"}])
def test_a_misspelt_field_publishes_nothing(api, ranking, slip):
    reply = send(api, **slip)
    assert (reply.status_code, Submission.objects.count()) == (400, 0)
    assert f"no field “{next(iter(slip))}”. It has: as, benchmark" in reply.json()["errors"][0]


def test_a_change_that_would_not_be_made_is_refused(api, ranking):
    route = send(api)["Location"]
    form = {"content_type": "application/x-www-form-urlencoded"}
    assert "application/json" in api.patch(route, '{"visibility": "private"}', **form).text
    assert "no field “team”" in api.patch(route, {"team": "Others"}, **JSON).json()["errors"][0]


def test_one_form_serves_for_a_submission_and_its_later_runs(api, ranking):
    route = send(api, benchmark="xMIND")["Location"]
    form = {"benchmark": "xmind", "name": "N"} | as_fields({FIN: GOOD})
    assert len(api.post(f"{route}runs/", form).json()["runs"]) == 2


def test_a_plan_for_a_withdrawn_submission_is_refused(api, ranking):
    sent = send(api).json()
    api.post(f"{URL}{sent['id']}/withdraw/")
    reply = api.post(f"{URL}plan/", {"benchmark": "xmind", "submission": sent["id"]})
    assert reply.json()["errors"] == ["This submission is withdrawn: it takes no runs."]


def test_a_plan_for_a_submission_of_another_benchmark_is_refused(api, ranking):
    question = {"benchmark": "mevaker-allocation", "submission": send(api).json()["id"]}
    assert "is for xmind, not mevaker-allocation" in api.post(f"{URL}plan/", question).text


def test_a_sample_is_found_by_the_names_that_an_upload_takes(api, ranking):
    reply = api.get("/api/v1/benchmarks/xmind/sample/?language=sw&setting=zs_mono")
    assert reply.status_code == 200


def test_a_file_that_is_sent_for_a_check_is_never_scored(api, ranking):
    route = send(api)["Location"]
    reply = api.post(f"{route}runs/", as_fields({FIN: OTHER}) | {"check_only": True})
    assert (reply.status_code, "is no check" in reply.text) == (400, True)
    assert len(api.get(route).json()["runs"]) == 1
