"""Copy a trained pipeline's heads into the package, as bundled weights in half precision."""

import argparse

import spacy

from spacy_corefner.bundled import BUNDLED, FOLDER
from spacy_corefner.models.bundled import save_head
from spacy_corefner.pipeline.head_pipe import HeadPipe


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline", help="a trained pipeline's folder")
    parser.add_argument("name", choices=BUNDLED)
    args = parser.parse_args()
    pipes = [pipe for _, pipe in spacy.load(args.pipeline).components]
    for pipe in pipes:
        if isinstance(pipe, HeadPipe):
            save_head(pipe.model, pipe.cfg, args.name, pipe.factory)
        elif len(pipes) == 1:  # A collapser behind other components was not trained there.
            pipe.to_disk(FOLDER / args.name)
    for path in sorted((FOLDER / args.name).rglob("*.safetensors")):
        print(f"{path}: {path.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
