"""Binary classification: one label for each item."""

from scoring.classification import gold, metrics, predictions
from scoring.kinds import TaskKind

KIND = TaskKind(
    metrics=metrics.METRICS,
    read_gold=gold.read_gold,
    describe=gold.describe,
    flaws=gold.flaws,
    labels_of=lambda labels, rows: labels.values[rows],
    read_file=predictions.read_file,
    read_table=predictions.read_table,
    measure=metrics.measure,
    write=predictions.write,
    sample=predictions.sample,
    sample_name="predictions.csv",
    option="threshold",
)
