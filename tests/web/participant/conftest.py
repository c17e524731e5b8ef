import pytest


@pytest.fixture
def logged_in(client, participant):
    client.force_login(participant)
