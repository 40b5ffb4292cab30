"""What the model writes around its calls: cut into sentences, each held against the results so far."""

from collections.abc import Iterator, Sequence

from assistant import syntax
from assistant.citations.computed import check_computed
from assistant.citations.sentences import SentenceStream
from assistant.events import Event, Writing
from assistant.messages import Call, Sentence, Text
from assistant.narration import Checked, Narrator
from assistant.retrieval.documents import Passage
from assistant.toolbox import Toolbox


class Commentary:
    def __init__(self, narrator: Narrator, toolbox: Toolbox, question: str) -> None:
        self._narrator, self._toolbox, self._question = narrator, toolbox, question
        self._stream = SentenceStream()
        self._results: list[Call] = []
        self._facts: list[Passage] = []

    def feed(self, words: str) -> Iterator[Event]:
        yield from self._tell(self._stream.feed(words))

    def flush(self) -> Iterator[Event]:
        yield from self._tell(self._stream.flush())

    def pause(self) -> Iterator[Event]:
        """Before a call. A sentence that the call interrupts is checked whole, after it."""
        if ended := self._stream.flush_if_ended():
            yield from self._tell(ended)

    def learn(self, call: Call, facts: Sequence[Passage] = ()) -> None:
        """`facts` are the passages behind an answer that QA gave."""
        self._results.append(call)
        self._facts += facts

    def quote(self, call: Call) -> Iterator[Event]:
        """A tool's result as the answer, word for word."""
        self._narrator.new_paragraph()
        stream = SentenceStream()
        for piece in [*stream.feed(call.result or ""), *stream.flush()]:
            expression = call.note if call.tool == "translator" else f"{call.input} → {call.result}"
            computed = Checked(Sentence(text=piece.text, verdict="computed", expression=expression))
            yield from self._narrator.tell(computed if isinstance(piece, Sentence) else piece)

    def _tell(self, pieces: Sequence[Text | Sentence]) -> Iterator[Event]:
        for piece in pieces:
            yield from self._narrator.tell(self._check(piece) if isinstance(piece, Sentence) else piece)
        yield from self._narrator.tell(Writing(self._stream.pending))

    def _check(self, sentence: Sentence) -> Checked:
        if any(call.name != syntax.QA for call in self._results):
            sentence = check_computed(sentence.text, self._results, self._question)
        if sentence.verdict != "none" or not self._facts:
            return Checked(sentence, self._facts if sentence.verdict == "computed" else ())
        return Checked.of(
            sentence.text, self._facts, self._toolbox.checker.check(sentence.text, self._facts, self._question)
        )
