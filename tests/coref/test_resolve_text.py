# ruff: noqa: E501, SIM905
import re
import warnings

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span

from spacy_corefner import CorefnerError
from spacy_corefner.coref.offsets import set_clusters
from spacy_corefner.coref.resolve import resolve_edits, resolve_text
from spacy_corefner.records.clusters import write_clusters
from spacy_corefner.records.links import Link, write_links

nlp = spacy.blank("en")


def marked(markup):
    """A Doc from text in which `[1 ...]` is a mention of cluster 1."""
    text, opened, clusters = "", [], {}
    for part in re.split(r"(\[\d |\])", markup):
        if re.fullmatch(r"\[\d ", part):
            opened.append((part, len(text)))
        elif part == "]":
            number, start = opened.pop()
            clusters.setdefault(number, []).append((start, len(text)))
        else:
            text += part
    return set_clusters(nlp(text), clusters.values())


def table(rows):
    return [tuple(row.strip().split(" => ")) for row in rows.splitlines() if row]


POSSESSIVES = """
    [1 Mira] sold [1 her] bike after Tom paid [1 her]. => Mira sold Mira's bike after Tom paid Mira.
    [1 Mira] won. The prize is [1 hers]. => Mira won. The prize is Mira's.
    [1 James] won. The prize is [1 his]. => James won. The prize is James's.
    [1 The cells] lost [1 their] shape. => The cells lost the cells' shape.
    [1 The children] say it is [1 theirs]. => The children say it is the children's.
    [1 The process] hit [1 its] limit. => The process hit the process's limit.
    [1 The United States] sent [1 its] fleet. => The United States sent the United States' fleet.
    [1 Ana and James] sold [1 their] car. => Ana and James sold Ana and James's car.
    [1 Mira's] bike broke as [1 she] rode. => Mira's bike broke as Mira rode.
    [1 The girls'] bus left [1 them]. => The girls' bus left the girls.
    [1 McDonald's] is big. We like [1 it]. => McDonald's is big. We like McDonald's.
    [1 Macy's] cut [1 its] prices. => Macy's cut Macy's prices.
    [1 Harlow Foods] lost [1 its] case. => Harlow Foods lost Harlow Foods' case.
    [1 Mira] can’t find [1 her] key. => Mira can’t find Mira’s key.
"""
CONTRACTIONS = """
    [1 Tom] says [1 he]'s late. => Tom says Tom is late.
    [1 Tom] says [1 he]’s already been there. => Tom says Tom has already been there.
    [1 Tom] says [1 he's] sold the car. => Tom says Tom has sold the car.
    [1 Tom] says it is the best [1 he]'s ever seen. => Tom says it is the best Tom has ever seen.
    [1 Tom] says [1 he]'s just arrived. => Tom says Tom has just arrived.
    [1 The car] is old. [1 It]'s made of tin. => The car is old. The car is made of tin.
    [1 Ana] said [1 she]'d go. => Ana said Ana would go.
    [1 Ana] said [1 she]'d never seen snow. => Ana said Ana had never seen snow.
    [1 Ana] says [1 she]'ll go. => Ana says Ana will go.
    [1 The cells] grew. [1 They]’re alive. => The cells grew. The cells are alive.
    [1 The team] won. [1 They]'re glad. => The team won. The team is glad.
    [1 The team] says [1 they]'ve won. => The team says the team has won.
    [1 Ana and Tom] say [1 they]'ve won. => Ana and Tom say Ana and Tom have won.
"""
CAPITALS = """
    We heated [1 the alloy]. [1 It] cracked. => We heated the alloy. The alloy cracked.
    We heated [1 the alloy.] [1 It] cracked. => We heated the alloy. The alloy cracked.
    [1 A chemist] came. We met [1 her]. => A chemist came. We met a chemist.
    [1 A few cells] died. We saw [1 them]. => A few cells died. We saw a few cells.
    [1 Bees] sting, so avoid [1 them]. => Bees sting, so avoid bees.
    [1 Solar cells] age if we heat [1 them]. => Solar cells age if we heat solar cells.
    [1 Oslo] is cold, but we like [1 it]. => Oslo is cold, but we like Oslo.
    [1 Hope] left, and we miss [1 her]. => Hope left, and we miss Hope.
    I saw [1 The Hague] and liked [1 it]. => I saw The Hague and liked The Hague.
    We made [1 mRNA]. [1 It] decayed. => We made mRNA. mRNA decayed.
    We cut [1 α-quartz]. [1 It] split. => We cut α-quartz. α-quartz split.
    We sued [1 Acme Inc.] and beat [1 it]. => We sued Acme Inc. and beat Acme Inc.
"""
NAMES = """
    Before [1 she] left, [1 the chemist] waved. [1 Lena] was late. => Before Lena left, the chemist waved. Lena was late.
    [1 Lena, a chemist and poet,] said [1 she] won. => Lena, a chemist and poet, said Lena won.
    [1 The chemist, Lena Berg,] said [1 she] won. => The chemist, Lena Berg, said Lena Berg won.
    [1 The alloy that we cast] broke. [1 It] was weak. => The alloy that we cast broke. The alloy was weak.
    [1 The book she wrote] sold. [1 It] was short. => The book she wrote sold. The book was short.
    [1 Samples taken in May] rot. Burn [1 them]. => Samples taken in May rot. Burn samples.
    [1 The mayor of Oslo] spoke. [1 He] left. => The mayor of Oslo spoke. The mayor of Oslo left.
    [1 The old building in Oslo] fell. [1 It] burnt. => The old building in Oslo fell. The old building in Oslo burnt.
    [1 Ana, Tom and Li] came. [1 They] ate. => Ana, Tom and Li came. Ana, Tom and Li ate.
    We use [1 tin oxide (TO)]. [1 It] works. => We use tin oxide (TO). Tin oxide works.
    We use [1 tin oxide (TO) films]. [1 They] work. => We use tin oxide (TO) films. Tin oxide (TO) films work.
    Take [1 the map $f(x, y)$]. [1 It] is flat. => Take the map $f(x, y)$. The map $f(x, y)$ is flat.
    [1 Marsh] said [1 she] won. Ask [1 Edda Marsh]. => Marsh said Edda Marsh won. Ask Edda Marsh.
    [1 Omar] called [2 [1 his] lawyer]. [2 She] agreed. => Omar called Omar's lawyer. Omar's lawyer agreed.
    [1 Omar] sat. [2 [1 His] dog] bit [3 [2 its] toy]. [3 It] tore. => Omar sat. Omar's dog bit Omar's dog's toy. Omar's dog's toy tore.
    [1 The girl with [1 her] dog] ran. [1 She] fell. => The girl with her dog ran. The girl fell.
    We grew [1 40 cells]. Half of [1 them] died. => We grew 40 cells. Half of the 40 cells died.
    We cut [1 a cake] and ate all of [1 it]. => We cut a cake and ate all of the cake.
    We grew [1 cells] and took care of [1 them]. => We grew cells and took care of cells.
    "[1 My dog] is ill," said Ana. "[1 It] ate tin." => "My dog is ill," said Ana. "My dog ate tin."
    [1 Most Irish farms] grew. Buy [1 them]. => Most Irish farms grew. Buy most Irish farms.
"""


