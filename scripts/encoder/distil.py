"""Distil the small encoder, in one pass over the shards. It resumes after the last one done."""

import argparse
import random
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import spacy
import torch
from soap import Soap
from student import Student
from teacher import Lesson, read_shard, shard_files
from thinc.api import get_torch_default_device
from torch import Tensor

from spacy_corefner.bundled import ROBERTA
from spacy_corefner.files.output import whole_file
from spacy_corefner.models.bridge import shim_of

_RATE = 8e-4
_PIECES = 1600  # a step
_PARTS = 4  # groups of windows of like length in a step
_WARM_UP = 0.5  # shards
_SIX_LAYERS = 22  # shards, after which it goes on with five
_DECAY = 16  # the last shards, over which the rate falls to zero


class Views(NamedTuple):
    mean: Tensor  # of the teacher's vectors
    spread: Tensor
    weights: Tensor  # (width, width), which an error is seen through

    def targets(self, lessons: list[Lesson]) -> Tensor:
        vectors = torch.cat([lesson.vectors for lesson in lessons]).to(self.mean.device)
        return (vectors - self.mean) / self.spread


def read_views(concepts: Path) -> Views:
    """An error counts half as it is, and half as trained heads see it. None of those heads has
    seen a test document."""
    general = spacy.blank("en")
    config = {"model": {"encoder": {"name": ROBERTA}}}
    pipes = [general.add_pipe(name, config=config) for name in ("coref_resolver", "coref_ner")]
    pipes.append(spacy.load(concepts).get_pipe("coref_ner"))
    for pipe in pipes:
        pipe.ensure_weights()
    heads = [shim_of(pipe.model).head for pipe in pipes]
    mean, spread = heads[0].reader.mean, heads[0].reader.spread
    views = [head.reader.project.weight.detach() * spread / head.reader.spread for head in heads]
    views.append(heads[0].attention.weight * spread)
    metric = torch.eye(len(mean), device=mean.device) / len(mean)
    for view in views:
        metric += view.T @ view / view.square().sum() / len(views)
    return Views(mean, spread, torch.linalg.cholesky(metric / 2))


def make_steps(lessons: list[Lesson], chance: random.Random) -> list[list[list[Lesson]]]:
    """Windows of like length are padded together, and a step mixes several such groups."""
    groups: list[list[Lesson]] = [[]]
    for lesson in sorted(lessons, key=lambda lesson: len(lesson.window.ids)):
        if len(groups[-1]) * len(lesson.window.ids) > _PIECES / _PARTS - len(lesson.window.ids) / 2:
            groups.append([])
        groups[-1].append(lesson)
    chance.shuffle(groups)
    return [groups[i : i + _PARTS] for i in range(0, len(groups), _PARTS)]


def make_optimisers(student: Student) -> list[torch.optim.Optimizer]:
    rotated = {p for p in student.bert.encoder.parameters() if p.dim() == 2}
    rotated |= {student.to_teacher.weight, student.linear.weight}
    others = [p for p in student.parameters() if p not in rotated]
    return [
        Soap([p for p in student.parameters() if p in rotated], _RATE),
        torch.optim.Adam(others, _RATE, (0.9, 0.98), fused=True),
    ]


def backward(student: Student, groups: list[list[Lesson]], views: Views) -> float:
    """One step's gradients, and its loss."""
    words, total = sum(len(lesson.vectors) for group in groups for lesson in group), 0.0
    for group in groups:
        error = student.to_teacher(student(group)) - views.targets(group)
        loss = (error @ views.weights).square().sum() / words
        loss.backward()
        total += loss.item()
    torch.nn.utils.clip_grad_norm_(student.parameters(), 1.0)
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--concepts", type=Path, required=True, help="a tagger on the teacher")
    parser.add_argument("--shards", type=int, required=True)
    parser.add_argument("--gpu-id", type=int, default=-1)
    args = parser.parse_args()
    if args.gpu_id >= 0:
        spacy.require_gpu(args.gpu_id)
    device, views = get_torch_default_device(), read_views(args.concepts)
    torch.manual_seed(0)
    student, folder, saved = Student(), args.output / "shards", args.output / "student.pt"
    sample = read_shard(next(shard_files(args.assets, folder, 1)))[::6]
    student.narrow(sample[::2])
    student.fit_map(sample, views.targets(sample).cpu())
    optimisers = make_optimisers(student.to(device).train())
    parts, done = [student, *optimisers], 0
    if saved.is_file():
        state = torch.load(saved, map_location=device)
        done = state["done"]
        if done > _SIX_LAYERS:
            student.drop_layer()
        for part, of_part in zip(parts, state["parts"], strict=True):
            part.load_state_dict(of_part)
    for number, path in enumerate(shard_files(args.assets, folder, args.shards, done), done):
        if number == _SIX_LAYERS:
            student.drop_layer()
        steps, losses = make_steps(read_shard(path), random.Random(number)), []
        for i, groups in enumerate(steps):
            losses.append(backward(student, groups, views))
            progress = number + (i + 0.5) / len(steps)
            share = min(progress / _WARM_UP, 1, (args.shards - progress) / _DECAY)
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = _RATE * share
                optimiser.step()
                optimiser.zero_grad()
        state = {"done": number + 1, "parts": [part.state_dict() for part in parts]}
        with whole_file(saved) as partial:
            torch.save(state | {"mean": views.mean, "spread": views.spread}, partial)
        print(f"shard {number + 1} of {args.shards}: loss {fmean(losses):.4f}", flush=True)


if __name__ == "__main__":
    main()
