"""Score find_abbreviations on Ab3P's corpus, as lower-cased (record, short, long) triples."""

import argparse
from pathlib import Path

import spacy

from spacy_corefner import CorefnerError, find_abbreviations
from spacy_corefner.corpora.ab3p import read_ab3p


def triple(pmid, *forms):
    return pmid, *(" ".join(form.lower().split()) for form in forms)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument(
        "--split", choices=["dev", "test"], default="test", help="odd PMIDs, or even ones"
    )
    parser.add_argument("--errors", action="store_true", help="list what is wrong or missed")
    args = parser.parse_args()
    nlp = spacy.blank("en")
    abstracts = [a for a in read_ab3p(args.assets) if a.pmid % 2 == (args.split == "dev")]
    gold = {triple(a.pmid, *pair) for a in abstracts for pair in a.pairs}
    found = {
        triple(a.pmid, short.text, long.text)
        for a in abstracts
        for short, long in find_abbreviations(nlp(a.text))
    }
    for error in sorted(gold ^ found) if args.errors else ():
        print("missed" if error in gold else "wrong", *error, sep="\t")
    right = 100 * len(gold & found)
    print(
        f"{len(abstracts)} records, {len(gold)} triples: P {right / len(found):.1f}, "
        f"R {right / len(gold):.1f}, F1 {2 * right / (len(found) + len(gold)):.1f}"
    )


if __name__ == "__main__":
    try:
        main()
    except CorefnerError as error:
        raise SystemExit(error) from None
