"""Finds and reads xMIND's translations: a folder for each language, with zips or tables in it."""

from collections.abc import Iterator, Sequence, Set
from pathlib import Path

from scoring.benchmarks.definition import Definition
from scoring.errors import Refusal, counted, listing
from scoring.files.clutter import is_junk
from scoring.files.reader import open_table
from scoring.kits.xmind.mind import NEWS, member_named

# Title and abstract, by article.
Texts = dict[str, tuple[str, str]]
_ID = ("nid", "news_id", "id")
_SUFFIXES = {".tsv", ".zip", ".gz", ".csv", ".jsonl"}


def find_languages(
    definition: Definition, folder: Path, wanted: str | None, notes: list[str]
) -> dict[str, list[Path]]:
    """The files of each target language in `folder`, or of those in the list `wanted`."""
    if not folder.is_dir():
        raise Refusal(f"{folder} is a file. Name the folder that has a folder for each language.")
    files: dict[str, list[Path]] = {e.code: [] for e in definition.languages if not e.reference}
    strangers = []
    for child in sorted(folder.iterdir()):
        language = definition.find_language(child.name)
        if language and language.code in files:
            files[language.code] += _tables_in(child)
        elif child.is_dir() and not is_junk(child.name):
            strangers.append(child.name)
    present = [code for code in files if files[code]]
    names = (wanted or "").replace(",", " ").split()
    codes = {definition.language(name).code for name in names} & files.keys() or set(present)
    if lacking := sorted(codes - set(present)):
        raise Refusal(f"{folder} has no translations for {listing(lacking)}. Download them.")
    if not codes:
        raise Refusal(
            f"{folder} holds no translations. It needs a folder for each language, such as "
            f"{next(iter(files))}/, with a zip or a {NEWS} in it."
        )
    if strangers and not names:
        notes.append(f"Passed over, as no target language's code: {listing(strangers)}.")
    return {code: files[code] for code in present if code in codes}


def translate(files: Sequence[Path], splits: Sequence[Set[str]], notes: list[str]) -> Texts:
    """The translations of each split's articles, from the one file whose ids are most like its.

    Files are never pooled: MIND-small and MIND-large use the same ids for different articles.
    """
    best: dict[int, tuple[float, Path, Texts]] = {}
    # The smallest first, so that the large ones are seldom read.
    for path in sorted(files, key=lambda path: path.stat().st_size):
        texts = _read(path)
        for number, ids in enumerate(splits):
            likeness = len(texts.keys() & ids) / len(texts.keys() | ids)
            if number not in best or likeness > best[number][0]:
                best[number] = (likeness, path, texts)
        if all(likeness == 1 for likeness, *_ in best.values()):
            break
    known = set[str]().union(*splits)
    for path, texts in {path: texts for _, path, texts in best.values()}.items():
        if strange := len(texts.keys() - known):
            notes.append(
                f"{path} has {counted(strange, 'article')} that MIND's {NEWS} lacks. Check that "
                "both are of one release: small and large give one id to different articles."
            )
    found: Texts = {}
    for number, (_, _, texts) in reversed(best.items()):
        found |= {id: texts[id] for id in splits[number] if any(texts.get(id, ()))}
    return found


def _tables_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        is_data = path.suffix.lower() in _SUFFIXES and path.is_file()
        if is_data and not is_junk(path.relative_to(folder).as_posix()):
            yield path


def _read(path: Path) -> Texts:
    name, member = "/".join(path.parts[-2:]), member_named(path, NEWS)
    with open_table(path, names=[*_ID, "title", "abstract"], member=member, name=name) as table:
        columns = table.require(_ID[:1], _ID), table.require(["title"]), table.require(["abstract"])
        return {id: (title, abstract) for _, (id, title, abstract) in table.rows(*columns)}
