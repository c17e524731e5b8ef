"""The same predictions, spelled in every way that is supported."""

import json

import numpy as np

from tests.scoring.examples import (
    BEST_FIRST,
    CHANCES,
    CLICKS,
    IDS,
    IMPRESSIONS,
    LABELS,
    NEWS,
    ORDERS,
    RANKS,
    SAID,
    SCORES,
    gzipped,
    lines,
    listed,
    mind,
    npy,
    workbook,
    zipped,
)


def records(**columns):
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def json_lines(values):
    return lines(json.dumps, values)


def keyed(keys, values):
    return dict(zip(keys, values, strict=True))


def backwards(text, top=0):
    rows = text.splitlines(keepends=True)
    return "".join(rows[:top] + rows[top:][::-1])


def long_rows():
    for row in zip(IMPRESSIONS, NEWS, SCORES, RANKS, CLICKS, strict=True):
        yield from ((row[0], *cells) for cells in zip(*row[1:], strict=True))


LONG = list(zip(*long_rows(), strict=True))  # Impression, news, score, rank, label.
FALLING = [sorted(own, reverse=True) for own in SCORES]
SORTED_LONG = [  # Impression, candidate's index, score.
    [impression for impression, own in zip(IMPRESSIONS, ORDERS, strict=True) for _ in own],
    *([member for own in lists for member in own] for lists in (ORDERS, FALLING)),
]
POSITIONS = [index for own in SCORES for index in range(len(own))]
NEWS_SCORES = list(map(keyed, NEWS, SCORES))
PAIRED = [sorted(own.items()) for own in NEWS_SCORES]
PADDED = listed([*own, *[""] * (23 - len(own))] for own in SCORES)
NUMBERED = ",".join(map(str, range(23)))
ROWS = list(range(30))
OTHER = [round(1 - chance, 3) for chance in CHANCES]
WRAPPED = [np.array2string(np.array(own), max_line_width=30) for own in SCORES]
QUOTED = [f'"{text}"' if "\n" in text else text for text in WRAPPED]  # As pandas quotes.

