"""From an encoder's vectors to the states that a head works on."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

# Ids that describe a word's form come from a table of this size.
FORMS = 1024


class Dropout(nn.Module):
    """Dropout with a cheap mask.

    Torch draws a number for every element, which is a third of a training step on the CPU. This
    reads each row's mask from a random place in one short random strip.
    """

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or not self.rate:
            return x
        places = 4096
        strip = (torch.rand(places + x.shape[-1], device=x.device) >= self.rate) / (1 - self.rate)
        rows = torch.randint(places, (x[..., 0].numel(),), device=x.device)
        return x * strip.unfold(0, x.shape[-1], 1).index_select(0, rows).view(x.shape)


class Reader(nn.Module):
    """A projection of the standardised vectors, the words' forms, and a BiLSTM over both."""

    mean: Tensor
    spread: Tensor

    def __init__(self, input_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(input_width))
        self.register_buffer("spread", torch.ones(input_width))
        self.project = nn.Linear(input_width, width)
        self.forms = nn.Embedding(FORMS, width)
        nn.init.normal_(self.forms.weight, std=0.1)
        self.lstm = nn.LSTM(width, width // 2, bidirectional=True, batch_first=True)
        self.dropout = Dropout(dropout)

    def calibrate(self, sample: Tensor) -> None:
        """Take each channel's scale from a sample: a transformer's differ a hundredfold."""
        self.mean.copy_(sample.mean(0))
        self.spread.copy_(sample.std(0).clamp(min=0.05))

    def standardise(self, vectors: Tensor) -> Tensor:
        return (vectors - self.mean) / self.spread

    def forward(self, standard: Tensor, forms: Tensor, lengths: list[int]) -> Tensor:
        """(texts, words, input width), with those words' forms, to (texts, words, width)."""
        x = self.project(self.dropout(standard)) * 0.5 + self.forms(forms).sum(2)
        return self.dropout(self._recur(self.dropout(x), lengths) * 2 + x * 0.5)

    def _recur(self, x: Tensor, lengths: list[int]) -> Tensor:
        """Packed, so that padding changes no result."""
        if len(lengths) == 1:
            return self.lstm(x)[0]
        packed = pack_padded_sequence(x, torch.tensor(lengths), True, enforce_sorted=False)
        return pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]


class PlainReader(Reader):
    """Dai et al.'s: a BiLSTM on the vectors, and nothing beside it."""

    def __init__(self, input_width: int, width: int, dropout: float) -> None:
        super().__init__(input_width, width, dropout)
        del self.project, self.forms
        self.lstm = nn.LSTM(input_width, width // 2, bidirectional=True, batch_first=True)

    def forward(self, standard: Tensor, forms: Tensor, lengths: list[int]) -> Tensor:
        return self.dropout(self._recur(self.dropout(standard), lengths))


READERS = {"residual": Reader, "plain": PlainReader}
