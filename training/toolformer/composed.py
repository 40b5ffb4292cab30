"""A composed text has calls that are known to be right. The model's own may take the first one's place."""

from assistant import syntax
from assistant.citations.correction import rouge1_precision
from assistant.retrieval.terms import terms
from training.toolformer.heuristics import NUMBER
from training.toolformer.texts import Candidate, Text

ENOUGH_OF_A_QUERY = 0.6  # of the given one's words


def first_given(text: Text) -> Candidate:
    return next(call for call in text.candidates if call.origin == "given")


def asks_the_same(own: Candidate, text: Text) -> bool:
    """A loose call can still lower the loss: a search finds the one source, whatever else its query holds."""
    given = first_given(text)
    if own.name == syntax.TRANSLATOR:
        return terms(own.input) == terms(given.input)
    if own.name == syntax.QA:  # it must leave the sum or the span to the next call
        of_the_fact = terms(" ".join([given.input, *(source.text for source in text.sources)]))
        return not set(terms(own.input)) & set(terms(text.question)) - set(of_the_fact)
    return own.name not in syntax.RETRIEVING or rouge1_precision(given.input, own.input) >= ENOUGH_OF_A_QUERY


def gives_the_same(own: Candidate, text: Text) -> bool:
    result, expected = own.result or "", first_given(text).written or ""
    if own.name == syntax.QA:
        return NUMBER.findall(result) == NUMBER.findall(expected)
    return expected in (syntax.ELIDED, result)


def learnt_calls(text: Text, passing: list[Candidate]) -> list[Candidate]:
    """The text's calls with the results that it was written for. Only those that pass keep their losses."""
    calls = [call for call in text.candidates if call.origin == "given"]
    if own := [call for call in text.candidates if call.origin == "sampled" and not call.dropped]:
        calls[0] = max(own, key=lambda call: call.gain)
    written = [call.written for call in text.candidates if call.origin == "given"]
    return [
        call.model_copy(update={"result": result, "losses": call.losses if call in passing else None})
        for call, result in zip(calls, written, strict=True)
    ]
