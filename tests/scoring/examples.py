"""Small generated test sets, and plain per-item reference code for their metrics."""

import gzip
import io
import math
import zipfile
from statistics import mean

import numpy as np
import openpyxl
from hypothesis import HealthCheck, settings

from scoring.task import Task

RANKING = Task("ranking")
CLASSIFICATION = Task("classification", ("conclusion",), ("non-conclusion",))
SIMILARITY = Task("similarity")


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


_random = np.random.default_rng(7)
IMPRESSIONS = list(range(101, 113))
_lengths = [5, 2, 14, 7, 3, 23, 9, 4, 12, 6, 11, 8]
NEWS = [[f"N{n}" for n in _random.choice(60, size, replace=False) + 100] for size in _lengths]
CLICKS = [_random.permutation([1, 0, *(_random.random(n - 2) < 0.2)]).tolist() for n in _lengths]
SCORES = [(_random.normal(size=len(own)) + own).round(4).tolist() for own in CLICKS]
ORDERS = [np.argsort(own)[::-1].tolist() for own in SCORES]
RANKS = [(np.argsort(own) + 1).tolist() for own in ORDERS]
BEST_FIRST = [[news[i] for i in order] for news, order in zip(NEWS, ORDERS, strict=True)]

IDS = [f"{n:03}" for n in range(7, 37)]
LABELS = (_random.random(30) < 0.3).astype(int).tolist()
CHANCES = (0.3 * np.array(LABELS) + 0.7 * _random.random(30)).round(3).tolist()
SAID = [int(chance >= 0.5) for chance in CHANCES]
TRUE_SCORES = _random.random(30).round(1).tolist()


def lines(pattern, *columns, header=None):
    """One line for each row. The pattern is a format string or a function."""
    word = pattern if callable(pattern) else pattern.format
    rows = [word(*row) for row in zip(*columns, strict=True)]
    return "".join(f"{row}\n" for row in ([header] if header is not None else []) + rows)


def changed(values, index, value):
    return [*values[:index], value, *values[index + 1 :]]


def table(values, ids=IDS):
    return lines("{},{}", ids, values, header="id,prediction")


def listed(lists, separator=","):
    return [separator.join(map(str, own)) for own in lists]


def mind(lists, ids=IMPRESSIONS):
    return lines("{} [{}]", ids, listed(lists))


def behaviors(clicks=CLICKS, ids=IMPRESSIONS, news=NEWS):
    shown = [lines("{}-{}", *pair).split() for pair in zip(news, clicks, strict=True)]
    histories = ["N1 N2" * (n % 4 > 0) for n in range(len(ids))]
    users = [n % 7 for n in range(len(ids))]
    return lines(
        "{}\tU{}\t11/15/2019 9:05:58 AM\t{}\t{}", ids, users, histories, listed(shown, " ")
    )


def labelled(labels=LABELS, ids=IDS):
    documents = [n // 5 for n in range(len(ids))]
    pattern = '{0},{1},"משפט {0}, ""מצוטט""",{2}'
    return lines(pattern, ids, documents, labels, header="id,document,sentence,label")


def scored(scores=TRUE_SCORES, ids=IDS):
    return lines("{},{}", ids, scores, header="id,score")


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), as_bytes(content), method)
    return data.getvalue()


def gzipped(content):
    return gzip.compress(as_bytes(content), mtime=0)


def npy(array, **options):
    np.save(data := io.BytesIO(), array, **options)
    return data.getvalue()


def npz(*unnamed, **named):
    np.savez(data := io.BytesIO(), *unnamed, **named)
    return data.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def ranking_reference(clicks, scores):
    """The definitions, one impression and one pair at a time."""
    found = {key: [] for key in ("auc", "mrr", "ndcg@5", "ndcg@10", "auc_mind", "mrr_mind")}
    for labels, values in zip(clicks, scores, strict=True):
        if not labels:
            continue
        order = sorted(range(len(labels)), key=lambda i: -values[i])
        places = [place for place, i in enumerate(order, 1) if labels[i]]
        own = list(zip(values, labels, strict=True))
        pairs = [(a, b) for a, clicked in own if clicked for b, other in own if not other]
        found["auc"].append(mean(a > b for a, b in pairs) if pairs else 0)
        found["mrr"].append(1 / places[0] if places else 0)
        for k in (5, 10):
            gain = sum(1 / math.log2(place + 1) for place in places if place <= k)
            best = sum(1 / math.log2(place + 2) for place in range(min(k, len(places))))
            found[f"ndcg@{k}"].append(gain / best if places else 0)
        if pairs:
            found["auc_mind"].append(mean((a > b) + (a == b) / 2 for a, b in pairs))
            found["mrr_mind"].append(mean(1 / place for place in places))
    return {key: mean(values) if values else None for key, values in found.items()}
