"""What the manual points to exists: pages, headings, files, commands and their options."""

import re

import click
import pytest

from leaderboard.cli import main
from tests.support.docs import PAGES, text_of
from tests.support.sites import ROOT


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def options_of(command):
    context = click.Context(command)
    found = {name for each in command.get_params(context) for name in each.opts}
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            found |= options_of(command.get_command(context, name))
    return found


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_modules_exist(page):
    for target, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", text_of(page)):
        linked = page.parent / target if target else page
        assert linked.exists()
        assert not anchor or anchor in anchors(linked)
    for module in re.findall(r"`((?:\w+/)+\w+\.py)`", text_of(page)):
        assert (ROOT / module).exists() or (ROOT / "leaderboard" / module).exists(), module


def test_every_command_is_in_the_manual_with_options_that_it_has():
    manual = "\n".join(map(text_of, PAGES))
    used = re.findall(r"(?<![\w/])polyboard ([a-z-]+)([^`|&\n]*)", manual)
    assert {name for name, _ in used} - {"--help"} == set(main.list_commands(None))
    for name, rest in used:
        if command := main.get_command(None, name):
            assert set(re.findall(r"--[a-z][\w-]*", rest)) <= options_of(command), name
