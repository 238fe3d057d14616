"""A linear-chain CRF over BIOES tags that allows only valid transitions."""

from collections.abc import Iterator
from typing import Any

import numpy
import torch
from torch import Tensor, nn

# Tag 0 is O. Label n has the tags 4n + B, 4n + I, 4n + E and 4n + S.
OUTSIDE, BEGIN, INSIDE, END, SINGLE = range(5)
# Finite, so that a sum over impossible paths still has a gradient.
IMPOSSIBLE = -1e4
# The least log weight in a product. Three of them still fit in double precision.
_FLOOR = -200


def find_spans(tags: list[int]) -> Iterator[tuple[int, int, int]]:
    """The first word, the last word and the label of each entity in a valid path."""
    first = 0
    for i, tag in enumerate(tags):
        if tag == OUTSIDE:
            continue
        label, part = divmod(tag - 1, 4)
        if part + 1 in (BEGIN, SINGLE):
            first = i
        if part + 1 in (END, SINGLE):
            yield first, i, label


class CRF(nn.Module):
    """Emissions are (words, tags), for sentences of the given lengths one after another."""

    barred: Tensor
    opens: Tensor
    closes: Tensor
    loops_in_numpy = True

    def __init__(self, labels: int) -> None:
        super().__init__()
        tags = torch.arange(4 * labels + 1)
        label = (tags - 1) // 4
        part = torch.where(tags == OUTSIDE, OUTSIDE, tags - 4 * label)
        opens = (part != INSIDE) & (part != END)
        closes = (part != INSIDE) & (part != BEGIN)
        continues = ~closes[:, None] & ~opens & (label[:, None] == label)
        valid = (closes[:, None] & opens) | continues
        for name, allowed in [("barred", valid), ("opens", opens), ("closes", closes)]:
            self.register_buffer(name, ~allowed * IMPOSSIBLE, persistent=False)
        self.transitions = nn.Parameter(torch.zeros(len(tags), len(tags)))

    def loss(self, emissions: Tensor, lengths: list[int], allowed: Tensor) -> Tensor:
        """-log p of the paths that keep to `allowed`: a word's gold tag, or any if unknown."""
        both = torch.cat([emissions, emissions + ~allowed * IMPOSSIBLE])
        padded, last = self._pad(both, lengths * 2)
        totals = self._total(self._forward(padded, self.transitions + self.barred), last)
        return totals[: len(lengths)].sum() - totals[len(lengths) :].sum()

    def decode(self, emissions: Tensor, lengths: list[int]) -> Tensor:
        """The best tags."""
        padded, last = self._pad(emissions.detach(), lengths)
        real = torch.arange(len(padded), device=last.device) <= last[:, None]
        xp, best, moves, ends = self._arrays(
            padded, (self.transitions + self.barred).detach(), last
        )
        for i in range(1, len(best)):
            best[i] += xp.amax(best[i - 1].T[:, :, None] + moves[:, None], 0)
        tags = best.argmax(2)
        for i in reversed(range(len(best) - 1)):
            tags[i] = xp.where(i < ends, (best[i] + moves.T[tags[i + 1]]).argmax(1), tags[i])
        return torch.as_tensor(tags).T[real]

    def weigh(self, emissions: Tensor, lengths: list[int], tags: Tensor) -> tuple[Tensor, Tensor]:
        """Two arrays with which `exp(enter[i] + leave[j])` is the probability that words i to j
        of a sentence have those tags."""
        padded, last = self._pad(emissions, lengths)
        tags = tags[_places(lengths, tags.device)]
        transitions = self.transitions + self.barred
        # Each sentence backwards, still with its padding at the end.
        steps = torch.arange(len(padded), device=last.device)[:, None]
        mirror = (last - steps).clamp(min=0)[..., None].expand_as(padded)
        both = torch.stack([padded, padded.gather(0, mirror)], dim=1)
        before, after = self._forward(both, torch.stack([transitions, transitions.T])).unbind(1)
        emitted, upto, onward = (
            scores.gather(2, tags[..., None])[..., 0]
            for scores in (padded, before, after.gather(0, mirror))
        )
        moved = nn.functional.pad(transitions[tags[:-1], tags[1:]], (0, 0, 1, 0))
        path = (emitted + moved).cumsum(0)
        enter, leave = upto - path, path + onward - emitted - self._total(before, last)
        real = (steps <= last).T
        return enter.T[real], leave.T[real]

    def _pad(self, emissions: Tensor, lengths: list[int]) -> tuple[Tensor, Tensor]:
        """(steps, sentences, tags) with invalid first and last tags barred, and each last step."""
        last = torch.tensor(lengths, device=emissions.device) - 1
        padded = emissions[_places(lengths, emissions.device)]
        padded[0] += self.opens
        padded[last, torch.arange(len(last), device=last.device)] += self.closes
        return padded, last

    def _forward(self, padded: Tensor, transitions: Tensor) -> Tensor:
        """The log weight of all paths up to each tag. The loop multiplies weights, rescaled at
        each step and in double precision, which costs a fraction of adding their logs."""
        peaks = padded.detach().amax(-1, keepdim=True)
        xp, (first, *rest), moves = self._arrays(
            (padded - peaks).double().clamp(min=_FLOOR).exp(),
            transitions.double().clamp(min=2 * _FLOOR).exp(),
        )
        weights, scales = [first], [xp.ones_like(first[..., :1])]
        for step in rest:
            grown = weights[-1] @ moves * step
            scales.append(grown.sum(-1)[..., None])
            weights.append(grown / scales[-1])
        offsets = (torch.as_tensor(xp.stack(scales)).log() + peaks).cumsum(0)
        return (torch.as_tensor(xp.stack(weights)).log() + offsets).to(padded.dtype)

    def _arrays(self, *tensors: Tensor) -> list[Any]:
        """The library for a loop over words, and the tensors as its arrays. That is NumPy where
        it can be, since its small steps cost a fifth of torch's, and else torch on the device."""
        if self.loops_in_numpy and all(t.is_cpu and not t.requires_grad for t in tensors):
            return [numpy, *(tensor.numpy() for tensor in tensors)]
        return [torch, *tensors]

    @staticmethod
    def _total(scores: Tensor, last: Tensor) -> Tensor:
        return scores[last, torch.arange(len(last), device=last.device)].logsumexp(1)


def _places(lengths: list[int], device: torch.device) -> Tensor:
    """(steps, sentences): each word's place. Padding repeats a sentence's last word."""
    sizes = numpy.array(lengths)
    places = sizes.cumsum() - sizes + numpy.minimum(numpy.arange(sizes.max())[:, None], sizes - 1)
    return torch.from_numpy(places).to(device)
