"""The spaCy components, one file a factory."""
