"""What the columns and keys of ranking files are called."""

import re

from scoring.files import columns
from scoring.files.tables import Expect

IMPRESSION = {
    thing + end
    for thing in ("impression", "impr", "imp", "query")
    for end in ("", "id", "ids", "index", "idx")
} | {"qid", "iid"}
USER = {"user", "userid", "uid"}
NEWS = {
    thing + end
    for thing in ("news", "article", "candidate", "item", "doc", "candidatenews")
    for end in ("", "s", "id", "ids")
} | {"nid", "nids", "docno"}
RANKING = {"ranking", "rankings", "recommendations", "recommended", "ranked", "rankedlist"}
RANKING |= {f"ranked{thing}" for thing in NEWS | {"ids"}}
ORDER = {"order", "argsort", "indexes", "indices"}
LABELS = {"impressions", "label", "labels", "clicks", "clicked", "truth"}
_OTHERS = {"score", "scores", "rank", "ranks", "predrank", "logits", "time", "history"}
_ALL = IMPRESSION | USER | NEWS | RANKING | ORDER | LABELS | columns.PREDICTION | _OTHERS


def expect(most_rows: int | None = None) -> Expect:
    return Expect(_ALL | columns.ID | columns.INDEX, most_rows=most_rows, id_and_list=True)


def says_score(name: str) -> bool:
    return bool(re.search("score|logit|prob|similarit", name)) and name not in columns.TRUTH


def says_order(name: str) -> bool:
    pattern = "order|argsort|indexes|indices|^(sorted|ranked|topk)"
    return bool(re.search(pattern, name)) and not says_score(name)


def says_rank(name: str) -> bool:
    return bool(re.search("rank(?!ing|ed)", name)) and not says_score(name)
