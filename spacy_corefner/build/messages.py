"""What a run has to say. The command line prints it, and Python warns of it."""

import re
from dataclasses import dataclass, field

from ..errors import CorefnerError

# Of many messages of one kind, this many are shown, and the rest are counted.
SHOWN = 5


@dataclass
class Summary:
    """What a change to a graph did with the records that it was given."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    reannotated: int = 0
    removed: int = 0
    no_abstract: int = 0
    # A message for each, with its place.
    duplicates: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


class Messages:
    """Keeps the summary, and shows nothing. A subclass does that."""

    progress = False

    def __init__(self) -> None:
        self.summary = Summary()

    def tell(self, message: str) -> None:
        """How the work goes."""

    def warn(self, message: str) -> None:
        """What the user may not have meant."""

    def skip(self, error: CorefnerError) -> None:
        self.summary.skipped.append(str(error))

    def duplicate(self, message: str) -> None:
        self.summary.duplicates.append(message)
        if len(self.summary.duplicates) <= SHOWN:
            self.warn(message)

    @property
    def skipped_note(self) -> str:
        return f" ({len(self.summary.skipped):,} skipped)" if self.summary.skipped else ""


class NothingToWrite(CorefnerError):
    """No document was left. If records were skipped, the messages on them have said why."""

    def __init__(self, output: object) -> None:
        super().__init__(f"{output}: no documents, so nothing was written")


def describe_os_error(error: OSError) -> str:
    return f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)


_SWITCHES = "reannotate|no-coref"
_VALUED = (
    "model|workers|scheduler|gpu-id|max-length|max-mentions|scope|merge|synonyms|never-merge|"
    "top|terms|format|table|encoding|separator|sheet|text-field|id-field|domain-field|"
    "since|until|domain|type|min-count|resolution"
)
_FLAG = re.compile(rf"(?<![^ (])--(?:({_SWITCHES})|({_VALUED})(?: (\d+|none)\b)?)(?![\w-])")


def in_python(message: object) -> str:
    """Messages name the command line's flags. This gives them the names of `Graph`'s arguments."""

    def argument(flag: re.Match[str]) -> str:
        name, value = (flag[1] or flag[2]).replace("-", "_"), "True" if flag[1] else flag[3] or ""
        return f"{name}={value!r}" if value == "none" else f"{name}={value}"

    return re.sub(r"`corefner (\w+)`", r"`Graph.\1`", _FLAG.sub(argument, str(message)))
