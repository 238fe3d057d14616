import json
import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest
import spacy

from spacy_corefner import cli
from spacy_corefner.pages.mistakes import error_page
from spacy_corefner.records.record import Entity, Record
from spacy_corefner.scoring.evaluation import (
    coreference_mistakes,
    entity_mistakes,
    judge_pronouns,
    score_pairs,
)


def marked(text):
    """A record from text whose mentions are written [1 like this], with their cluster's number."""
    plain, clusters = "", {}
    for before, number, words in re.findall(r"([^\[]*)(?:\[(\d) ([^\]]*)\])?", text):
        plain += before + words
        if number:
            clusters.setdefault(number, []).append((len(plain) - len(words), len(plain)))
    return Record(plain, clusters=list(clusters.values()))


GOLD = marked("[1 Old Mira] met [2 Lena]. [1 She] gave [2 her] [3 a pen], and [3 it] leaked.")


@pytest.mark.parametrize(
    ("predicted", "outcomes"),
    [
        ("Old [1 Mira] met [2 Lena]. [1 She] gave [2 her] a [3 pen], and [3 it] leaked.", "rrr"),
        ("[1 Old Mira] met [2 Lena]. [2 She] gave [1 her] a pen, and it leaked.", "wwu"),
        ("[1 Old Mira] met [1 Lena]. [1 She] gave [1 her] a pen, and [4 it] leaked.", "wru"),
        ("Old Mira met Lena. [1 She] gave [1 her] a pen, and it leaked.", "uuu"),
        ("Old Mira met Lena. [1 She] gave her [1 a pen], and [1 it] leaked.", "wur"),
    ],
)
def test_a_pronoun_is_judged_by_the_head_of_its_nearest_full_mention(predicted, outcomes):
    assert "".join(p.outcome[0] for p in judge_pronouns(GOLD, marked(predicted))) == outcomes


def test_only_third_persons_after_a_full_mention_are_judged():
    gold = marked("[1 She] and [1 Ana] say [1 I] like [2 the US]; [2 US] and [2 its] art.")
    assert [gold.text[slice(*p.span)] for p in judge_pronouns(gold, gold)] == ["its"]


def test_inconsistency_counts_pairs_of_one_text_and_label():
    text = "Oslo Oslo Oslo Oslo Rome Rome"
    labels = ["LOC", "LOC", "LOC", "ORG", "LOC", "LOC"]
    gold = [Entity(5 * i, 5 * i + 4, label) for i, label in enumerate(labels)]
    # One Oslo differs from the two others. Both Romes are missed, which is wrong but alike.
    found = [Entity(0, 4, "ORG"), Entity(5, 9, "ORG"), Entity(10, 19, "ORG")]
    scores = score_pairs([(Record(text, ents=gold), Record(text, ents=found))])["entities"]
    assert (scores["pairs"], scores["inconsistency"]) == (4, 0.5)


def test_singletons_count_on_neither_side():
    gold, predicted = marked("[1 a] [1 b] [2 c] d"), marked("[1 a] [1 b] c [2 d]")
    scores = score_pairs([(gold, predicted)])
    assert scores["coreference"]["conll"]["fscore"] == 1
    assert scores["entities"] is None


def test_domains_and_documents_without_a_prediction_or_without_gold():
    news, bio = replace(GOLD, domain="news"), replace(GOLD, domain="bio")
    bare = Record(GOLD.text)
    scores = score_pairs([(news, GOLD), (bio, bare), (bare, GOLD)])
    assert (scores["documents"], scores["coreference"]["documents"]) == (3, 2)
    assert scores["coreference"]["muc"] == pytest.approx(
        {"precision": 1, "recall": 0.5, "fscore": 2 / 3}
    )
    assert scores["pronouns"]["he_she"] == {"count": 4, "right": 0.5, "wrong": 0, "unlinked": 0.5}
    by_domain = {k: v["coreference"]["conll"]["fscore"] for k, v in scores["domains"].items()}
    assert by_domain == {"bio": 0, "news": 1}


def kinds(record, mistakes):
    return sorted((record.text[slice(*mistake.span)], mistake.kind) for mistake in mistakes)


