"""`corefner build`: texts in, concept graph out."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from spacy_corefner.build.messages import Skipped, tell
from spacy_corefner.build.models import NO_MODEL, Identity, identify_model
from spacy_corefner.cli.options import Inputs, add_annotation_options, check_paths
from spacy_corefner.errors import CorefnerError
from spacy_corefner.graph.store.settings import Settings

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

    from spacy_corefner.graph.update.rules import Pair

_DESCRIPTION = """\
Annotate the texts, and join their concepts into a graph in one DuckDB file.
An existing graph gains the new documents and has the changed ones replaced, so a build
that was stopped goes on where it was. With no INPUT, its concepts are only merged again."""

_EXAMPLES = """\
examples:
  corefner build papers/ -o graph.duckdb
  corefner build abstracts.jsonl -o graph.duckdb --workers 4
  corefner build annotated.jsonl -o graph.duckdb --model none
  corefner build -o graph.duckdb --scope in-domain --synonyms synonyms.csv"""

_REPEATED_TEXTS = """
SELECT sum(copies - 1), min(last) FROM (
    SELECT count(*) AS copies, max(id) AS last FROM documents GROUP BY md5(text) HAVING copies > 1
)"""


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "build",
        help="make a concept graph from texts, or add to one",
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="GRAPH", help="the graph's file"
    )
    add_annotation_options(parser)
    inputs = next(action for action in parser._actions if action.dest == "inputs")
    inputs.nargs, inputs.required = "*", False
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="run the model on the workers of this Dask cluster"
    )
    parser.add_argument(
        "--reannotate",
        action="store_true",
        help="change the graph's model: annotate the stored documents again with this one",
    )
    merging = parser.add_argument_group("merging (a change runs no model)")
    merging.add_argument(
        "--scope",
        choices=("cross-domain", "in-domain"),
        default=Settings().scope,
        help="whether a concept may span domains (default: cross-domain)",
    )
    merging.add_argument(
        "--merge",
        choices=("learned", "rule"),
        default=Settings().merge,
        help="join names by the rule and a trained model, or by the rule alone (default: learned)",
    )
    merging.add_argument("--no-coref", action="store_true", help="ignore coreference clusters")
    for flag, what in (("--synonyms", "are one concept"), ("--never-merge", "must stay apart")):
        merging.add_argument(
            flag,
            type=Path,
            metavar="FILE",
            help=f"a CSV or tab-separated file: the names on each line {what}; the graph keeps it",
        )
    parser.set_defaults(func=run, usage_error=parser.error)


def run(args: argparse.Namespace) -> int:
    is_new = not args.output.exists()
    if is_new and not args.inputs:
        args.usage_error(f"give an INPUT, as there is no graph {args.output} yet")
    if args.workers and args.scheduler:
        args.usage_error("give --workers or --scheduler, not both")

    from spacy_corefner.graph.store.file import create_graph, edit_graph, is_duckdb

    # A graph may lie in the folder that it is built from.
    check_paths(args.inputs, None if is_new or is_duckdb(args.output) else args.output)
    model = identify_model(args.model) if args.inputs or args.reannotate else None

    from spacy_corefner.graph.update.rules import read_pairs

    lists = [path and read_pairs(path) for path in (args.synonyms, args.never_merge)]
    settings = Settings(args.scope, args.merge, "no" if args.no_coref else "yes")
    skipped = Skipped()
    if model and is_new:
        meta = {**model.meta, **settings._asdict(), "derivation": settings.derivation}
        create_graph(args.output, **meta)
    is_ours = False
    try:
        with edit_graph(args.output) as graph:
            is_ours = is_new
            outcome = _update(graph, args, settings, model, lists, skipped)
    finally:
        is_dropped = is_ours and _drop_if_empty(args.output)
    if is_dropped:
        return skipped.nothing_left(args.inputs)
    for line in outcome:
        tell(line)
    return 1 if skipped.count else 0


def _update(
    graph: "Connection",
    args: argparse.Namespace,
    settings: Settings,
    model: Identity | None,
    lists: "list[list[Pair] | None]",
    skipped: Skipped,
) -> list[str]:
    """Refuse or do the work, and return what to tell once it is safely in the file."""
    from spacy_corefner.build.updates import Update, describe
    from spacy_corefner.graph.store.file import read_meta
    from spacy_corefner.graph.update.origins import Intake
    from spacy_corefner.graph.update.rules import unknown_names

    meta, as_given = read_meta(graph), args.model == NO_MODEL
    intake = Intake(graph, model.fingerprint if model else "", as_given)
    if model and intake.has_other_model and not args.reannotate:
        raise _other_model(args.output, meta, model)
    _change_rules(graph, args, *lists)
    changes = zip(Settings._fields, Settings.of(meta), settings, strict=True)
    if changed := [f"{name} {new} (it was {old})" for name, old, new in changes if old != new]:
        tell(f"{args.output}: merging again, with {' and '.join(changed)}")

    update = Update(graph, settings, args.workers, args.scheduler)
    if model:
        records = Inputs(args, skipped)
        update.add(records, intake, (args.model, model), args.max_length, skipped)
        records.summarise()
    update.derive()
    update.merge()

    counts = ", ".join(f"{count:,} {what}" for what, count in sorted(intake.counts.items()))
    lines = [f"documents: {counts}"] if set(intake.counts) - {"added"} else []
    for path, pairs in zip((args.synonyms, args.never_merge), lists, strict=True):
        if idle := unknown_names(graph, pairs or []):
            shown = ", ".join(map(repr, idle[:5])) + (", ..." if idle[5:] else "")
            lines.append(f"{path}: no concept is named so yet ({len(idle):,}): {shown}")
    if (repeats := graph.execute(_REPEATED_TEXTS).fetchall()[0])[0]:
        lines.append(
            f"documents that repeat another's text, and so count twice: {repeats[0]:,}; "
            f"`corefner remove` takes out one such as {repeats[1]!r}"
        )
    is_idle = skipped.count and not intake.counts
    state = f"{args.output} has no new document" if is_idle else f"wrote {args.output}"
    lines.append(f"{state}: {describe(graph)}{skipped.note}")
    if as_given and not graph.execute("FROM entities LIMIT 1").fetchall():
        lines.append("the input carries no entities; leave out --model none to have them found")
    return lines


def _change_rules(
    graph: "Connection",
    args: argparse.Namespace,
    synonyms: "list[Pair] | None",
    never: "list[Pair] | None",
) -> None:
    from spacy_corefner.graph.update.rules import Rules, store_rules, stored_rules

    old = stored_rules(graph)
    rules = Rules(
        old.synonyms if synonyms is None else synonyms, old.never if never is None else never
    )
    if pair := rules.contradiction():
        raise CorefnerError(
            f"{args.never_merge or args.synonyms or args.output}: {pair[0]!r} and {pair[1]!r} must "
            "never merge, but they are the same name or synonyms; take out one of the two rules"
        )
    store_rules(graph, rules)


def _other_model(path: Path, meta: dict[str, str], model: Identity) -> CorefnerError:
    stored = f"{meta['model_name']} {meta['model_version']}".strip()
    given = f"{model.name} {model.version}".strip()
    which = "has other weights" if given == stored else f"is {given}"
    return CorefnerError(
        f"{path}: its documents were annotated with the model {stored}, and this one {which}; "
        "give the graph's --model, or --reannotate to annotate them all again"
    )


def _drop_if_empty(path: Path) -> bool:
    """A build that stored no document leaves no file."""
    from spacy_corefner.graph.store.file import delete_graph, open_graph

    with open_graph(path) as graph:
        if graph.execute("SELECT 1 FROM documents LIMIT 1").fetchall():
            return False
    delete_graph(path)
    return True
