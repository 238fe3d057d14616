"""Which paper is which: no paper is lost, and none is stored twice."""

import random
import shutil
from pathlib import Path

import pytest

LONG = (
    "We cast twelve bars of a tin alloy and bent each one until it broke, at five temperatures. "
    "The cold bars broke first, and their cracks followed the borders of the grains."
)
ROWS = "id,title,doi,abstract"


@pytest.fixture
def add(desk, run):
    """Write files, build them into one graph, and return the stored texts by id."""

    def build(*files, status=0):
        for name, *lines in files:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text("\n".join(lines) + "\n", "utf-8")
        names = (file[0] for file in files)
        build.said = run(
            "build", *names, "-o", "g.duckdb", "--model=none", "--merge=rule", status=status
        )
        return dict(desk.query("SELECT id, text FROM documents"))

    return build


TWO_PAPERS = {
    "a row number": (ROWS, "1,Zinc,10.1/a,Zinc melts.", "1,Mice,10.1/b,Mice sleep."),
    "a row number, and no DOI": (ROWS, "1,Zinc,,Zinc melts.", "1,Mice,,Mice sleep."),
    "a row number alone": ("id,abstract", "1,We study zinc here.", "1,We study mice here."),
    "a row and a title": (ROWS, "1,Editorial,,Welcome back.", "1,Editorial,,We thank all."),
    "a book's DOI": ("title,doi,abstract", "Part I,10.1/b,Owls hear.", "Part II,10.1/b,Bats fly."),
    "a generic title": (
        "title,abstract",
        "Editorial,Here we look at zinc.",
        "Editorial,Here we look at tin.",
    ),
    "all but the DOI": ("title,doi,abstract", f'Tin,10.1/pre,"{LONG}"', f'Tin,10.1/pub,"{LONG}"'),
    "all but the year": (
        "title,year,abstract",
        "Preface,2019,Welcome.",
        "Preface,2020,Welcome. Again.",
    ),
    "all but a service's id": ("title,pmid,abstract", "Tin 2010,1,Talks.", "Tin 2010,2,Talks."),
    "a paper's DOI": (ROWS, "intro,Tin,10.1/p,It starts.", "methods,Tin,10.1/p,It goes on."),
    "a paper's DOI alone": ("id,doi,abstract", "intro,10.1/p,It starts.", "end,10.1/p,It ends."),
}


@pytest.mark.parametrize("way", ["one file", "one run", "two runs", "one name"])
@pytest.mark.parametrize("shared", TWO_PAPERS)
def test_different_papers_stay_apart(add, shared, way):
    header, first, second = TWO_PAPERS[shared]
    a, b = ("a/x.csv", header, first), ("b/x.csv" if way == "one name" else "b.csv", header, second)
    runs = {"one file": [[(*a, second)]], "one run": [[a, b]]}.get(way, [[a], [b]])
    texts = [add(*files) for files in runs][-1]
    assert len(texts) == 2
    assert add(*runs[-1]) == texts and "added" not in add.said and "replaced" not in add.said


ONE_PAPER = {
    "DOI and title": ("Zinc,10.1/Z,,,Zinc melts.", "ZINC.,doi:10.1/z,,,Truncated"),
    "DOI and text": (f'γ-Tin,10.1/t,,,"{LONG}"', f'gamma-Tin,10.1/t,,,"© 2020 Fen. {LONG}"'),
    "title and text": ("Tin,,2020,,Tin bends. © 2020 Fen", "Tin,10.1/t,2020,,Tin bends."),
    "title and text as": (
        f'Bending bars of β-Sn<sub>2</sub> in the café cold,,2019,7,"{LONG} © Fen"',
        f'"Bending Bars of β-Sn2, in the Cafe Cold",,2020,,"AIM: {LONG.replace("five", "5")}"',
    ),
    "id as": ("Tin,,,7,Tin bends.", "Tin,,,7,Truncated"),
}


@pytest.mark.parametrize("way", ["one run", "two runs"])
@pytest.mark.parametrize("reason", ONE_PAPER)
def test_the_first_export_of_a_paper_stays(add, reason, way):
    header = "title,doi,year,pmid,abstract"
    a, b = (
        (f"{n}/scopus.csv", header, row) for n, row in zip("ab", ONE_PAPER[reason], strict=True)
    )
    for _ in range(2):
        [text] = (add(a, b) if way == "one run" else add(a) and add(b)).values()
        assert text in a[2] and 'b/scopus.csv:2: left out "' in add.said
        assert f"the same {reason}" in add.said and "this one instead" in add.said


