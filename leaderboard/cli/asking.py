"""Someone at a terminal is asked before a doubtful step. A script is not."""

import sys

import click


def is_declined(question: str) -> bool:
    try:
        return _is_attended() and not click.confirm(question, err=True)
    except click.Abort:
        return True


def _is_attended() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()