RANKING = {
    "ranks": mind(RANKS),
    "scores": mind(SCORES),
    "tab before the list": lines("{}\t{}", IMPRESSIONS, RANKS),
    "comma before the list": lines("{},{}", IMPRESSIONS, RANKS),
    "list before the id": lines("{1}\t{0}", IMPRESSIONS, RANKS),
    "stray spaces": lines("  {}   [ {} ]  ", IMPRESSIONS, listed(RANKS, " , ")),
    "no separator": lines("{}[{}]", IMPRESSIONS, listed(RANKS)),
    "no separator, Python's print": lines("{}{}", IMPRESSIONS, SCORES),
    "no separator, NumPy's print": lines("{}{}", IMPRESSIONS, map(np.array, SCORES)),
    "no separator, tensors": lines("{}tensor({})", IMPRESSIONS, SCORES),
    "no separator, tuples": lines("{}{}", IMPRESSIONS, map(tuple, RANKS)),
    "printed pairs": lines("{}\t{}", IMPRESSIONS, PAIRED),
    "printed pairs after a space": lines("{} {}", IMPRESSIONS, PAIRED),
    "printed pairs in a table": lines('{},"{}"', IMPRESSIONS, PAIRED, header="id,ranking"),
    "no separator, news ids": lines("{}[{}]", IMPRESSIONS, listed(BEST_FIRST)),
    "no separator, under a title": lines("{}{}", IMPRESSIONS, RANKS, header="My run"),
    "no separator, under a header": lines("{}{}", IMPRESSIONS, RANKS, header="id,ranks"),
    "no separator in the first row": mind(RANKS).replace(" ", "", 1),
    "no separator in most rows": mind(RANKS).replace(" ", "", 9),
    "no separator in one row of tabs": lines("{}\t{}", IMPRESSIONS, RANKS).replace("4\t", "4"),
    "a colon before the list": lines("{}:{}", IMPRESSIONS, RANKS),
    "a no-break space before the list": lines("{}\u00a0{}", IMPRESSIONS, RANKS),
    "pasted into one column": workbook(Run=[[line] for line in mind(RANKS).splitlines()]),
    "pasted into one column, as CSV": lines('"{}"', mind(RANKS).splitlines()),
    "no ids": lines("{}", RANKS),
    "no ids or brackets": lines("{}", listed(RANKS, " ")),
    "no ids, commas": lines("{}", listed(SCORES)),
    "no brackets": lines("{} {}", IMPRESSIONS, listed(RANKS)),
    "spread over spaces": lines("{} {}", IMPRESSIONS, listed(SCORES, " ")),
    "spread over commas": lines("{},{}", IMPRESSIONS, listed(RANKS)),
    "spread under a header": lines("{},{}", IMPRESSIONS, listed(RANKS), header="id,ranks"),
    "spread with decimal commas": lines("{};{}", IMPRESSIONS, listed(SCORES, ";")).replace(
        ".", ","
    ),
    "spaced in a cell": lines("{},{}", IMPRESSIONS, listed(RANKS, " ")),
    "commas in a cell": lines("{}\t{}", IMPRESSIONS, listed(SCORES)),
    "tuples": lines("{} {}", IMPRESSIONS, map(tuple, RANKS)),
    "NumPy's print": lines("{} {}", IMPRESSIONS, map(np.array, SCORES)),
    "NumPy's print, no ids": lines("{}", map(np.array, SCORES)),
    "NumPy's repr": lines("{} {!r}", IMPRESSIONS, map(np.float32, SCORES)),
    "NumPy's floats": lines("{} {}", IMPRESSIONS, [np.array(own, float) for own in RANKS]),
    "NumPy in CSV": lines('{},"{}"', IMPRESSIONS, map(np.array, SCORES), header="id,scores"),
    "NumPy's scalars": lines("{} {}", IMPRESSIONS, [list(np.array(own)) for own in RANKS]),
    "NumPy in CSV, no header": lines('{},"{}"', IMPRESSIONS, WRAPPED),
    "NumPy in a series": lines("{},{}", IMPRESSIONS, QUOTED, header=",0"),
    "NumPy in a column": lines("{}", QUOTED, header="scores"),
    "NumPy in a column, no header": lines("{}", QUOTED),
    "NumPy's repr in a column": lines('"{!r}"', map(np.array, SCORES), header="scores"),
    "NumPy in TSV": lines("{}\t{}", IMPRESSIONS, QUOTED),
    "NumPy in CSV with semicolons": lines("{};{}", IMPRESSIONS, QUOTED),
    "a column vector": lines("{} {}", IMPRESSIONS, [np.c_[own] for own in SCORES]),
    "tensors": lines("{} tensor({}, device='cuda:0', grad_fn=<Sum1>)", IMPRESSIONS, SCORES),
    "tensors, no ids": lines("tensor({}, dtype=torch.float16)", SCORES),
    "wrapped ids": lines("tensor({}) {}", IMPRESSIONS, RANKS),
    "ids as floats": lines("{}.0 {}", IMPRESSIONS, RANKS),
    "R's vectors": lines('{},"c({})"', IMPRESSIONS, listed(RANKS, ", "), header='"id","ranks"'),
    "a batch of one": json_lines(records(id=IMPRESSIONS, scores=[[own] for own in SCORES])),
    "a wide frame": lines("{},{}", IMPRESSIONS, PADDED, header=f",{NUMBERED}"),
    "a wide frame of numbered columns": lines("{}", PADDED, header=NUMBERED),
    "a wide frame, ids in column 0": lines("{},{}", IMPRESSIONS, PADDED, header=f"{NUMBERED},23"),
    "a wide frame, that column renamed": lines(
        "{},{}", IMPRESSIONS, PADDED, header=f"impression_id{NUMBERED[1:]},23"
    ),
    "a wide frame, ids after its index": lines(
        "{},{},{}", range(12), IMPRESSIONS, PADDED, header=f",{NUMBERED},23"
    ),
    "a wide frame with ids": lines("{},{}", IMPRESSIONS, PADDED, header=f"id,{NUMBERED}"),
    "exponents": mind([[f"{x:.5e}" for x in own] for own in SCORES]),
    "under a title": "Run 3 of our model\n\n" + mind(RANKS),
    "under a header": "ImpressionID Ranks\n" + mind(RANKS),
    "under a header with spaces": "Impression ID [Rank-of-News]\n" + mind(RANKS),
    "quoted CSV": lines('{},"{}"', IMPRESSIONS, RANKS, header="Impression ID,Prediction"),
    "quoted, no header": lines('"{}";"{}"', IMPRESSIONS, RANKS),
    "with more columns": backwards(
        lines(
            '{},U1,"{}","{}",{}',
            *(range(12), CLICKS, SCORES, IMPRESSIONS),
            header=",user_id,labels,scores,impression_id",
        ),
        1,
    ),
    "records": json.dumps(records(impression_id=IMPRESSIONS, ranks=RANKS), indent=2),
    "JSON Lines": json_lines(records(impr_index=IMPRESSIONS, pred_rank=RANKS)),
    "a title above JSON Lines": "My run, seed 1\n\n"
    + json_lines(records(id=IMPRESSIONS, rank=RANKS)),
    "records without ids": json_lines(records(scores=SCORES)),
    "records with users": json_lines(records(user=["U1"] * 12, id=IMPRESSIONS, scores=SCORES)),
    "id to list": json.dumps(keyed(IMPRESSIONS, RANKS)),
    "id to record": json.dumps(keyed(IMPRESSIONS, records(scores=SCORES))),
    "id to news to score": json.dumps(keyed(IMPRESSIONS, NEWS_SCORES)),
    "id to news": json.dumps(keyed(IMPRESSIONS, BEST_FIRST)),
    "array of arrays": json.dumps(SCORES),
    "array of pairs": json.dumps(list(zip(IMPRESSIONS, RANKS, strict=True))),
    "columns": json.dumps({"impression_id": IMPRESSIONS, "scores": SCORES}),
    "wrapped records": json.dumps({"predictions": records(id=IMPRESSIONS, scores=SCORES)}),
    "news ids": lines("{} {}", IMPRESSIONS, listed(BEST_FIRST, " ")),
    "news ids after a tab": lines("{}\t{}", IMPRESSIONS, listed(BEST_FIRST, " ")),
    "news ids with commas": lines("{},{}", IMPRESSIONS, listed(BEST_FIRST)),
    "news ids in brackets": mind(BEST_FIRST),
    "news ids as Python prints": lines("{} {}", IMPRESSIONS, BEST_FIRST),
    "news ids as NumPy prints": lines("{}: {}", IMPRESSIONS, map(np.array, BEST_FIRST)),
    "news ids in JSON": lines("{} {}", IMPRESSIONS, map(json.dumps, BEST_FIRST)),
    "news ids without ids": lines("{}", listed(BEST_FIRST, " ")),
    "a ranking column": lines("{},{}", IMPRESSIONS, listed(BEST_FIRST, " "), header="id,ranking"),
    "a ranking key": json_lines(records(impression_id=IMPRESSIONS, ranking=BEST_FIRST)),
    "a ranking beside scores": json_lines(
        records(id=IMPRESSIONS, ranking=BEST_FIRST, scores=SCORES)
    ),
    "news beside scores": json_lines(
        records(id=IMPRESSIONS, news_ids=[x[::-1] for x in NEWS], scores=[x[::-1] for x in SCORES])
    ),
    **{
        f"sorted scores beside {key}": json_lines(
            records(id=IMPRESSIONS, history=[["N1"]] * 12, scores=FALLING, **{key: lists})
        )
        for key, lists in {
            "predictions": BEST_FIRST,
            "top_k": BEST_FIRST,
            "indices": ORDERS,
            "which": [[index + 1 for index in own] for own in ORDERS],
        }.items()
    },
    "rising scores beside indexes": json_lines(
        records(scores=[x[::-1] for x in FALLING], idx_sorted=[x[::-1] for x in ORDERS])
    ),
    **{
        f"the candidates beside {', '.join(more)}": json_lines(
            records(id=IMPRESSIONS, history=[["N1"]] * 12, candidates=NEWS, **more)
        )
        for more in (
            {"reranked": BEST_FIRST},
            {"top": BEST_FIRST, "top_again": BEST_FIRST, "best": [x[:1] for x in BEST_FIRST]},
            {"llm": listed(BEST_FIRST, " "), "seconds": [0.25] * 12},
            {"response": BEST_FIRST, "labels": CLICKS},
            {"results": NEWS_SCORES},
            {"top": BEST_FIRST, "scores": FALLING},
            {"predictions": BEST_FIRST, "scores": FALLING},
            {"indices": ORDERS, "scores": FALLING},
            {"recs": BEST_FIRST, "scores": SCORES},
        )
    },
    "the candidates beside their ranking, in a table": lines(
        "{},{},{}", IMPRESSIONS, listed(NEWS, " "), listed(BEST_FIRST, " "), header="id,news,top"
    ),
    "the input under any name, and sorted scores": json_lines(
        records(id=IMPRESSIONS, pool=NEWS, top=BEST_FIRST, scores=FALLING)
    ),
    "a ranking beside the input": json_lines(records(news_ids=BEST_FIRST, original=NEWS)),
    "sorted news, indexes and scores": json_lines(
        records(news_ids=BEST_FIRST, indices=ORDERS, scores=FALLING)
    ),
    "scores beside their sorted ids": json_lines(records(recs=BEST_FIRST, scores=SCORES)),
    "scores beside their sorted ids, shuffled": json_lines(
        records(id=IMPRESSIONS, recs=BEST_FIRST, scores=SCORES)[::-1]
    ),
    "scores beside their order": json_lines(records(id=IMPRESSIONS, order=ORDERS, scores=SCORES)),
    "scores beside their ranks": json_lines(records(id=IMPRESSIONS, ranks=RANKS, scores=SCORES)),
    "news of any name beside scores": json_lines(
        records(id=IMPRESSIONS, cands=[x[::-1] for x in NEWS], scores=[x[::-1] for x in SCORES])
    ),
    "scores beside labelled news": json_lines(
        records(shown=[[f"{x}-0" for x in own] for own in NEWS], scores=SCORES)
    ),
    "long, sorted, with indexes": lines("{},{},{}", *SORTED_LONG, header="impression,pos,score"),
    "long, all sorted by score, with indexes": lines(
        "{1},{2},{0}",
        *zip(*sorted(zip(LONG[2], LONG[0], POSITIONS, strict=True)), strict=True),
        header="impression_id,candidate_index,score",
    ),
    "long, backwards, with positions": backwards(
        lines("{},{},{}", LONG[0], POSITIONS, LONG[2], header="impression_id,position,score"), 1
    ),
    "long, with positions in the ranking": lines(
        "{},{},{}",
        *(LONG[0], [rank for own in RANKS for rank in own], LONG[2]),
        header="impression_id,position,score",
    ),
    "scores beside the truth's order": json_lines(
        records(truth=[sorted(own) for own in NEWS], scores=SCORES)
    ),
    "long, backwards, with indexes": backwards(
        lines(
            "{0},{2},{1}",
            *(LONG[0], LONG[2], POSITIONS),
            header="impression,candidate_idx,score",
        ),
        1,
    ),
    "long, no news, with places": lines("{0},{2},{3}", *LONG, header="impression,score,position"),
    "scores by news": json_lines(records(impression_id=IMPRESSIONS, scores=NEWS_SCORES)),
    "ranks by news": json_lines(records(id=IMPRESSIONS, ranks=list(map(keyed, NEWS, RANKS)))),
    "records of candidates": json_lines(
        records(
            id=IMPRESSIONS,
            candidates=[records(news_id=n, score=s) for n, s in zip(NEWS, SCORES, strict=True)],
        )
    ),
    "long": backwards(lines("{},{},{}", *LONG, header="impression_id,news_id,score"), 1),
    "long, printed by pandas": lines(
        "{}  {}  {}  {}", range(len(LONG[0])), *LONG, header="   impression_id news_id  score"
    ),
    "long, no header": backwards(lines("{}\t{}\t{}", *LONG)),
    "long, reordered": lines("{2} {1} {0}", *LONG),
    "long, ranks": lines("{3};{1};{0}", *LONG, header="Rank;News ID;Impression ID"),
    "long, decimal commas": lines("{};{};{}", *LONG).replace(".", ","),
    "long, decimal commas, no news": lines("{0};{2}", *LONG).replace(".", ","),
    "long, decimal commas, indexes": lines(
        "{};{};{}", *SORTED_LONG, header="impression_id;candidate_index;score"
    ).replace(".", ","),
    "long, R's table": lines(
        '"{}" {} {} {}',
        range(1, len(POSITIONS) + 1),
        *SORTED_LONG,
        header='"impression_id" "candidate_index" "score"',
    ),
    "news and scores, no header": lines('{},"{}","{}"', IMPRESSIONS, NEWS, SCORES),
    "long, beside labels": lines("{},{},{},{},{}", *LONG, header="impression,nid,pred,x,label"),
    "long, other names": lines("{},{},{}", *LONG, header="session,story,weight"),
    "long, no news": lines("{0},{2}", *LONG, header="impression_id,score"),
    "long records": json_lines(records(impression_id=LONG[0], news_id=LONG[1], score=LONG[2])),
    "long workbook": workbook(
        Run=[("impression_id", "news_id", "score"), *zip(*LONG[:3], strict=True)]
    ),
    "TREC": backwards(lines("{0} Q0 {1} {3} {2} run", *LONG)),
    "TREC with 0": lines("{0}\t0\t{1}\t{3}\t{2}\trun-1", *LONG),
    "after a model's name": json_lines(records(model=["naml"] * len(RANKS), ranks=RANKS)),
    "idx after pandas' index": lines(
        '{},{},"{}"', range(len(RANKS)), IMPRESSIONS[::-1], RANKS[::-1], header=",idx,ranks"
    ),
    "idx before a count": lines(
        '{},{},"{}"', IMPRESSIONS[::-1], range(len(RANKS)), RANKS[::-1], header="idx,row,ranks"
    ),
    "a flat array": npy(np.array(LONG[2])),
    "a workbook": workbook(Run=[(i, str(own)) for i, own in zip(IMPRESSIONS, RANKS, strict=True)]),
    "a wide workbook": workbook(Run=[(i, *own) for i, own in zip(IMPRESSIONS, RANKS, strict=True)]),
}


