"""The terms of a literature: finding their uses in a text, and ranking them."""
