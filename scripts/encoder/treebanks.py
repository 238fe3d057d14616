"""GUM's and EWT's trees as passages of text, with the right grammar for each of our words."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language

from spacy_corefner.corpora import conllu
from spacy_corefner.corpora.splits import CORPORA, ewt_files
from spacy_corefner.text.lexicon import FUNCTION_WORDS
from spacy_corefner.text.reading import Reading

_LONGEST_PHRASE = 30
_SENTENCES = (1, 2, 4, 8, 16)  # of a training passage


@dataclass
class Node:
    gap: str  # the text before it
    form: str
    tag: str
    governor: int  # its place in the sentence, or -1
    relation: str


Sentence = list[Node]


class Gold(NamedTuple):
    reading: Reading
    tags: list[str]  # empty where the treebank cuts its words otherwise
    opens: list[bool]
    phrases: list[tuple[int, int, int]]  # the first word, the last word and the head
    nominal: list[bool]  # for each phrase


def read_split(assets: Path, corpus: str, split: str) -> Iterator[list[Sentence]]:
    if corpus == "ewt":
        paths = ewt_files(assets, True)[split]
    else:
        records = CORPORA["gum"](assets, True)["train-commercial" if split == "train" else split]
        paths = [assets / "gum" / "dep" / f"{record.id}.conllu" for record in records]
    for path in paths:
        for lines in conllu.split_documents(path):
            record, offsets = conllu.parse_document(path, lines)
            rows = [row for _, line in lines if (row := line.split("\t"))[0].isdigit()]
            sentences: list[Sentence] = []
            done = 0
            for row, (start, end) in zip(rows, offsets, strict=True):
                sentences += [[]] * (row[0] == "1")
                gap, form = record.text[done:start], record.text[max(start, done) : end]
                sentences[-1].append(Node(gap, form, row[4], int(row[6]) - 1, row[7]))
                done = end
            yield sentences


def varied(sentences: list[Sentence], chance: random.Random) -> Iterator[list[Sentence]]:
    """A document as short passages, with what these corpora lack and users' texts have."""
    while sentences:
        size, case, flat = chance.choice(_SENTENCES), chance.random(), chance.random() < 0.6
        passage = [[replace(node) for node in sentence] for sentence in sentences[:size]]
        sentences = sentences[size:]
        for sentence in passage:
            _add_letters(sentence, chance)
            for node in sentence:
                node.gap = node.gap.replace("\n\n", " ") if flat else node.gap
                if case < 0.05:
                    node.form = node.form.lower()
                elif case > 0.96 and node.form.islower() and node.form not in FUNCTION_WORDS:
                    node.form = node.form.capitalize()
        yield passage


def _add_letters(sentence: Sentence, chance: random.Random) -> None:
    """An initial, as in "J. Smith", and a letter before the stop, as in "vitamin D."."""
    for node, after in zip(sentence, sentence[1:], strict=False):
        named = node.tag == "NNP" and after.relation == "flat" and node.form.istitle()
        if named and node.relation != "flat" and chance.random() < 0.1:
            node.form = f"{node.form[0]}."
    *_, last, stop = [sentence[0], *sentence]
    if stop.form == "." and last.tag in ("NN", "CD") and not stop.gap and chance.random() < 0.15:
        letter = chance.choice("ABCDEFGHKLMNPQRSTVWXnxt")
        sentence.insert(-1, Node(" ", letter, "NN", len(sentence) - 2, "dep"))


def to_gold(nlp: Language, sentences: list[Sentence]) -> Gold:
    text, starts = "", []
    for node in (node for sentence in sentences for node in sentence):
        text += node.gap * bool(text)
        starts.append(len(text))
        text += node.form
    reading = Reading(nlp.make_doc(text))
    place = {word.offset: i for i, word in enumerate(reading.plain_words)}
    gold = Gold(reading, [""] * len(place), [False] * len(place), [], [])
    ours = (place.get(start) for start in starts)
    for sentence in sentences:
        words = [next(ours) for _ in sentence]
        for i, (node, word) in enumerate(zip(sentence, words, strict=True)):
            if word is not None:
                gold.tags[word] = gold.tags[word] or node.tag
                gold.opens[word] |= i == 0
        for phrase in _phrases(sentence):
            first, last, head = (words[i] for i in phrase)
            if None not in (first, last, head) and 0 < last - first < _LONGEST_PHRASE:
                gold.phrases.append((first, last, head))
                gold.nominal.append(sentence[phrase[2]].tag.startswith("NN"))
    return gold


def _phrases(sentence: Sentence) -> Iterator[tuple[int, int, int]]:
    """Each word's subtree, without a preposition, conjunction or mark at its edges. The head of a
    person's name is its last word, which later mentions repeat, and not the treebank's first."""
    below = [[i] for i in range(len(sentence))]
    heads = list(range(len(sentence)))
    for i, node in enumerate(sentence):
        above = node.governor
        if node.relation == "flat" and node.tag == "NNP":
            heads[above] = i
        while above >= 0:
            below[above].append(i)
            above = sentence[above].governor
    for i, words in enumerate(below):
        inner = [n for n in words if n == i or sentence[n].relation not in ("case", "cc", "punct")]
        yield min(inner), max(inner), heads[i]
