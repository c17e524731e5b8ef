"""Generated data sets in the shapes that `polyboard prepare` reads, and ways to run it.

They come from hashes, so that tests can pin the checksums of their packs.
"""

import csv
import hashlib
import io
import json

from click.testing import CliRunner

from leaderboard.cli import main
from tests.support.files import contents, write

TOPICS = {
    "sports": ("goal match league coach", "進球 比賽 聯盟 教練", "mechi goli ligi kocha"),
    "finance": ("bank stock price bond", "銀行 股票 價格 債券", "benki hisa bei dhamana"),
    "travel": ("beach hotel visa cruise", "海灘 酒店 簽證 郵輪", "pwani hoteli viza safari"),
}
ENTITY = [{"Label": "Somewhere (else)", "WikidataId": "Q1", "OccurrenceOffsets": [0]}]
ARTICLES = 90
HEBREW = ["דוח", "משרד", "תקציב", "עירייה", "שנה", "ועדה", "נוהל", "פיקוח", "מכרז", "חוזה", "כביש"]


def pick(count, *about):
    return int(hashlib.sha256(repr(about).encode()).hexdigest(), 16) % count


def topic_of(article):
    return list(TOPICS)[article % 3]


def title_of(article, language):
    words = TOPICS[topic_of(article)][("eng", "cmn", "swh").index(language)].split()
    return " ".join(words[pick(4, article, n)] for n in range(4))


def news(articles=range(ARTICLES)):
    entities = json.dumps(ENTITY)
    return "".join(
        f"N{n}\t{topic_of(n)}\tpart{n % 2}\t{title_of(n, 'eng')}\t\turl\t{entities}\t[]\n"
        for n in articles
    )


def translation(language, articles=range(ARTICLES)):
    return "nid\ttitle\tabstract\n" + "".join(
        f"N{n}\t{title_of(n, language)}\t\n" for n in articles
    )


def behaviors(count=60, split="dev", click=lambda clicked: f"-{int(clicked)}"):
    """Each reader clicks on one topic. The first has no history, and the second a long one."""
    lines = []
    for row in range(count):
        length = (0, 70)[row] if row < 2 else 1 + pick(9, split, row)
        history = [f"N{3 * pick(ARTICLES // 3, split, row, n) + row % 3}" for n in range(length)]
        first = pick(ARTICLES - 10, split, row, "first")
        shown = [f"N{n}{click(n % 3 == row % 3)}" for n in range(first, first + 3 + row % 5)]
        time = f"11/{15 if split == 'dev' else 12}/2019 9:{row % 60:02}:00 AM"
        lines.append(f"{row + 1}\tU{row % 40}\t{time}\t{' '.join(history)}\t{' '.join(shown)}\n")
    return "".join(lines)


def sentences(documents=30, length=12):
    """Rows of document, position, sentence and label. Conclusions mostly start with one word."""
    rows = []
    for document in range(documents):
        for position in range(length):
            label = int(pick(6, document, position) == 0)
            words = [HEBREW[pick(len(HEBREW), document, position, n)] for n in range(5)]
            cue = ["מומלץ"] * (label and pick(10, document, position, "cue") > 0)
            text = f"{' '.join(cue + words)}, {document}/{position}."
            rows.append([f"r{document}", position, text, label])
    return rows


def pairs(count=80):
    """Rows of two sentences, and the share of their words that are the same."""
    rows = []
    for row in range(count):
        first = [hashlib.sha256(f"{row} {n}".encode()).hexdigest()[:5] for n in range(10)]
        same = pick(6, row)
        rows.append([" ".join(first[:5]), " ".join(first[:same] + first[5 + same :]), same / 5])
    return rows


def table(header, rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header.split(), *rows] if header else rows)
    return text.getvalue()


def polyboard(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


class Prepared:
    """One run of `polyboard prepare`, in a new folder under `parent` that holds `files`."""

    def __init__(self, parent, benchmark, files, paths, options):
        self.benchmark = benchmark
        self.folder = parent / f"run{len(list(parent.iterdir()))}"
        self.out = self.folder / "pack"
        self.public, self.private = self.out / "public", self.out / "private"
        write(self.folder, {name: text for name, text in files.items() if text is not None})
        named = [word for name, path in paths.items() for word in (f"--{name}", self.folder / path)]
        self.result = polyboard("prepare", benchmark, *named, "--out", self.out, *options)

    @property
    def refusal(self):
        assert self.result.exit_code == 1, self.result.output
        assert not self.out.exists()
        return self.result.stderr

    @property
    def files(self):
        assert self.result.exit_code == 0, self.result.output
        return contents(self.public)

    @property
    def manifest(self):
        return json.loads(self.files["manifest.json"])

    @property
    def gold(self):
        [path] = self.private.iterdir()
        return path

    def records(self, name):
        return [json.loads(line) for line in self.files[name].splitlines()]


def prepare_xmind(parent, *options, files=(), **paths):
    usual = {
        "behaviors.tsv": behaviors(),
        "news.tsv": news(),
        "xMIND/cmn/news.tsv": translation("cmn"),
        "xMIND/swh/news.tsv": translation("swh"),
        "train/behaviors.tsv": behaviors(40, "train"),
        "train/news.tsv": news(),
    }
    paths = {"behaviors": "behaviors.tsv", "news": "news.tsv", "translations": "xMIND", **paths}
    return Prepared(parent, "xmind", usual | dict(files), paths, options)


def prepare_extraction(parent, *options, rows=None, text=None):
    text = text or table("document position sentence label", rows or sentences())
    files, paths = {"sentences.csv": text}, {"sentences": "sentences.csv"}
    return Prepared(parent, "mevaker-extraction", files, paths, ("--window", 3, *options))


def prepare_allocation(parent, *options, rows=None, text=None):
    files = {"pairs.csv": text or table("sentence1 sentence2 score", rows or pairs())}
    return Prepared(parent, "mevaker-allocation", files, {"pairs": "pairs.csv"}, options)
