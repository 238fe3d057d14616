import gc
import hashlib
import os
import shutil
import subprocess
import sys
import warnings

import numpy
import pytest
import spacy

from spacy_corefner import CorefnerError, Graph
from spacy_corefner.bundled import ENCODER_FOLDER, ROBERTA
from spacy_corefner.models.encoder import build_frozen_encoder, keep_features
from spacy_corefner.models.encoder.checkpoint import find_checkpoint
from spacy_corefner.models.encoder.int8_backend import Int8Backend
from spacy_corefner.models.encoder.pieces import Splitter, read_tokenizer
from spacy_corefner.models.encoder.spelling import spell
from spacy_corefner.models.encoder.torch_backend import TorchBackend
from spacy_corefner.text.words import read_words

nlp = spacy.blank("en")


def cosines(a, b):
    return (a * b).sum(1) / numpy.linalg.norm(a, axis=1) / numpy.linalg.norm(b, axis=1)


@pytest.fixture
def own_folder(tiny_folder, tmp_path, monkeypatch):
    """A copy of the tiny encoder that no other test has loaded, and an empty cache."""
    monkeypatch.setenv("COREFNER_CACHE", str(tmp_path / "cache"))
    return shutil.copytree(tiny_folder, tmp_path / "encoder")


@pytest.fixture
def windows_run(monkeypatch):
    windows = []
    for backend in (Int8Backend, TorchBackend):

        def counting(self, batch, run=backend.__call__):
            windows.extend(batch)
            return run(self, batch)

        monkeypatch.setattr(backend, "__call__", counting)
    return windows


@pytest.mark.parametrize("name", ["small", ROBERTA])
def test_int8_is_close_to_float32(abstracts, name):
    doc = nlp(" ".join(abstracts[0].split()))
    fast, exact = (
        build_frozen_encoder(name, backend=b).predict([doc])[0] for b in ("int8", "float32")
    )
    assert not numpy.array_equal(fast, exact)
    words = [word.start for word in read_words(doc)]
    assert cosines(fast[words], exact[words]).mean() > 0.997


def test_int8_graph_reads_bert_too(tiny_folder, own_folder):
    from transformers import BertConfig, BertModel

    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=50265, num_hidden_layers=2, **sizes)).save_pretrained(
        own_folder
    )
    doc = nlp("Ice floats on water.")
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "The int8")
        fast, exact = (
            build_frozen_encoder(str(own_folder), [2], backend).predict([doc])[0]
            for backend in ("int8", "float32")
        )
    assert cosines(fast, exact).min() > 0.999


@pytest.mark.parametrize("length", [1, 30, 59, 60, 61, 500])
def test_windows_give_each_word_its_own_pieces_once(tiny_folder, length):
    checkpoint = find_checkpoint(str(tiny_folder))
    splitter = Splitter(read_tokenizer(checkpoint), checkpoint.config)
    words = [[" a", " xylitolish", "<s>", "\n 漢字"][i % 4] for i in range(length)]
    windows = splitter.windows(words)
    kept = [w.ids[i : i + n] for w in windows for i, n in zip(w.starts, w.sizes, strict=True)]
    assert kept == [splitter.split(word.removeprefix("\n")) for word in words]
    assert all(len(window.ids) <= 62 and 0 not in window.ids[1:] for window in windows)
    assert all(window.starts[0] > splitter.margin for window in windows[1:])


@pytest.mark.parametrize("name", ["small", "FacebookAI/roberta-base"])
def test_a_texts_first_word_has_a_vector_of_its_own(name):
    docs = [nlp(f"{word} said that it works.") for word in ("Apple", "Ana", "Researchers")]
    firsts = numpy.array([rows[0] for rows in build_frozen_encoder(name).predict(docs)])
    assert cosines(firsts, numpy.roll(firsts, 1, axis=0)).max() < 0.9


def test_a_headline_is_spelt_as_prose_and_parted_from_the_text():
    doc = nlp("NATO SAYS MCKAY IS IN THE US\n\nMcKay left NATO. He said NO.")
    assert "".join(spell(read_words(doc))) == (
        " NATO Says McKay IS in the US\n McKay left NATO. He said NO."
    )


def test_it_runs_once_a_doc_for_all_components(science, abstracts, windows_run):
    science(abstracts[0])
    list(science.pipe(abstracts[1:4]))
    assert len(windows_run) == 4


def test_vectors_go_with_their_doc_and_are_not_on_it(science, abstracts):
    transformer = build_frozen_encoder("small").attrs["settings"].load()
    doc = science(abstracts[0])
    assert len(doc.to_bytes()) < transformer.recent[doc][1].nbytes / 2
    gc.collect()
    held = len(transformer.recent)
    del doc
    gc.collect()
    assert len(transformer.recent) == held - 1


def test_a_retokenised_doc_is_encoded_again(tiny_folder):
    encoder, doc = build_frozen_encoder(str(tiny_folder), [1], "float32"), nlp("New York is big")
    encoder.predict([doc])
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert len(encoder.predict([doc])[0]) == 3


@pytest.mark.parametrize("on_disk", [True, False])
def test_training_encodes_a_text_once(tiny_folder, tmp_path, windows_run, on_disk):
    encoder = build_frozen_encoder(str(tiny_folder), [1], "float32")
    keep_features([encoder], str(tmp_path) if on_disk else None)
    first, second = (encoder.predict([nlp("Ice floats.")])[0] for _ in range(2))
    assert numpy.array_equal(first, second)
    assert len(windows_run) == 1
    assert len(list(tmp_path.iterdir())) == on_disk


