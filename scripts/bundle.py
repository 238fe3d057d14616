"""Copy a trained pipeline's heads into the package, as bundled weights in half precision."""

import argparse

import spacy

from spacy_corefner.models.bundled import FOLDER, save_head
from spacy_corefner.pipeline.head_pipe import HeadPipe


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline", help="a trained pipeline's folder")
    parser.add_argument("name", choices=["general", "science"])
    args = parser.parse_args()
    for _, pipe in spacy.load(args.pipeline).components:
        if isinstance(pipe, HeadPipe):
            path = FOLDER / args.name / f"{pipe.factory}.safetensors"
            save_head(pipe.model, pipe.cfg, path)
            print(f"{path}: {path.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
