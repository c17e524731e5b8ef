"""Numbers and lists, as Python, NumPy, pandas, PyTorch, R and spreadsheets print them."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from scoring.arrays import Floats
from scoring.errors import shown
from scoring.files.text import INVISIBLE

# Text from a table, or any value from JSON, a workbook or memory.
Cell = Any

WRAPPER = r"(?:(?:np|numpy|torch|tf)\.\w+|[Tt]ensor|[Aa]rray|Decimal|\bc)\("
OPENS_LIST = re.compile(rf"\[|{WRAPPER}")
_WRAPPER = re.compile(WRAPPER)
_KEYWORD = re.compile(r",\s*\w+=(?:<[^<>]*>|\([^()]*\)|'[^']*'|[\w.]+)")
_SIGNS = str.maketrans("−－,．٫", "--...")
_PUNCTUATION = str.maketrans("[]()'\"", "      ")


def text_of(cell: Cell) -> str:
    """A cell as bare text."""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = "" if cell is None else str(cell)
    return (text if text.isascii() else INVISIBLE.sub("", text)).strip()


def split_list(cell: Cell) -> list[Cell]:
    """The members of a list such as `[1,2]`, `[1 2]`, `1;2` or `tensor([1., 2.], device='cpu')`."""
    if not isinstance(cell, str):
        match cell:
            case [[float(), *_] as scores]:  # A batch of one.
                return list(scores)
        return cell if isinstance(cell, list) else [cell]
    text = text_of(cell)
    if text.count("[") != text.count("]") or text.count("(") != text.count(")"):
        return [text]
    if "(" in text:
        text = _WRAPPER.sub("(", _KEYWORD.sub("", text))
    text = text.translate(_PUNCTUATION).strip()
    if ";" in text or "|" in text:
        return [member.strip() for member in re.split("[;|]", text)]
    if "," not in text or (" " in text and ", " not in text and _has_decimal_commas(text)):
        return text.split()
    members = text.removesuffix(",").split(",")
    return [member.strip() for member in members] if " " in text else members


def _has_decimal_commas(text: str) -> bool:
    return "." not in text and bool(re.search(r"\d +[-+]?\d", text))


def unwrapped(cell: Cell) -> Cell:
    """The scalar in `tensor(0.5)`, `np.float32(0.5)` or `[0.5]`; any other cell as it is."""
    while isinstance(cell, list) and len(cell) == 1:
        cell = cell[0]
    if isinstance(cell, str) and OPENS_LIST.match(cell.lstrip()):
        members = split_list(cell)
        return members[0] if len(members) == 1 else cell
    return cell


def parse_number(cell: Cell) -> float | None:
    """The number in a cell, which may be NaN or infinite, or None if it holds none."""
    cell = unwrapped(cell)
    if isinstance(cell, str):
        if "_" in cell:  # Python reads 1_0 as ten.
            return None
        cell = text_of(cell).translate(_SIGNS) if len(cell) < 1000 else None
    try:
        return float(cell)
    except (TypeError, ValueError):
        return None
    except OverflowError:
        return math.inf


def parse_numbers(cells: Sequence[Cell]) -> Floats:
    """The number in each cell, and NaN where it holds none."""
    with suppress(TypeError, ValueError, OverflowError):
        if not (cells and isinstance(cells[0], str) and "_" in "".join(cells)):
            return np.fromiter(map(float, cells), np.float64, len(cells))
    return np.array([parse_number(cell) for cell in cells], np.float64)


def number_fault(cell: Cell) -> str:
    """Why a cell is not a finite number, and what to do."""
    text = text_of(cell)
    if not text:
        return "a value is empty. Every item needs a prediction."
    if text in ("...", "…"):
        return "the list is shortened with “...”. Write it in full, for example with .tolist()."
    if text.count("[") != text.count("]"):
        return f"the list “{shown(text, 30)}” is not closed. Perhaps the file was cut off."
    if parse_number(cell) is None:
        return f"“{shown(text)}” is not a number. Correct it, or remove the row if it is no item."
    return (
        f"“{shown(text)}” is not a finite number. Write a real score in its place, or cut it off "
        "if it is padding."
    )
