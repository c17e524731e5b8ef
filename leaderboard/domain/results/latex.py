"""Turns text into LaTeX that prints just that text."""

import re
import unicodedata
from collections.abc import Iterable

_REPLACEMENTS = {character: f"\\{character}" for character in "&%$#_"} | {
    # BibTeX counts braces even behind a backslash, so none is left unpaired.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_LIGATURES = re.compile(r"(?<=-)(?=-)|(?<=[!?`])(?=`)|(?<=')(?=')|(?<=,)(?=,)")
_LAST_PLAIN_LETTER = "\u017f"  # pdfLaTeX knows the Latin letters up to here


def escape(text: str) -> str:
    printable = "".join(c for c in " ".join(text.split()) if unicodedata.category(c) != "Cc")
    return _LIGATURES.sub("{}", "".join(_REPLACEMENTS.get(c, c) for c in printable))


def number(text: str) -> str:
    """For math mode, from plain or scientific notation."""
    digits, _, exponent = text.partition("e")
    return rf"{digits} \times 10^{{{int(exponent)}}}" if exponent else digits


def advice(texts: Iterable[str]) -> list[str]:
    """A comment line, if the texts need more than pdfLaTeX has."""
    if all(character <= _LAST_PLAIN_LETTER for text in texts for character in text):
        return []
    return ["% Some names are not in the Latin script: use LuaLaTeX or XeLaTeX, and a font for it."]