@pytest.mark.parametrize("markup, right", table(POSSESSIVES + CONTRACTIONS + CAPITALS + NAMES))
def test_pronouns_become_names(markup, right):
    assert resolve_text(marked(markup)) == right


@pytest.mark.parametrize(
    "right",
    [
        "We gave X the key.",
        "We gave X flowers.",
        "We gave X's keys to Tom.",
        "We saw X yesterday.",
        "We saw X last week.",
        "We read X's last book.",
        "We made X laugh.",
        "We made X's bed.",
        "We made X's point.",
        "We heard X cry.",
        "We saw X's face.",
        "We sent X letters.",
        "We saw X running.",
        "We drove X home.",
        "We sold X's home.",
        "We paid X back.",
        "We rubbed X's back.",
        "We thanked X warmly.",
        "We met X's family.",
        "We saw X's newly built house.",
        "We met X's in-laws.",
        "We met X and Tom.",
        "We met X's two sons.",
        'We read X\'s "Poems" aloud.',
        "We found X's\nkeys.",
        "Those who knew X agreed.",
        "We told X not to go.",
        "We told X Tom had called.",
        "We told X's mother.",
        "We like X very much.",
    ],
)
def test_her_is_an_object_or_a_possessive(right):
    markup = "[1 Mira] came. " + re.sub(r"X('s)?", "[1 her]", right)
    assert resolve_text(marked(markup)) == "Mira came. " + right.replace("X", "Mira")


