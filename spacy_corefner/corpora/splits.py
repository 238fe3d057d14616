"""The corpora that the project knows, each as its splits: a file's stem to its records."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ..errors import CorefnerError
from ..files.source import read_text
from ..records.record import Record
from . import brat, conll2003, conll2012, conllu, craft, pronouns, redocred, scierc
from .assets import Asset
from .spans import longest, to_clusters

Splits = dict[str, list[Record]]

_SPLITS = ("train", "dev", "test")
_STM_TYPES = ("Data", "Material", "Method", "Process")
# The genres whose texts GUM's LICENSE.txt allows to be used commercially.
_COMMERCIAL = ("academic", "bio", "court", "interview", "news", "voyage")
_CONLL2003_FILES = {
    "train": ("eng.train", "train.txt"),
    "dev": ("eng.testa", "valid.txt", "dev.txt"),
    "test": ("eng.testb", "test.txt"),
}
_WNUT17_FILES = ("wnut17train.conll", "emerging.dev.conll", "emerging.test.annotated")
_BTC_FILES = tuple(f"train_dev_test_conll/btc.{split}" for split in _SPLITS)
_OPEN_PAPER = re.compile(r"Creative Commons Attribution License|Public Domain", re.IGNORECASE)
_ONTONOTES_SPLITS = {"train": "train", "development": "dev", "dev": "dev", "test": "test"}


def _stm(assets: Path, check: bool) -> Splits:
    asset = Asset(assets, "stm", check)
    folds = _json(asset.file("data/stm_coref_folds.json"))
    splits = {f"{fold}/{split}": folds[fold][split] for fold in folds for split in _SPLITS}
    names = sorted({name for names in splits.values() for name in names})
    records = {name: _stm_document(asset, name) for name in names}
    tested = {name for fold in folds.values() for name in fold["test"]}
    splits["untested"] = [name for name in names if name not in tested]
    return {split: [records[name] for name in names] for split, names in splits.items()}


def _stm_document(asset: Asset, name: str) -> Record:
    """One abstract: its concepts come from one brat tree, and its clusters from the other."""
    trees = []
    for tree in ("stm-entities", "stm-coref"):
        asset.file(f"data/{tree}/{name}.txt")
        trees.append(brat.read_document(asset.file(f"data/{tree}/{name}.ann")))
    concepts, coref = trees
    if concepts.text != coref.text:
        raise CorefnerError(f"{coref.place}: its text differs from that of {concepts.place}")
    typed = concepts.mentions or concepts.ents or []
    domain, _, stem = name.partition("/")
    return Record(
        re.sub(r"[\r\n]", " ", concepts.text),
        id=stem,
        domain=domain,
        ents=longest(entity for entity in typed if entity.label in _STM_TYPES),
        clusters=coref.clusters or [],
        place=concepts.place,
    )


def _gum(assets: Path, check: bool, onto: bool = False) -> Splits:
    asset = Asset(assets, "gum", check)
    splits: Splits = {split: [] for split in _SPLITS}
    split = ""
    for line in read_text(asset.file("splits.md")).splitlines():
        if line.startswith("## "):
            split = line[3:].strip()
        elif split in splits and (match := re.fullmatch(r"\s*\* (GUM_(?!reddit_)\S+)\s*", line)):
            splits[split].append(_gum_document(asset, match[1], onto))
    for split in ("train", "dev"):
        splits[f"{split}-commercial"] = [r for r in splits[split] if r.domain in _COMMERCIAL]
    return splits


def _gum_document(asset: Asset, name: str, onto: bool) -> Record:
    path = asset.file(f"dep/{name}.conllu")
    record, words = conllu.parse_document(path, _only(conllu.split_documents(path), path))
    if onto:
        path = asset.file(f"coref/ontogum/conll/{name}.conll")
        part = conll2012.parse_part(path, _only(conll2012.split_parts(path), path))
        if (count := sum(map(len, part.sentences))) != len(words):
            raise CorefnerError(f"{path}: it has {count} words, and {record.place} {len(words)}")
        record.clusters = to_clusters(part.clusters.values(), words)
    return replace(record, id=name, domain=name.split("_")[1])


def ewt_files(assets: Path, check: bool) -> dict[str, list[Path]]:
    """EWT has a file a document. Universal NER, on the same dev and test sets, names those."""
    uner, ewt = (Asset(assets, name, check) for name in ("uner", "ewt"))
    held = {
        name: split
        for split in ("dev", "test")
        for name in re.findall(
            r"# newdoc id = (\S+)", read_text(uner.file(f"en_ewt-ud-{split}.iob2"))
        )
    }
    splits: dict[str, list[Path]] = {split: [] for split in _SPLITS}
    for path in sorted(ewt.folder.glob("not-to-release/sources/*/*.conllu")):
        name = f"{path.parent.name}-{path.name.removesuffix('.xml.conllu')}"
        splits[held.get(name, "train")].append(path)
    return splits


def _ewt(assets: Path, check: bool) -> Splits:
    return {
        split: [record for path in paths for record in _all(conllu.read(path))]
        for split, paths in ewt_files(assets, check).items()
    }


def _litbank(assets: Path, check: bool) -> Splits:
    paths = Asset(assets, "litbank", check).files("coref/conll")
    return {"train": [record for path in paths for record in _all(conll2012.read(path))]}


def _scierc(assets: Path, check: bool) -> Splits:
    asset = Asset(assets, "scierc", check)
    splits = {split: _all(scierc.read(asset.file(f"{split}.json"))) for split in _SPLITS}
    reduced = Asset(assets, "stm", check).file("data/scierc_to_20_percent_reduced_fold.json")
    fifth = set(_json(reduced)[0])
    return splits | {"train-fifth": [record for record in splits["train"] if record.id in fifth]}


def _craft(assets: Path, check: bool) -> Splits:
    asset = Asset(assets, "craft", check)
    splits = {
        split: [
            craft.read_document(
                asset.file(f"articles/txt/{name}.txt"),
                asset.file(f"coreference-annotation/knowtator-2/{name}.xml"),
            )
            for name in read_text(asset.file(f"articles/ids/craft-ids-{split}.txt")).split()
        ]
        for split in _SPLITS
    }
    splits["train-commercial"] = [
        paragraph
        for paper in splits["train"]
        if _OPEN_PAPER.search(read_text(asset.file(f"articles/txt/{paper.id}.copyright")))
        for paragraph in craft.paragraphs(paper)
    ]
    return splits


def _gap(assets: Path, check: bool) -> Splits:
    asset = Asset(assets, "gap", check)
    train, test = (
        list(pronouns.read_gap(asset.file(f"gap-{name}.tsv"))) for name in ("development", "test")
    )
    # Settings are chosen on a fifth of its development set.
    return {"train": [r for i, r in enumerate(train) if i % 5], "dev": train[::5], "test": test}


def _winobias(assets: Path, check: bool) -> Splits:
    """Its dev set is for training. A domain is a kind of sentence, such as type1_anti."""
    splits: Splits = {"train": [], "test": []}
    for path in Asset(assets, "winobias", check).files("WinoBias/wino/data/conll_format"):
        split, kind = path.stem.removesuffix("_stereotype").split("_", 1)
        records = (replace(r, domain=kind, ents=None) for r in _all(conll2012.read(path)))
        splits["train" if split == "dev" else "test"] += records
    return {split: pronouns.with_occupations(records) for split, records in splits.items()}


def _redocred(assets: Path, check: bool) -> Splits:
    asset = Asset(assets, "redocred", check)
    paths = {split: asset.file(f"data/{split}_revised.json") for split in ("dev", "test")}
    return {
        split: [redocred.read_document(d, f"{path}[{i}]") for i, d in enumerate(_json(path))]
        for split, path in paths.items()
    }


def _uner(assets: Path, check: bool) -> Splits:
    asset = Asset(assets, "uner", check)
    return {
        split: _numbered(split, conll2003.read_uner(asset.file(f"en_ewt-ud-{split}.iob2")))
        for split in ("dev", "test")
    }


def _posts(name: str, files: tuple[str, ...], assets: Path, check: bool) -> Splits:
    """Social media in CoNLL-2003's columns, with a post as a document."""
    asset = Asset(assets, name, check)
    return {
        split: _numbered(split, conll2003.read(asset.file(file)))
        for split, file in zip(_SPLITS, files, strict=True)
    }


