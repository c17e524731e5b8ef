import pytest

from tests.support.boards import enter, open_board
from tests.support.xmind import SWAHILI_JSON, ZERO_SHOT


@pytest.fixture
def board(db):
    board = open_board("xmind")
    enter(board, "Alpha", 0.7, team="North", declarations={"tuned_on": "Nothing"})
    enter(board, "beta", 0.65, team="North", declarations={"few_shot_share": 50})
    enter(board, "Élan", 0.6, team="North", visibility="anonymous", code_url="https://north.test")
    enter(board, "Gamma", [0.55], team="Zenith", declarations={"tuned_on": "Nothing"})
    enter(board, "Secret", 0.9, team="Zenith", visibility="private")
    return board


def test_a_wrong_host_is_named_in_the_shape_of_an_error(client, db):
    reply = client.get(SWAHILI_JSON, headers={"Host": "other.example.org"})
    assert (reply.status_code, reply.json()["code"]) == (400, "refused")
    assert "host name" in reply.json()["errors"][0]


def test_a_visitor_reads_a_table(client, board):
    table = client.get(SWAHILI_JSON).json()
    assert (table["count"], table["next"], table["labels"]) == (4, None, "held-out")
    assert (table["test_set_versions"], table["generated"]) == ([1], False)
    first = table["results"][0]
    expected = {"rank": 1, "rank_range": [1, 1], "name": "Alpha", "team": "North", "seeds": 3}
    assert first.items() >= expected.items()
    assert first["submission"] == str(board.submissions.get(name="Alpha").pk)
    auc = first["metrics"]["auc"]
    assert (list(auc), auc["mean"], auc["sd"]) == (["mean", "sd", "low", "high"], 0.7, 0.001)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("q=ELAN", [3]),
        ("q=north", [1, 2]),
        ("q=alpha+north", [1]),
        ("q=%25", []),
        ("q=%00", []),
        ("best=1", [1, 3, 4]),
        ("best=false", [1, 2, 3, 4]),
        ("best=1&declared.few_shot_share=50.0", [2]),
        ("declared.tuned_on=nothing", [1, 4]),
        ("best=1&declared.few_shot_share=50%25", [2]),
        ("sort=name", [1, 2, 3, 4]),
        ("sort=-rank", [4, 3, 2, 1]),
        ("sort=ndcg@5", [4, 3, 2, 1]),
        ("sort=seeds", [4, 1, 2, 3]),
        ("sort=-date", [4, 3, 2, 1]),
        ("sort=team", [1, 2, 4, 3]),
        ("sort=-team", [4, 1, 2, 3]),
        ("page=2&page_size=3", [4]),
    ],
)
def test_a_query_picks_and_orders_rows_and_changes_no_rank(client, board, query, expected):
    assert [
        row["rank"] for row in client.get(f"{SWAHILI_JSON}?{query}").json()["results"]
    ] == expected


def test_an_anonymous_row_has_no_team_and_no_links(client, board):
    [row] = client.get(SWAHILI_JSON, {"q": "élan"}).json()["results"]
    assert (row["team"], row["code_url"]) == ("Anonymous", "")


def test_csv_is_whole_whatever_the_page(client, board):
    reply = client.get(SWAHILI_JSON, {"format": "csv", "page_size": 1})
    assert reply["Content-Type"] == "text/csv; charset=utf-8"
    assert len(reply.text.splitlines()) == 5


@pytest.mark.parametrize(
    ("path", "language"),
    [(f"xmind/{ZERO_SHOT}/zho", "cmn"), ("mevaker-extraction/default/all", "heb")],
)
def test_an_alias_names_its_table(client, db, path, language):
    assert client.get(f"/api/v1/benchmarks/{path}/").json()["language"] == language


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        (f"{SWAHILI_JSON}?sort=luck", 400, "sort: “luck”"),
        (f"{SWAHILI_JSON}?format=xls", 400, "format: “xls”"),
        (f"{SWAHILI_JSON}?declared.size=1", 400, "declared: “size”"),
        (f"{SWAHILI_JSON}?share=private&format=csv", 404, "no final ranking"),
        ("/api/v1/benchmarks/xmind/few-shot-bilingual/eng/", 404, "no table for eng"),
        ("/api/v1/benchmarks/xmind/nothing/all/", 404, "has no setting"),
    ],
)
def test_a_wrong_address_names_its_cause(client, db, address, status, cause):
    reply = client.get(address)
    assert reply.status_code == status
    assert cause in reply.json()["errors"][0]