def test_a_tag_settles_her():
    doc = marked("[1 Mira] came. We saw [1 her] duck.")
    before = doc.to_bytes()
    assert resolve_text(doc).endswith("Mira's duck.") and doc.to_bytes() == before
    doc[5].tag_ = "PRP"
    assert resolve_text(doc).endswith("Mira duck.")


@pytest.mark.parametrize(
    "markup",
    [
        "",
        " \n ",
        "[1 It]",
        "Two  spaces,  no clusters.\n",
        '"[1 I] lost [1 my] keys," someone said.',
        '"[1 I] won," said [1 Mira] to [1 herself].',
        "[1 She] lost [1 her] keys.",
        "[1 Someone] lost [1 his] keys.",
        "[1 Every student] lost [1 his] pen.",
        "[1 A student] may bring [1 his] or [1 her] pen.",
        "[1 Information technology], or [1 IT], grew.",
        "We cooled [1 helium] and then [1 He] froze.",
        "Sales [1 dropped]. [1 It] hurt.",
        "[1 [2 His] client] met [2 [1 her] lawyer].",
        "[1 [1 His] own boss] left.",
        '"[1 My dog] is ill," said Ana. [1 It] had eaten tin.',
        "Ana: [1 My order] is late.\nTom: I will find [1 it].",
        "[1 Kestrel] runs.\n```\nfor [1 it] in items:\n```",
        "[1 Kestrel] runs.\n~~~js\nlet a = [1 it] + 1",
        "[1 Kestrel] runs.\n\n    for [1 it] in items:\n        show( [1 it] )\n",
        "[1 Kestrel] runs.\n>>> print [1 it]",
        "[1 Kestrel] has `for [1 it] in items` and <code> [1 it] </code>.",
    ],
)
def test_what_stays(markup):
    doc = marked(markup)
    assert resolve_text(doc) == doc.text


def test_a_name_loses_its_hard_wrap_and_the_text_keeps_it():
    doc = marked("We cast  [1 the new\n  alloy].\n[1 It]  cracked.\n")
    assert resolve_text(doc) == "We cast  the new\n  alloy.\nThe new alloy  cracked.\n"


WORDS = "she her His it 's they 're Mira the a cells , . ( ) \" ' - and of who that \n $x$ 7".split(
    " "
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=16),
    st.lists(st.lists(st.tuples(st.integers(0, 15), st.integers(1, 5)), max_size=4), max_size=4),
)
def test_any_clusters_change_only_pronouns(words, clusters):
    doc = nlp(" ".join(words))
    bounds = [[(a, min(a + n, len(doc))) for a, n in c if a < len(doc)] for c in clusters]
    write_clusters(doc, bounds)
    rest = iter(resolve_text(doc))
    assert re.sub(r" \[.*?\]", "", resolve_text(doc, brackets=True, descriptions=True)) == doc.text
    kept = (t for t in doc if t.lower_ not in ("she", "her", "his", "it", "they", "'s", "'re"))
    assert all(char in rest for token in kept for char in token.text)
    for token in doc:
        cluster = token._.coref_cluster
        assert cluster is None or cluster.main in cluster.mentions