def spelled(values):
    """Spellings that suit labels and scores alike."""
    array, by_id = np.array(values), keyed(IDS[::-1], values[::-1])
    return {
        "one a line": lines("{}", values),
        "one a line, named": lines("{}", values, header="Predictions"),
        "one a line, any name": lines("{}", values, header="my model"),
        "one a line, with commas": lines("{},", values),
        "savetxt": lines("{:.18e}", values, header="# prediction"),
        "on one line": " ".join(map(str, values)),
        "on one line, commas": ",".join(map(str, values)) + "\n",
        "on one line, semicolons": "; ".join(map(str, values)).replace(".", ","),
        "decimal commas": lines("{}", values).replace(".", ","),
        "decimal commas, named": lines("{}", values, header="prediction").replace(".", ","),
        "decimal commas, spaced": lines("{} {}", IDS, values).replace(".", ","),
        "decimal commas, quoted": lines('{};"{}"', IDS, values).replace(".", ",").replace(";", ","),
        "CSV": backwards(lines("{},{}", IDS, values, header="id,prediction"), 1),
        "no header": backwards(lines("{},{}", IDS, values)),
        "value first": backwards(lines("{1}\t{0}", IDS, values)),
        "spaces": backwards(lines("{}   {}", IDS, values, header="ID  Prediction"), 1),
        "spaces, names with spaces": lines("{} {}", IDS, values, header="Item ID Predicted Value"),
        "unknown names": backwards(lines("{1};{0}", IDS, values, header="guess;example"), 1),
        "beside the truth": lines("{},{},{}", IDS, LABELS, values, header="id,label,prediction"),
        "beside text": lines('"a, ""b""\nc",{},{}', values, IDS, header="Text,Y Pred,Sentence-ID"),
        "beside its time": lines("{},{},0.25", IDS, values, header="id,prediction,prediction_time"),
        "text without ids": lines("one of many sentences\t{}", values),
        "ids kept from Excel": backwards(lines('="{}",{}', IDS, values)),
        "an array under a title": f"Predictions\n{values}",
        "lost zeros": backwards(lines("{},{}", map(int, IDS), values)),
        "ids as floats": backwards(lines("{},{}", map(float, IDS), values)),
        "direction marks": lines("\u200f{}\u200e, \u202b{}\u202c\u00a0", IDS, values),
        "under a title": "Predictions,\nRows,30\n\n"
        + lines("{},{}", IDS, values, header="id,pred"),
        "under a title, no header": "Results of run 3\n" + lines("{},{}", IDS, values),
        "for Excel": "sep=;\n" + lines("{};{};", IDS, values, header="id;prediction;") + ";;\n",
        "in a code fence": "```csv\n" + lines("{},{}", IDS, values) + "```\n",
        "joined shards": "".join(
            lines("{},{}", IDS[i::2], values[i::2], header="id,prediction") for i in (0, 1)
        ),
        "a pandas series": lines("{},{}", ROWS, values, header=",0"),
        "a pandas index": backwards(
            lines("{},{},{}", ROWS, IDS, values, header=",id,prediction"), 1
        ),
        "an index and no header": lines("{},{},{}", ROWS, IDS[::-1], values[::-1]),
        "R's table": lines('"{}" {}', range(1, 31), values, header='"prediction"'),
        "R's CSV, with a column of any name": lines(
            '"{}","{}",{}', range(1, 31), IDS[::-1], values[::-1], header='"","id","bert"'
        ),
        "R's table with ids": lines(
            '"{}" "{}" {}', range(1, 31), IDS[::-1], values[::-1], header='"id" "prediction"'
        ),
        "JSON array": json.dumps(values, indent=1),
        "JSON column": json.dumps([[value] for value in values]),
        "JSON pairs": json.dumps(list(by_id.items())),
        "JSON records": json.dumps(records(id=IDS, prediction=values)[::-1]),
        "JSON object": json.dumps(by_id),
        "JSON objects": json_lines({key: value} for key, value in by_id.items()),
        "JSON by id": json.dumps(keyed(IDS, records(prediction=values))),
        "JSON wrapped": json.dumps({"model": "m", "predictions": values}),
        "JSON wrapped by id": json.dumps({"predictions": by_id}),
        "JSON columns": json.dumps({"ids": IDS[::-1], "predictions": values[::-1]}),
        "JSON columns, ids of any name": json.dumps({"qid": IDS[::-1], "prediction": values[::-1]}),
        "JSON columns of any names": json.dumps({"sentence_id": IDS[::-1], "bert": values[::-1]}),
        "JSON records beside their ids": json.dumps(
            {"qid": IDS[::-1], "results": records(prediction=values[::-1])}
        ),
        "pandas' JSON, ids of any name": json.dumps(
            {"qid": keyed(ROWS, IDS[::-1]), "prediction": keyed(ROWS, values[::-1])}
        ),
        "JSON beside other lists": json.dumps(
            {"files": [f"{n}.txt" for n in ROWS], "predictions": values, "prediction_times": OTHER}
        ),
        "JSON results beside a latency": json.dumps({"results": values, "latency": OTHER}),
        "pandas' JSON by row": json.dumps(keyed(ROWS, records(qid=IDS, prediction=values)[::-1])),
        "pandas' JSON": json.dumps({"id": keyed(ROWS, IDS), "prediction": keyed(ROWS, values)}),
        "pandas' split JSON": json.dumps(
            {"columns": ["id", "prediction"], "index": ROWS, "data": list(by_id.items())}
        ),
        "pandas' split JSON, indexed by id": json.dumps(
            {"columns": [0], "index": IDS[::-1], "data": [[value] for value in values[::-1]]}
        ),
        "pandas' JSON, indexed by id": json.dumps(
            {"text": dict.fromkeys(by_id, "a b c"), "prediction": by_id}
        ),
        "Python's dict": str(by_id),
        "NumPy's keys": str(keyed(np.array(IDS[::-1]), array[::-1])),
        "Python's records": lines("{}", records(id=IDS, prediction=values)),
        "Python's tuples": lines("{}", by_id.items()),
        "NumPy's print": str(array),
        "NumPy's column": str(array[:, None]),
        "NumPy's repr": repr(array),
        "NumPy's scalars": str(list(array)),
        "a tensor": f"tensor({values}, device='cuda:0')",
        "tensors": lines("tensor({}, device='cuda:0')", values),
        "tensors in CSV": lines("{},tensor([{}], grad_fn=<Mean0>)", IDS, values),
        "one-member lists": lines("[{}]", values),
        "npy": npy(array),
        "npy column": npy(array[:, None].astype(">f8")),
        "workbook": workbook(
            Notes=[["See the next sheet"]],
            Run=[
                ["Our run"],
                [],
                [None, "ID", "Prediction"],
                *([None, int(k), v] for k, v in by_id.items()),
            ],
        ),
        "workbook column": workbook(Run=[[value] for value in values]),
    }


