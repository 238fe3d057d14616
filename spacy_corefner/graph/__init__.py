"""The concept graph: one DuckDB file. docs/graph.md describes its tables."""