@pytest.mark.parametrize(
    "mention, pronoun, name",
    [
        ("Chief Executive Maria Lindqvist", "she", "Maria Lindqvist"),
        ("Prime Minister Jan de Vries", "he", "Jan de Vries"),
        ("Secretary of State Ana Roy", "she", "Ana Roy"),
        ("the singer and actor Rose Hill", "she", "Rose Hill"),
        ("Senator Whitfield", "she", "Whitfield"),
        ("Dr. Ana Roy", "she", "Ana Roy"),
        ("Mrs. Smith", "she", "Mrs. Smith"),
        ("the young Queen Anne", "she", "Queen Anne"),
        ("Mary Ann Evans", "she", "Mary Ann Evans"),
        ("Martin Luther King", "he", "Martin Luther King"),
        ("the Prime Minister", "he", "the Prime Minister"),
        ("the wife of President Roy", "she", "the wife of President Roy"),
        ("General Motors", "it", "General Motors"),
        ("Captain Ada Finch and botanist Sir Colin Reed", "they", "Ada Finch and Colin Reed"),
    ],
)
def test_a_name_goes_without_its_titles(mention, pronoun, name):
    (edit,) = resolve_edits(marked(f"We met [1 {mention}] before [1 {pronoun}] left."))
    assert edit.text == name


def test_entities_show_where_a_name_starts():
    doc = marked(
        "We met [1 the carmaker Volvo] and [2 Oslo Ballet star Wei Lin]. [1 It] paid [2 her]."
    )
    doc.ents = [Span(doc, 4, 5, "ORG"), Span(doc, 9, 11, "PER")]
    assert [edit.text for edit in resolve_edits(doc)] == ["Volvo", "Wei Lin"]


def test_indented_prose_and_quotation_marks_are_no_code():
    doc = marked("[1 Tom] came.\n\n    [1 He] said `hello' and [1 he] said `bye'.")
    assert [edit.text for edit in resolve_edits(doc)] == ["Tom", "Tom"]


STORY = "[1 Acme] hired [2 Ana Roy]. [2 She]'s glad. [1 The company]'s staff like [2 her] ideas."


def test_edits_brackets_and_descriptions():
    doc = marked(STORY)
    assert [(e.pronoun.text, e.antecedent.text, e.text, e.score) for e in resolve_edits(doc)] == [
        ("She's", "Ana Roy", "Ana Roy is", 1.0),
        ("her", "Ana Roy", "Ana Roy's", 1.0),
    ]
    assert resolve_text(doc, descriptions=True).endswith("Acme's staff like Ana Roy's ideas.")
    assert resolve_text(doc, descriptions=True, brackets=True).endswith(
        "She's [Ana Roy] glad. The company [Acme]'s staff like her [Ana Roy's] ideas."
    )


@pytest.mark.parametrize(
    "markup",
    [
        "[1 Ana Roy], [1 the chemist], left.",
        "[1 Ana Roy] is [1 the chemist].",
        "[1 Acme] grew. [1 The firm that we sued] paid.",
        "[1 A pump] broke. [1 The pump] leaked.",
    ],
)
def test_descriptions_that_stay(markup):
    assert resolve_edits(marked(markup), descriptions=True) == []


def test_chunks_add_up_to_the_whole_and_follow_new_clusters():
    doc = marked(STORY)
    for cut in range(len(doc)):
        if doc[cut].text != "'s":
            space = doc[cut - 1].whitespace_ if cut else ""
            assert resolve_text(doc[:cut]) + space + resolve_text(doc[cut:]) == resolve_text(doc)
    assert resolve_text(doc[5:9]) == "Ana Roy is glad."
    assert resolve_text(set_clusters(doc, [[(0, 4), (20, 23)]])[5:9]) == "Acme is glad."


