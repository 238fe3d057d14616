"""Annotated corpora and their assets."""
