"""The texts to annotate, and the candidate calls that the stages pass along with them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from assistant import syntax
from assistant.writer import Role
from training import solving
from training.compose.conversation import Source
from training.corpus import read_corpus
from training.examples import EXAMPLES_FILE, ChatTurn, Example
from training.records import read_records
from training.run import Run
from training.toolformer.settings import TextCorpus

SAMPLED, EXECUTED, SCORED = "sampled.jsonl", "executed.jsonl", "scored.jsonl"

Origin = Literal["sampled", "chained", "given"]

# In the app, nothing of the model's own follows these within a reply; so in a reply they stand first and alone.
OPENS_A_REPLY = (*syntax.RETRIEVING, syntax.TRANSLATOR)

_CHARACTERS_A_TOKEN = 4
_DATE_IN_URL = re.compile(r"/((?:19|20)\d\d)[/-](\d\d)[/-](\d\d)\b")


class Losses(BaseModel):
    no_call: float
    no_result: float
    with_result: float

    @property
    def gain(self) -> float:
        """The paper's L⁻ − L⁺."""
        return min(self.no_call, self.no_result) - self.with_result


class Candidate(BaseModel):
    offset: int  # in the text's body
    name: str
    input: str
    origin: Origin = "sampled"
    written: str | None = None  # the result that a given call came with
    result: str | None = None
    losses: Losses | None = None
    dropped: str | None = None  # why it did not reach the filter

    @property
    def gain(self) -> float:
        return self.losses.gain if self.losses else float("-inf")


class Text(BaseModel):
    """A plain text, or one reply with the turns before it."""

    record: tuple[int, int] = (0, 0)  # its corpus and its place there; the replies of a conversation share it
    source: str = ""
    context: list[ChatTurn] = []
    body: str
    date: datetime | None = None  # stands for today
    composed: bool = False  # its calls are known to be right: it is learnt whole, whichever of them pass
    sources: list[Source] = []  # what its searches find, in place of the passages
    tried: str | None = None  # the tool whose calls were sampled
    candidates: list[Candidate] = []

    @property
    def key(self) -> tuple[tuple[int, int], int]:
        return self.record, len(self.context)

    @property
    def turns(self) -> list[tuple[Role, str]]:
        return [(turn.role, turn.content) for turn in self.context]

    @property
    def question(self) -> str:
        return next((turn.content for turn in reversed(self.context) if turn.role == "user"), "")

    def before(self, offset: int) -> str:
        return "\n".join([*(turn.content for turn in self.context), self.body[:offset]])


class _Record(Example):
    date: datetime | None = None
    url: str | None = None


class _ComposedRecord(_Record):
    sources: list[Source] = []


def read_texts(run: Run, tool: str | None = None) -> Iterator[Text]:
    """The texts meant for `tool`. With none, those whose written calls become their candidates."""
    for number, corpus, records in _corpora(run, tool):
        for line, record in enumerate(records):
            for text in _texts_in(record, (number, line), corpus, run.preset.toolformer.length):
                if tool and not text.composed:
                    yield text.model_copy(update={"candidates": []})
                elif text.candidates:
                    yield text


def write_in(body: str, calls: Sequence[Candidate]) -> str:
    """The body with the calls at their places; `syntax.without_calls` undoes it."""
    for call in reversed(sorted(calls, key=lambda call: call.offset)):  # noqa: C413  (ties keep their order)
        written = syntax.write_call(call.name, call.input, call.result or "")
        body = f"{body[: call.offset]}{written} {body[call.offset :]}"
    return body


def _corpora(run: Run, tool: str | None) -> Iterator[tuple[int, TextCorpus, Iterator[_Record]]]:
    """The solved word problems, which are annotated as composed texts are, and then the preset's corpora."""
    if run.preset.solving.corpora:
        solved = run.out / solving.STAGE.folder / EXAMPLES_FILE
        yield -1, TextCorpus(file=str(solved)), read_records(solved, _ComposedRecord)
    for number, corpus in enumerate(run.preset.toolformer.corpora):
        if (corpus.holds_calls or corpus.composer) if tool is None else corpus.tools is None or tool in corpus.tools:
            yield number, corpus, read_corpus(corpus, _ComposedRecord if corpus.composer else _Record, run.data)


def _texts_in(record: _Record, place: tuple[int, int], corpus: TextCorpus, length: int) -> Iterator[Text]:
    composed = isinstance(record, _ComposedRecord)
    bodies = [(record.messages[:-1], record.messages[-1].content)] if composed else _bodies(record, corpus.remove)
    for context, written in bodies:
        body = syntax.without_calls(written).rstrip()
        if not context and len(body) > (limit := length * _CHARACTERS_A_TOKEN):
            body = body[: len(body[:limit].rpartition(" ")[0]) or limit]
        if body:
            yield Text(
                record=place,
                source=record.source or corpus.name,
                context=context,
                body=body,
                date=record.date or _date_in(record.url or ""),
                composed=composed,
                sources=getattr(record, "sources", []),
                candidates=[call for call in _given_calls(written) if call.offset < len(body)],
            )


def _bodies(record: _Record, remove: re.Pattern[str] | None) -> Iterator[tuple[list[ChatTurn], str]]:
    def clean(text: str) -> str:
        text = text.replace("\r\n", "\n")
        return (remove.sub("", text) if remove else text).strip()

    if not record.messages:
        yield [], clean(record.text)
    context: list[ChatTurn] = []
    for turn in record.messages:
        content = clean(turn.content)
        if turn.role == "assistant" and context:
            yield list(context), content
        context.append(ChatTurn(role=turn.role, content=syntax.without_calls(content)))


def _given_calls(written: str) -> list[Candidate]:
    return [
        Candidate(
            offset=len(syntax.without_calls(written[: call.start])),
            name=call.name,
            input=call.input,
            origin="given",
            written=call.result,
        )
        for call in syntax.find_calls(written)
    ]


def _date_in(url: str) -> datetime | None:
    if found := _DATE_IN_URL.search(url):
        with suppress(ValueError):
            return datetime.fromisoformat("-".join(found.groups()))
    return None
