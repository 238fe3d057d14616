"""`corefner` itself, `annotate` and its workers."""

import gzip
import io
import json
import os
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
import spacy
from spacy.language import Language
from spacy.tokens import DocBin

from spacy_corefner.build import jobs as annotator
from spacy_corefner.cli import main
from spacy_corefner.cli.console import print_table

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
ALLOY = {
    "id": "a",
    "title": "Casting",
    "text": "We heated the alloy. It cracked.",
    "ents": [{"start": 14, "end": 19, "label": "Material", "score": 0.5}],
    "clusters": [[[10, 19], [21, 23]]],
    "year": 2020,
}


@pytest.fixture(scope="module")
def ruler(tmp_path_factory):
    """A saved pipeline that finds entities, and has no concept_collapser."""
    nlp = spacy.blank("en")
    nlp.meta.update(name="ruler", version="1.2.3")
    names = ["graphene oxide", "random forest", "x-ray diffraction"]
    nlp.add_pipe("entity_ruler", config={"phrase_matcher_attr": "LOWER"}).add_patterns(
        [{"label": "Thing", "pattern": name} for name in names]
    )
    folder = tmp_path_factory.mktemp("ruler")
    nlp.to_disk(folder)
    return str(folder)


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(*records, name="in.jsonl"):
    lines = [each if isinstance(each, str) else json.dumps(each) for each in records]
    Path(name).write_text("\n".join(lines) + "\n")
    return name


def files():
    return sorted(path.name for path in Path().iterdir())


def parse(text):
    return [json.loads(line) for line in text.splitlines()]


def test_help_version_and_wrong_usage(capsys):
    assert main(["--help"]) == 0
    assert "corefner build papers/" in capsys.readouterr().out
    assert main(["--version"]) == 0
    assert capsys.readouterr().out.startswith("corefner 0.")
    assert main([]) == 2
    assert main(["annotate", write(ALLOY), "-o", "out.csv"]) == 2
    assert main(["annotate", "in.jsonl", "--workers", "0"]) == 2
    assert main(["build", "in.jsonl"]) == 2