def conll2003_file(assets: Path, split: str) -> Path:
    """The user's own copy, under the shared task's names or the usual later ones."""
    folder, names = assets / "conll2003", _CONLL2003_FILES[split]
    path = next((folder / name for name in names if (folder / name).is_file()), None)
    if path is None:
        raise CorefnerError(
            f"{folder}: found no {' or '.join(names)}; CoNLL-2003's Reuters text needs an "
            "agreement with NIST, so put your own copy here"
        )
    return path


def _conll2003(assets: Path, check: bool) -> Splits:
    return {s: _numbered(s, conll2003.read(conll2003_file(assets, s))) for s in _SPLITS}


def _ontonotes(assets: Path, check: bool) -> Splits:
    """The user's own copy, so it has no checksums."""
    folder = assets / "ontonotes"
    splits: Splits = {split: [] for split in _SPLITS}
    places: dict[str | None, str] = {}
    for path in sorted(folder.rglob("*gold_conll")):
        # conll-2012/v4/data/train/data/english/..., or joined as train.english.v4_gold_conll
        names = [*path.relative_to(folder).parts[:-1], *path.name.split(".")]
        split = next((_ONTONOTES_SPLITS[n] for n in names if n in _ONTONOTES_SPLITS), None)
        if not split or {"arabic", "chinese", "conll-2012-test"} & set(names):
            continue
        for record in _all(conll2012.read(path)):
            if places.setdefault(record.id or record.place, record.place) != record.place:
                raise CorefnerError(
                    f"{record.place}: {record.id} is also at {places[record.id]}; keep one copy"
                )
            # Its New Testament has the entity column, but was never annotated for entities.
            unknown = record.domain == "pt" and not record.ents
            splits[split].append(replace(record, ents=None) if unknown else record)
    for split, records in splits.items():
        if not records:
            raise CorefnerError(
                f"{folder}: found no English *_gold_conll files of the {split} set; OntoNotes "
                "needs an LDC licence, so put your own train, development and test folders here"
            )
    return splits


