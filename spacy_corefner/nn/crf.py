"""A linear-chain CRF over BIOES tags that allows only valid transitions."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

# Tag 0 is O. Label n has the tags 4n + B, 4n + I, 4n + E and 4n + S.
OUTSIDE, BEGIN, INSIDE, END, SINGLE = range(5)
# Finite, so that a sum over impossible paths still has a gradient.
IMPOSSIBLE = -1e4


class CRF(nn.Module):
    """Emissions are (words, tags), for sentences of the given lengths one after another."""

    barred: Tensor
    opens: Tensor
    closes: Tensor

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

    def decode(self, emissions: Tensor, lengths: list[int]) -> tuple[Tensor, Tensor, Tensor]:
        """The best tags, and two arrays with which `exp(enter[i] + leave[j])` is the probability
        that words i to j of a sentence have those tags."""
        padded, last = self._pad(emissions, lengths)
        transitions = self.transitions + self.barred
        tags = self._viterbi(padded, last, transitions)
        # Each sentence backwards, still with its padding at the end.
        steps = torch.arange(len(padded), device=last.device)[:, None]
        mirror = (last - steps).clamp(min=0)[..., None].expand_as(padded)
        before = self._forward(padded, transitions)
        after = self._forward(padded.gather(0, mirror), transitions.T).gather(0, mirror)
        emitted, upto, onward = (
            scores.gather(2, tags[..., None])[..., 0] for scores in (padded, before, after)
        )
        moved = nn.functional.pad(transitions[tags[:-1], tags[1:]], (0, 0, 1, 0))
        path = (emitted + moved).cumsum(0)
        enter, leave = upto - path, path + onward - emitted - self._total(before, last)
        real = (steps <= last).T
        return tags.T[real], enter.T[real], leave.T[real]

    def _pad(self, emissions: Tensor, lengths: list[int]) -> tuple[Tensor, Tensor]:
        """(steps, sentences, tags) with invalid first and last tags barred, and each last step."""
        sizes = torch.tensor(lengths, device=emissions.device)
        ends = sizes.cumsum(0)
        edges = torch.zeros_like(emissions)
        edges[ends - sizes] += self.opens
        edges[ends - 1] += self.closes
        return pad_sequence(list((emissions + edges).split(lengths))), sizes - 1

    @staticmethod
    def _forward(padded: Tensor, transitions: Tensor) -> Tensor:
        first, *rest = padded.unbind(0)
        scores = [first]
        for step in rest:
            scores.append((scores[-1][:, :, None] + transitions).logsumexp(1) + step)
        return torch.stack(scores)

    @staticmethod
    def _total(scores: Tensor, last: Tensor) -> Tensor:
        return scores[last, torch.arange(len(last), device=last.device)].logsumexp(1)

    @staticmethod
    def _viterbi(padded: Tensor, last: Tensor, transitions: Tensor) -> Tensor:
        scores, pointers = [padded[0]], []
        for step in padded[1:]:
            best, pointer = (scores[-1][:, :, None] + transitions).max(1)
            scores.append(best + step)
            pointers.append(pointer)
        finals = torch.stack(scores).argmax(2)
        tags = [finals[-1]]
        for i in reversed(range(len(pointers))):
            followed = pointers[i].gather(1, tags[-1][:, None])[:, 0]
            tags.append(torch.where(last <= i, finals[i], followed))
        return torch.stack(tags[::-1])
