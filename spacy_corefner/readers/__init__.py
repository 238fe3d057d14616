"""One file a format: bytes to records. A reader yields a Record for each document, or the error
that made it skip one, and raises an error that ends the whole file."""

from .formats import FORMATS
from .inputs import read_inputs

__all__ = ["FORMATS", "read_inputs"]
