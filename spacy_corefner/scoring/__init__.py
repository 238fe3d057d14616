"""Metrics, and a pipeline's scores on a corpus."""
