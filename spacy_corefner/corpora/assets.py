"""The corpora that `spacy project assets` fetches: unpacking them, and checking their files."""

import hashlib
import json
import re
import shutil
import tarfile
import tempfile
import zlib
from pathlib import Path

from ..errors import CorefnerError

_NAME = r"\w[\w.-]*"
# The project leaves out Reddit, whose text is withheld, and GENTLE, whose names start otherwise.
_GUM = r"GUM_(?!reddit_)[\w-]+"
# For each asset, where its files are in its repository, and which of them are needed.
_LAYOUTS = {
    "stm": (
        "",
        rf"data/stm-(?:coref|entities)/\w+/{_NAME}\.(?:txt|ann)|data/{_NAME}_folds?\.json"
        rf"|knowledge_graph/(?:gold_kg_cross_domain\.jsonl|entity_resolution_annotations\.tsv)",
    ),
    "gum": ("", rf"splits\.md|LICENSE\.txt|dep/{_GUM}\.conllu|coref/ontogum/conll/{_GUM}\.conll"),
    "litbank": ("", rf"coref/conll/{_NAME}\.conll"),
    "scierc": ("data/scierc/", r"(?:train|dev|test)\.json"),
    "ab3p": ("", r"MED1250_labeled"),
    "ewt": ("", rf"not-to-release/sources/\w+/{_NAME}\.conllu"),
    "uner": ("", r"en_ewt-ud-(?:dev|test)\.iob2"),
    "gap": ("", r"gap-(?:development|test)\.tsv"),
    "wordnet": ("", r"src/yaml/noun\.\w+\.yaml"),
    "physh": ("", r"physh\.ttl"),
    "craft": (
        "",
        r"articles/ids/craft-ids-(?:train|dev|test)\.txt|articles/txt/\d+\.(?:txt|copyright)"
        r"|coreference-annotation/knowtator-2/\d+\.xml",
    ),
    "winobias": ("", rf"WinoBias/wino/data/conll_format/{_NAME}\.v4_auto_conll"),
    "redocred": ("", r"data/(?:dev|test)_revised\.json"),
    "wnut17": ("", r"wnut17train\.conll|emerging\.dev\.conll|emerging\.test\.annotated"),
    "btc": ("", r"train_dev_test_conll/btc\.(?:train|dev|test)"),
    "oanc/technical": ("technical/", rf"(?:{_NAME}/)+{_NAME}\.txt"),
    "oanc/written_2": ("written_2/", rf"(?:{_NAME}/)+{_NAME}\.txt"),
    "wikinews": ("", r"data/wikinews_20(?:19|20)\.csv"),
    "wikisplit": ("", r"(?:test|tune|validation)\.tsv"),
}
CHECKSUMS = Path(__file__).with_name("checksums.json")


def checksum(path: Path) -> str:
    """The first 16 digits of the file's SHA-256."""
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]


class Asset:
    """The folder ASSETS/NAME, unpacked from ASSETS/NAME.tar.gz if it is not there."""

    def __init__(self, assets: Path, name: str, check: bool = True) -> None:
        self.folder = assets / name
        self._needed = re.compile(_LAYOUTS[name][1])
        self._sums: dict[str, str] | None = None
        if check:
            self._sums = json.loads(CHECKSUMS.read_text("utf-8")).get(name)
        if not self.folder.is_dir():
            self._unpack(assets / f"{name}.tar.gz", _LAYOUTS[name][0])

    def file(self, name: str) -> Path:
        """The path of a file that is there, and is the one that was published."""
        path = self.folder / name
        if not path.is_file():
            raise CorefnerError(f"{path}: this file of the corpus is missing; {self._advice()}")
        if self._sums is not None and self._sums.get(name) != checksum(path):
            fault = "differs from" if name in self._sums else "is not part of"
            raise CorefnerError(f"{path}: this file {fault} the known release; {self._advice()}")
        return path

    def files(self, folder: str) -> list[Path]:
        """Every needed file of one folder."""
        present = {f"{folder}/{path.name}" for path in (self.folder / folder).glob("*")}
        expected = {name for name in self._sums or () if name.rpartition("/")[0] == folder}
        names = sorted(filter(self._needed.fullmatch, present | expected))
        if not names:
            raise CorefnerError(f"{self.folder / folder}: no files of the corpus are here")
        return [self.file(name) for name in names]

    def _advice(self) -> str:
        again = f"delete {self.folder} and run `spacy project assets`"
        return again if self._sums is None else f"{again}, or pass --no-check for another release"

    def _unpack(self, archive: Path, prefix: str) -> None:
        if not archive.is_file():
            raise CorefnerError(
                f"{self.folder}: neither this folder nor {archive.name} is there; "
                "run `spacy project assets` and check that its download succeeds"
            )
        with tempfile.TemporaryDirectory(prefix=".unpacking-", dir=archive.parent) as scratch:
            target = Path(scratch) / "files"
            try:
                self._extract(archive, prefix, target)
            except (tarfile.TarError, EOFError, zlib.error) as error:
                raise CorefnerError(
                    f"{archive}: this archive is damaged or cut short; "
                    "delete it and run `spacy project assets`"
                ) from error
            if not target.is_dir():
                raise CorefnerError(f"{archive}: this archive holds no files of the corpus")
            target.rename(self.folder)

    def _extract(self, archive: Path, prefix: str, target: Path) -> None:
        with tarfile.open(archive, "r:gz") as tar:
            for member in tar:
                # GitHub puts everything in one folder, REPOSITORY-COMMIT.
                inner = member.name.partition("/")[2]
                name = inner.removeprefix(prefix)
                # No needed name leads out of the folder, and links are not files.
                needed = inner.startswith(prefix) and self._needed.fullmatch(name)
                if needed and member.isfile() and (source := tar.extractfile(member)):
                    (target / name).parent.mkdir(parents=True, exist_ok=True)
                    with (target / name).open("wb") as file:
                        shutil.copyfileobj(source, file)
