"""Score the learned merge on pairs of names from WordNet's and PhySH's held-out entries."""

import argparse
from collections import defaultdict
from functools import cache
from itertools import combinations, product
from pathlib import Path

from thesauri import read_terms, split_of

from spacy_corefner.bundled import BUNDLED
from spacy_corefner.concepts.keys import name_key
from spacy_corefner.errors import CorefnerError
from spacy_corefner.merging.links import Merger, Name, block_keys, merge_names


def held_out_pairs(entries, split):
    """By kind. Each has a name of a held-out entry, and two keys, so that the rule parts it."""
    by_id, ids = {entry.id: entry for entry in entries}, defaultdict(set)
    for entry in entries:
        for name in entry.names:
            ids[name].add(entry.id)
    held = [entry for entry in entries if split_of(entry.id) == split]
    kinds = [
        (kind, broader)
        for entry in held
        for id in entry.broader
        if id in by_id
        for kind, broader in product(entry.names, by_id[id].names)
        if kind.endswith(broader)
    ]
    alike = defaultdict(list)
    for name in ids:
        alike[tuple(word[:5] for word in name.split())].append(name)
        for i in range(1, len(name)) if len(name) > 5 else ():
            alike[name[:i], "?", name[i + 1 :]].append(name)
    ours = {name for entry in held for name in entry.names}
    near = [p for names in alike.values() for p in combinations(names, 2) if ours.intersection(p)]
    found = {
        "synonyms": [pair for entry in held for pair in combinations(entry.names, 2)],
        "kind and class": [(a, b) for a, b in kinds if ids[a].isdisjoint(ids[b])],
        "near spellings": [(a, b) for a, b in near if ids[a].isdisjoint(ids[b])],
    }
    key = cache(name_key)
    return {
        kind: sorted({p for p in pairs if key(p[0]) != key(p[1])}) for kind, pairs in found.items()
    }


def joined(pairs, merger):
    name = cache(lambda text: Name(name_key(text), text, ""))
    blocks = cache(lambda text: set(block_keys(name(text), merger.modifiers)))
    return [
        (a, b)
        for a, b in pairs
        if blocks(a) & blocks(b) and merge_names([name(a), name(b)], merger)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument(
        "models", nargs="*", default=BUNDLED, help="bundled names, or weights' files"
    )
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--show", action="store_true", help="print the false merges")
    args = parser.parse_args()
    pairs = held_out_pairs(read_terms(args.assets), args.split)
    print("| model | pairs | all | joined | precision against them | recall |\n" + "|---" * 6 + "|")
    for model in args.models:
        merger = Merger.bundled(model) if model in BUNDLED else Merger.from_file(Path(model))
        found = {kind: joined(each, merger) for kind, each in pairs.items()}
        right = len(found["synonyms"])
        for kind, each in found.items():
            if kind == "synonyms":
                scores = f"| {100 * right / len(pairs[kind]):.1f}"
            else:
                scores = f"{100 * right / (right + len(each) or 1):.1f} |"
            print(f"| {model} | {kind} | {len(pairs[kind]):,} | {len(each):,} | {scores} |")
            if args.show and kind != "synonyms":
                print("; ".join(map(" = ".join, each)))


if __name__ == "__main__":
    try:
        main()
    except CorefnerError as error:
        raise SystemExit(error) from None
