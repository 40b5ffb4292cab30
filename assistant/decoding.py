"""Toolformer's decoding: text flows until the model opens a call, pauses at the arrow, and goes on from the result."""

import codecs
import math
from collections.abc import Collection, Generator, Iterator
from dataclasses import dataclass

from assistant import syntax
from assistant.engine import Engine, Job, Sampling
from assistant.steering import SECOND_THOUGHT_BIAS, Steering

MAX_INPUT_TOKENS = 120
# The translator takes the rest from the user's message: quicker than a copy, and exact.
MAX_TRANSLATOR_TOKENS = 24
MAX_REFUSED_OPENINGS = 8
LOOP_TOKENS = 32


@dataclass(frozen=True)
class Request:
    name: str
    input: str


class Decoder:
    """One reply, as tokens that only grow or are cut back, so that the engine's cache always serves."""

    def __init__(
        self, engine: Engine, prompt: list[int], job: Job, *, max_tokens: int, steering: Steering | None = None
    ) -> None:
        self._engine = engine
        self._job = job
        self._tokens = list(prompt)
        self._start = len(prompt)
        self._max_tokens = max_tokens
        self._opened_at = len(prompt)
        self._bias = {engine.encode(text)[0]: amount for text, amount in (steering.bias if steering else {}).items()}
        self._search_margin = steering.search_margin if steering else 0
        self._bracket = engine.encode(syntax.OPEN)
        self._refused: dict[int, dict[int, float]] = {}
        self._refusals = 0
        self._expected: list[int] = []
        self._ends_in_space = True  # of the text so far
        self._follows_call = False
        self.given_inputs: dict[str, str] = {}  # by call name: used once, in place of what the model would write
        self.switched_off: Collection[str] = ()  # a trained model that opens with one of these is told so
        self.ran_out = False  # of tokens, before the model had finished

    @property
    def text(self) -> str:
        return self._text_from(self._start)

    def write(self, names: Collection[str], *, temperature: float = 0.0) -> Iterator[str | Request]:
        """Text until the reply ends, or until the model has written a call to one of `names`, which comes last."""
        while self._refusals < MAX_REFUSED_OPENINGS and (name := (yield from self._write_text(temperature))):
            if name in names and not self._is_half_hearted(name):
                yield self._write_input(name)
                return
            if name in self.switched_off and self._opened_at == self._start:
                del self._tokens[self._start :]
                self.append(syntax.write_off_note(name))
            else:
                self.refuse_call()

    def write_words(self, *, temperature: float) -> Iterator[str]:
        return (written for written in self.write((), temperature=temperature) if isinstance(written, str))

    def next_call(self, names: Collection[str]) -> Request | None:
        """The call that the model writes next, unless it writes words first."""
        written = next((w for w in self.write(names) if isinstance(w, Request) or w.strip()), None)
        return written if isinstance(written, Request) else None

    def open_call(self, name: str) -> None:
        self._opened_at = len(self._tokens)
        self.append(syntax.write_opening(name))

    def close_call(self, request: Request, result: str) -> None:
        """Put the result in. A call that the model left ragged is first written again in its proper form."""
        written = self._text_from(self._opened_at)
        proper = syntax.write_request(request.name, request.input)
        if not written.endswith(proper):
            del self._tokens[self._opened_at :]
            self.append(written.partition(syntax.OPEN)[0] + proper)
        self.append(syntax.write_result(result))
        if request.name == syntax.CALCULATOR and self._opened_at > self._start and " " not in result:
            self._expected = self._engine.encode(f" {result}")  # within a sentence, the result comes next

    def refuse_call(self) -> None:
        """Take back the call being written; the model must go on in another way."""
        self._refused.setdefault(self._opened_at, {})[self._tokens[self._opened_at]] = -math.inf
        del self._tokens[self._opened_at :]
        self._refusals += 1

    def reconsider(self, name: str) -> bool:
        """Take back a prompted model's opening call, which was of no use. If it is sure of a call, it picks another."""
        if self._opened_at != self._start or not self._bias:
            return False
        del self._tokens[self._opened_at :]
        self._bias |= {self._bracket[0]: SECOND_THOUGHT_BIAS, self._engine.encode(name)[0]: -math.inf}
        self._refusals += 1
        return True

    def append(self, text: str) -> None:
        self._tokens += self._engine.encode(text)

    def _write_text(self, temperature: float) -> Generator[str, None, str | None]:
        """Yield text, holding back what may become a call. Returns the name of a call that opened."""
        held = ""
        before = self.text
        for piece in self._pieces(temperature):
            if syntax.OPEN in piece or not held:
                yield from self._shown(held)
                before, held, self._opened_at = before + held, "", len(self._tokens) - 1
            held += piece
            window = before[-1:] + held
            opening = syntax.OPENING.search(window, len(before[-1:]))
            partial = opening or syntax.PARTIAL_OPENING.search(window, len(before[-1:]))
            if not partial or syntax.ends_in_code(before + held.partition(syntax.OPEN)[0]):
                yield from self._shown(held)
                before, held = before + held, ""
            elif opening:
                yield from self._shown(held.partition(syntax.OPEN)[0])
                self._follows_call = True
                return opening[1]
        yield from self._shown(held)
        return None

    def _shown(self, text: str) -> Iterator[str]:
        """A call has a space on each side, and one serves."""
        if text := text.lstrip(" ") if self._follows_call and self._ends_in_space else text:
            self._follows_call, self._ends_in_space = False, text[-1].isspace()
            yield text

    def _is_half_hearted(self, name: str) -> bool:
        if name not in (syntax.SEARCH, syntax.QA) or self._opened_at != self._start or not self._search_margin:
            return False
        return not self._engine.prefers(self._tokens[: self._start], self._bracket[0], self._search_margin, self._job)

    def _write_input(self, name: str) -> Request:
        if given := self.given_inputs.pop(name, None):
            return Request(name, given)
        limit = MAX_TRANSLATOR_TOKENS if name == syntax.TRANSLATOR else MAX_INPUT_TOKENS
        for count, token in enumerate(self._engine.generate(self._tokens, Sampling(), self._job), 1):
            self._tokens.append(token)
            written = self._text_from(self._opened_at).partition("(")[2]
            if syntax.INPUT_END.search(written):
                break
            if count >= limit:
                return Request(name, written.strip() + "…")
        return Request(name, syntax.read_input(self._text_from(self._opened_at).partition("(")[2]))

    def _pieces(self, temperature: float) -> Iterator[str]:
        characters = codecs.getincrementaldecoder("utf-8")(errors="replace")
        if self._is_full():
            return
        for token in self._generate(temperature):
            if piece := characters.decode(self._engine.decode([token])):
                yield piece
            if self._is_full() or self._is_looping():
                return

    def _generate(self, temperature: float) -> Iterator[int]:
        """Tokens, each kept as it comes. Whether the reply opens with a call, and which, is never left to chance."""
        while True:
            reply = self._tokens[self._start :]
            is_opening = bool(self._bias) and reply in ([], self._bracket)
            bias = {
                token: n for token, n in self._bias.items() if is_opening and ([token] == self._bracket) != bool(reply)
            }
            bias |= self._refused.get(len(self._tokens), {})
            # There is one way to open with a call and many to open with words, so a call can lead and be unlikely.
            by_majority = None if reply or self._bias else self._bracket[0]
            sampling = Sampling(0.0 if is_opening else temperature, bias, self._expected, by_majority)
            self._expected = []
            for token in self._engine.generate(self._tokens, sampling, self._job):
                if self._is_refused_bracket(token):
                    break
                self._tokens.append(token)
                yield token
                if is_opening:
                    break
            else:
                return

    def _is_refused_bracket(self, token: int) -> bool:
        """Where a call was refused, a trained model's next choice is often another token that holds its bracket."""
        refused = self._refused.get(len(self._tokens))
        if refused is None or token in refused or syntax.OPEN.encode() not in self._engine.decode([token]):
            return False
        refused[token] = -math.inf
        return True

    def _is_full(self) -> bool:
        limit = min(self._start + self._max_tokens, self._engine.context_size - MAX_INPUT_TOKENS)
        self.ran_out = len(self._tokens) >= limit
        return self.ran_out

    def _is_looping(self) -> bool:
        """Whether the reply has ended in the same long stretch four times running."""
        reply = self._tokens[self._start :]
        return any(
            reply[-1] == reply[-1 - period] and reply[-3 * period :] == reply[-4 * period : -period]
            for period in range(LOOP_TOKENS, len(reply) // 4 + 1)
        )

    def _text_from(self, position: int) -> str:
        return self._engine.decode(self._tokens[position:]).decode(errors="replace")