def test_help_stats_and_export_import_neither_spacy_nor_torch():
    assert main(["build", write(ALLOY), "-o", "g", "--model", "none"]) == 0
    script = """
import sys
from spacy_corefner.cli import main
assert main(["--help"]) == main(["stats", "g"]) == main(["export", "g", "-o", "c.jsonl"]) == 0
assert not {"spacy", "torch"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


def test_closed_pipe_ends_quietly():
    assert main(["build", write(ALLOY), "-o", "g", "--model", "none"]) == 0
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "spacy_corefner", "stats", "g"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_model_none_keeps_the_record_and_derives_concepts(capsys):
    assert main(["annotate", write(ALLOY), "--model", "none", "--resolve"]) == 0
    [record] = parse(capsys.readouterr().out)
    [concept] = record.pop("concepts")
    assert (concept["name"], concept["label"], len(concept["mentions"])) == ("alloy", "Material", 2)
    assert record == {
        **ALLOY,
        "domain": "in",
        "resolved": "We heated the alloy. The alloy cracked.",
    }


def test_offsets_inside_tokens_come_back_exactly(capsys):
    given = {
        "text": "😀 nanotubes  and  tubes ",
        "ents": [{"start": 6, "end": 11, "label": "M"}, {"start": 17, "end": 24, "label": "M"}],
        "clusters": [[[18, 22], [3, 10]]],
    }
    assert main(["annotate", write(given), "--model", "none"]) == 0
    [record] = parse(capsys.readouterr().out)
    assert {key: record[key] for key in given} == given


def test_a_pipeline_without_a_collapser_yields_concepts(ruler, capsys):
    stale = {"text": "Hot graphene oxide.", "ents": [{"start": 0, "end": 3, "label": "Old"}]}
    assert main(["annotate", write(stale, {"text": ""}, {"text": " "}), "--model", ruler]) == 0
    first, *blank = parse(capsys.readouterr().out)
    assert first["ents"] == [{"start": 4, "end": 18, "label": "Thing"}]
    assert [concept["name"] for concept in first["concepts"]] == ["graphene oxide"]
    assert [(each["ents"], each["clusters"], each["concepts"]) for each in blank] == [
        ([], [], [])
    ] * 2


def test_an_installed_package_is_a_model(ruler, monkeypatch, capsys):
    info = Path("site/en_ruler-1.2.3.dist-info")
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: en_ruler\nVersion: 1.2.3\n")
    (info / "entry_points.txt").write_text("[spacy_models]\nen_ruler = en_ruler\n")
    code = f"import spacy\ndef load(**overrides): return spacy.load({ruler!r})"
    Path("site/en_ruler.py").write_text(code)
    monkeypatch.syspath_prepend(Path("site").absolute())
    assert main(["annotate", write({"text": "A random forest."}), "--model", "en_ruler"]) == 0
    assert parse(capsys.readouterr().out)[0]["concepts"][0]["name"] == "random forest"


def test_spacy_output_reads_back_as_the_same_records(capsys):
    source = write(ALLOY, {"id": "b", "text": "Nothing."})
    assert main(["annotate", source, "--model", "none", "--resolve", "-o", "out.jsonl"]) == 0
    assert main(["annotate", source, "--model", "none", "--resolve", "-o", "out.spacy"]) == 0
    assert main(["annotate", "out.spacy", "--model", "none"]) == 0
    assert parse(capsys.readouterr().out) == parse(Path("out.jsonl").read_text())
    doc, _ = DocBin().from_disk("out.spacy").get_docs(spacy.blank("en").vocab)
    assert [concept.name for concept in doc._.concepts] == ["alloy"]


def test_bad_and_long_records_are_reported_and_the_rest_goes_on(capsys):
    source = write({"id": "1", "text": "ok"}, "{broken", {"text": "x" * 41}, ALLOY)
    assert main(["annotate", source, "--model", "none", "--max-length", "40"]) == 1
    out, err = capsys.readouterr()
    assert [record["id"] for record in parse(out)] == ["1", "a"]
    broken, long = err.splitlines()
    assert "in.jsonl:2: " in broken
    assert "in.jsonl:3: " in long and "--max-length 41" in long


EXPORT = "Title,DOI,Abstract\nA,10.1/a,Zinc melts.\nB,,\nA,doi:10.1/A,Zinc melts!\nC,,Tin cries.\n"


def test_what_is_left_out_is_counted_and_is_no_error(capsys):
    Path("metals.csv").write_text(EXPORT)
    assert main(["annotate", "metals.csv", "--model", "none"]) == 0
    out, err = capsys.readouterr()
    assert [(r["title"], r.get("doi"), r["domain"]) for r in parse(out)] == [
        ("A", "10.1/a", "metals"),
        ("C", None, "metals"),
    ]
    assert err.splitlines() == [
        'corefner: metals.csv:4: left out "A", which has the same DOI and text as metals.csv:2; '
        "to keep this one instead, give it first, and to keep both, give each a DOI of its own",
        "corefner: left out 1 record with no abstract (first at metals.csv:3)",
        "corefner: left out 1 duplicate record (first at metals.csv:4)",
    ]


@pytest.mark.parametrize("kind", ["gzip", "spacy", "text"])
def test_stdin(kind, monkeypatch, capsys):
    assert main(["convert", write({"text": "Zinc melts."}), "-o", "a.spacy"]) == 0
    capsys.readouterr()
    data = {"gzip": gzip.compress(EXPORT.encode()), "spacy": Path("a.spacy").read_bytes()}
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data.get(kind, b"Zinc melts."))))
    assert main(["annotate", "-", "--model", "none"]) == 0
    assert parse(capsys.readouterr().out)[0]["text"] == "Zinc melts."


def test_reading_flags(capsys):
    Path("a.dat").write_bytes("k~body\n7~Мир\n".encode("cp1251"))
    flags = ["--format", "csv", "--separator", "~", "--text-field", "body", "--id-field", "k"]
    assert main(["annotate", "a.dat", "--model", "none", *flags, "--encoding", "cp1251"]) == 0
    assert [(r["id"], r["text"]) for r in parse(capsys.readouterr().out)] == [("7", "Мир")]
    assert main(["annotate", "a.dat", "--encoding", "zip"]) == 2
    assert main(["annotate", "a.dat", "--separator", ";;"]) == 2


def test_a_graph_in_the_input_folder_is_no_input():
    write(ALLOY)
    for _ in range(2):
        assert main(["build", ".", "-o", "graph", "--model", "none"]) == 0


@Language.component("fails_on_cue")
def fails_on_cue(doc):
    if doc.text == "fail":
        raise IndexError("no\nluck")
    if doc.text == "interrupt":
        raise KeyboardInterrupt
    return doc


@pytest.fixture
def fragile():
    nlp = spacy.blank("en")
    nlp.add_pipe("fails_on_cue")
    nlp.to_disk("fragile")
    return "fragile"


def test_a_text_that_the_model_fails_on_costs_only_itself(fragile, capsys):
    assert main(["annotate", write(ALLOY, {"text": "fail"}, ALLOY), "--model", fragile]) == 1
    out, err = capsys.readouterr()
    assert len(parse(out)) == 2
    assert err == "corefner: in.jsonl:2: the model failed on this text: IndexError: no luck\n"


def test_ctrl_c_leaves_the_old_output_and_no_other_file(fragile, capsys):
    assert main(["annotate", write(ALLOY), "--model", fragile, "-o", "out.jsonl"]) == 0
    before = Path("out.jsonl").read_bytes()
    source = write(*[{"text": "fine"}] * 20, {"text": "interrupt"})
    assert main(["annotate", source, "--model", fragile, "-o", "out.jsonl"]) == 1
    assert capsys.readouterr().err.endswith("corefner: interrupted\n")
    assert Path("out.jsonl").read_bytes() == before
    assert files() == ["fragile", "in.jsonl", "out.jsonl"]


@pytest.mark.parametrize("command", ["annotate", "build"])
def test_a_missing_input_fails_before_a_model_loads(command, monkeypatch, capsys):
    monkeypatch.setattr(annotator, "load_model", lambda name: pytest.fail("loaded a model"))
    assert main([command, write(ALLOY), "absent.txt", "-o", "out.jsonl"]) == 1
    assert capsys.readouterr().err == "corefner: absent.txt: no such file or folder\n"
    assert files() == ["in.jsonl"]


def test_what_is_not_a_model_gets_one_line(capsys):
    Path("empty").mkdir()
    Path("damaged").mkdir()
    Path("damaged/config.cfg").write_text("nonsense")
    for name in ("scienec", "numpy", "empty", "damaged"):
        assert main(["annotate", write(ALLOY), "--model", name]) == 1
        [line] = capsys.readouterr().err.splitlines()
        assert line.startswith(f"corefner: {name}: ")


def test_an_input_is_never_overwritten():
    Path("folder").mkdir()
    Path("links").mkdir()
    source = Path(write(ALLOY, name="folder/in.jsonl"))
    Path("links/in.jsonl").symlink_to(source.absolute())
    before = source.read_bytes()
    for given in ("folder/in.jsonl", "folder", "links", "."):
        for output in ("folder/in.jsonl", "links/in.jsonl"):
            assert main(["annotate", given, "--model", "none", "-o", output]) == 1
    assert source.read_bytes() == before


@pytest.mark.parametrize("line", ["", "{broken"])
def test_no_documents_means_no_output(line, capsys):
    assert main(["annotate", write(line), "--model", "none", "-o", "out.html"]) == 1
    assert len(capsys.readouterr().err.splitlines()) == 1
    assert not Path("out.html").exists()


def test_workers_give_the_results_of_one_process(ruler, monkeypatch, capsys):
    texts = ({"text": "A random forest. " * (n % 7)} for n in range(100))
    long = {"text": "x" * 2001}
    command = ["annotate", str(EXAMPLES), write(*texts, long), "--model", ruler]
    assert main([*command, "--max-length", "2000"]) == 1
    alone = capsys.readouterr()
    monkeypatch.setattr(annotator, "usable_cores", lambda: 2)
    monkeypatch.setattr(annotator, "load_model", lambda name: pytest.fail("the parent loaded"))
    assert main([*command, "--max-length", "2000", "--workers", "9"]) == 1
    out, err = capsys.readouterr()
    assert len(parse(out)) == 112 and out == alone.out
    assert err == f"corefner: --workers 9 is more than the cores here; using 2\n{alone.err}"


def test_the_examples_are_marked_and_build_without_a_warning(ruler, capsys):
    records = parse((EXAMPLES / "abstracts.jsonl").read_text("utf-8"))
    assert all("made up" in record["source"] for record in records)
    assert main(["build", str(EXAMPLES), "-o", "g", "--model", ruler]) == 0
    [line] = capsys.readouterr().err.splitlines()
    assert "documents 12, concepts 3," in line
    assert main(["stats", "g"]) == 0
    assert "en_ruler 1.2.3" in capsys.readouterr().out


def test_a_terminal_that_lacks_a_letter_gets_its_escape(graph, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["stats", graph]) == main(["search", graph, "CNT", "--explain"]) == 0
    shown = sys.stdout.buffer.getvalue().decode("cp1252")
    assert "\\u03b3-alumina" in shown and "Schrödinger" in shown


def test_columns_line_up_whatever_the_script(capsys):
    print_table(("name", "n"), [("炭素繊維", 1), ("e\u0301tain", 22), ("zinc alloy", 3333)])
    lines = unicodedata.normalize("NFC", capsys.readouterr().out).splitlines()
    assert [len(line) + 4 * ("炭" in line) for line in lines] == [19] * 4


def test_no_name_steers_the_terminal(run):
    Path("\x1b[2J.csv").write_text("author,\x1b[31mred\nA. Roux,Some words\n")
    said = run("annotate", "\x1b[2J.csv", "--model", "none", status=1)
    assert "[2J.csv" in said and "[31mred" in said and "\x1b" not in said


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_behind_stdout_is_named(graph):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "spacy_corefner", "stats", graph]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.stderr == "corefner: standard output: No space left on device\n"


@pytest.mark.parametrize("command", ["annotate", "build", "evaluate"])
def test_without_a_gpu_one_line_says_what_to_install(command, ruler, run, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    said = run(command, write(ALLOY), "--model", ruler, "--gpu-id", 0, "-o", "o.jsonl", status=1)
    assert said.startswith("corefner: --gpu-id 0: ") and "CUDA build of torch" in said
    assert (said.count("\n"), files()) == (1, ["in.jsonl"])


COMMANDS = [
    "annotate in.jsonl --model none -o {}.jsonl",
    "annotate in.jsonl --model none -o {}.html",
    "annotate in.jsonl --model none -o {}.spacy",
    "convert in.jsonl -o {}.spacy",
    "convert in.jsonl -o {}.jsonl",
    "evaluate in.jsonl --model none -o {}",
    "evaluate in.jsonl --model none --errors {}",
    "report GRAPH -o {}",
    *(
        f"export GRAPH --format {name} -o {{}}"
        for name in ("jsonl", "parquet", "graphml", "turtle", "vosviewer")
    ),
    *(
        f"export GRAPH --format csv --table {name} -o {{}}"
        for name in ("edges", "mentions", "papers")
    ),
]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_replaces_only_its_own_kind_of_file(command, graph, run):
    write(ALLOY)
    words = [graph if word == "GRAPH" else word for word in command.format("out").split()]
    output = Path(words[-1])
    others = [Path(graph).read_bytes(), b"%PDF-1.4", EXPORT.encode(), EXPORT.encode("utf-16")]
    others += [] if output.suffix else [b"My notes."]
    others += [] if output.suffix == ".jsonl" else [Path("in.jsonl").read_bytes()]
    for other in others:
        output.write_bytes(other)
        assert f"{output}: this file holds " in run(*words, status=1)
        assert output.read_bytes() == other
    output.unlink()
    run(*words)
    run(*words)
    assert output.stat().st_size and files() == ["in.jsonl", output.name]
