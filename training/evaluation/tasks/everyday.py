"""Everyday requests: the right tool or none, and the right answer."""

import re
from collections.abc import Iterator

from pydantic import AwareDatetime, BaseModel

from assistant.messages import Message, ToolName
from training.evaluation.bench import Bench
from training.evaluation.grading import without_separators
from training.evaluation.product import Question
from training.evaluation.table import Row, share

WORDS_WITHOUT_A_CALL = 25


class Request(BaseModel):
    question: str
    now: AwareDatetime | None = None
    tool: ToolName | list[ToolName] | None  # a list for a chain
    expect: re.Pattern[str] | None = None
    reject: re.Pattern[str] | None = None

    def as_question(self) -> Question:
        """With no answer to check, the rest of the reply would only cost time."""
        needs_whole_reply = self.expect or isinstance(self.tool, list)
        return Question(self.question, self.now, None if needs_whole_reply else self.shows_choice)

    def shows_choice(self, reply: Message) -> bool:
        return bool(reply.calls) or (self.tool is None and len(reply.text.split()) > WORDS_WITHOUT_A_CALL)

    def has_right_tools(self, reply: Message) -> bool:
        wanted = {self.tool} if isinstance(self.tool, str) else set(self.tool or ())
        return reply.status != "failed" and {call.tool for call in reply.calls} == wanted

    def is_answered(self, reply: Message) -> bool:
        def matches(pattern: re.Pattern[str] | None) -> bool:
            return bool(pattern and re.search(pattern.pattern, without_separators(reply.text), re.IGNORECASE))

        return matches(self.expect) and not matches(self.reject)


def measure(bench: Bench) -> Iterator[Row]:
    requests = bench.sample(bench.records(Request))
    graded = [request for request in requests if request.expect]
    for mode in bench.options.modes:
        asked = requests if mode == "on" else graded
        replies = bench.ask([request.as_question() for request in asked], mode)
        if mode == "on":
            yield share("right tool, or none", mode, list(map(Request.has_right_tools, asked, replies)))
        answers = [(request, reply) for request, reply in zip(asked, replies, strict=True) if request.expect]
        hits = [request.is_answered(reply) for request, reply in answers]
        yield share("right answer", mode, hits, [reply for _, reply in answers])
