PYTHON ?= python3
INPUT ?= examples
BIN := .venv/bin

.PHONY: demo test

demo: .venv/installed
	mkdir -p demo
	$(BIN)/corefner annotate $(INPUT) -o demo/annotated.jsonl
	$(BIN)/corefner build demo/annotated.jsonl --model none -o demo/graph.duckdb
	$(BIN)/corefner annotate demo/annotated.jsonl --model none -o demo/index.html
	$(BIN)/corefner stats demo/graph.duckdb

test: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -c constraints.txt -e ".[dev]"
	touch $@
