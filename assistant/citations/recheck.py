"""The verdicts of a stored reply, reached again from its own quotes and calls."""

from collections.abc import Callable, Iterator

from assistant.citations.checker import Checker
from assistant.citations.computed import check_computed
from assistant.messages import Call, Message, Sentence, Source
from assistant.narration import NOTICES
from assistant.retrieval.documents import Document, Passage
from assistant.syntax import QA


def recheck(message: Message, question: str, checker: Callable[[], Checker]) -> Iterator[Sentence]:
    """A new Sentence for each of the message's. `checker` is called only where a quote has to be read."""
    calls: list[Call] = []
    for part in message.parts:
        if isinstance(part, Call) and part.result is not None:
            calls.append(part)
            if part.tool == "translator" and question and part.input.endswith(question):
                question = part.result  # the app checked against the question in English
        elif isinstance(part, Sentence):
            claim = part.original or part.text
            is_footnotes_own = claim in NOTICES or (message.declined and part is message.sentences[-1])
            fresh = Sentence(text=claim) if is_footnotes_own else _check(part, message, calls, question, checker)
            yield fresh.model_copy(update={"text": part.text, "original": part.original})


def _check(
    sentence: Sentence, message: Message, calls: list[Call], question: str, checker: Callable[[], Checker]
) -> Sentence:
    claim = sentence.original or sentence.text
    searches = [call for call in calls if call.tool in ("web", "library")]
    has_evidence = bool(searches or sentence.sources)
    from_evidence = any(call.name != QA for call in searches)
    if not from_evidence or calls[-1] not in searches:  # a sum or a date may have followed the evidence
        given = [question, *(source.quote for source in message.sources if from_evidence)]
        computed = check_computed(claim, calls, "\n".join(given))
        if computed.verdict != "none" or not has_evidence:
            return computed.model_copy(update={"sources": sentence.sources if computed.verdict == "computed" else []})
    sources = [source for source in message.sources if source.n in sentence.sources] or message.sources
    finding = checker().check(claim, [_passage(source) for source in sources], question)
    cited = sorted(sources[index].n for index in finding.sources)
    return Sentence(text=claim, verdict=finding.verdict, sources=cited, reason=finding.reason)


def _passage(source: Source) -> Passage:
    return Passage(Document(source.url, source.title, source.quote, source.published), source.quote, 0.0)
