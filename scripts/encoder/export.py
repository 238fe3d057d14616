"""Put the distilled encoder into the package, in 8 bits.

Also write the `general` heads as they would read it, for trainings to start from.
"""

import argparse
import shutil
from pathlib import Path

import spacy
import torch
from safetensors.torch import save_file
from student import Student
from teacher import TEACHER, read_shard
from torch import Tensor

from spacy_corefner.bundled import ENCODER_FOLDER, ROBERTA, SMALL
from spacy_corefner.models.bridge import shim_of
from spacy_corefner.models.encoder.attention import DISTILLED, lend_attention


def in_8_bits(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """Each matrix with a scale for each row, as `checkpoint.unpack` reads it."""
    packed = dict(weights)
    for name, matrix in weights.items():
        if matrix.dim() == 2:
            scale = packed[f"{name}.scale"] = matrix.abs().amax(1, keepdim=True) / 127
            packed[name] = (matrix / scale).round().to(torch.int8)
    return packed


def carry_over(factory: str, matrix: Tensor, shift: Tensor, output: Path) -> None:
    """The teacher's vectors are about `matrix @ ours + shift`, so a head's first layer can take
    ours. They come out of a norm, and need no other standard."""
    teacher, ours = spacy.blank("en"), spacy.blank("en")
    old, new = (
        nlp.add_pipe(factory, config={"model": {"encoder": {"name": name}}})
        for nlp, name in ((teacher, ROBERTA), (ours, SMALL))
    )
    old.ensure_weights()
    weights, width = shim_of(old.model).head.state_dict(), matrix.shape[1]
    project = weights["reader.project.weight"] / weights["reader.spread"]
    weights["reader.project.bias"] += project @ (shift - weights["reader.mean"])
    weights["reader.project.weight"] = project @ matrix
    weights |= {"reader.mean": torch.zeros(width), "reader.spread": torch.ones(width)}
    sizes = {"input_width": width}
    if factory == "coref_resolver":
        sizes["prunes"] = True
        lent = lend_attention(new.model.get_ref("encoder").attrs["settings"].checkpoint)
        weights |= {f"attention.{name}": value for name, value in lent.items()}
    new.cfg |= old.cfg | {"encoder": SMALL}
    shim_of(new.model).load(shim_of(old.model).cfg | sizes, weights)
    ours.to_disk(output / factory)


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the output of distil.py")
    folder = parser.parse_args().folder
    saved, student = torch.load(folder / "student.pt", map_location="cpu"), Student()
    student.narrow(read_shard(folder / "shards" / "0000.pt")[:1])  # for its shape
    if "bert.encoder.layer.5.output.dense.weight" not in saved["parts"][0]:
        student.drop_layer()
    student.load_state_dict(saved["parts"][0])
    table = student.embed(torch.arange(len(student.spelt)))
    weights = student.bert.state_dict() | {"embeddings.word_embeddings.weight": table}
    save_file(in_8_bits(weights), ENCODER_FOLDER / "model.safetensors")
    config = student.bert.config
    config.vocab_size, config.pad_token_id, config.hidden_dropout_prob = len(table), 1, 0.1
    config.to_json_file(ENCODER_FOLDER / "config.json")
    shutil.copyfile(TEACHER.checkpoint.folder / "tokenizer.json", ENCODER_FOLDER / "tokenizer.json")

    matrix = saved["spread"][:, None] * student.to_teacher.weight
    shift = saved["mean"] + saved["spread"] * student.to_teacher.bias
    lent = lend_attention(TEACHER.checkpoint)
    lent = {"weight": lent["weight"] @ matrix, "bias": lent["bias"] + lent["weight"] @ shift}
    save_file({name: value.half() for name, value in lent.items()}, ENCODER_FOLDER / DISTILLED)
    for factory in ("coref_resolver", "coref_ner"):
        carry_over(factory, matrix, shift, folder)
    size = sum(path.stat().st_size for path in ENCODER_FOLDER.iterdir())
    print(f"{ENCODER_FOLDER}: {size / 1e6:.1f} MB, after {saved['done']} shards")


if __name__ == "__main__":
    main()
