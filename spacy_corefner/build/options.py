"""The options of `annotate` and `build`, which are the same in Python and on the command line."""

from collections.abc import Collection
from dataclasses import dataclass, fields
from difflib import get_close_matches
from os import PathLike
from typing import Any

from ..errors import UsageError
from ..files.source import Options as Reading
from ..graph.store.settings import MERGES, SCOPES, Settings
from ..readers import FORMATS


@dataclass(frozen=True)
class Options(Reading):
    """Of the settings for merging, one that is None is left to the graph or to the default."""

    workers: int | None = None
    scheduler: str | None = None
    gpu_id: int = -1
    max_length: int | None = None
    reannotate: bool = False

    scope: str | None = None
    merge: str | None = None
    no_coref: bool | None = None
    ignore_labels: str | Collection[str] | None = None
    synonyms: str | PathLike[str] | None = None
    never_merge: str | PathLike[str] | None = None
    terms: str | PathLike[str] | None = None

    @classmethod
    def of(cls, given: dict[str, Any]) -> "Options":
        known = [field.name for field in fields(cls)]
        for name in given.keys() - known:
            close = get_close_matches(name, known) or known
            raise UsageError(f"there is no option {name}; try {', '.join(close)}")
        if given.get("separator") in ("tab", r"\t"):
            given = {**given, "separator": "\t"}
        return cls(**{name: value for name, value in given.items() if value is not None})

    def __post_init__(self) -> None:
        for name, least in (("workers", 1), ("max_length", 1), ("gpu_id", -1)):
            if getattr(self, name) is not None:
                check_number(name, getattr(self, name), least)
        for name, choices in (("scope", SCOPES), ("merge", MERGES), ("format", FORMATS)):
            check_choice(name, getattr(self, name), choices)
        for name in (*(each.name for each in fields(Reading) if each.default is None), "scheduler"):
            if not isinstance(getattr(self, name), str | None):
                raise UsageError(f"{_flag(name)} must be a string")
        for name in ("synonyms", "never_merge", "terms"):
            if not isinstance(getattr(self, name), str | PathLike | None):
                raise UsageError(f"{_flag(name)} must be a file's path")
        labels = self.ignore_labels or ()
        if not isinstance(labels, Collection) or not all(isinstance(each, str) for each in labels):
            raise UsageError("--ignore-labels must be labels, such as DATE,MONEY")
        if self.workers and self.scheduler:
            raise UsageError("give --workers or --scheduler, not both")
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise UsageError(f"--encoding: {self.encoding!r} is no encoding; try cp1252") from None
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise UsageError("--separator must be one character, or `tab`")

    def settings(self, rest: Settings) -> Settings:
        """Those that are given, and the `rest`."""
        coref = rest.coref if self.no_coref is None else "no" if self.no_coref else "yes"
        labels = rest.ignore_labels if self.ignore_labels is None else self.ignore_labels
        listed = labels.split(",") if isinstance(labels, str) else labels
        ignored = ",".join(sorted(filter(None, set(map(str.strip, listed)))))
        return Settings(self.scope or rest.scope, self.merge or rest.merge, coref, ignored)


def check_number(name: str, value: Any, least: int) -> None:
    if not hasattr(value, "__index__") or value < least:
        raise UsageError(f"{_flag(name)} must be a whole number from {least} up, not {value!r}")


def check_choice(name: str, value: object, choices: Any) -> None:
    if value is not None and value not in list(choices):
        raise UsageError(f"{_flag(name)} must be one of {', '.join(choices)}, not {value!r}")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
