"""Entities, coreference and a concept graph for spaCy."""
