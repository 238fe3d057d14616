"""Docs to tensors: Thinc models and their registered architectures."""