def _json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise CorefnerError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from error


def _only(documents: Iterable[conllu.Lines], path: Path) -> conllu.Lines:
    found = list(documents)
    if len(found) != 1:
        raise CorefnerError(f"{path}: expected one document, found {len(found)}")
    return found[0]


def _numbered(split: str, items: Iterable[Record | CorefnerError]) -> list[Record]:
    return [replace(record, id=f"{split}-{i}") for i, record in enumerate(_all(items), 1)]


def _all(items: Iterable[Record | CorefnerError]) -> list[Record]:
    """A benchmark with a document missing is another benchmark, so the first fault ends it."""
    records = []
    for item in items:
        if isinstance(item, CorefnerError):
            raise item
        records.append(item)
    return records


# Each takes the folder of the assets, and whether to check its files.
CORPORA: dict[str, Callable[[Path, bool], Splits]] = {
    "stm": _stm,
    "gum": _gum,
    "ontogum": lambda assets, check: _gum(assets, check, onto=True),
    "ewt": _ewt,
    "litbank": _litbank,
    "scierc": _scierc,
    "craft": _craft,
    "gap": _gap,
    "winobias": _winobias,
    "redocred": _redocred,
    "uner": _uner,
    "wnut17": partial(_posts, "wnut17", _WNUT17_FILES),
    "btc": partial(_posts, "btc", _BTC_FILES),
    "conll2003": _conll2003,
    "ontonotes": _ontonotes,
}
