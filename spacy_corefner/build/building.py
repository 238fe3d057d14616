"""Making a graph, adding to it and taking out of it, for `Graph` and the command line alike."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection as Connection

from ..errors import CorefnerError, UsageError
from ..files.output import check_output
from ..graph.store import file as store
from ..graph.store.settings import Settings
from ..graph.update.links import BY_LABELS, suited_weights
from ..graph.update.rules import Pair, Rules, read_pairs, store_rules, stored_rules, unknown_names
from ..graph.update.term_rules import read_term_rules, store_term_rules, unused_terms
from ..records.values import to_doi
from .inputs import input_files, read_papers
from .intake import Intake
from .messages import SHOWN, Messages, NothingToWrite
from .models import NAMED, NO_MODEL, Model, check_model, identify_model
from .options import Options
from .updates import Update, has_model

if TYPE_CHECKING:
    from os import PathLike

    from spacy.language import Language

_REPEATED_TEXTS = """
SELECT sum(copies - 1), min(last) FROM (
    SELECT count(*) AS copies, max(id) AS last FROM documents GROUP BY md5(text) HAVING copies > 1
)"""
_FOREIGN = "SELECT doc FROM _read WHERE NOT english ORDER BY doc"


def build_graph(
    path: Path,
    inputs: Iterable[object] | None,
    given_model: "str | PathLike[str] | Language | None",
    options: Options,
    messages: Messages,
    keep_settings: bool = False,
) -> None:
    """Without inputs, only merge again. Without a model, use the graph's own.

    A setting that the options leave out is the default, or with `keep_settings` the graph's.
    """
    is_new = not path.exists()
    if is_new and inputs is None:
        raise UsageError(f"give the texts to read, as there is no graph {path} yet")
    files = input_files(inputs or [])
    # A graph may lie in the folder that it is built from.
    if path.is_dir() or any(path.is_file() and path.samefile(file) for file in files):
        check_output(path, "graph", files)
    model = None
    if inputs is not None or options.reannotate:
        model = identify_model(own_model(path) if given_model is None else given_model)
    lists = {
        name: read_pairs(Path(file).expanduser(), messages.warn)
        for name in ("synonyms", "never_merge")
        if (file := getattr(options, name))
    }
    term_rules = None
    if options.terms:
        term_rules = read_term_rules(Path(options.terms).expanduser(), messages.warn)
    settings = options.settings(Settings())
    # Whatever is refused is refused before the file changes, even by an upgrade.
    if is_new:
        _rules(Rules(), lists, options, path)
        meta = {**identify_model(NO_MODEL).meta, **settings._asdict(), "merger": BY_LABELS}
        store.create_graph(path, **meta, derivation=settings.derivation)
    else:
        with store.open_graph(path) as graph:
            _rules(stored_rules(graph), lists, options, path)
            if model and not options.reannotate:
                _check_model(graph, path, model)
    is_ours = False
    try:
        with store.edit_graph(path) as graph:
            is_ours = is_new
            before = Settings.of(store.read_meta(graph))
            settings = options.settings(before) if keep_settings else settings
            _tell_changes(path, before, settings, options, messages)
            store_rules(graph, _rules(stored_rules(graph), lists, options, path))
            if term_rules is not None and (dropped := store_term_rules(graph, term_rules)):
                messages.warn(
                    f"{options.terms} replaces the graph's list, and undoes your edits to these "
                    f"terms {_some(dropped)}"
                )
            update = Update(graph, settings, options, messages)
            counts = _add(update, path, inputs or [], model) if model else ""
            update.derive()
            update.merge()
            doubts, size = _doubts(graph, options, lists, model), _describe(graph)
    finally:
        is_dropped = is_ours and _drop_if_empty(path)
    if is_dropped:
        raise NothingToWrite(", ".join(map(str, files)) or path)
    # Only now is it safely in the file.
    if counts and counts != f"{messages.summary.added:,} added":
        messages.tell(f"documents: {counts}")
    for doubt in doubts:
        messages.warn(doubt)
    is_idle = messages.summary.skipped and not counts
    state = f"{path} has no new document" if is_idle else f"wrote {path}"
    messages.tell(f"{state}: {size}{messages.skipped_note}")


def remove_documents(path: Path, ids: Iterable[str], messages: Messages) -> None:
    """Each is a document's id, or else the DOI of one or more."""
    with store.open_graph(path) as graph:
        dois = dict(graph.execute("SELECT id, doi FROM documents").fetchall())
    found = {given: [given] if given in dois else _with_doi(given, dois) for given in ids}
    if unknown := [repr(given) for given, docs in found.items() if not docs]:
        raise CorefnerError(
            f"{path}: no document has the id or DOI {', '.join(unknown)}, so nothing was removed"
        )
    leaving = {doc for docs in found.values() for doc in docs}
    with store.edit_graph(path) as graph:
        update = Update(graph, Settings.of(store.read_meta(graph)), Options(), messages)
        update.derive(leaving)
        update.merge(leaving)
        size = _describe(graph)
    messages.summary.removed = len(leaving)
    messages.tell(f"removed {len(leaving):,} from {path}: {size}")


def own_model(path: Path) -> str:
    """A graph that has only had annotated Docs takes the bundled weights that suit them."""
    with store.open_graph(path) as graph:
        meta = store.read_meta(graph)
        if meta["model_name"] == NO_MODEL and graph.execute("FROM documents LIMIT 1").fetchall():
            return NO_MODEL if has_model(graph) else suited_weights(graph)
    source = meta.get("model", meta["model_name"])  # format 1 kept only the name
    if source:
        with suppress(CorefnerError):
            check_model(source)
            return source
    where = f"is not at {source}" if meta.get("model") else "is not kept in it"
    raise CorefnerError(f"{path}: its model, {meta['model_name']}, {where}; give it as --model")


