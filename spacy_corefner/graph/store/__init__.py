"""The graph's file: its schema, its settings and its migrations."""
