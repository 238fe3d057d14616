"""Dai et al.'s tagger and ours on CoNLL-2003 or OntoNotes: train, score, and print Markdown."""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import runs
import spacy
from filelock import FileLock

from spacy_corefner.bundled import SMALL

MODEL = "components.coref_ner.model"
SPLITS = ("train", "dev", "test")
# The weights of the regulariser that the paper tries.
WEIGHTS = (0.01, 0.1, 0.5, 1.0, 1.5, 2.0, 5.0)

BASE = {"layer": "none", "regulariser_weight": 0.0, "vote_weight": 0.0}
LAYER = BASE | {"layer": "equation1", "mention_words": "first"}
FULL = LAYER | {"regulariser_weight": 0.1}
EQUATION_2 = LAYER | {"layer": "equation2"}
EUCLIDEAN = FULL | {"regulariser": "euclidean"}


class Row(NamedTuple):
    title: str
    name: str
    model: dict[str, Any]
    seeds: int = 1
    clusters: str = "matcher"  # or resolver, both or gold
    config: str = "ner.cfg"


ROWS = [
    Row("base", "base", BASE, 3),
    Row("equation 1", "layer", LAYER, 3),
    Row("equation 1, cosine regulariser", "full", FULL, 3),
    Row("equation 1, Euclidean regulariser", "euclidean", EUCLIDEAN),
    Row("equation 2", "equation2", EQUATION_2),
    Row("attention and vote (the default)", "best", {}, 3),
    Row("the default, on the resolver's clusters", "best-resolver", {}, clusters="resolver"),
    Row("the default, on both kinds", "best-both", {}, clusters="both"),
    Row("paper's encoder: base", "paper-base", BASE, config="paper.cfg"),
    Row("paper's encoder: equation 1, cosine", "paper-full", FULL, config="paper.cfg"),
]


# The vote is no part of training, so these runs' weights give more rows with other votes.
VOTES = {
    "base": {"base, with the vote": 0.5},
    "best": {"attention, no vote": 0.0, "attention, vote of 0.9": 0.9},
}


def paper_grid(clusters: str) -> list[Row]:
    models = {"base": BASE, "layer": LAYER, "equation2": EQUATION_2, "euclidean": EUCLIDEAN}
    models |= {f"cosine-{weight}": LAYER | {"regulariser_weight": weight} for weight in WEIGHTS}
    return [
        Row(name, f"grid-{clusters}-{name}", model, 10, clusters, "paper.cfg")
        for name, model in models.items()
    ]


def with_resolved_clusters(corpus: Path) -> Path:
    """A copy of the corpus with the general resolver's clusters, so that it runs only once."""
    folder = corpus.with_name(f"{corpus.name}-resolved")
    folder.mkdir(exist_ok=True)
    nlp = spacy.blank("en")
    nlp.add_pipe("coref_resolver")
    with FileLock(folder / "lock"):
        for split in SPLITS:
            if not (path := folder / f"{split}.spacy").exists():
                golds = runs.read(corpus / path.name)
                found = runs.predict(runs.with_features(nlp), golds)
                pairs = zip(golds, found, strict=True)
                runs.write(path, [replace(gold, clusters=own.clusters) for gold, own in pairs])
    return folder


def train_and_score(row: Row, seed: int, args: argparse.Namespace) -> dict[str, Any]:
    corpus = Path("corpus", args.corpus)
    if row.clusters in ("resolver", "both"):
        corpus = with_resolved_clusters(corpus)
    setting = "doc" if row.clusters in ("resolver", "gold") else row.clusters
    settings = {
        "paths.train": corpus / "train.spacy",
        "paths.dev": corpus / "dev.spacy",
        "system.seed": seed,
        "components.coref_ner.clusters": setting,
        **{f"{MODEL}.{name}": value for name, value in row.model.items()},
    }
    if row.config == "paper.cfg":
        steps = args.paper_epochs * len(runs.read(corpus / "train.spacy"))
        settings |= {"paths.vectors": args.vectors, "training.max_steps": steps}
    else:
        settings["paths.encoder"] = args.encoder
    model = runs.train(row.config, run_name(row, seed, args), args.gpu_id, settings)
    given = row.clusters != "matcher"

    def scores(config: dict[str, Any]) -> dict[str, Any]:
        nlp = runs.load(model, config=config)
        return {s: runs.score(nlp, corpus / f"{s}.spacy", given)["entities"] for s in SPLITS[1:]}

    result = scores({})
    for weight in VOTES.get(row.name, {}).values():
        result[f"vote {weight}"] = scores({f"{MODEL}.vote_weight": weight})
    return result


def run_name(row: Row, seed: int, args: argparse.Namespace) -> str:
    encoder = "paper" if row.config == "paper.cfg" else Path(args.encoder).name
    return f"ner/{args.corpus}/{encoder}/{row.name}-{seed}"


def cells(title: str, results: list[Any]) -> list[str]:
    f1 = [runs.percent([r[s]["fscore"] for r in results], 2, spread=True) for s in SPLITS[1:]]
    differing = [runs.percent([r[s]["inconsistency"] for r in results]) for s in SPLITS[1:]]
    return [title, str(len(results)), *f1, *differing]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", default="conll2003", choices=["conll2003", "ontonotes"])
    parser.add_argument("--encoder", default=SMALL, help="for the rows on a frozen one")
    parser.add_argument("--vectors", default="corpus/vectors", help="a pipeline that has them")
    parser.add_argument("--paper-epochs", type=int, default=12, help="for the paper's encoder")
    parser.add_argument(
        "--grid",
        choices=["matcher", "resolver", "gold"],
        help="run the paper's full grid on these clusters instead",
    )
    parser.add_argument("--gpu-id", type=int, default=-1)
    args = parser.parse_args()
    rows = paper_grid(args.grid) if args.grid else ROWS
    pairs = [(row, seed) for row in rows for seed in range(row.seeds)]
    done = runs.finish({run_name(*p, args): partial(train_and_score, *p, args) for p in pairs})
    lines = []
    for row in rows:
        results = [done[run_name(row, seed, args)] for seed in range(row.seeds)]
        lines.append(cells(row.title, results))
        for title, weight in VOTES.get(row.name, {}).items():
            lines.append(cells(title, [result[f"vote {weight}"] for result in results]))
    header = [args.corpus, "seeds", "dev F1", "test F1", "dev inconsistency", "test inconsistency"]
    runs.publish(f"{args.corpus}-{args.grid or 'tables'}.md", [runs.table(header, lines)])


if __name__ == "__main__":
    main()
