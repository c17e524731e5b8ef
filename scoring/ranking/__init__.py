"""Ranking: an order of the candidates of each impression."""

from scoring.kinds import TaskKind
from scoring.ranking import gold, metrics, predictions, writing

KIND = TaskKind(
    metrics=metrics.METRICS,
    read_gold=gold.read_gold,
    describe=gold.describe,
    flaws=gold.flaws,
    labels_of=gold.labels_of,
    read_file=predictions.read_file,
    read_table=predictions.read_table,
    measure=metrics.measure,
    write=writing.write,
    sample=writing.sample,
    sample_name="prediction.txt",
    option="as",
)