def _add(update: Update, path: Path, inputs: Iterable[object], model: Model) -> str:
    """Returns what became of the records, in words."""
    graph, options, messages = update.graph, update.options, update.messages
    intake = Intake(graph, model, options.reannotate, messages)
    update.add(read_papers(inputs, options, messages, path, unique_ids=True), intake, model)
    is_behind = not options.reannotate and has_model(graph, model.fingerprint)
    if is_behind and store.read_meta(graph).get("told_of") != model.fingerprint:
        store.set_meta(graph, told_of=model.fingerprint)
        messages.warn(
            f"{path}: some of its documents were annotated by earlier weights than this release's; "
            "--reannotate would bring them up to date"
        )
    if intake.already_there > SHOWN:
        messages.warn(f"left out {intake.already_there:,} records that the graph already has")
    counts = {
        "added": messages.summary.added,
        "already there from another file": intake.already_there,
        "annotated again": messages.summary.reannotated,
        "replaced": messages.summary.replaced,
        "unchanged": messages.summary.unchanged,
    }
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)


def _check_model(graph: Connection, path: Path, model: Model) -> None:
    """One model annotates a whole graph. A release's new weights for it are still that model."""
    meta = store.read_meta(graph)
    is_same = model.source in NAMED and meta["model_name"] == model.source
    if is_same or not has_model(graph, model.fingerprint):
        return
    stored = f"{meta['model_name']} {meta['model_version']}".strip()
    given = f"{model.name} {model.version}".strip()
    which = "has other weights" if given == stored else f"is {given}"
    raise CorefnerError(
        f"{path}: its documents were annotated with the model {stored}, and this one {which}; "
        "give the graph's own as --model, or --reannotate to annotate them all again"
    )


def _rules(old: Rules, lists: dict[str, list[Pair]], options: Options, path: Path) -> Rules:
    rules = Rules(lists.get("synonyms", old.synonyms), lists.get("never_merge", old.never))
    if pair := rules.contradiction():
        raise CorefnerError(
            f"{options.never_merge or options.synonyms or path}: {pair[0]!r} and {pair[1]!r} must "
            "never merge, but they are the same name or synonyms; take out one of the two rules"
        )
    return rules


def _tell_changes(
    path: Path, before: Settings, settings: Settings, options: Options, messages: Messages
) -> None:
    changes = zip(Settings._fields, before, settings, strict=True)
    if changed := [
        f"{name.replace('_', '-')} {new or 'none'} (it was {old or 'none'})"
        for name, old, new in changes
        if old != new
    ]:
        say = messages.tell if settings == options.settings(before) else messages.warn
        say(f"{path}: merging again, with {' and '.join(changed)}")


def _doubts(
    graph: Connection, options: Options, lists: dict[str, list[Pair]], model: Model | None
) -> list[str]:
    lines = []
    for name, pairs in lists.items():
        if idle := unknown_names(graph, pairs):
            lines.append(f"{getattr(options, name)}: no concept is named so yet {_some(idle)}")
    if options.ignore_labels and (idle := _unused_labels(graph)):
        lines.append(f"no entity has these labels to ignore {_some(idle)}")
    if options.terms and (idle := unused_terms(graph)):
        lines.append(f"{options.terms}: no document uses these terms yet {_some(idle)}")
    if model and (foreign := [doc for (doc,) in graph.execute(_FOREIGN).fetchall()]):
        lines.append(f"documents that are not in English, and are in no ranking {_some(foreign)}")
    if (repeats := graph.execute(_REPEATED_TEXTS).fetchall()[0])[0]:
        lines.append(
            f"documents that repeat another's text, and so count twice: {repeats[0]:,}; "
            f"`corefner remove` takes out one such as {repeats[1]!r}"
        )
    if model and model.source == NO_MODEL and not graph.execute("FROM entities LIMIT 1").fetchall():
        lines.append("the input carries no entities; leave out --model none to have them found")
    return lines


def _unused_labels(graph: Connection) -> list[str]:
    used = {label for (label,) in graph.execute("SELECT DISTINCT label FROM entities").fetchall()}
    return sorted(set(store.read_meta(graph)["ignore_labels"].split(",")) - {"", *used})


def _some(names: list[str]) -> str:
    shown = ", ".join(map(repr, names[:SHOWN])) + (", ..." if names[SHOWN:] else "")
    return f"({len(names):,}): {shown}"


def _describe(graph: Connection) -> str:
    tables = ("documents", "concepts", "mentions")
    sizes = (graph.execute(f"SELECT count(*) FROM {table}").fetchall()[0][0] for table in tables)
    return ", ".join(f"{table} {size:,}" for table, size in zip(tables, sizes, strict=True))


def _with_doi(given: str, dois: dict[str, str | None]) -> list[str]:
    """A DOI may be given in capitals, or as an address."""
    wanted = to_doi(given)
    return [doc for doc, doi in dois.items() if wanted and doi == wanted]


def _drop_if_empty(path: Path) -> bool:
    """A build that stored no document leaves no file."""
    with store.open_graph(path) as graph:
        if graph.execute("SELECT 1 FROM documents LIMIT 1").fetchall():
            return False
    store.delete_graph(path)
    return True
