"""The chat model's loss for LoRA on a small machine, where each token read counts."""

import copy
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch

from assistant.engine import shared_length
from models.errors import FootnoteError
from models.folders import written_whole
from training.encoding import IGNORED, Encoded
from training.run import Run

FOLDER = "frozen-layers"  # in the run's own, so that it outlasts a change of data or of rate


@dataclass(frozen=True)
class Pack:
    """Examples as one row. The start that they share stands once, and each sees only that and itself."""

    places: list[torch.Tensor]  # of each example's tokens in the row, less its last, which predicts nothing
    positions: torch.Tensor
    mask: torch.Tensor

    @classmethod
    def of(cls, examples: Sequence[Encoded], device: Any) -> "Pack":
        rows = [example.tokens[:-1] for example in examples]
        shared = min(shared_length(rows[0], row) for row in rows)
        owners, positions, places = [-1] * shared, list(range(shared)), []
        for number, row in enumerate(rows):
            own = range(shared, len(row))
            places.append(torch.tensor([*range(shared), *range(len(owners), len(owners) + len(own))], device=device))
            owners += [number] * len(own)
            positions += own
        owner = torch.tensor(owners, device=device)
        sees = ((owner[:, None] == owner) | (owner == -1)).tril()
        return cls(places, torch.tensor([positions], device=device), sees[None, None])

    def join(self, parts: Sequence[torch.Tensor]) -> torch.Tensor:
        row = parts[0].new_empty(self.positions.shape[1], *parts[0].shape[1:])
        for places, part in zip(self.places, parts, strict=True):
            row[places] = part
        return row[None]

    def arguments(self) -> dict[str, Any]:
        return {"position_ids": self.positions, "attention_mask": self.mask, "use_cache": False}


class PackedLoss:
    """Takes the frozen lower layers out of a peft model, and keeps on disk what they make of each example."""

    def __init__(self, run: Run, model: Any, top_layers: int) -> None:
        if model.config.model_type != "llama":
            raise FootnoteError(f"finetune.packed takes Llama models, and this is a {model.config.model_type}.")
        self._run, self._adapted = run, model
        decoder = model.get_decoder()
        self._frozen = max(len(decoder.layers) - top_layers, 0) if top_layers else 0
        self._lower = copy.copy(decoder)
        self._lower._modules = decoder._modules | {
            "layers": torch.nn.ModuleList(decoder.layers[: self._frozen]),
            "norm": torch.nn.Identity(),
        }
        for index in range(self._frozen):
            decoder.layers[index] = _Skipped()

    def __call__(self, model: Any, examples: list[Encoded]) -> torch.Tensor:
        """The mean over the labelled tokens: cross-entropy, or for a rehearsed example the divergence from the base."""
        states = self._lower_states(examples)
        rehearsed = [index for index, example in enumerate(examples) if example.rehearsed]
        with torch.no_grad(), self._adapted.disable_adapter():
            own = self._predict(self._adapted, [examples[i] for i in rehearsed], [states[i] for i in rehearsed])
        bases = dict(zip(rehearsed, own, strict=True))
        losses = []
        for index, (example, predicted) in enumerate(
            zip(examples, self._predict(model, examples, states), strict=True)
        ):
            if index in bases:
                losses.append(torch.nn.functional.kl_div(predicted, bases[index], reduction="sum", log_target=True))
            else:
                labels = torch.tensor([n for n in example.labels[1:] if n != IGNORED], device=predicted.device)
                losses.append(torch.nn.functional.nll_loss(predicted, labels, reduction="sum"))
        return torch.stack(losses).sum() / sum(example.targets for example in examples)

    def _predict(self, model: Any, examples: Sequence[Encoded], states: Sequence[torch.Tensor]) -> list[torch.Tensor]:
        """Each example's log probabilities, wherever it has a label."""
        if not examples:
            return []
        pack = Pack.of(examples, self._run.device)
        wanted = [
            places[[label != IGNORED for label in example.labels[1:]]]
            for example, places in zip(examples, pack.places, strict=True)
        ]
        embedded = pack.join(states).to(self._adapted.get_input_embeddings().weight.dtype)
        logits = model(inputs_embeds=embedded, logits_to_keep=torch.cat(wanted), **pack.arguments()).logits[0]
        return list(logits.float().log_softmax(-1).split([len(places) for places in wanted]))

    @torch.no_grad()
    def _lower_states(self, examples: Sequence[Encoded]) -> list[torch.Tensor]:
        preset, device = self._run.preset, self._run.device
        keys = (repr((preset.model, preset.int8, self._frozen, example.tokens)) for example in examples)
        paths = [self._run.out / FOLDER / hashlib.sha256(key.encode()).hexdigest()[:32] for key in keys]
        if unread := {path: example for path, example in zip(paths, examples, strict=True) if not path.exists()}:
            pack = Pack.of([*unread.values()], device)
            tokens = pack.join([torch.tensor(example.tokens[:-1], device=device) for example in unread.values()])
            row = self._lower(input_ids=tokens, **pack.arguments()).last_hidden_state[0].bfloat16()
            for path, places in zip(unread, pack.places, strict=True):
                with written_whole(path) as draft:
                    torch.save(row[places], draft)
        return [torch.load(path, map_location=device) for path in paths]


class _Skipped(torch.nn.Module):
    def forward(self, hidden_states: torch.Tensor, **_: Any) -> torch.Tensor:
        return hidden_states
