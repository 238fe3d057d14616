import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import srsly
from weasel.cli.assets import convert_asset_url

from spacy_corefner import cli
from spacy_corefner.corpora import assets
from spacy_corefner.corpora.splits import CORPORA
from spacy_corefner.readers import read_inputs
from spacy_corefner.records.record import Entity, Record

PROJECT = Path(__file__).resolve().parents[2] / "project.yml"
TEXT = "Zinc melts.\nIt flows."
STM = {
    "data/stm_coref_folds.json": json.dumps(
        {"fold_0": {"train": ["Chemistry/S1"], "dev": [], "test": ["Chemistry/S1"]}}
    ),
    "data/scierc_to_20_percent_reduced_fold.json": '[["b"], [], []]',
    "data/stm-entities/Chemistry/S1.txt": TEXT,
    "data/stm-entities/Chemistry/S1.ann": "T1\tMaterial 0 4\tZinc\nT2\tResult 0 10\tZinc melts",
    "data/stm-coref/Chemistry/S1.txt": TEXT,
    "data/stm-coref/Chemistry/S1.ann": "T1\tCluster1 0 4\tZinc\nT2\tCluster1 12 14\tIt",
}
STM_RECORD = Record(
    "Zinc melts. It flows.",
    "S1",
    None,
    "Chemistry",
    [Entity(0, 4, "Material")],
    [[(0, 4), (12, 14)]],
)


def convert(*arguments):
    return cli.main(["convert", *map(str, arguments)])


def read(path):
    return list(read_inputs([path], pytest.fail))


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def pack(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(f"repository-commit/{name}")
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))


@pytest.fixture
def known_stm(tmp_path, monkeypatch):
    """The small STM above as the known release, in tmp_path/known/stm."""
    folder = tmp_path / "known" / "stm"
    write(folder, STM)
    sums = {"stm": {name: assets.checksum(folder / name) for name in STM}}
    (tmp_path / "sums.json").write_text(json.dumps(sums))
    monkeypatch.setattr(assets, "CHECKSUMS", tmp_path / "sums.json")
    return folder


def test_files_go_to_spacy_and_on_to_jsonl(tmp_path):
    write(tmp_path / "in", {"a.txt": TEXT, "a.ann": "T1\tMaterial 1 4\tinc"})
    assert convert(tmp_path / "in", "-o", tmp_path / "new" / "a.spacy") == 0
    assert convert(tmp_path / "new" / "a.spacy", "-o", tmp_path / "a.jsonl") == 0
    ents = [{"start": 1, "end": 4, "label": "Material"}]
    expected = {"id": "in/a.ann", "text": TEXT, "ents": ents}
    assert json.loads((tmp_path / "a.jsonl").read_text()) == expected


def test_exit_statuses(tmp_path, capsys):
    source, output = tmp_path / "a.txt", tmp_path / "out.jsonl"
    source.write_text('{"text": "Zinc"}\nbroken')
    assert convert(source, "-o", tmp_path / "out.csv") == 2
    assert convert(tmp_path / "missing.conllu", "-o", output) == 1
    assert not output.exists()
    assert convert(source, "--format", "jsonl", "-o", output) == 1
    assert "a.txt:2: not valid JSON" in capsys.readouterr().err
    assert convert(output, "-o", output) == 1
    assert "is an input" in capsys.readouterr().err
    assert [record.text for record in read(output)] == ["Zinc"]


def test_a_changed_or_missing_file_is_named(known_stm, tmp_path, capsys):
    command = (known_stm.parent, "--corpus", "stm", "-o", tmp_path / "out")
    changed = known_stm / "data/stm-coref/Chemistry/S1.ann"
    changed.write_text("")
    assert convert(*command) == 1
    assert f"{changed}: this file differs from the known release" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
    assert convert(*command, "--no-check") == 0
    changed.unlink()
    assert convert(*command) == 1
    assert f"{changed}: this file of the corpus is missing" in capsys.readouterr().err


def test_a_missing_or_damaged_archive(tmp_path, capsys):
    command = (tmp_path, "--corpus", "stm", "-o", tmp_path / "out")
    assert convert(*command) == 1
    assert "run `spacy project assets`" in capsys.readouterr().err
    archive = tmp_path / "stm.tar.gz"
    pack(archive, STM)
    for data in (archive.read_bytes()[:-60], b"<html>Not found</html>"):
        archive.write_bytes(data)
        assert convert(*command) == 1
        assert "this archive is damaged" in capsys.readouterr().err
        assert list(tmp_path.iterdir()) == [archive]


def test_only_the_needed_files_are_unpacked(tmp_path):
    others = {"src/train.py": "", "data/stm-coref/../../../../S1.txt": ""}
    pack(tmp_path / "assets" / "stm.tar.gz", STM | others)
    assets.Asset(tmp_path / "assets", "stm", check=False)
    found = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")}
    assert found == {"assets/stm.tar.gz", *(f"assets/stm/{name}" for name in STM)}


def test_the_projects_urls_are_not_rewritten():
    project = srsly.read_yaml(PROJECT)
    urls = [asset["url"] for asset in project["assets"] if "url" in asset]
    urls = [url.replace("${vars.archives}", project["vars"]["archives"]) for url in urls]
    assert urls and [convert_asset_url(url) for url in urls] == urls


