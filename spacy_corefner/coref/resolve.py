"""A Doc's text with names in the place of its pronouns."""

from spacy.tokens import Doc, Token

from ..models.grammar import read_aside
from ..records.clusters import read_clusters
from .best_names import Naming


def resolve_text(doc: Doc) -> str:
    """The text with each third-person pronoun replaced by its cluster's best name.

    Reflexives, first and second persons, and pronouns whose cluster has no name stay. A contracted
    verb is spelt out with its pronoun. Every other character is unchanged.
    """
    if not isinstance(doc, Doc):
        raise TypeError(f"resolve_text takes a Doc, such as nlp(text), not a {type(doc).__name__}")
    text = doc.text
    clusters = read_clusters(doc)
    if not clusters:
        return text
    naming = Naming(read_aside(doc), clusters)
    parts, position = [], 0
    for i, number in sorted(naming.pronouns.items()):
        name = naming.name(number)
        if name is None or naming.is_in_own_mention(i):
            continue
        token = doc[i]
        new, end = naming.substitute(token, name)
        after = doc[end - 1].idx + len(doc[end - 1])
        if text.startswith(".", after) and not text.startswith("..", after):
            new = new.removesuffix(".")  # Acme Inc.
        parts += [text[position : token.idx], _cased(new, token)]
        position = after
    return "".join(parts) + text[position:]


def _cased(name: str, pronoun: Token) -> str:
    if pronoun.text.isupper():
        return name.upper()
    first = name.split()[0].split("-")[0]
    # mRNA, p53, n-hexane and α-quartz keep their small letter even at the start of a sentence.
    plain = first.isascii() and first.islower() and not any(map(str.isdigit, first))
    if pronoun.text[0].isupper() and plain and name[1:2] != "-":
        return name[0].upper() + name[1:]
    return name
