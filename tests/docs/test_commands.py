"""The manual's commands, run as they are written, beside a running server."""

import json
import re
import sys

import pytest

from tests.support import packs
from tests.support.builders import RANKING, grid
from tests.support.docs import blocks, shell, text_of
from tests.support.entries import GOOD, OTHER
from tests.support.files import write
from tests.support.sites import wait_for
from tests.support.xmind import SWAHILI_JSON

pytestmark = pytest.mark.slow


def rows(site, table):
    with site.client() as visitor:
        return visitor.get(table).json()["results"]


def test_the_first_board_takes_entries_from_the_terminal_and_curl_and_is_restored(site):
    files = {"behaviors.tsv": RANKING.gold(), "prediction.txt": GOOD, "swh_zs_mono_1.txt": OTHER}
    write(site.folder, files)
    write(site.folder / "predictions", grid(2, seeds=(1, 2, 3)))
    (site.folder / ".venv").symlink_to(sys.prefix)
    [entry] = blocks("docs/participants.md", "sh", "polyboard submit")
    output = shell(
        site.start(),
        *blocks("README.md", "sh", "polyboard "),
        re.sub(r"export .*", "", entry),  # Its address and token are placeholders
        "TOKEN=$POLYBOARD_TOKEN SITE=$POLYBOARD_URL",
        *blocks("docs/api.md", "sh", "curl"),
    )
    assert json.loads(output.splitlines()[-1])["name"] == "NAML"
    wait_for(lambda: len(rows(site, SWAHILI_JSON)) == 3)
    aucs = {row["name"]: row["metrics"]["auc"]["mean"] for row in rows(site, SWAHILI_JSON)}
    assert set(aucs) == {"My system", "NAML with XLM-R", "NAML"}
    assert re.search(rf"^auc +{aucs['My system']:.4f}$", output, re.MULTILINE), "scored offline"

    [backup] = blocks("docs/deployment.md", "sh", "/srv/new")
    assert "and 3 submissions" in shell(site, backup.replace("/srv/new", "new"))


def test_two_systems_are_compared_offline(site):
    ours = {f"ours{seed}.txt": RANKING.predictions(3, seed=seed) for seed in (1, 2)}
    write(site.folder, ours | {"behaviors.tsv": RANKING.gold(), "theirs.txt": OTHER})
    assert "a is better" in shell(site, *blocks("docs/rankings.md", "sh", "polyboard compare"))


def test_each_data_set_goes_to_a_ranked_board(site):
    data = {
        "xmind": {
            "behaviors.tsv": packs.behaviors(),
            "news.tsv": packs.news(),
            "xMIND/swh/news.tsv": packs.translation("swh"),
        },
        "mevaker-extraction": {
            "sentences.csv": packs.table("document position sentence label", packs.sentences())
        },
        "mevaker-allocation": {
            "pairs.csv": packs.table("sentence1 sentence2 score", packs.pairs())
        },
    }
    [account] = blocks("docs/packs.md", "sh", "add-user")
    token = shell(site.start(), account, "echo $POLYBOARD_TOKEN").strip()
    for slug, files in data.items():
        write(site.folder / slug, files)
        commands = blocks("docs/packs.md", "sh", f"prepare {slug} ")
        shell(site, *commands, folder=slug, POLYBOARD_TOKEN=token)
        table = SWAHILI_JSON if slug == "xmind" else f"/api/v1/benchmarks/{slug}/default/heb/"
        assert [row["name"] for row in rows(site, table)] == ["tfidf baseline"]


def test_the_worked_example_gives_the_scores_that_it_states(site):
    page = "docs/definitions.md"
    write(site.folder, {"pairs.toml": blocks(page, "toml")[0]})
    offline = re.search(r"`(polyboard score .*?)`", text_of(page))[1]
    shell(site.start(), *blocks(page, "sh"), offline)

    stated = re.findall(r"\| `(/benchmarks/\S+)` \| ([\d.]+) \|", text_of(page))
    assert len(stated) == 4
    with site.client() as visitor:
        for address, score in stated:
            [row] = rows(site, f"/api/v1{address}")
            assert (row["name"], row["metrics"]["krc"]["mean"]) == ("First try", float(score))
            assert score in visitor.get(address).text
