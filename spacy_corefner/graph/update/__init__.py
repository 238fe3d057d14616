"""What changes a graph: its documents, and the concepts that are derived from them."""
