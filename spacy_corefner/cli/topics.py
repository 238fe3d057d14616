"""`corefner topics`: the communities of the term network, with their papers and their trends."""

import argparse
from typing import TYPE_CHECKING

from ..build import answers
from ..build.answers import MAP_OPTIONS
from ..build.outputs import opened
from ..errors import CorefnerError
from .console import Console, print_table, printable, wrapped
from .options import at_least, graph_parser
from .question_options import add_filters, add_map_options, add_output, given
from .trends import change_cells, change_header, print_years

if TYPE_CHECKING:
    from ..graph.query.topics import Map
    from ..graph.query.trends import Timeline


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = graph_parser(
        subparsers,
        "topics",
        "print the papers' topics, with their terms and trends",
        "Group the best terms into topics, by the papers that they share. A topic is named by its "
        "most telling terms, and each paper counts for the topic on which it dwells most.",
        "--resolution 1.5",
        "--topic 2",
        "--topic 2 -o papers.ris",
    )
    parser.add_argument(
        "--topic", type=at_least(1), metavar="N", help="this topic, with its years and its papers"
    )
    add_output(parser, "the papers, each with its topic, as .csv or .ris")
    add_map_options(parser)
    add_filters(parser)
    return parser


def run(args: argparse.Namespace, console: Console) -> None:
    from ..graph.query.trends import timeline

    options = given(args, *MAP_OPTIONS)
    where = answers.map_options(options)["where"]
    if args.output:
        answers.check_saving(args.output, args.graph, ris=True)
    with opened(args.graph, console, terms=True) as graph:
        found = answers.find_map(graph, options, console)
        line = timeline(graph, where)
        outside = found.network.papers - sum(len(topic.papers) for topic in found.topics)
        if args.topic:
            if args.topic > len(found.topics):
                raise CorefnerError(f"there is no topic {args.topic}, only {len(found.topics)}")
            found = found._replace(topics=[found.topics[args.topic - 1]])
        if args.output:
            table = answers.topic_paper_table(graph, found, args.topic)
            answers.save_references(graph, table, args.output, console)
        elif found.topics:
            _print_topics(found, line)
            if args.topic:
                print()
                if line:
                    print_years("papers", found.topics[0].years, line)
                    print()
                papers = answers.topic_paper_table(graph, found, args.topic).rows
                rows = ((doc, year and str(year), title) for doc, title, _, year, *_ in papers)
                print_table(("paper", "year", "title"), rows)
    if outside and found.topics and not args.topic:
        console.tell(f"papers in no topic, since they use no telling term of the map: {outside:,}")


def _print_topics(found: "Map", line: "Timeline | None") -> None:
    names = {node.id: node.name for node in found.network.nodes}
    for topic in found.topics:
        print(printable(f"Topic {topic.number}: {topic.name}"))
        print(wrapped("; ".join(names[id_] for id_ in topic.terms)), end="\n\n")
    rows = (
        (t.number, len(t.papers), len(t.papers) / found.network.papers)
        + (change_cells(line.change(t.years)) if line else ())
        + (t.name,)
        for t in found.topics
    )
    print_table(("topic", "papers", "share", *(change_header(line) if line else ()), "name"), rows)
