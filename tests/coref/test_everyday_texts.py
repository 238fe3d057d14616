"""Resolved text from the bundled `general` pipeline. The right names are model-labelled."""

import re

import pytest

from spacy_corefner import resolve_edits, resolve_text

# After a pronoun, in braces, what may be written for it.
TEXTS = [
    "Peter Lund loves Greta. She{Greta} loves Omar. She{Greta} hates Peter.",
    "Mr. Smith met Mrs. Smith. She{Mrs. Smith} thanked him{Mr. Smith}.",
    "Ms. Okafor sued Mr. Okafor. He{Mr. Okafor} paid her{Ms. Okafor}.",
    "Nora hired Beth. Beth gave her{Nora} the keys.",
    "Omar called David. David told him{Omar} the news.",
    "The Landlord may enter if the Tenant fails to pay its{the Tenant's} rent.",
    "The Supplier shall indemnify the Buyer and its{the Buyer's} Affiliates.",
    "This coating allows surgeons to reduce the thickness of their{surgeons'} stents to make "
    "them{surgeons' stents} less invasive.",
    "Captain Ada Finch and botanist Sir Colin Reed were crossing Tasmania when "
    "they{Ada Finch and Colin Reed} found the fern.",
    "Tom and Rachel moved to Lisbon in May. They{Tom and Rachel} rented a flat.",
    "Chief Executive Maria Lindqvist said she{Maria Lindqvist} would stay.",
    "Beth left. I had never seen her{Beth} so happy.",
    "Kestrel is a broker. It{Kestrel} starts fast.\n\n```python\nfor it in items:\n    pass\n```",
]


def test_no_name_is_wrong_and_few_pronouns_are_left(general):
    made = wanted = 0
    for markup in TEXTS:
        parts = re.split("[{}]", markup)
        right = {len("".join(parts[:i:2])): parts[i] for i in range(1, len(parts), 2)}
        doc = general("".join(parts[::2]))
        found = {edit.pronoun.end_char: edit.text for edit in resolve_edits(doc)}
        assert found.items() <= right.items(), resolve_text(doc)
        made, wanted = made + len(found), wanted + len(right)
    assert made >= 0.75 * wanted


def test_the_parties_to_a_contract_stay_apart(general):
    doc = general("The Supplier shall indemnify the Buyer and its Affiliates.")
    assert not any("Supplier" in span.text for group in doc.spans.values() for span in group)


@pytest.mark.parametrize("first, second", [("SARAH", "JAMES"), ("Interviewer", "Dr. Roy")])
def test_each_speaker_has_a_cluster(general, first, second):
    doc = general(
        f"{first}: I want to ship.\n{second}: I disagree. My tests fail.\n{first}: I see."
    )
    speakers = [
        token._.coref_cluster.mentions[0].text for token in doc if token.text in ("I", "My")
    ]
    assert speakers == [first, second, second, first]
