"""An example as the tokens that the app would hold, with a label on those that the model is to write."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from assistant import prompt, syntax
from training.examples import Example, with_system_turn
from training.language_model import Tokenizer

IGNORED = -100

Piece = tuple[list[int], bool]  # tokens, and whether they are learnt


@dataclass(frozen=True)
class Encoded:
    tokens: list[int]
    labels: list[int]  # the token, or IGNORED where it is not the model's to write
    rehearsed: bool = False

    @property
    def targets(self) -> int:
        return sum(label != IGNORED for label in self.labels[1:])


def encode(tokenizer: Tokenizer, example: Example, length: int) -> Encoded:
    if example.messages:
        pieces = list(_conversation(tokenizer, example))
    else:
        pieces = [(tokenizer.start, False), *_written(tokenizer, example.text)]
    while pieces and not all(pieces[-1]):  # what follows the last label need not be read
        pieces.pop()
    tokens = [token for piece, _ in pieces for token in piece]
    labels = [token if learnt else IGNORED for piece, learnt in pieces for token in piece]
    return Encoded(tokens[:length], labels[:length], example.rehearsed)


def _conversation(tokenizer: Tokenizer, example: Example) -> Iterator[Piece]:
    turns = with_system_turn(example.turns)
    replies = [content for role, content in turns if role == "assistant"]
    learns_end = False
    for role, tokens in prompt.segments(tokenizer, turns, open_reply=False):
        if role == "assistant" and len(replies) <= len(example.learnt):
            yield from _written(tokenizer, replies[0])
            learns_end = not any(call.end == len(replies[0]) for call in syntax.find_calls(replies[0]))
        else:
            yield from ((tokens[:1], learns_end), (tokens[1:], False))
            learns_end = False
        del replies[: role == "assistant"]


def _written(tokenizer: Tokenizer, text: str) -> Iterator[Piece]:
    """A result, like the note on a tool that is off, is the app's to write, and is encoded by itself as it is there.

    A call that failed and was tried again is there to be recovered from, not to be repeated.
    """
    done = next((len(note) for note in map(syntax.write_off_note, syntax.CALL_NAMES) if text.startswith(note)), 0)
    yield tokenizer.encode(text[:done]), False
    for call, following in pairwise([*syntax.find_calls(text), None]):
        if call:
            arrow = call.start + len(f"{syntax.write_opening(call.name)}{call.input}) {syntax.ARROW}")
            yield tokenizer.encode(text[done:arrow]), not (following and call.failed)
            done = arrow + len(f" {call.result}]")
            yield tokenizer.encode(text[arrow:done]), False
    yield tokenizer.encode(text[done:]), True
