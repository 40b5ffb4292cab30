"""Turns a conversation into tokens, for serving and for training."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

from assistant import examples, syntax
from assistant.engine.template import ChatTemplate
from assistant.length import LONG, length_for
from assistant.messages import Call, Message, ToolName
from assistant.retrieval.documents import Passage
from assistant.retrieval.recency import speaks_of_time
from assistant.writer import Role

Turn = tuple[Role, str]

REPLY_SHARE = 0.3  # of the context, kept free for evidence and the reply
ORDINARY_QUESTION = 128  # tokens
CUT = "\n(...)\n"
SHORT_TASK = "Answer in one sentence, using only the sources."
LONG_TASK = "Answer in a paragraph of four or five sentences, using only facts from the sources, in their words."


class Tokenizer(Protocol):
    template: ChatTemplate

    def encode(self, text: str) -> list[int]: ...

    def encode_markup(self, markup: str) -> list[int]: ...


@dataclass(frozen=True)
class Prompt:
    turns: list[Turn]
    question_was_cut: bool


def segments(
    tokenizer: Tokenizer, turns: Sequence[Turn], *, open_reply: bool = True
) -> list[tuple[Role | None, list[int]]]:
    """Tokens by author; None is the template. Content is encoded apart from markup, so it cannot forge a turn."""
    return [
        (turns[piece][0], tokenizer.encode(turns[piece][1]))
        if isinstance(piece, int)
        else (None, tokenizer.encode_markup(piece))
        for piece in tokenizer.template.layout([role for role, _ in turns], open_reply=open_reply)
    ]


def to_tokens(tokenizer: Tokenizer, turns: Sequence[Turn]) -> list[int]:
    return [token for _, tokens in segments(tokenizer, turns) for token in tokens]


def prefix_tokens(tokenizer: Tokenizer, opening: Sequence[Turn]) -> list[int]:
    """The tokens that stand before the first question."""
    parts = segments(tokenizer, [*opening, ("user", "")])
    question = max(index for index, (role, _) in enumerate(parts) if role == "user")
    return [token for _, tokens in parts[:question] for token in tokens]


def opening_turns(tools: Collection[ToolName], instructions: str, *, few_shot: bool) -> list[Turn]:
    """The same examples serve every set of switches, so that a switch does not lose the cache."""
    few_shot = few_shot and bool(tools)
    system = examples.SYSTEM + (examples.TOOL_GUIDE if few_shot else "")
    turns: list[Turn] = [("system", f"{system}\n\n{instructions}".strip())]
    if few_shot:
        library = examples.LIBRARY_EXAMPLES if "library" in tools else ()
        for question, reply in (*examples.EXAMPLES, *library, examples.FRESH_START):
            turns += [("user", question), ("assistant", reply)]
    return turns


def evidence_question(question: str, passages: Sequence[Passage], *, asked: str | None = None, task: str = "") -> str:
    """The user's turn again, now with its sources. It starts as it was `asked`, which the cache already holds.

    Code places the citations, so the sources need no numbers. A date takes as long to read as half a sentence, so
    pages have theirs only where the question speaks of time.
    """
    is_dated = speaks_of_time(question)
    by_page: dict[tuple[str, str | None], list[str]] = {}
    for passage in passages:
        page = passage.document
        by_page.setdefault((page.url, page.published if is_dated else None), []).append(_closed(passage.text))
    lines = [f"- {f'({date}) ' if date else ''}{' '.join(texts)}" for (_, date), texts in by_page.items()]
    sources = "\n".join(" ".join(line.split()) for line in lines)
    return f"{asked or question}\n\nSources:\n{sources}\n\nQuestion: {question}\n{task}".rstrip()


def evidence_task(question: str, *, trained: bool) -> str:
    """A trained model answers in a sentence unasked, which saves reading the request."""
    return LONG_TASK if length_for(question) is LONG else "" if trained else SHORT_TASK


def question_text(message: Message) -> str:
    return "".join(f"(Attached: {file.name})\n" for file in message.attachments) + message.text


def reply_text(message: Message, *, with_calls: bool = True) -> str:
    pieces = []
    for part in message.parts:
        if not isinstance(part, Call):
            pieces.append(part.text)
        elif with_calls:
            pieces.append(syntax.write_call(part.name, part.input, syntax.result_for_model(part)) + " ")
    return "".join(pieces).strip()


def build(
    tokenizer: Tokenizer, opening: Sequence[Turn], history: Sequence[Message], context_size: int, *, with_calls: bool
) -> Prompt:
    """The opening, as much of the history as fits, and the question, which is the history's last message."""
    room = int(context_size * (1 - REPLY_SHARE)) - len(to_tokens(tokenizer, [*opening, ("user", "")]))
    markup = len(to_tokens(tokenizer, [("user", ""), ("assistant", ""), ("user", "")])) - len(
        to_tokens(tokenizer, [("user", "")])
    )
    exchanges = [
        (question_text(question), reply_text(reply, with_calls=with_calls))
        for question, reply in pairwise(history)
        if question.role == "user" and reply.role == "assistant" and reply.text.strip()
    ]
    exchanges = [
        (shorten(tokenizer, asked, room // 2), shorten(tokenizer, said, room // 3)) for asked, said in exchanges
    ]
    whole = question_text(history[-1])
    question = shorten(tokenizer, whole, room)
    sizes = [len(tokenizer.encode(asked)) + len(tokenizer.encode(said)) + markup for asked, said in exchanges]
    # What an ordinary question would push out goes before it is asked, so that the rest can be read ahead.
    first = _first_kept(sizes, room - ORDINARY_QUESTION)
    first += _first_kept([*sizes[first:], len(tokenizer.encode(question))], room)
    turns = list(opening)
    for asked, said in exchanges[first:]:
        turns += [("user", asked), ("assistant", said)]
    return Prompt([*turns, ("user", question)], question_was_cut=question != whole)


def shorten(tokenizer: Tokenizer, text: str, limit: int) -> str:
    """The start and the end of a text, where a request usually stands, in at most `limit` tokens."""
    shortened, keep = text, len(text)
    while keep and (size := len(tokenizer.encode(shortened))) > limit:
        keep = max(int(keep * limit / size * 0.95), 0)
        shortened = text[: keep * 2 // 3] + CUT + text[len(text) - keep // 3 :]
    return shortened


def _closed(quote: str) -> str:
    """With a full stop, or a heading would run into the page's next quote."""
    return f"{quote}." if quote[-1:].isalnum() else quote


def _first_kept(sizes: Sequence[int], room: int) -> int:
    """Old exchanges go many at a time, so that the turns in between extend the cache instead of replacing it."""
    first = total = 0
    for index, size in enumerate(sizes):
        total += size
        if total > room:
            while first < index and total > (room // 3 if first < index - 1 else room):
                total -= sizes[first]
                first += 1
    return first
