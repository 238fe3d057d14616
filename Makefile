PYTHON ?= python3
# spacy-experimental has no wheels for a later Python.
PYTHON_EXPERIMENTAL ?= python3.11
INPUT = examples

BIN := .venv/bin
# One path, which may have spaces in it, or else several paths and patterns.
INPUTS = $(if $(shell test -e "$(INPUT)" && echo one),"$(INPUT)",$(INPUT))
COMPONENT_TESTS := pipeline/test_training pipeline/test_pipeline pipeline/test_collapser nn/test_nn \
	coref/test_matcher coref/test_resolve_text

.PHONY: demo map test test-experimental

# The last run's files go first, since `build` adds to a graph. A command that skips a bad record
# exits with 1 and still writes its file.
demo: .venv/installed
	@mkdir -p demo
	@rm -f demo/graph.duckdb demo/graph.duckdb.wal demo/report.html demo/texts.html
	$(BIN)/corefner build $(INPUTS) -o demo/graph.duckdb || test -f demo/graph.duckdb
	$(BIN)/corefner annotate $(INPUTS) -o demo/texts.html || test -f demo/texts.html
	$(BIN)/corefner report demo/graph.duckdb -o demo/report.html
	$(BIN)/corefner terms demo/graph.duckdb --top 30
	@echo "Open demo/report.html for the graph, and demo/texts.html for the annotated texts."

# The README's picture. It needs Chromium, and arXiv's abstracts: see assets/README.md.
ABSTRACTS = assets/arxiv/abstracts.jsonl.gz
map: .venv/installed
	$(BIN)/python scripts/readme_map.py "$(ABSTRACTS)" -o docs/map.png

test: .venv/installed .venv/transformers/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n 2 --dist loadfile
	PYTHONPATH=.venv/transformers $(BIN)/pytest tests/pipeline/test_transformer_config.py

# A file that needs an extra has a run of its own, which fails if the file is skipped.
test-experimental: .venv-experimental/installed
	.venv-experimental/bin/pytest tests/pipeline/test_experimental.py
	.venv-experimental/bin/pytest -n 2 --dist loadfile $(COMPONENT_TESTS:%=tests/%.py)

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -c constraints.txt -e ".[dev]"
	touch $@

# Kept off the path, since spacy-transformers adds seconds to every start of spaCy.
.venv/transformers/installed: .venv/installed
	rm -rf $(@D)
	$(BIN)/python -m pip install -q --no-deps --target $(@D) -c constraints.txt \
		spacy-transformers spacy-alignments
	touch $@

.venv-experimental/installed: pyproject.toml constraints-experimental.txt
	$(PYTHON_EXPERIMENTAL) -m venv .venv-experimental
	.venv-experimental/bin/python -m pip install -q -c constraints-experimental.txt \
		-e ".[experimental]" hypothesis pytest pytest-xdist
	touch $@
