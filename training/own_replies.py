"""The base model's likeliest replies, written side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from assistant import prompt
from training.examples import with_system_turn
from training.language_model import Tokenizer, load_language_model
from training.run import Run
from training.toolformer.prefix_tree import ROOT, PrefixTree


@dataclass(frozen=True)
class Reply:
    text: str
    ended: bool  # by itself, within the limit


class OwnReplies:
    """The model loads when first needed, so a stage with nothing left to do needs none."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def write(self, chats: Sequence[Sequence[prompt.Turn]], max_tokens: int) -> list[Reply]:
        tree, tokenizer = PrefixTree(self._model), self._tokenizer
        starts = [tree.add(ROOT, prompt.to_tokens(tokenizer, with_system_turn(chat)))[-1] for chat in chats]
        written = tree.generate(starts, 0, max_tokens, lambda tokens: tokens[-1] == tokenizer.end)
        self._run.tokens += tree.tokens_read
        return [
            Reply(tokenizer.decode([t for t in tokens if t != tokenizer.end]), tokens[-1] == tokenizer.end)
            for tokens in written
        ]

    @cached_property
    def _model(self) -> Any:
        return load_language_model(self._run.preset.model, self._run.device, int8=self._run.preset.int8)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(self._run.preset.model)
