"""What the learned merge costs beside the rule, on a corpus's runs of content words as names."""

import argparse
import random
import re
import time
from collections import Counter
from itertools import groupby
from pathlib import Path

from harness import peak_megabytes, read_abstracts
from spacy.lang.en.stop_words import STOP_WORDS

from spacy_corefner.concepts.keys import name_key
from spacy_corefner.merging.links import Merger, Name, merge_names


def phrases(text):
    words = re.findall(r"\w[\w-]*|\S", text)
    runs = groupby(words, lambda word: word[0].isalnum() and word.lower() not in STOP_WORDS)
    return {" ".join(list(run)[-4:]) for content, run in runs if content}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("abstracts", type=Path)
    parser.add_argument("--documents", type=int, help="read only this many")
    parser.add_argument("--show", type=int, default=0, help="print this many random merges")
    args = parser.parse_args()
    texts = read_abstracts(args.abstracts, args.documents)
    counts = Counter(phrase for text in texts for phrase in phrases(text))
    start = time.process_time()
    spellings = {name_key(text): text for text, _ in reversed(counts.most_common())}
    rule = time.process_time() - start
    names = [Name(key, text, "", counts[text]) for key, text in spellings.items()]
    start = time.process_time()
    links = merge_names(names, Merger.bundled())
    learned = time.process_time() - start
    for link in random.Random(0).sample(links, min(args.show, len(links))):
        print(f"{spellings[link.first]} | {spellings[link.second]} | {link.score}")
    peak = peak_megabytes() / 1000
    print(f"{len(names):,} names, {len(links):,} merges, {peak:.1f} GB at the peak")
    print(f"rule {rule:.0f} s, learned {learned:.0f} s more: {learned / rule:.1f} times the rule")


if __name__ == "__main__":
    main()
