"""A change to the terms of stored annotations must raise `settings.TERMS`.

After raising it, `python tests/terms/test_golden_terms.py` writes golden.json again.
"""

import json
import sys
import tempfile
from pathlib import Path

from spacy_corefner import Graph
from spacy_corefner.graph.store.settings import TERMS
from spacy_corefner.terms.ranking import FEW_PAPERS

HERE = Path(__file__).resolve().parent
GOLDEN = HERE / "golden.json"
# Made-up texts, whose annotations are model-labelled. Every fourth has no tags.
INPUTS = HERE / "golden.jsonl"
# With these the graph is too large for the rules of a small one.
FILLER = [{"id": f"x{i}", "text": f"It is {'x' * i}."} for i in range(FEW_PAPERS)]

LISTED = """
SELECT concat_ws(' | ', t.name, t.label, t.documents, t.uses, round(t.score, 2), b.name,
    array_to_string(t.aliases, '; '))
FROM terms t LEFT JOIN terms b ON b.id = t.broader ORDER BY ALL
"""
# What is stored of each document, though no term here may show it.
READ = """
SELECT md5(string_agg(row, '' ORDER BY row))
FROM (SELECT p::VARCHAR AS row FROM _phrases p UNION ALL SELECT s::VARCHAR FROM _sentences s)
"""


def derive(folder):
    graph = Graph.build(Path(folder, "golden.duckdb"), INPUTS, "none", merge="rule")
    found = {"version": TERMS, "phrases": graph.sql(READ).iloc[0, 0]}
    found["terms of a small graph"] = len(graph.terms(None))
    graph.add(FILLER)
    return found | {"terms": graph.sql(LISTED).iloc[:, 0].tolist()}


def test_the_terms_change_only_with_their_version(tmp_path):
    golden = json.loads(GOLDEN.read_text("utf-8"))
    assert golden["terms of a small graph"] > len(golden["terms"]) > 30
    assert derive(tmp_path) == golden, __doc__


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        new = derive(folder)
    old = json.loads(GOLDEN.read_text("utf-8")) if GOLDEN.exists() else new
    if new != old and old["version"] >= TERMS:
        sys.exit("The terms have changed: first raise TERMS in graph/store/settings.py")
    GOLDEN.write_text(json.dumps(new, ensure_ascii=False, indent=0) + "\n", "utf-8")
