"""`corefner search`: a term or a concept by any name, with its documents and sentences."""

import argparse
import sys
from collections.abc import Mapping
from itertools import groupby
from typing import TYPE_CHECKING

from ..build.outputs import opened, point_to_terms
from ..errors import UsageError
from .console import Console, print_table, printable, wrapped
from .options import add_generic_option, at_least, graph_parser
from .related import print_related

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

    from ..graph.query.search import Match, Mention, Merge

# Concepts that share the name, as the meanings of a short form do. Any more are only listed.
_IN_FULL = 3
_ALIASES = 20


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = graph_parser(
        subparsers,
        "search",
        "find a term or a concept, with its documents and sentences",
        "Find a term or a concept by any of its names, and show its documents, its sentences and "
        "what occurs with it. The exit status is 1 if no name holds the query.",
        "graphene oxide",
        "SEM --explain",
        "-- -OH group",
    )
    parser.add_argument("query", nargs="+", metavar="NAME", help="a name, part of one, or an id")
    parser.add_argument(
        "--top",
        type=at_least(1),
        default=10,
        metavar="N",
        help="documents, neighbours and other matches to show (default: 10)",
    )
    parser.add_argument("--explain", action="store_true", help="say why each name was merged")
    add_generic_option(parser)
    return parser


def run(args: argparse.Namespace, console: Console) -> int:
    query = " ".join(args.query).strip()
    if not query:
        raise UsageError("give a name to search for")

    from ..graph.query.search import CASELESS, EXACT, SIMILAR, distinct_names, find
    from ..graph.query.terms import close_terms, named

    with opened(args.graph, console) as graph:
        point_to_terms(graph, args.graph, console)
        if term := named(graph, query):
            _print_term(graph, term, args.top)
        found = find(graph, query, _IN_FULL + args.top + 1)
        if not (found and found[0].fit in (EXACT, CASELESS)):
            if term:
                return 0
            if near := close_terms(graph, query, args.top):
                print(printable(f'No term is named "{query}". These are the closest.'))
                print_table(("term", "type", "papers"), near)
                print(flush=True)
        if term:
            print("\nAs a concept, which counts only the mentions that are this and no more\n")
        if not found or found[0].fit == SIMILAR:
            close = "; ".join(dict.fromkeys(match.alias for match in found[:5]))
            hint = f". The closest: {close}" if close else ""
            console.fail(f'no concept matches "{query}"{hint}')
            return 1
        if found[0].fit in (EXACT, CASELESS):
            rivals = (m for m in found[1:] if m.fit == found[0].fit and _is_proper_name(m))
            best = [found[0], *rivals][:_IN_FULL]
        else:
            best = found[:1]
            print(printable(f'No concept is named "{query}". This one is the closest.'), end="\n\n")
        for i, match in enumerate(best):
            print(end="\n" if i else "")
            _print_concept(graph, match, args)
        others = [match for match in found if match not in best]
        names = distinct_names(graph, {match.id: match.name for match in others})

    if others:
        print("\nOther matches" + " (--top shows more)" * (len(others) > args.top))
        print_table(
            ("concept", "type", "documents", "id", "as"),
            (
                (names[m.id], m.label, m.documents, m.id, "" if m.alias == m.name else m.alias)
                for m in others[: args.top]
            ),
        )
    return 0


def _print_facts(title: str, rule: str, facts: Mapping[str, str | None]) -> None:
    title = printable(title)
    print(f"{title}\n{rule * min(len(title), 79)}")
    for name, text in facts.items():
        if text:
            print(wrapped(text, f"  {name:<11}"))


