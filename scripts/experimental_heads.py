"""What spacy-experimental needs of a training corpus. Pass this file to `spacy train --code`."""

import warnings

import spacy
from spacy.training import Example

from spacy_corefner.models.encoder import keep_features
from spacy_corefner.pipeline.resuming import spell_out_optimizer
from spacy_corefner.records.clusters import read_clusters, write_clusters
from spacy_corefner.text.heads import guess_head

HEADS = "coref_head_clusters"

# Thinc 8.2 would print this at every step.
warnings.filterwarnings("ignore", "`torch.cuda.amp.autocast", FutureWarning)


def mentions_by_head(example):
    """Each gold cluster as a dict from head to mention, both in the predicted Doc's tokens.

    A word-level model gives a token one mention, so of those with one head the shortest stays.
    """
    doc, reference = example.predicted, example.reference
    clusters = read_clusters(reference)
    mentions = [(n, reference[start:end]) for n, c in enumerate(clusters) for start, end in c]
    owners = {}
    for number, gold in sorted(mentions, key=lambda mention: len(mention[1])):
        span = doc.char_span(gold.start_char, gold.end_char, alignment_mode="expand")
        if words := [token for token in span if not token.is_space]:
            head = words[guess_head([word.text for word in words])].i
            owners.setdefault(head, (number, (span.start, span.end)))
    found = {}
    for head, (number, bounds) in sorted(owners.items()):
        found.setdefault(number, {})[head, head + 1] = bounds
    return list(found.values())


def add_heads(nlp, example):
    """`experimental_coref` learns from the reference's heads. The span resolver reads the
    predicted Doc's, pairs them with the reference's mentions by their order, and without them
    learns nothing and says nothing."""
    clusters = mentions_by_head(example)
    predicted = example.predicted.copy()
    write_clusters(predicted, [cluster.keys() for cluster in clusters], prefix=HEADS)
    reference = predicted.copy()
    write_clusters(reference, [cluster.values() for cluster in clusters])
    yield Example(predicted, reference)


@spacy.registry.augmenters("experimental_heads.v1")
def create_augmenter():
    return add_heads


@spacy.registry.callbacks("experimental_features.v1")
def create_feature_cache(folder: str | None):
    """Have the frozen encoder read each text once, as it does under this package's components."""

    def keep(nlp):
        keep_features([pipe.model for _, pipe in nlp.pipeline if hasattr(pipe, "model")], folder)
        return spell_out_optimizer(nlp)

    return keep