def with_links(markup, *probabilities):
    """As `coref_resolver` leaves a Doc: each mention has a link to the one before it."""
    doc = marked(markup)
    spans = [(span.start_char, span.end_char) for span in doc.spans["coref_clusters_1"]]
    write_links(
        doc, (Link(b, [(a, p)]) for a, b, p in zip(spans, spans[1:], probabilities, strict=False))
    )
    return doc


def test_doubt_adds_up_along_links_and_the_threshold_cuts_it_off():
    doc = with_links("[1 Tom] sat. [1 He] ate. [1 He] read. [1 He] left.", 0.99, 0.45, 0.99)
    scores = [edit.score for edit in resolve_edits(doc, threshold=0)]
    assert 1 > scores[0] > 0.85 > 0.6 > scores[1] > scores[2] > 0
    assert resolve_text(doc) == "Tom sat. Tom ate. He read. He left."
    assert resolve_text(doc, threshold=scores[1]) == "Tom sat. Tom ate. Tom read. He left."
    assert resolve_text(doc, threshold=1) == doc.text


def test_a_sure_description_is_written_and_not_a_doubtful_name():
    markup = "[1 Acme] grew. [1 The bank] said [1 it] won."
    assert resolve_text(with_links(markup, 0.5, 0.99)).endswith("said the bank won.")
    assert resolve_text(with_links(markup, 0.99, 0.99)).endswith("said Acme won.")
    later = with_links("Before [1 he] left, [1 Tom] ate.", 0.99)
    assert resolve_text(later) == "Before Tom left, Tom ate."


def test_doubt_survives_storing_joining_and_merging_but_not_new_clusters():
    doc = with_links("[1 Tom Lee] sat. [1 He] ate. [1 He] left.", 0.99, 0.45)
    right = "Tom Lee sat. Tom Lee ate. He left."
    (stored,) = (
        DocBin().from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    )
    assert resolve_text(stored) == right
    assert resolve_text(Doc(nlp.vocab).from_json(doc.to_json(["corefner"]))) == right
    joined = Doc.from_docs([doc, stored])
    with joined.retokenize() as retokenizer:
        retokenizer.merge(joined[0:2])
    assert resolve_text(joined) == f"{right} {right}"
    assert resolve_text(set_clusters(doc, [[(0, 7), (21, 23)]])).endswith("He ate. Tom Lee left.")


def test_another_resolvers_scores_count_only_against_a_given_threshold():
    doc = set_clusters(nlp("Tom sat. He ate."), [[(0, 3), (9, 11)]], scores=[0.3])
    assert [edit.score for edit in resolve_edits(doc)] == [0.3]
    assert resolve_edits(doc, threshold=0.5) == []
    for bad in (1.5, -1, "high", float("nan")):
        with pytest.raises(CorefnerError, match="threshold must be a number from 0 to 1"):
            resolve_text(doc, threshold=bad)
    with pytest.raises(TypeError, match="a Doc or a Span"):
        resolve_text("Tom sat.")


def test_one_warning_if_no_resolver_ran():
    bare = spacy.blank("en")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        resolve_text(set_clusters(bare("It rains."), []))
        assert not caught
        assert [resolve_text(bare("Tom sat. He ate.")) for _ in range(2)] == [
            "Tom sat. He ate."
        ] * 2
    assert ["coref_resolver" in str(warning.message) for warning in caught] == [True]
    assert caught[0].filename == __file__


def test_plain_names_and_pronouns_need_no_model(monkeypatch):
    monkeypatch.setattr("spacy_corefner.models.grammar.read_aside", None)
    doc = marked("[1 Tom Lee] sold [2 the car]. [1 He] hated [2 it].")
    assert resolve_text(doc) == "Tom Lee sold the car. Tom Lee hated the car."
