"""What reads a graph."""
