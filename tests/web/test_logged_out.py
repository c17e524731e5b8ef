"""A form that is sent after its session has ended."""

import pytest
from django.urls import reverse

from leaderboard.web.base import LOGGED_OUT
from tests.support.builders import PASSWORD


@pytest.mark.parametrize(
    ("host", "returns"),
    [("http://testserver", True), ("http://elsewhere.test", False), ("http://[", False)],
)
def test_the_login_says_that_nothing_was_done_and_leads_back(
    client, similarity, organiser, host, returns
):
    page = reverse("console-test-set", args=[similarity.test_sets.get().pk])
    form = {"action": "download"}
    login = client.post(f"{page}act/", form, HTTP_REFERER=f"{host}{page}?page=2", follow=True)
    assert LOGGED_OUT in login.text

    account = {"login": organiser.username, "password": PASSWORD}
    reply = client.post(login.redirect_chain[-1][0], account)
    assert reply.url == (f"{host}{page}?page=2" if returns else "/")


def test_an_address_that_takes_a_form_says_so_when_it_is_opened(console, similarity):
    reply = console.get(reverse("console-test-set-act", args=[similarity.test_sets.get().pk]))
    assert (reply.status_code, reply["Allow"]) == (405, "POST")
    assert "Nothing was changed" in reply.text