def _print_term(graph: "Connection", id_: str, top: int) -> None:
    from ..graph.query import terms
    from ..graph.query.papers import find_papers, held_sentences
    from ..graph.query.related import related_terms

    term = terms.term(graph, id_)
    facts = {
        "id": term.id,
        "type": term.label,
        "papers": f"{term.documents:,}",
        "keyword in": f"{term.keywords:,}" if term.keywords else "",
        "aliases": "; ".join(term.aliases[:_ALIASES]),
        "broader": term.broader,
        "narrower": "; ".join(term.narrower[:top]),
        "concepts": "; ".join(f"{name} ({n:,})" for name, n in terms.concepts(graph, id_, top)),
    }
    _print_facts(f"Term: {term.name}", "-", facts)
    if related := related_terms(graph, [id_], top=top, quoted=0):
        print("\nAssociated with (`corefner related` quotes the sentences)")
        print_related(related)
    print(
        "\nPapers" + f" ({top:,} of {term.documents:,}; --top shows more)" * (term.documents > top)
    )
    papers = find_papers(graph, [id_])[:top]
    sentences = held_sentences(graph, [paper.doc for paper in papers])
    for paper in papers:
        print(wrapped(f"{paper.doc}: {paper.title}" if paper.title else paper.doc))
        if quoted := [s.sentence for s in sentences if (s.doc, s.field) == (paper.doc, "text")]:
            print(wrapped(quoted[0], "    > "))


def _is_proper_name(match: "Match") -> bool:
    """Its own name or a short form, and not "black hole" as one text's word for M87*."""
    return match.alias == match.name or match.alias[1:] != match.alias[1:].lower()


def _print_concept(graph: "Connection", match: "Match", args: argparse.Namespace) -> None:
    from ..graph.query import search

    names = [alias for alias in search.aliases(graph, match.id) if alias != match.name]
    if len(names) > _ALIASES:
        names[_ALIASES:] = [f"and {len(names) - _ALIASES:,} more, which --explain lists"]
    domains = search.domains(graph, match.id)
    facts = {
        "id": match.id,
        "documents": f"{match.documents:,}",
        "mentions": f"{match.mentions:,}",
        "aliases": "; ".join(names),
        "domains": "; ".join(f"{domain} ({count:,})" for domain, count in domains.items()),
    }
    _print_facts(f"{match.name} ({match.label})", "=", facts)
    if args.explain:
        _print_merges(search.merges(graph, match.id))
    if neighbours := search.neighbours(graph, match.id, args.top, args.generic):
        print("\nOccurs with")
        print_table(("concept", "type", "shared documents"), (each[1:4] for each in neighbours))
    some = f" ({args.top:,} of {match.documents:,}; --top shows more)"
    print("\nDocuments" + some * (match.documents > args.top))
    _print_documents(search.mentions(graph, match.id, args.top))


def _print_merges(merges: list["Merge"]) -> None:
    if not merges:
        print("\nNothing was merged: the concept has one name.")
        return
    print("\nWhy its names were merged")
    rows = []
    for name, other, reason, score, doc in merges:
        evidence = f"score {score:.2f}" if score is not None else f"in {doc}" if doc else ""
        rows.append((name, other, reason, evidence))
    print_table(("name", "joined", "reason", "evidence"), rows)


def _print_documents(mentions: list["Mention"]) -> None:
    for (doc, title, doi, *facts), own in groupby(mentions, key=lambda mention: mention[:6]):
        print(wrapped(f"{doc}: {title}" if title else str(doc)))
        if about := [str(fact) for fact in (*facts, doi and f"doi:{doi}") if fact]:
            print(wrapped(" · ".join(about), "    "))
        for _, same in groupby(own, key=lambda m: (m.start - m.sentence_offset, m.sentence)):
            print(wrapped(_marked(list(same)), "    > "))


def _marked(mentions: list["Mention"]) -> str:
    """Their sentence. On a terminal they stand in brackets; a pipe gets the words as written."""
    letters = list(mentions[0].sentence)
    if sys.stdout.isatty():
        for mention in mentions:
            first, last = mention.sentence_offset, mention.sentence_offset + len(mention.text) - 1
            letters[first] = "[" + letters[first]
            letters[last] += "]"
    return "".join(letters)
