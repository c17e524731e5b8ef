"""What lies beside predictions in a folder or a zip, told by its name."""

import re
from collections.abc import Collection
from posixpath import basename, splitext

from scoring.errors import listing

# The one remark on a file without a run that is no fault.
PASSED_OVER = "was passed over: its path is that of a log, a config, the labels or the like."

_JUNK = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
_BY_PRODUCT = re.compile(
    r"""(
      # Scripts, configs, notes, plots and backups
      \.(py|pyc|sh|sbatch|slurm|ipynb|ya?ml|toml|ini|cfg|png|jpe?g|svg|bak|orig|tmp|lock|pid) | ~
    | \.(md|rst|tex|bib|pdf|docx?|odt|pptx?)
    | (\b|_)(config|args|arguments|opts|options|hparams|params|hyperparam(eter)?s)\.(json|txt)
    | (\b|_)(label2id|id2label|label_?map(ping)?)\.(json|txt)
    | (^|/)(notes?|todo|changelog|licen[cs]e|description|metadata)(\.txt)?
    | (^|/)(requirements|makefile|dockerfile)(\.txt)?
      # Logs, and a run's own scores
    | \.(log|err|[oe]\d{3,}|md5|sha\d+)(sum)? | \b(slurm-\d+|nohup)\.out
    | (\b|_)(logs?|stdout|stderr|errors?)(\.(txt|out))?
    | (^|/)((train(ing|er)?|val|eval|run|loss)[-_]?)?(logs?|(log_)?history|progress)\.([ct]sv|jsonl)
    | (\b|_)(classification_report|confusion_matrix)\.[a-z]+
    | (^|/)logs?/(?![^/]*pred)[^/]*\.(txt|out)
    | \b(metadata|trainer_state|(all|eval|train)_results)\.(json|txt)
    | (\b|_)metrics\.(jsonl?|txt|[ct]sv)
    | (^|/)((train|val|eval|run|wandb|results?|metrics?)[-_])?
      (summary|loss|losses|stats|emissions)\.(json|txt|csv|npy)
    | ((similarity|classification|accuracy|mse|triplet)_evaluation|evaluator)_[^/]*results\.csv
    | (^|/)(done|_?success|finished|(cmd|command)(\.txt)?)
    | (^|/)(wandb|mlruns)/(?!.*pred).* | \.wandb
      # Models. Any other .pt or .pkl may hold predictions, and is told that it is never loaded.
    | \.(ckpt|safetensors|onnx|model|jinja) | \.index\.json | (^|/)pytorch_[^/]*\.bin
    | (^|/)(config_sentence_transformers|modules)\.json | (^|/)flax_model\.msgpack
    | (\b|_)(model|checkpoint|weights|best|last|optimizer|scheduler|rng_state|training_args)
      [-_0-9]*\.(pt|pth|bin|h5)
    | (\b|_)(embeddings|embs|features|vectors)\.(np[yz]|pt)
    | (^|/)(tokenizer|special_tokens_map|added_tokens|vocab|merges)\.(json|txt)
    )$ | \bevents\.out\.tfevents""",
    re.IGNORECASE | re.VERBOSE,
)
# As often a run's own scores as its predictions.
_REPORT = r"(^|/)((train(ing)?|val|dev|test|predict)_)?(results?|report|history|eval|logs?)"
_JSON_REPORT = re.compile(rf"{_REPORT}\.json$", re.IGNORECASE)
_ANY_REPORT = re.compile(rf"{_REPORT}\.(json|txt)$", re.IGNORECASE)
_PICKLE = re.compile(r"\.(pkl|pickle|pth?|joblib)$", re.IGNORECASE)  # It is never loaded
# A copy of the labels or the inputs. The labels would score perfectly.
_TEST_DATA = re.compile(
    r"""(^|/)((test|dev|val)[-_])?
    ( (y[-_]?)?(true|truth|gold|gt|ground[-_]?truth)([-_]?(labels?|scores?))?
    | y[-_]?(test|dev|val) | ids | (behaviors|news)(?=\.tsv) )
    ([-_](test|dev|val))?([-_]?(seed)?[-_]?\d+)?(\.[a-z]+)+$""",
    re.IGNORECASE | re.VERBOSE,
)
# As often the true labels as predicted ones.
_LABELS = re.compile(
    r"(^|/)((test|dev|val|eval)[-_])?(labels?|label_ids|targets?|references|refs)(\.[a-z]+)+$",
    re.IGNORECASE,
)
# Of these two, neither is the likelier.
_TEXT_REPORT_OR_LABELS = re.compile(rf"{_REPORT}\.txt$|{_LABELS.pattern}", re.IGNORECASE)


def is_passed_over(remark: str) -> bool:
    return remark.endswith(PASSED_OVER)


def is_junk(member: str) -> bool:
    parts = member.lower().replace("\\", "/").split("/")
    hidden = any(part.startswith(".") and part not in (".", "..") for part in parts)
    aside = not parts[-1] or parts[-1].startswith(("readme", "~$"))
    aside |= parts[-1].endswith("zone.identifier")  # Windows leaves one beside a file copied to WSL
    aside |= parts[-1] in ("icon\r", "icon%0d", "icon")  # Finder's, as it is and as forms send it
    return hidden or aside or not _JUNK.isdisjoint(parts)


def is_by_product(path: str) -> bool:
    """Whether its name is that of a log, a config or the like. Such a file yields to any other."""
    return bool(_BY_PRODUCT.search(path))


def may_be_labels(path: str) -> bool:
    return bool(_LABELS.search(path))


def may_be_report(path: str) -> bool:
    return bool(_ANY_REPORT.search(path)) and "pred" not in basename(path).lower()


def likely_predictions(paths: list[str]) -> list[str]:
    """Those of an entry's files that are no by-product and no test data, if there are any."""
    return _without(paths, _BY_PRODUCT, _TEST_DATA)


def likeliest(paths: list[str]) -> list[str]:
    """Of the files where one is expected, those that yield to no other."""
    found = _without(paths, _BY_PRODUCT, _PICKLE, _JSON_REPORT, _TEXT_REPORT_OR_LABELS)
    # The labels would score perfectly, so no doubtful file yields to what may be them.
    return _without(paths, _BY_PRODUCT) if any(map(may_be_labels, found)) else found


def choice_doubts(chosen: str, paths: list[str]) -> list[str]:
    """A warning if what may be a report is read only because the others are still less likely."""
    others = [path for path in paths if path != chosen and not is_by_product(path)]
    if not (others and may_be_report(chosen)):
        return []
    return [
        f"{chosen} was taken for the predictions, and not {listing(others)}. If it is only a "
        "report, leave it out."
        + " A pickle is never loaded: save its values as CSV, JSON or plain text."
        * any(map(_PICKLE.search, others))
    ]


def saved_anew(paths: Collection[str], rejected: Collection[str]) -> list[str]:
    """The rejected ones beside which stands a file of the same name with another ending."""
    stems = {splitext(path)[0] for path in paths if path not in rejected}
    return [path for path in paths if path in rejected and splitext(path)[0] in stems]


def _without(paths: list[str], *patterns: re.Pattern[str]) -> list[str]:
    for pattern in patterns:
        paths = [path for path in paths if not pattern.search(path)] or paths
    return paths
