"""Makes the fixtures of test_pipelines.py. It runs on release 0.1.0, commit 7c3989c, only:

cd RELEASE; PYTHONPATH=. python THIS_FILE
"""

import inspect
import json
import re
import tarfile
import tempfile
import tomllib
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin, Span, Token
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

import spacy_corefner

HERE, RELEASE = Path(__file__).resolve().parent, Path(spacy_corefner.__file__).parents[1]
# Each text's entities and clusters. Model-labelled.
TEXTS = {
    "Ada Finch met Tom in Oslo. She thanked him.": (
        {"Ada Finch": "Person", "Tom": "Person", "Oslo": "Place"},
        [["Ada Finch", "She"], ["Tom", "him"]],
    ),
    "We dyed carbon fibres in Lisbon. They shrank, and one carbon fiber broke.": (
        {"carbon fibres": "Stuff", "Lisbon": "Place", "carbon fiber": "Stuff"},
        [["carbon fibres", "They"]],
    ),
    "Omar cast the alloy. It cracked, so he left.": (
        {"Omar": "Person", "alloy": "Stuff"},
        [["Omar", "he "], ["the alloy", "It"]],
    ),
}


def example(nlp, text, ents, clusters):
    def place(part):
        return text.rindex(part), text.rindex(part) + len(part)

    gold = nlp.make_doc(text)
    gold.ents = [gold.char_span(*place(part), label) for part, label in ents.items()]
    spacy_corefner.set_clusters(gold, [list(map(place, cluster)) for cluster in clusters])
    return Example(nlp.make_doc(text), gold)


def small_pipeline():
    fix_random_seed(0)
    tokenizer = {"@tokenizers": "spacy_corefner.Tokenizer.v1"}
    nlp = spacy.blank("en", config={"nlp": {"tokenizer": tokenizer}})
    for factory in ("coref_resolver", "coref_ner"):
        nlp.add_pipe(factory, config={"model": {"width": 8, "dropout": 0.0}})
    examples = [example(nlp, text, *gold) for text, gold in TEXTS.items()]
    nlp.initialize(lambda: examples)
    # What the resolver borrows from the encoder, and the collapser's pieces, would take megabytes.
    for weights in (
        nlp.get_pipe("coref_resolver").model.shims[0].head.attention.state_dict().values()
    ):
        weights.zero_()
    optimizer = Adam(0.01)
    for _ in range(120):
        nlp.update(examples, sgd=optimizer)
    collapser = nlp.add_pipe("concept_collapser")
    merger = collapser.merger
    pieces, words = merger.vectors.pieces, " " + " ".join(TEXTS).lower()
    rows = [i for i, piece in enumerate(pieces) if piece in words or len(piece.strip()) == 1]
    vectors = type(merger.vectors)([pieces[i] for i in rows], merger.vectors.table[rows])
    collapser.from_bytes(type(merger)(vectors, merger.weights, merger.threshold).to_bytes())
    return nlp


def annotations(doc):
    return {
        "ents": [[e.text, e.label_, e._.ner_score] for e in doc.ents],
        "clusters": [[[s.text for s in g], g.attrs["score"]] for g in doc.spans.values()],
        "concepts": [
            [c.name, c.label, [m.text for m in c.mentions], c.aliases] for c in doc._.concepts
        ],
    }


def arguments(function):
    """Each as [name, kind], and then its default if it has one that JSON can hold."""
    found = []
    for p in inspect.signature(function).parameters.values():
        plain = isinstance(p.default, str | int | float | list | None)
        default = [] if p.default is p.empty else [p.default if plain else "..."]
        found.append([p.name, p.kind.name, *default])
    return found


def members(thing):
    return sorted(name for name in dir(thing) if not name.startswith("_"))


def surface(doc):
    points = tomllib.loads((RELEASE / "pyproject.toml").read_text())["project"]["entry-points"]
    nlp = spacy.blank("en")
    pipes = {name: nlp.add_pipe(name) for name in points.pop("spacy_factories")}
    public = {name: getattr(spacy_corefner, name) for name in spacy_corefner.__all__}
    graph = public["Graph"]
    public |= {f"Graph.{name}": getattr(graph, name) for name in members(graph)}
    source = "".join(path.read_text() for path in RELEASE.glob("spacy_corefner/**/*.py"))
    return {
        "names": {
            name: arguments(thing) if inspect.isfunction(thing) or thing is graph else None
            for name, thing in public.items()
        },
        "attributes": {
            kind.__name__: sorted(dir(thing._))
            for kind, thing in [(Doc, doc), (Span, doc[:]), (Token, doc[0])]
        },
        "Concept": members(doc._.concepts[0]),
        "Cluster": members(doc[0]._.coref_cluster),
        "factories": {name: nlp.get_factory_meta(name).default_config or {} for name in pipes},
        "initialize": {
            name: arguments(pipe.initialize)
            for name, pipe in pipes.items()
            if hasattr(pipe, "model")
        },
        "registered": {
            f"{group.removeprefix('spacy_')} {name}": arguments(
                spacy.registry.get(group.removeprefix("spacy_"), name)
            )
            for group, names in points.items()
            for name in names
        },
        "environment": sorted(set(re.findall(r"COREFNER_[A-Z]+", source))),
    }


def write_json(name, sections):
    """A line for each entry of each section."""

    def lines(value):
        if not isinstance(value, dict):
            return json.dumps(value)
        return (
            "{\n"
            + ",\n".join(f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in value.items())
            + "\n }"
        )

    body = ",\n".join(f" {json.dumps(key)}: {lines(value)}" for key, value in sections.items())
    (HERE / name).write_text("{\n" + body + "\n}\n")


def main():
    with tempfile.TemporaryDirectory() as folder:
        small_pipeline().to_disk(folder)
        docs = list(spacy.load(folder).pipe(TEXTS))
        with tarfile.open(HERE / "pipeline.tar.xz", "w:xz") as archive:
            archive.add(folder, "pipeline")
    DocBin(docs=docs, store_user_data=True).to_disk(HERE / "annotated.spacy")
    write_json("annotated.json", {doc.text: annotations(doc) for doc in docs})
    write_json("python_names.json", surface(docs[0]))


if __name__ == "__main__":
    main()
