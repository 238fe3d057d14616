"""The small encoder as it learns: MiniLM's layers under RoBERTa's cased vocabulary."""

import torch
from safetensors.torch import load_file
from teacher import TEACHER, Lesson
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from spacy_corefner.models.encoder.checkpoint import find_checkpoint
from spacy_corefner.models.encoder.pieces import word_vectors

START = "sentence-transformers/all-MiniLM-L6-v2"
# Of MiniLM's 1,536. It saves a fifth of the work, in training and in use.
NEURONS = 1024
# The layer, counted from 0, without which the loss rises least.
_LEAST_NEEDED = 3


class Student(nn.Module):
    """A piece's embedding is MiniLM's for its letters, plus a learnt function of the teacher's.

    So what is learnt of common pieces carries over to rare ones. It all folds into one table.
    """

    def __init__(self) -> None:
        super().__init__()
        start, teacher = find_checkpoint(START), TEACHER.checkpoint
        self.bert = AutoModel.from_pretrained(
            start.folder,
            add_pooling_layer=False,
            hidden_dropout_prob=0,
            attention_probs_dropout_prob=0,
        )
        theirs = load_file(teacher.weights)["roberta.embeddings.word_embeddings.weight"]
        self.theirs = nn.Buffer((theirs - theirs.mean(0)) / theirs.std(0), persistent=False)
        pieces, letters = (
            Tokenizer.from_file(str(c.folder / "tokenizer.json")) for c in (teacher, start)
        )
        table = self.bert.embeddings.word_embeddings.weight.requires_grad_(False)
        self.spelt = nn.Buffer(_same_letters(pieces, letters, table), persistent=False)
        self.bert.embeddings.word_embeddings = None
        wide, width = theirs.shape[1], table.shape[1]
        self.linear = nn.Linear(wide, width)
        self.mlp = nn.Sequential(nn.Linear(wide, 512), nn.GELU(), nn.Linear(512, width))
        for layer in (self.linear, self.mlp[2]):
            nn.init.zeros_(layer.weight)
            nn.init.zeros_(layer.bias)
        self.to_teacher = nn.Linear(width, wide)

    def embed(self, ids: Tensor) -> Tensor:
        theirs = self.theirs[ids]
        return self.spelt[ids] + 0.03 * (self.linear(theirs) + self.mlp(theirs))

    def forward(self, lessons: list[Lesson]) -> Tensor:
        """(words, width): the mean of each word's pieces in the last layer."""
        device = self.spelt.device
        ids = pad_sequence([torch.tensor(one.window.ids) for one in lessons], True, padding_value=1)
        pieces, places = ids.to(device).unique(return_inverse=True)
        embedded = nn.functional.embedding(places, self.embed(pieces))
        states = self.bert(inputs_embeds=embedded, attention_mask=(ids != 1).to(device))[0]
        return word_vectors([lesson.window for lesson in lessons], states)

    @torch.no_grad()
    def narrow(self, sample: list[Lesson]) -> None:
        """Keep the neurons that vary the output most. The others' mean goes into the bias."""
        layers = self.bert.encoder.layer
        seen: dict[nn.Module, list[Tensor]] = {layer.intermediate: [] for layer in layers}
        hooks = [m.register_forward_hook(lambda m, _, out: seen[m].append(out[0])) for m in seen]
        for lesson in sample:
            self([lesson])
        for layer, hook in zip(layers, hooks, strict=True):
            hook.remove()
            up, down = layer.intermediate.dense, layer.output.dense
            active = torch.cat(seen[layer.intermediate])
            order = (active.std(0) * down.weight.norm(dim=0)).argsort(descending=True)
            kept, dropped = order[:NEURONS], order[NEURONS:]
            down.bias += down.weight[:, dropped] @ active[:, dropped].mean(0)
            up.weight, up.bias = nn.Parameter(up.weight[kept]), nn.Parameter(up.bias[kept])
            down.weight = nn.Parameter(down.weight[:, kept])
        self.bert.config.intermediate_size = NEURONS

    @torch.no_grad()
    def fit_map(self, sample: list[Lesson], targets: Tensor) -> None:
        """Start the map at its least squares, so that the first gradients are of use."""
        own = nn.functional.pad(torch.cat([self([lesson]) for lesson in sample]), (0, 1), value=1)
        fitted = torch.linalg.solve(own.T @ own + 100 * torch.eye(own.shape[1]), own.T @ targets)
        self.to_teacher.weight.copy_(fitted[:-1].T)
        self.to_teacher.bias.copy_(fitted[-1])

    def drop_layer(self) -> None:
        del self.bert.encoder.layer[_LEAST_NEEDED]
        self.bert.config.num_hidden_layers -= 1


def _same_letters(pieces: Tokenizer, letters: Tokenizer, table: Tensor) -> Tensor:
    """For each of `pieces`, the mean of the rows of `table` that spell it in `letters`."""
    letters.no_padding()
    marks = {"<s>": "[CLS]", "</s>": "[SEP]", "<pad>": "[PAD]", "<mask>": "[MASK]"}
    rows = []
    for number in range(pieces.get_vocab_size()):
        text = pieces.decode([number], skip_special_tokens=False)
        inner = f"##{text.lower()}" if text.isalnum() and not text[0].isupper() else ""
        if (whole := letters.token_to_id(marks.get(text, inner))) is not None:
            ids = [whole]
        else:
            ids = letters.encode(text, add_special_tokens=False).ids
        rows.append(table[ids or [letters.token_to_id("[UNK]")]].mean(0))
    return torch.stack(rows)
