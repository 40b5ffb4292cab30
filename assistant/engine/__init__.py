"""The narrow seam between Footnote and a language model."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from assistant.engine.template import ChatTemplate
from models.progress import Report, silent


@dataclass(frozen=True)
class Job:
    """What a run of the model answers to. A side job leaves the conversation's cache and the adapter aside."""

    stop: threading.Event = field(default_factory=threading.Event)
    report: Report = silent
    side: bool = False


@dataclass(frozen=True)
class Sampling:
    temperature: float = 0.0
    opening_bias: Mapping[int, float] = field(default_factory=dict)  # added to the first token's logits
    expected: Sequence[int] = ()  # likely first tokens: they are checked with the prompt, and only save time
    by_majority: int | None = None  # this token comes first if, and only if, it is likelier than all others together


class Cache(Protocol):
    """What the model has read of the conversation, and need not read again."""

    identity: str  # of the model: a state is of no use to another

    @property
    def held(self) -> Sequence[int]: ...

    def read(self, tokens: Sequence[int], job: Job) -> None:
        """Make `held` start with these tokens."""
        ...

    def spans(self, start: int, end: int) -> list[tuple[int, int]]:
        """The pieces in which this stretch of `held` can be copied out."""
        ...

    def copy_out(self, start: int, end: int) -> memoryview: ...

    def copy_in(self, state: memoryview, tokens: Sequence[int], start: int) -> bool:
        """Hold `tokens`, given that those before `start` are held and `state` was copied out for the rest."""
        ...


class Engine(Protocol):
    name: str
    context_size: int
    template: ChatTemplate

    @property
    def cache(self) -> Cache: ...

    def encode(self, text: str) -> list[int]:
        """Tokens for plain text: never a control token, whatever the text spells."""
        ...

    def encode_markup(self, markup: str) -> list[int]: ...

    def decode(self, tokens: Sequence[int]) -> bytes: ...

    def generate(self, prompt: Sequence[int], sampling: Sampling, job: Job) -> Iterator[int]:
        """Tokens until the turn or the context ends. Only what the cache lacks of the prompt is read."""
        ...

    def prefers(self, prompt: Sequence[int], token: int, margin: float, job: Job) -> bool:
        """Whether this token's logit leads every other by `margin`."""
        ...

    def preload(self, prefix: Sequence[int], job: Job) -> None:
        """Put a prefix that many prompts share in the cache, from disk where it was read before."""
        ...

    def close(self) -> None: ...


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    length = min(len(first), len(second))
    if first[:length] == second[:length]:  # the case at every token written, and much quicker than the loop
        return length
    return next((index for index in range(length) if first[index] != second[index]), length)