def test_two_processes_prepare_the_fast_path_at_once(own_folder, tmp_path):
    code = (
        "import spacy; from spacy_corefner.models.encoder import build_frozen_encoder as build;"
        f"print(build({str(own_folder)!r}, [2]).predict([spacy.blank('en')('Ice')])[0].sum())"
    )
    command = [sys.executable, "-W", "error:The int8", "-c", code]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    outputs = [process.communicate()[0] for process in processes]
    assert [process.returncode for process in processes] == [0, 0]
    assert outputs[0] == outputs[1]
    assert [p.suffix for p in (tmp_path / "cache").iterdir() if p.suffix != ".lock"] == [".onnx"]


def encode_anew(folder):
    """With a new backend, as a new process would."""
    checkpoint = find_checkpoint(str(folder))
    splitter = Splitter(read_tokenizer(checkpoint), checkpoint.config)
    return Int8Backend(checkpoint, [2], splitter)(splitter.windows([" Ice", " floats"]))[0]


@pytest.mark.parametrize("damage", ["cut", "flipped", "no folder"])
def test_a_damaged_cache_changes_no_result(own_folder, tmp_path, damage):
    right = encode_anew(own_folder)
    (path,) = (tmp_path / "cache").glob("*.onnx")
    whole = path.read_bytes()
    if damage == "no folder":
        shutil.rmtree(path.parent)
        path.parent.write_text("a file in the place of the folder")
    else:
        path.write_bytes(whole[:-900] + (b"" if damage == "cut" else b"7" * 100 + whole[-800:]))
    assert encode_anew(own_folder).equal(right)
    assert damage == "no folder" or path.read_bytes() == whole


def test_a_model_that_int8_cannot_take_falls_back_and_says_so_once(own_folder):
    config = own_folder / "config.json"
    config.write_text(config.read_text().replace('"gelu"', '"relu"'))
    with pytest.warns(UserWarning, match="Using float32") as caught:
        outputs = [build_frozen_encoder(str(own_folder), [2]).predict([nlp("Ice")]) for _ in "ab"]
    assert len([w for w in caught if "float32" in str(w.message)]) == 1
    exact = build_frozen_encoder(str(own_folder), [2], "float32").predict([nlp("Ice")])
    assert numpy.array_equal(outputs[0], exact)


def offline(tmp_path, *command, **environment):
    """With no network, and nothing in the hub's cache."""
    (tmp_path / "a.txt").write_text("Graphene conducts heat in Oslo.")
    empty = {"HF_HUB_CACHE": str(tmp_path / "HF_HUB_CACHE")}
    environment = {**os.environ, "HF_HUB_OFFLINE": "1", **empty, **environment}
    command = [sys.executable, "-m", "spacy_corefner", *command, tmp_path / "a.txt"]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_science_builds_a_graph_with_no_download(tmp_path):
    result = offline(tmp_path, "build", "-o", tmp_path / "g.duckdb", COREFNER_CACHE=str(tmp_path))
    assert result.returncode == 0, result.stderr
    assert "graphene" in set(Graph(tmp_path / "g.duckdb").top_concepts()["name"].str.lower())


def test_general_offline_names_the_model_and_the_way_out(tmp_path):
    result = offline(tmp_path, "annotate", "--model", "general")
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert ROBERTA in line and "COREFNER_ENCODER" in line
    folder = str(find_checkpoint(ROBERTA).folder)
    assert (
        '"Oslo"'
        in offline(tmp_path, "annotate", "--model", "general", COREFNER_ENCODER=folder).stdout
    )


def test_a_cached_copy_of_another_revision_works_offline(tmp_path):
    repository = tmp_path / "HF_HUB_CACHE" / "models--FacebookAI--roberta-base"
    (repository / "snapshots").mkdir(parents=True)
    (repository / "snapshots" / ("0" * 40)).symlink_to(find_checkpoint(ROBERTA).folder)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text("0" * 40)
    assert '"Oslo"' in offline(tmp_path, "annotate", "--model", "general").stdout


@pytest.mark.parametrize(("given", "expected"), [({}, "1"), ({"ORT_DISABLE_TELEMETRY": "0"}, "0")])
def test_telemetry_is_off_unless_the_user_has_a_say(given, expected):
    code = "import os, spacy_corefner; print(os.environ['ORT_DISABLE_TELEMETRY'])"
    others = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    found = subprocess.check_output([sys.executable, "-c", code], env=others | given, text=True)
    assert found.strip() == expected


def test_the_small_encoder_is_the_one_that_saved_pipelines_name():
    weights = (ENCODER_FOLDER / "model.safetensors").read_bytes()
    assert hashlib.sha256(weights).hexdigest()[:16] == "5714ea5bba1af22d"
    assert sum(path.stat().st_size for path in ENCODER_FOLDER.iterdir()) < 35e6


def test_bad_settings(tiny_folder, tmp_path):
    with pytest.raises(CorefnerError, match="auto, int8 or float32"):
        build_frozen_encoder(backend="fast")
    with pytest.raises(CorefnerError, match="has 2 layers, not 8"):
        build_frozen_encoder(str(tiny_folder)).initialize()
    with pytest.raises(CorefnerError, match="not an encoder's folder"):
        build_frozen_encoder(str(tmp_path)).initialize()


def test_a_blank_pipeline_imports_nothing_heavy():
    # Other plugins, such as spacy-transformers, do import them.
    code = (
        "import catalogue, importlib.metadata, spacy, sys;"
        "catalogue.AVAILABLE_ENTRY_POINTS = importlib.metadata.distribution('spacy-corefner')"
        ".entry_points; spacy.blank('en'); print(*sys.modules)"
    )
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "spacy_corefner.pipeline.coref_ner" in modules
    assert not modules & {"transformers", "duckdb", "scipy", "onnxruntime", "huggingface_hub"}
