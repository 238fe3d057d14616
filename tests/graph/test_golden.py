"""A change to the concepts of stored annotations must raise `settings.DERIVATION`.

After raising it, `python tests/graph/test_golden.py` writes golden.json again.
"""

import json
import sys
import tempfile
from pathlib import Path

from spacy_corefner import Graph
from spacy_corefner.graph.store.settings import DERIVATION

HERE = Path(__file__).resolve().parent
GOLDEN = HERE / "golden.json"
# Made-up texts, whose annotations are model-labelled.
INPUTS = [HERE / "golden.jsonl", HERE.parent / "released" / "graphs" / "tagged.jsonl"]

CONCEPTS = """
SELECT concat_ws(' | ', name, label, generic, names, places) FROM concepts
JOIN (
    SELECT concept, string_agg(alias || ' = ' || key, '; ' ORDER BY alias) AS names
    FROM aliases GROUP BY concept
) a ON a.concept = id
JOIN (
    SELECT concept, string_agg(doc || ':' || start_char, ' ' ORDER BY doc, start_char) AS places
    FROM mentions GROUP BY concept
) m ON m.concept = id
ORDER BY ALL
"""


def derive(folder):
    graph = Graph.build(Path(folder, "golden.duckdb"), INPUTS, "none")
    return {"derivation": DERIVATION, "concepts": graph.sql(CONCEPTS).iloc[:, 0].tolist()}


def test_the_concepts_change_only_with_the_derivation_number(tmp_path):
    golden = json.loads(GOLDEN.read_text("utf-8"))
    assert len(golden["concepts"]) > 100
    assert derive(tmp_path) == golden, __doc__


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        new = derive(folder)
    old = json.loads(GOLDEN.read_text("utf-8")) if GOLDEN.exists() else new
    if new != old and old["derivation"] >= DERIVATION:
        sys.exit("The concepts have changed: first raise DERIVATION in graph/store/settings.py")
    GOLDEN.write_text(json.dumps(new, ensure_ascii=False, indent=0) + "\n", "utf-8")
