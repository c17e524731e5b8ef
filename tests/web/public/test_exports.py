import csv
import io
import re
from xml.etree import ElementTree

import pytest

from leaderboard.domain.results import latex
from leaderboard.models import Standing
from tests.support.boards import enter, open_board, text, tracks
from tests.support.xmind import OVERVIEW, SWAHILI

NAMES = [
    "=1+1",
    "<script>alert(1)</script>",
    "a_b & 100%",
    "מערכת (2)",
    'a,"b"',
    "}\\input{x",
    "\x01",
]


def read_csv(reply, **dialect):
    assert reply.content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig")), **dialect))


def test_csv_has_numbers_as_numbers_and_a_range_that_is_no_date(client, db):
    enter(open_board("mevaker-allocation"), "מערכת", [-0.25], team="צוות")
    [row] = read_csv(client.get("/benchmarks/mevaker-allocation/default/heb/?format=csv"))
    expected = {"name": "מערכת", "team": "צוות", "krc": "-0.25", "krc_sd": "", "rank_worst": "1"}
    assert row.items() >= expected.items()


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "a;=1+1;", "a\n=1"])
def test_no_cell_is_a_formula_whichever_separator_excel_expects(client, board, name):
    enter(board, name, 0.6, team=name, declarations={"tuned_on": name})
    content = client.get(SWAHILI, {"format": "csv"}).text
    for delimiter in ",;":
        cells = [
            cell for row in csv.reader(io.StringIO(content), delimiter=delimiter) for cell in row
        ]
        assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]


@pytest.mark.parametrize("name", NAMES)
def test_a_name_stays_text_everywhere(client, board, name):
    entry = enter(board, name, tracks(0.6), team=name, description=name)
    other = enter(board, "Other", tracks(0.6))
    page = entry.get_absolute_url()
    for address in ("/", SWAHILI, OVERVIEW, page, f"/compare/xmind/?a={entry.pk}&b={other.pk}"):
        reply = client.get(address)
        assert name in text(reply)
        assert "<script>alert" not in reply.text
    assert client.get(SWAHILI, {"format": "json"}).json()["results"][0]["name"] == name
    assert read_csv(client.get(SWAHILI, {"format": "csv"}))[0]["name"].removeprefix("'") == name
    badge = ElementTree.fromstring(client.get(f"{page}badge.svg").content)
    assert badge[0].text.startswith(name.strip("\x01"))
    table = client.get(SWAHILI, {"format": "latex"}).text
    assert {len(re.findall(r"(?<!\\)&", line)) for line in table.splitlines()} == {0, 8}
    for source in (table, client.get(f"{page}citation.bib").text):
        assert latex.escape(name) in source
        assert source.count("{") == source.count("}")
        assert "\\input" not in source


@pytest.mark.parametrize(
    ("plain", "escaped"),
    [
        ("a_b & 100%", r"a\_b \& 100\%"),
        ("$#~^", r"\$\#\textasciitilde{}\textasciicircum{}"),
        (r"\x{", r"\textbackslash{}x\textbraceleft{}"),
        ("<a>", r"\textless{}a\textgreater{}"),
        ("a--b\n\nc", "a-{}-b c"),
    ],
)
def test_latex_escapes(plain, escaped):
    assert latex.escape(plain) == escaped


def test_latex_is_a_booktabs_table_that_marks_provisional_entries(client, board):
    enter(board, "Full", 0.6)
    enter(board, "Lone", [0.5])
    table = client.get(SWAHILI, {"format": "latex"}).text
    assert re.findall(r"\\(\w+rule)", table) == ["toprule", "midrule", "bottomrule"]
    assert "Ranked by AUC." in table
    assert r"1 & 1 & Full & A team & 3 & $0.6000 \pm 0.0010$ &" in table
    assert r"2 &  & Lone$^\dagger$ & A team & 1 & $0.5000$ &" in table


def test_an_export_follows_the_filters(client, board):
    enter(board, "Kept", 0.5)
    enter(board, "Dropped", 0.6)
    rows = read_csv(client.get(SWAHILI, {"format": "csv", "q": "kept"}))
    assert [(row["rank"], row["name"]) for row in rows] == [("2", "Kept")]


def test_a_badge_gives_the_range_and_can_name_its_table(client, board):
    badge = enter(board, "A", tracks(0.6, swh=0.74)).get_absolute_url() + "badge.svg"
    enter(board, "B", tracks(0.6101))
    assert "All 14 languages AUC 0.6100 · rank 1–2" in text(client.get(badge))
    assert text(client.get(badge, {"language": "swh"})).endswith("Swahili AUC 0.7400 · rank 1")
    assert client.get(badge, {"language": "eng"}).status_code == 404


@pytest.mark.parametrize("generated", [True, False])
def test_every_format_says_whether_the_data_is_generated(client, db, generated):
    page = enter(open_board("xmind", generated=generated), "A", 0.6).get_absolute_url()
    assert client.get(SWAHILI, {"format": "json"}).json()["generated"] is generated
    assert (
        read_csv(client.get(SWAHILI, {"format": "csv"}))[0]["generated"] == str(generated).lower()
    )
    others = [f"{SWAHILI}?format=latex", f"{SWAHILI}?format=bibtex"]
    for address in (*others, f"{page}badge.svg", f"{page}citation.bib"):
        assert ("generated" in client.get(address).text) is generated


def test_a_quotient_has_no_noise_in_csv(client, db):
    enter(open_board("mevaker-allocation"), "A", 0.5)
    for standing in Standing.objects.all():
        standing.metrics["mae_per_n"]["mean"] = 0.209 / 1000
        standing.save()
    [row] = read_csv(client.get("/benchmarks/mevaker-allocation/default/heb/?format=csv"))
    assert (repr(0.209 / 1000), row["mae_per_n"]) == ("0.00020899999999999998", "0.000209")
