"""Train the grammar model on the small encoder, put it into the package, and score it."""

import argparse
import random
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from treebanks import Gold, read_split, to_gold, varied

from spacy_corefner.bundled import SMALL
from spacy_corefner.models.encoder.layer import Settings
from spacy_corefner.models.grammar import FILE, WIDTH, read_docs
from spacy_corefner.models.word_forms import word_forms
from spacy_corefner.nn.grammar import GrammarReader, head_loss
from spacy_corefner.pipeline.tokenizer import blank_english
from spacy_corefner.text.reading import Reading
from spacy_corefner.text.tags import TAGS
from spacy_corefner.text.words import PARAGRAPH

CORPORA = ("gum", "ewt")
_WORDS = 400  # a step


def train(golds: list[Gold], epochs: int, chance: random.Random) -> GrammarReader:
    """A step reads several passages as one, which is quicker on a CPU than a padded batch."""
    numbers = {tag: i for i, tag in enumerate(TAGS)}
    lessons = [
        (
            Settings(SMALL).encode([gold.reading.doc])[0],
            word_forms(gold.reading.plain_words),
            torch.tensor([numbers.get(tag, -100) for tag in gold.tags]),
            torch.tensor(gold.opens, dtype=torch.float),
            torch.tensor(gold.phrases, dtype=torch.long).view(-1, 3),
        )
        for gold in golds
    ]
    model = GrammarReader(lessons[0][0].shape[1], WIDTH, len(TAGS))
    model.reader.calibrate(torch.cat([lesson[0] for lesson in lessons[::10]]).float())
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    total, seen, step = epochs * sum(len(gold.tags) for gold in golds), 0, []
    for lesson in (one for _ in range(epochs) for one in chance.sample(lessons, len(lessons))):
        before = sum(len(one[0]) for one in step)
        step.append((*lesson[:4], lesson[4] + before))
        if before + len(lesson[0]) < _WORDS:
            continue
        vectors, forms, tags, opens, phrases = map(torch.cat, zip(*step, strict=True))
        seen, step = seen + len(tags), []
        found = model([vectors], [forms])
        loss = cross_entropy(found.tags, tags, reduction="sum") + head_loss(found.heights, phrases)
        loss += 2 * binary_cross_entropy_with_logits(found.opens, opens, reduction="sum")
        # Heights are stored within a range.
        (loss + 0.001 * found.heights.square().sum()).backward()
        optimiser.param_groups[0]["lr"] = 4e-3 * min(50 * seen / total, 1 - seen / total)
        optimiser.step()
        optimiser.zero_grad()
    return model


def score(golds: list[Gold], readings: list[Reading]) -> list[str]:
    """Tags' accuracy, the F1 of sentence starts within paragraphs, and noun phrases' heads."""
    tags, heads, starts = [], [], []
    for gold, reading in zip(golds, readings, strict=True):
        tags += [right == tag for right, tag in zip(gold.tags, reading.tags, strict=True) if right]
        starts += [
            (right, opens)
            for right, opens, word in zip(gold.opens, reading.opens, reading.words, strict=True)
            if word.gap != PARAGRAPH
        ]
        heads += [
            reading.head(first, last) == head
            for (first, last, head), nominal in zip(gold.phrases, gold.nominal, strict=True)
            if nominal
        ]
    f1 = 2 * starts.count((True, True)) / sum(map(sum, starts))
    return [f"{100 * share:.1f}" for share in (sum(tags) / len(tags), f1, sum(heads) / len(heads))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("--epochs", type=int, default=6, help="0 only scores the package's model")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    args = parser.parse_args()
    nlp, chance = blank_english(), random.Random(0)
    if args.epochs:
        torch.manual_seed(0)
        documents = [doc for name in CORPORA for doc in read_split(args.assets, name, "train")]
        golds = [to_gold(nlp, passage) for doc in documents for passage in varied(doc, chance)]
        model = train([gold for gold in golds if gold.tags], args.epochs, chance)
        save_file({name: value.half() for name, value in model.state_dict().items()}, FILE)
    print("| set | by | tags | sentence starts | heads |\n|---|---|---|---|---|")
    for name in CORPORA:
        golds = [to_gold(nlp, doc) for doc in read_split(args.assets, name, args.split)]
        by_rule = score(golds, [gold.reading for gold in golds])
        by_model = score(golds, read_docs(gold.reading.doc for gold in golds))
        for title, row in (("the model", by_model), ("the rules", by_rule)):
            print(f"| {' | '.join([f'{name.upper()} {args.split}', title, *row])} |")


if __name__ == "__main__":
    main()
