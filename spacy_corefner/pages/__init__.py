"""The HTML pages: annotated texts, a model's mistakes and a graph's report."""
