"""Sums and dates that an answer works out from its evidence. Both tools are local, so a page gains nothing by them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from assistant import syntax
from assistant.citations.computed import check_computed
from assistant.citations.reading import read_values
from assistant.decoding import Decoder, Request
from assistant.messages import Call
from assistant.narration import Checked
from assistant.retrieval.documents import Passage

NAMES = frozenset({syntax.CALCULATOR, syntax.CALENDAR})
MAX_CALLS = 3


@dataclass(frozen=True)
class ExactTools:
    names: Collection[str]  # those that are on
    run: Callable[[Request], Call]


def write_with_calls(decoder: Decoder, tools: ExactTools, temperature: float) -> Iterator[str | Call]:
    """Words, and each call once it has run."""
    for _ in range(MAX_CALLS):
        for written in decoder.write(tools.names, temperature=temperature):
            if isinstance(written, Request):
                call = tools.run(written)
                decoder.close_call(written, syntax.result_for_model(call))
                yield call
                break
            yield written
        else:
            return
    yield from decoder.write_words(temperature=temperature)


def check_against_calls(
    claim: str, calls: Sequence[Call], question: str, passages: Sequence[Passage]
) -> Checked | None:
    """A computed sentence cites where its inputs stand. None if the calls say nothing of it."""
    sentence = check_computed(claim, calls, "\n".join([question, *(passage.text for passage in passages)]))
    if sentence.verdict != "computed":
        return None if sentence.verdict == "none" else Checked(sentence)
    asked = read_values(question)
    inputs = [value for call in calls for value in read_values(call.input) if not any(map(value.follows_from, asked))]
    found = (
        next((passage for passage in passages if any(map(value.follows_from, read_values(passage.text)))), None)
        for value in inputs
    )
    return Checked(sentence, [passage for passage in found if passage])