def test_spacy_project_assets_fetches_what_convert_reads(known_stm, tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    shutil.copy(PROJECT, project)
    urls = {asset["dest"]: asset.get("url") for asset in srsly.read_yaml(PROJECT)["assets"]}
    assert all(url.startswith("${vars.archives}/") for url in urls.values() if url)
    lines = "\n".join(json.dumps({"doc_key": key, "sentences": [["Zinc"]]}) for key in "ab")
    scierc = {f"data/scierc/{split}.json": lines for split in ("train", "dev", "test")}
    for name, files in {"stm": STM, "scierc": scierc}.items():
        pack(tmp_path / "served" / urls[f"assets/{name}.tar.gz"].partition("/")[2], files)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        host = f"http://127.0.0.1:{server.server_port}"
        command = [sys.executable, "-m", "spacy", "project", "assets", str(project)]
        try:
            command += ["--vars.archives", host]
            subprocess.run(command, check=True, env=os.environ | {"no_proxy": "127.0.0.1"})
        finally:
            server.shutdown()
    assert convert(project / "assets", "--corpus", "stm", "-o", tmp_path / "stm") == 0
    assert read(tmp_path / "stm/fold_0/train.spacy") == [STM_RECORD]
    assert [r.id for r in CORPORA["scierc"](project / "assets", False)["train-fifth"]] == ["b"]
    # The server had no LitBank, which `spacy project assets` lets pass.
    assert convert(project / "assets", "--corpus", "litbank", "--no-check", "-o", tmp_path) == 1


def test_ontogum_takes_its_text_from_the_treebank(tmp_path):
    rows = [("Ana", "Entity=(1-person)|SpaceAfter=No"), (":", "_"), ("she", "Entity=(2-person)")]
    dep = "".join(f"{i}\t{w}\t" + "_\t" * 7 + f"{misc}\n" for i, (w, misc) in enumerate(rows, 1))
    onto = "# begin document\n0\tAna\t(1)\n1\t:\t_\n2\tshe\t(1)\n# end document\n"
    files = {
        "splits.md": "## test2\n * GENTLE_poetry_a\n"
        "## train\n * GUM_news_a\n * GUM_reddit_a\n * GUM_vlog_a\n"
    }
    for name in ("GUM_news_a", "GUM_vlog_a"):
        files |= {f"dep/{name}.conllu": dep, f"coref/ontogum/conll/{name}.conll": onto}
    write(tmp_path / "gum", files)
    splits = CORPORA["ontogum"](tmp_path, False)
    assert [record.domain for record in splits["train"]] == ["news", "vlog"]
    mentions = [Entity(0, 3, "person"), Entity(5, 8, "person")]
    assert splits["train-commercial"] == [
        Record("Ana: she", "GUM_news_a", None, "news", None, [[(0, 3), (5, 8)]], None, mentions)
    ]
    assert CORPORA["gum"](tmp_path, False)["train"][0].clusters == [[(0, 3)], [(5, 8)]]


def test_ontonotes_in_its_nested_folders(tmp_path, capsys):
    command = (tmp_path, "--corpus", "ontonotes", "-o", tmp_path / "out")
    assert convert(*command) == 1
    assert "LDC licence" in capsys.readouterr().err
    for split, language, name, entity in [
        ("train", "english", "nw/wsj/00/a", "(GPE)"),
        ("train", "english", "pt/nt/40/b", "*"),
        ("train", "chinese", "nw/xinhua/00/c", "*"),
        ("development", "english", "bc/cnn/00/d", "*"),
        ("test", "english", "wb/eng/00/e", "*"),
    ]:
        row = f"{name} 0 0 Oslo NNP * - - - - {entity} (3)"
        text = f"#begin document ({name}); part 000\n{row}\n\n#end document\n"
        folder = tmp_path / f"ontonotes/v4/data/{split}/data/{language}/annotations"
        write(folder, {f"{name}.v4_gold_conll": text, f"{name}.v4_auto_conll": text})
    assert convert(*command) == 0
    train = [(record.domain, record.ents) for record in read(tmp_path / "out/train.spacy")]
    assert train == [("nw", [Entity(0, 4, "GPE")]), ("pt", None)]
    assert [record.id for record in read(tmp_path / "out/dev.spacy")] == ["bc/cnn/00/d_0"]


def count(records, field):
    return sum(len(getattr(record, field)) for record in records)


def test_the_real_stm(shared_assets):
    splits = CORPORA["stm"](shared_assets, True)
    assert [len(records) for records in splits.values()] == [80, 10, 20] * 5 + [50]
    tested = {record.id for fold in range(5) for record in splits[f"fold_{fold}/test"]}
    assert tested.isdisjoint(record.id for record in splits["untested"])
    records = splits["fold_0/train"] + splits["fold_0/dev"] + splits["fold_0/test"]
    assert (count(records, "ents"), count(records, "clusters")) == (6127, 908)
    assert sum(len(cluster) for record in records for cluster in record.clusters) == 2577
    assert len({record.domain for record in records}) == 10


def test_the_real_scierc(shared_assets):
    splits = list(CORPORA["scierc"](shared_assets, True).values())
    assert [len(records) for records in splits] == [350, 50, 100, 70]
    assert [count(records, "mentions") for records in splits[:3]] == [5598, 811, 1685]
    assert [count(records, "clusters") for records in splits[:3]] == [720, 100, 195]


def test_the_real_gum_reads_as_its_own_text_comments(shared_assets):
    splits = CORPORA["ontogum"](shared_assets, True)
    assert [len(splits[split]) for split in ("train", "dev", "test")] == [177, 30, 30]
    for record in splits["dev"]:
        lines = (shared_assets / f"gum/dep/{record.id}.conllu").read_text("utf-8").splitlines()
        assert all(line[9:] in record.text for line in lines if line.startswith("# text = "))


def test_the_real_litbank(shared_assets):
    records = CORPORA["litbank"](shared_assets, True)["train"]
    assert (len(records), sum(len(c) for r in records for c in r.clusters)) == (100, 29103)
