"""Abbreviations, names and the concepts of one Doc."""
