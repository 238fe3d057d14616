"""`python -m spacy_corefner` is `corefner`."""

import sys

from spacy_corefner.cli import main

if __name__ == "__main__":
    sys.exit(main())
