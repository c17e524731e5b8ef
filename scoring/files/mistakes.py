"""Says what a wrong upload is, where that can be told."""

import re

from scoring.errors import Refusal
from scoring.files.cells import text_of
from scoring.files.tables import Row, Table

_RESAVE = "Save the values as CSV, JSON or plain text."
_REPACK = "Use zip or gzip."
_CANDIDATES = re.compile(r"N\d+(-[01])?( N\d+(-[01])?)+")
_LONG_LIST = re.compile(r"\[[^,]+(,[^,]+){2,}\]")
_SIGNS = (
    (
        rb"version https://git-lfs",
        "a Git LFS pointer, not the data. Run “git lfs pull” and use the real file.",
    ),
    (
        rb"(?i)\s*(<!--.*?-->\s*)*<(!doctype html|html|head|body|table|meta|script)",
        "an HTML page. Perhaps a download link led to a web page: fetch the raw file.",
    ),
    (rb"\s*<\?xml", f"an XML document. {_RESAVE}"),
    (
        rb"\x80[\x02-\x05]|\([dl]p\d+\n|[\]}]q[\x00\x01]|c(numpy|copy_reg)[\w.]*\n",
        f"a pickle, which is never loaded because it can run code. {_RESAVE}",
    ),
    (
        rb"(#[^\n]*\n|\s)*+slug *= *[\"']",
        "a benchmark's definition, not data. Choose the data file.",
    ),
    (rb"PAR1", f"a Parquet file. {_RESAVE}"),
    (rb"ARROW1|\xff\xff\xff\xff", f"an Arrow file. {_RESAVE}"),
    (rb"\x89HDF", f"an HDF5 file. {_RESAVE}"),
    (rb"SQLite format 3", f"an SQLite database. {_RESAVE}"),
    (rb"\xd0\xcf\x11\xe0", "an old or encrypted Office file. Save it as .xlsx or CSV."),
    (rb"%PDF-", f"a PDF document. {_RESAVE}"),
    (rb"\{\\rtf", f"a rich text (RTF) document. {_RESAVE}"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", f"an image. {_RESAVE}"),
    (rb"7z\xbc\xaf", f"a 7z archive. {_REPACK}"),
    (rb"Rar!\x1a", f"a RAR archive. {_REPACK}"),
    (rb"BZh\d1AY", f"a bzip2 file. {_REPACK}"),
    (rb"\xfd7zXZ", f"an xz file. {_REPACK}"),
    (rb"\x28\xb5\x2f\xfd", f"a Zstandard file. {_REPACK}"),
    (rb".{257}ustar[\x00 ]", "a tar archive. Use zip, or gzip the file alone."),
)


def refuse_if_mistaken(head: bytes, name: str) -> None:
    head = head.removeprefix(b"\xef\xbb\xbf")
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):  # As PowerShell saves a download.
        head = head.decode("utf-16", "replace").encode()
    for sign, verdict in _SIGNS:
        if re.match(sign, head, re.DOTALL):
            raise Refusal(f"{name} is {verdict}")


def unread_archive(path: str) -> list[str]:
    """By its name alone, for a file that fits no track since nobody has looked inside it."""
    if re.search(r"\.(tar(\.\w+)?|tgz|7z|rar)$", path, re.IGNORECASE):
        return [f"{path} is a kind of archive that is not read. Send its folder, or a zip of it."]
    return []


def refuse_if_news(table: Table, gold: str = "behaviors.tsv") -> None:
    if sum(map(_is_article, table.sample)) > len(table.sample) / 2:
        raise Refusal(
            f"{table.origin.name} looks like a news file: it has articles and their titles. "
            f"Labels are in {gold}, and predictions are what a model writes."
        )


def refuse_if_ranking(table: Table) -> None:
    def ends_in(pattern: re.Pattern[str]) -> bool:
        last_cells = (text_of(row[-1]) for row in table.sample if row)
        return sum(bool(pattern.fullmatch(cell)) for cell in last_cells) > len(table.sample) / 2

    if ends_in(_CANDIDATES):
        sign = "lists candidate articles, as MIND's behaviors.tsv does"
    elif table.header is None and table.width == 2 and ends_in(_LONG_LIST):
        sign = "has an id and a list on each line, as MIND's prediction.txt does"
    else:
        return
    raise Refusal(
        f"{table.origin.name} {sign}. It belongs to a ranking benchmark, and this is none."
    )


def _is_article(row: Row) -> bool:
    texts = [text_of(cell) for cell in row[:8]]
    is_prose = any(len(re.findall(r"[^\W\d]{2}", text)) > 5 for text in texts[1:])
    return is_prose and bool(re.fullmatch(r"N\d+", texts[0]))


def empty(name: str) -> Refusal:
    return Refusal(f"{name} is empty: it has no rows of data. Check the step that wrote it.")
