import json
import re
from collections import defaultdict
from pathlib import Path

import pytest
import spacy

from spacy_corefner.build.jobs import Job
from spacy_corefner.cli import main
from spacy_corefner.graph.store.file import open_graph


class Desk:
    """Builds graphs in a temporary folder, from records whose entities stand in braces."""

    @staticmethod
    def record(marked, label="Material", cluster=(), **fields):
        """`cluster` numbers the entities that corefer."""
        text, ents = "", []
        for i, part in enumerate(re.split("[{}]", marked)):
            if i % 2:
                ents.append({"start": len(text), "end": len(text) + len(part), "label": label})
            text += part
        clusters = [[[ents[i]["start"], ents[i]["end"]] for i in cluster]] if cluster else []
        return {"text": text, "ents": ents, "clusters": clusters, "domain": "A", **fields}

    def studied(self, *names, **fields):
        return [self.record(f"We studied {{{name}}} today.", id=name, **fields) for name in names]

    @staticmethod
    def save(records, path="in.jsonl"):
        lines = (json.dumps({"id": f"d{i}", **each}) + "\n" for i, each in enumerate(records))
        Path(path).write_text("".join(lines))
        return path

    def build(self, records, *options, graph="g.duckdb", model="none", file="in.jsonl"):
        return main(["build", self.save(records, file), "-o", graph, "--model", model, *options])

    def concepts(self, records, *options, status=0):
        """The exported concepts of a new graph."""
        Path("g.duckdb").unlink(missing_ok=True)
        assert self.build(records, *options) == status
        assert main(["export", "g.duckdb", "-o", "concepts.jsonl"]) == 0
        with Path("concepts.jsonl").open(encoding="utf-8") as file:
            return [json.loads(line) for line in file]

    @staticmethod
    def query(sql, graph="g.duckdb"):
        with open_graph(Path(graph)) as connection:
            return connection.execute(sql).fetchall()

    def groups(self):
        """The words of each concept's mentions."""
        rows = self.query("SELECT list(DISTINCT text) FROM mentions GROUP BY concept")
        return sorted(sorted(texts) for (texts,) in rows)

    @staticmethod
    def content(graph="g.duckdb"):
        """Everything that the public tables say, but for the concepts' ids."""
        concepts = defaultdict(list)
        with open_graph(Path(graph)) as connection:
            for table in ("concepts", "mentions", "aliases", "merges", "doc_concepts"):
                key = "id" if table == "concepts" else "concept"
                sql = f"SELECT {key}, * EXCLUDE ({key}) FROM {table}"
                for concept, *row in connection.execute(sql).fetchall():
                    concepts[concept].append(repr((table, row)))
            stored = [
                connection.execute(f"FROM {table} ORDER BY ALL").fetchall()
                for table in ("documents", "entities", "clusters")
            ]
        assert stored[0] and concepts, "an empty graph equals any other"
        return stored, sorted(map(sorted, concepts.values()))


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Desk()


@pytest.fixture
def ruler(tmp_path):
    """Saves a pipeline that tags the given words. All have one name and version."""

    def save(*words, folder="ruler"):
        nlp = spacy.blank("en")
        nlp.add_pipe("entity_ruler").add_patterns([{"label": "M", "pattern": w} for w in words])
        nlp.to_disk(tmp_path / folder)
        return folder

    return save


@pytest.fixture
def annotated(monkeypatch):
    """The ids of the documents that a model has been given, in this process."""
    ids, real = [], Job.annotated

    def noting(job, record, doc):
        ids.append(record.id)
        return real(job, record, doc)

    monkeypatch.setattr(Job, "annotated", noting)
    return ids