def test_each_kind_of_mistake():
    gold = marked("[1 a] [1 b] [2 c] [2 d] [2 e] f [1 it]")
    predicted = marked("[1 a] [1 b] [1 c] [2 d] e [2 f] [2 it]")
    assert kinds(gold, coreference_mistakes(gold, predicted)) == [
        ("c", "wrong link"),
        ("d", "missed link"),
        ("e", "missed mention"),
        ("f", "spurious mention"),
        ("it", "wrong pronoun"),
    ]
    gold.ents = [Entity(0, 1, "X"), Entity(2, 3, "X"), Entity(4, 5, "X"), Entity(8, 9, "X")]
    predicted.ents = [Entity(0, 1, "X", 0.5), Entity(2, 3, "Y"), Entity(4, 7, "X")]
    predicted.ents.append(Entity(10, 11, "X"))
    assert kinds(gold, entity_mistakes(gold, predicted)) == [
        ("b", "wrong label"),
        ("c", "wrong bounds"),
        ("e", "missed entity"),
        ("f", "spurious entity"),
    ]


def test_the_page_shows_markup_as_text():
    gold = marked("<img src=x> [1 <script>] & [1 it]\0")
    gold = replace(gold, id="<b>", domain="<i>", ents=[Entity(0, 4, "<u>")])
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed(error_page([(gold, replace(gold, ents=[], clusters=[]))], "<s>"))
    assert not {"img", "script", "b", "i", "u", "s"} & set(tags)
    assert "<img src=x> <script> & it\ufffd" in "".join(texts)


@pytest.fixture(scope="module")
def ruler(tmp_path_factory):
    nlp = spacy.blank("en")
    patterns = [{"label": "Material", "pattern": word} for word in ("Zinc", "wires", "Tin")]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    folder = tmp_path_factory.mktemp("ruler")
    nlp.to_disk(folder)
    return str(folder)


def test_the_command_runs_a_pipeline_on_the_raw_text(ruler, tmp_path, capsys):
    ents = [{"start": 0, "end": 4, "label": "Material"}, {"start": 9, "end": 14, "label": "Data"}]
    records = [
        {"text": "Zinc nanowires", "domain": "a", "ents": ents, "clusters": []},
        {"text": "Tin", "domain": "b", "ents": []},
    ]
    corpus, output, page = tmp_path / "gold.jsonl", tmp_path / "s.json", tmp_path / "e.html"
    corpus.write_text("\n".join(map(json.dumps, records)))
    command = ["evaluate", str(corpus), "--model", ruler, "-o", str(output), "--errors", str(page)]
    assert cli.main(command) == 0
    scores = json.loads(output.read_text())
    assert (scores["entities"]["fscore"], scores["coreference"]) == (0.5, None)
    assert scores["entities"]["labels"]["Material"]["predicted"] == 2
    assert re.search(r"Material +50.0 +100.0 +66.7 +1\b", capsys.readouterr().out)
    assert "nano<mark>wires</mark>" in page.read_text("utf-8")


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"text": "Zinc"}, "found no gold entities or clusters"),
        ({"text": "Zinc", "clusters": []}, "predicts nothing that"),
    ],
)
def test_nothing_to_score_is_an_error(ruler, tmp_path, capsys, record, message):
    corpus = tmp_path / "gold.jsonl"
    corpus.write_text(json.dumps(record))
    assert cli.main(["evaluate", str(corpus), "--model", ruler, "-o", f"{tmp_path}/s.json"]) == 1
    assert message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [corpus]


def test_a_skipped_record_shows_in_the_scores_and_the_status(tmp_path, capsys):
    corpus = tmp_path / "gold.jsonl"
    corpus.write_text(json.dumps({"text": GOLD.text, "clusters": GOLD.clusters}) + "\n{")
    assert cli.main(["evaluate", str(corpus), "--model", "none"]) == 1
    out = capsys.readouterr().out
    assert "(1 skipped)" in out
    assert re.search(r"he, she +100.0 +0.0 +0.0 +2", out)
