"""Fine-tune: one chat model learns both to call tools and to answer from evidence."""

from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from typing import Any

import torch

from training import webglm
from training.corpus import read_corpus
from training.counts import show_counts
from training.encoding import IGNORED, Encoded, encode
from training.examples import EXAMPLES_FILE, Example
from training.finetune import make_trainable, mixed_precision, train
from training.language_model import Tokenizer, load_language_model
from training.packed_loss import PackedLoss
from training.records import read_records
from training.report.blocks import Table
from training.run import Run
from training.settings import Corpus, Training
from training.stage import KeptNothing

_EXAMPLE_STAGES = ("merge", webglm.EXAMPLES_STAGE, "rehearse")
_MOST_HELD_OUT = 200


def run(run: Run) -> None:
    tokenizer = Tokenizer(run.preset.model)
    examples, held_out = first_round(run, tokenizer)
    show_counts(run, examples)
    learner = Learner(run, tokenizer)
    before = held_out and learner.loss_on(held_out)
    learner.learn(examples, run.preset.finetune)
    if before and run.processes.is_first:
        columns, row = ["Examples", "Before", "After"], [len(held_out), before, learner.loss_on(held_out)]
        run.show(Table(title="Loss on held-out examples", columns=columns, rows=[row], on_card=True))


class Learner:
    def __init__(self, run: Run, tokenizer: Tokenizer) -> None:
        self._run, self._tokenizer, settings = run, tokenizer, run.preset.finetune
        self.model = make_trainable(load_language_model(run.preset.model, run.device, int8=run.preset.int8), settings)
        self._mean_loss = (
            PackedLoss(run, self.model, settings.top_layers)
            if settings.packed
            else partial(language_loss, device=run.device)
        )

    def learn(self, examples: Sequence[Example], settings: Training) -> None:
        train(self._run, self.model, self._encode(examples), self._loss, settings, weight=lambda each: each.targets)
        if self._run.processes.is_first:
            self.model.save_pretrained(self._run.folder / "model")
            self._tokenizer.source.save_pretrained(self._run.folder / "model")

    @torch.no_grad()
    def loss_on(self, examples: Sequence[Example]) -> float:
        encoded = self._encode(examples)
        with mixed_precision(self._run.device):
            total = sum(self._loss(self.model, [each]).item() * each.targets for each in encoded)
        return round(total / sum(each.targets for each in encoded), 3)

    def _encode(self, examples: Sequence[Example]) -> list[Encoded]:
        return [encode(self._tokenizer, example, self._run.preset.finetune.length) for example in examples]

    def _loss(self, model: Any, some: list[Encoded]) -> torch.Tensor:
        self._run.tokens += sum(len(example.tokens) for example in some)
        return self._mean_loss(model, some)


def language_loss(model: Any, examples: Sequence[Encoded], device: Any) -> torch.Tensor:
    """The mean over the labelled tokens. Padding comes last, where nothing attends to it."""
    tokens, labels = (
        torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], True, padding).to(device)
        for rows, padding in (([e.tokens[:-1] for e in examples], 0), ([e.labels[1:] for e in examples], IGNORED))
    )
    columns = (labels != IGNORED).any(0).nonzero().flatten()
    logits = model(input_ids=tokens, use_cache=False, logits_to_keep=columns).logits
    return torch.nn.functional.cross_entropy(logits.flatten(0, 1).float(), labels[:, columns].flatten())


def first_round(run: Run, tokenizer: Tokenizer) -> tuple[list[Example], list[Example]]:
    """The examples to learn, and those held out."""
    settings = run.preset.finetune
    made = [example for stage in _EXAMPLE_STAGES for example in read_records(run.out / stage / EXAMPLES_FILE, Example)]
    examples = usable(run, tokenizer, [*made, *read_extra(run, settings.extra)])
    Random(run.preset.seed).shuffle(examples)
    count = min(int(len(examples) * settings.held_out), _MOST_HELD_OUT)
    return examples[count:], examples[:count]


def read_extra(run: Run, corpora: Sequence[Corpus]) -> Iterator[Example]:
    for corpus in corpora:
        for example in read_corpus(corpus, Example, run.data):
            yield example.model_copy(update={"source": example.source or corpus.name})


def usable(run: Run, tokenizer: Tokenizer, examples: Sequence[Example]) -> list[Example]:
    length = run.preset.finetune.length
    fitting = [example for example in examples if encode(tokenizer, example, length).targets]
    if not fitting:
        raise KeptNothing(f"No reply starts within {length} tokens. Raise finetune.length.")
    if too_long := len(examples) - len(fitting):
        run.show(Table(title="Left out", columns=["Examples longer than finetune.length"], rows=[[too_long]]))
    return fitting