def words(negative, positive):
    return [(negative, positive)[label] for label in SAID]


CONFIDENCE = list(map(max, CHANCES, OTHER))
PIPELINE = records(label=words("LABEL_0", "LABEL_1"), score=CONFIDENCE)
SIMILARITY = spelled(CHANCES) | {
    "score beside label": lines("{},{},{}", IDS, LABELS, CHANCES, header="id,label,score"),
    "a pipeline": json.dumps(records(label=["LABEL_0"] * 30, score=CHANCES)),
}
CLASSIFICATION = spelled(SAID) | {
    **{
        f"{negative} and {positive}": lines("{}", words(negative, positive))
        for negative, positive in (
            ("-1", "+1"),
            ("False", "TRUE"),
            ("no", "Yes"),
            ("לא", "כן"),
            ("LABEL_0", "LABEL_1"),
            ("Non Conclusion", "conclusion"),
            ("np.False_", "np.True_"),
            ("tensor(False)", "tensor(True)"),
        )
    },
    "words on one line": " ".join(words("no", "yes")),
    "words with ids": backwards(lines("{} {}", IDS, words("non-conclusion", "conclusion"))),
    "booleans": json.dumps(words(False, True)),
    "NumPy's booleans": str(np.array(SAID, bool)),
    "npy booleans": npy(np.array(SAID, bool)),
    "npy words": npy(np.array(words("no", "yes"))),
    "named after the class": lines("{},{}", IDS, SAID, header="id,conclusion"),
    "label beside probability": lines("{},{},{}", IDS, CHANCES, SAID, header="id,prob,label"),
    "label beside confidence": lines("{},{}", SAID, CONFIDENCE, header="label,confidence"),
    "label beside both": lines("{},{},{}", SAID, OTHER, CHANCES, header="label,prob_0,prob_1"),
    "both predicted": lines("{},{}", CHANCES, SAID, header="pred_score,pred_label"),
    "a pipeline": json.dumps(PIPELINE),
    "a pipeline by id, beside its inputs": json.dumps(
        {"predictions": keyed(IDS, PIPELINE), "inputs": dict.fromkeys(IDS, "a b c")}
    ),
    "a pipeline beside ids": json_lines(records(id=IDS, prediction=PIPELINE)),
    "beside documents": lines("{},{},{}", IDS, [row // 5 for row in ROWS], SAID),
    "a pipeline, printed": lines("[{}]", PIPELINE),
}
PROBABILITIES = spelled(CHANCES) | {
    "two columns": lines("{},{}", OTHER, CHANCES),
    "two columns with ids": backwards(lines("{} {} {}", IDS, OTHER, CHANCES)),
    "two JSON columns": json.dumps({"id": IDS, "prob_0": OTHER, "prob_1": CHANCES}),
    "two by id": json.dumps(keyed(IDS, records(prob_0=OTHER, prob_1=CHANCES))),
    "two named columns": lines("{},{},{}", IDS, CHANCES, OTHER, header="id,prob_1,prob_0"),
    "two classes": lines("{},{}", OTHER, CHANCES, header="non-conclusion,conclusion"),
    "two of pandas": lines("{},{},{}", ROWS, OTHER, CHANCES, header=",0,1"),
    "two unknown names": lines("{},{}", OTHER, CHANCES, header="a,b"),
    "pairs": json.dumps(list(zip(OTHER, CHANCES, strict=True))),
    "pairs in records": json_lines(records(id=IDS, probs=list(zip(OTHER, CHANCES, strict=True)))),
    "npy pairs": npy(np.array([OTHER, CHANCES]).T),
    "probability beside the truth": lines("{},{}", LABELS, CHANCES, header="label,probability"),
    "a pipeline": json.dumps(PIPELINE),
    "label beside confidence": lines("{},{}", SAID, CONFIDENCE, header="label,confidence"),
    "confidence in the positive": lines("{},{}", words("no", "yes"), CHANCES, header="label,conf"),
    "a pipeline of one label": json.dumps(records(label=["LABEL_0"] * 30, score=OTHER)),
    "a pipeline of both labels": json.dumps(
        [records(label=["LABEL_0", "LABEL_1"], score=x) for x in zip(OTHER, CHANCES, strict=True)]
    ),
}

SAVINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank rows": lambda text: "\n" + text.replace("\n", "\r\r\n") + " \n\n",
    "no last line end": lambda text: text.rstrip("\n"),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without BOM": lambda text: text.encode("utf-16-be"),
    "cp1255": lambda text: text.encode("cp1255", "ignore"),
}
PACKINGS = {
    "plain": lambda data: data,
    "gzip": gzipped,
    "zip": lambda data: zipped(
        {"README.md": "#", "a/": "", "a/b/x": data, "__MACOSX/a/._x": "?", "a/.DS_Store": "?"}
        | {"a/b/Icon\r": ""}
        | {"a/train.log": "epoch 1", "a/config.json": "{}"}
    ),
    "zip in zip": lambda data: zipped({"inner": zipped({"../../x": data})}),
    "gzip in zip": lambda data: zipped({"inner": gzipped(data)}),
}