@pytest.mark.parametrize(
    ("header", "before", "after"),
    [
        (ROWS, "1,Zinc,,Zinc melts.", "1,Zinc,,Wholly new."),
        (ROWS, "1,Zink,,Zinc melts.", "1,Zinc,,Zinc melts!"),
        (ROWS, "1,Zinc,10.1/x,Zinc melts.", "1,Zinc,10.1/z,Zinc melts!"),
        (ROWS, "1,,,Zinc melts.", "1,,,Wholly new."),
        (ROWS, "z,,,Zinc melts.", "z,,,Wholly new."),
        (ROWS, ",Zinc,10.1/z,Zinc melts.", ",Zinc,10.1/z,Wholly new."),
        (ROWS, ",Zinc,,Zinc melts.", ",Zinc,,Zinc melts. It flows."),
    ],
)
def test_an_edited_file_replaces_its_paper(add, header, before, after):
    add(("a.csv", header, before, "2,Tin,,Tin bends."))
    texts = add(("a.csv", header, after, "2,Tin,,Tin bends."))
    assert sorted(texts.values()) == sorted([after.split(",")[-1], "Tin bends."])
    assert "1 replaced, 1 unchanged" in add.said


@pytest.mark.parametrize("row", ["{0},Paper {1},,On {1}.", "{0},,,{1}."])
def test_a_new_export_saved_over_the_old_one_adds_its_papers(add, row):
    for names in (["zinc", "tin"], ["mice", "rats"]):
        texts = add(("savedrecs.csv", ROWS, *(row.format(*each) for each in enumerate(names))))
    assert len(texts) == 4 and "the id '0' belongs to another paper" in add.said


@pytest.mark.parametrize("row", ["{0},Paper {1},,On {1}.", "{0},,,{1}.", ",{1},10.1/book,On {1}."])
def test_rows_may_be_sorted_and_numbered_again(add, row):
    rng, names = random.Random(0), ["zinc", "tin"]
    for new in ("iron", "lead", "gold"):
        names = rng.sample([*names, new], len(names) + 1)
        rows = [row.format(*each) for each in enumerate(names)]
        texts = add(("a.csv", ROWS, *rows))
        assert sorted(texts.values()) == sorted(each.split(",")[-1] for each in rows)
        assert add(("a.csv", ROWS, *rows)) == texts and f": {len(rows)} unchanged" in add.said


def test_a_file_that_has_moved_can_still_be_edited(add):
    add(("old/a.csv", ROWS, ",Zinc,10.1/z,Zinc melts."))
    shutil.rmtree("old")
    add(("new/a.csv", ROWS, ",Zinc,10.1/z,Zinc melts."))
    assert add(("new/a.csv", ROWS, ",Zinc,10.1/z,Wholly new.")) == {"10.1/z": "Wholly new."}


def test_a_name_is_one_document_in_any_file_unless_its_fields_deny_it(add):
    add(("a.csv", ROWS, "d1,,,Zinc melts.", "d2,Tin,,Tin bends."))
    texts = add(("b.csv", ROWS, "d1,,,Wholly new.", "d2,Mice,,Mice sleep."))
    assert (len(texts), texts["d1"], texts["d2"]) == (3, "Wholly new.", "Tin bends.")
    assert "replaces another text with the id 'd1'" in add.said


@pytest.mark.parametrize(("first", "second"), [("", "Mice"), ("Zinc", "")])
def test_a_replacement_is_told_unless_both_have_the_title(add, first, second):
    add(("a.csv", ROWS, f"d1,{first},,Zinc melts."))
    assert add(("b.csv", ROWS, f"d1,{second},,Mice sleep.")) == {"d1": "Mice sleep."}
    assert "b.csv:2" in add.said and "replaces another text with the id 'd1'" in add.said


def test_a_doi_removes_all_that_share_it(add, desk, run):
    add(("a.csv", ROWS, "a,,10.1/p,It starts.", "b,,10.1/p,It ends.", "c,,,Another."))
    assert "removed 2" in run("remove", "g.duckdb", "10.1/P")
    assert desk.query("SELECT id FROM documents") == [("c",)]


@pytest.mark.parametrize(
    ("runs", "count"),
    [
        ("ids/a.csv ids/b.csv", 4),
        ("sections.jsonl", 3),
        ("shared_doi.csv", 2),
        ("samename/chem samename/bio", 2),
        ("twice", 2),
        ("twice/wos.txt twice/scopus.csv", 2),
    ],
)
def test_the_collected_cases(desk, run, shared_assets, runs, count):
    for name in runs.split() * 2:
        path = shared_assets.parent / "cases" / "identity" / name
        run("build", path, "-o", "g.duckdb", "--model=none", "--merge=rule")
    texts = desk.query("SELECT text FROM documents")
    assert len(texts) == count and ("Truncated",) not in texts
