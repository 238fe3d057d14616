"""spaCy's DocBin, a `.spacy` file."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import CorefnerError
from ..files.limits import TOO_DENSE, largest_unpacked
from ..files.output import whole_file
from .record import Record

if TYPE_CHECKING:
    from spacy.tokens import Doc


def read(path: Path) -> Iterator[Record]:
    from .docs import doc_to_record

    for number, doc in enumerate(_read_docs(path), 1):
        try:
            record = doc_to_record(doc)
        except CorefnerError as error:
            raise CorefnerError(f"{path}:{number}: {error}") from error
        record.place = f"{path}:{number}"
        yield record


def write(path: Path, docs: Iterable["Doc"]) -> None:
    from spacy.tokens import DocBin

    with whole_file(path) as temporary:
        temporary.write_bytes(DocBin(docs=docs, store_user_data=True).to_bytes())


def _read_docs(path: Path) -> Iterator["Doc"]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        most = largest_unpacked(len(data := path.read_bytes()))
        if len(zlib.decompressobj().decompress(data, most + 1)) > most:  # spaCy has no limit
            raise CorefnerError(f"{path}: {TOO_DENSE}")
        yield from DocBin(store_user_data=True).from_bytes(data).get_docs(Vocab())
    except (CorefnerError, OSError):
        raise
    except Exception as error:
        # zlib, msgpack, NumPy and spaCy each have their own errors for damaged data.
        raise CorefnerError(f"{path}: this is not a spaCy DocBin, or it is damaged") from error
