"""Write the nouns of WordNet whose singular the rules of text/plurals.py would get wrong."""

import argparse
import gzip
import re
from itertools import permutations
from pathlib import Path

from thesauri import read_wordnet

from spacy_corefner.errors import CorefnerError
from spacy_corefner.text.plurals import EXCEPTIONS, SINGULARS, singular_by_rule

REGULAR = [
    ("sis$", "ses"),
    ("(?<=[sxz])$|(?<=[cs]h)$", "es"),
    ("(?<=[^aeiou])y$", "ies"),
    ("$", "s"),
]
OTHER = [("o$", "oes"), ("(?<=l)f$", "ves")]
CLASSICAL = [("(?<!vir)us$", "i"), ("um$", "a"), ("(?<!f)[ei]x$", "ices"), ("oma$", "omata")]
# Where Latin plurals are in use. Among substances, "ceria" is no plural of "cerium".
LEARNED_FIELDS = {"animal", "body", "cognition", "group", "object", "plant", "shape", "state"}


def plurals(noun, rules):
    return [re.sub(end, new, noun, count=1) for end, new in rules if re.search(end, noun)][:1]


def exceptions(entries):
    names = {name.lower() for entry in entries for name in entry.names}
    fields = [
        (n, entry.field) for entry in entries for n in entry.names if re.fullmatch("[a-z]+", n)
    ]
    nouns = {noun for noun, _ in fields}
    # WordNet lists some plurals beside their singulars: "coccus", "cocci".
    synonyms = {pair for entry in entries for pair in permutations(entry.names, 2)}
    # "caries" is no plural.
    found = {n: n for n in nouns if singular_by_rule(n) not in nouns and not n.endswith("bacteria")}
    for noun, field in sorted(fields):
        if len(noun) > 2 and singular_by_rule(noun) == noun:
            regular = [f for f in plurals(noun, REGULAR) if f not in SINGULARS]  # Mars
            listed = [f for f in plurals(noun, OTHER) if f in nouns]
            found |= {f: noun for f in regular + listed if singular_by_rule(f) not in nouns}
            if field in LEARNED_FIELDS and len(noun) > 5:  # Toni and Rami are no plurals
                forms = plurals(noun, CLASSICAL)
                found |= {f: noun for f in forms if f not in names or (noun, f) in synonyms}
    return {word: noun for word, noun in found.items() if singular_by_rule(word) != noun}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    found = exceptions(list(read_wordnet(parser.parse_args().assets)))
    rows = "".join(f"{word}\t{noun}\n" for word, noun in sorted(found.items()))
    EXCEPTIONS.write_bytes(gzip.compress(rows.encode(), mtime=0))
    print(f"{EXCEPTIONS}: {len(found):,} words")


if __name__ == "__main__":
    try:
        main()
    except CorefnerError as error:
        raise SystemExit(error) from None
