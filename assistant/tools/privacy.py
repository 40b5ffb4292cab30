"""What may leave the machine as a query. These rules hold whatever the model writes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from assistant.messages import Message
from assistant.retrieval.links import LINK, find_links

MAX_QUERY_CHARACTERS = 240
TYPED_CHARACTERS = 400  # a longer message is taken to hold pasted text
COPIED_RUN = 4  # words in a row

_WORD = re.compile(r"\w+")
_THIS = r"(?:this|that|it|these|them|my|the following|the (?:text|e-?mail|message|note|letter|paragraph|sentence))"
_REWRITE = r"re-?write|re-?word|re-?phrase|paraphrase|translate|proof-?read|spell-?check"
_EDITING = re.compile(
    rf"\b(?:{_REWRITE}|summari[sz]e|sum up|tl;?dr|shorten|condense"
    r"|(?:make|turn|put|fix|edit|correct|improve|polish|simplify|tidy|clean|format|convert|expand"
    rf"|reply to|respond to|summary of|gist of) (?:up )?{_THIS}"
    r"|(?:fix|check|correct) (?:the |my )?(?:grammar|spelling|typos)"
    r"|résume[rz]?|tradui[st]|traduire|traduisez|reformule[rz]?|traduce|traducir|resum(?:e|ir) (?:est[eo]|el)"
    r"|reescribe|übersetze?n?|zusammenfassen|fasse|umformulieren)\b",
    re.IGNORECASE,
)
_OPENS_WITH_EDIT = re.compile(
    rf"(?:please |(?:can|could|would) you )*(?:{_REWRITE}|(?:summari[sz]e|shorten) (?:this|the following))\b",
    re.IGNORECASE,
)
_QUOTATION = re.compile(r"[\"“«][^\"“”«»]*\s[^\"“”«»]*[\"”»]")
_LEAD_IN = re.compile(r":\s|\n|(?<!\w)[\"“«„‘']|[.?!]\s")
_SENTENCE_END = re.compile(r"\n|[.?!][\"”»]?\s")

Permission = Literal["send", "ask", "never"]


@dataclass(frozen=True)
class Parted:
    """A message as the words that the user addressed to us, and the text that they pasted."""

    request: str
    pasted: str = ""
    editing: bool = False  # the pasted text is to be rewritten, summarised or translated


def part(message: str) -> Parted:
    message = message.strip()
    lead = _LEAD_IN.search(message, 0, TYPED_CHARACTERS)
    first, rest = (message[: lead.start() + 1], message[lead.start() + 1 :]) if lead else ("", message)
    last = _SENTENCE_END.split(message[-TYPED_CHARACTERS:])[-1]
    if _EDITING.search(first) and _words(LINK.sub("", rest)):
        return Parted(first, rest, editing=True)
    if len(last) < len(message) and _EDITING.search(last) and _words(LINK.sub("", message.removesuffix(last))):
        return Parted(last, message.removesuffix(last), editing=True)
    if (edit := _OPENS_WITH_EDIT.match(message)) and not LINK.search(message) and _words(message[edit.end() :]):
        return Parted(edit[0], message[edit.end() :], editing=True)
    if len(message) > TYPED_CHARACTERS or len(message.splitlines()) > 2 or _introduces_text(first, rest):
        # Around pasted text, only an introduction or a question is surely the user's own.
        first = first if first.endswith((":", "?")) or first.rstrip().endswith("?") else ""
        last = last if last.endswith("?") and len(last) < len(rest) else ""
        return Parted(f"{first} {last}", message.removeprefix(first).removesuffix(last))
    return Parted(message)


def asked_urls(message: str) -> list[str]:
    """The links that the user asks about. One that merely stands in pasted text may work only once."""
    parted = part(message)
    bare = parted.pasted if not _words(LINK.sub("", parted.pasted)) else ""
    return find_links(f"{_QUOTATION.sub(' ', parted.request)} {bare}")


class QueryGuard:
    def __init__(self, history: Sequence[Message]) -> None:
        """`history` ends with the question."""
        questions = [part(message.text) for message in history if message.role == "user"]
        calls = [call for message in history for call in message.calls]
        self._question = questions[-1]
        self._requested = {word for question in questions for word in _words(question.request)}
        self._pasted = [question for question in questions if question.pasted]
        self._from_web = {word for call in calls if call.tool == "web" for word in _words(call.result or "")}
        self._private = any(call.private for call in calls) or any(message.attachments for message in history)

    def saw_private_file(self) -> None:
        self._private = True

    def saw_on_web(self, text: str) -> None:
        self._from_web.update(_words(text))

    def permission(self, query: str) -> Permission:
        if self._question.editing or len(query) > MAX_QUERY_CHARACTERS or LINK.search(query):
            return "never"
        words = _words(query)
        public = self._requested | self._from_web
        copied = [question for question in self._pasted if _copies(words, _words(question.pasted), public)]
        if copied:
            return "never" if any(question.editing for question in copied) else "ask"
        return "ask" if self._private and not public.issuperset(words) else "send"


def _copies(query: list[str], pasted: list[str], public: set[str]) -> bool:
    """Whether the query takes a run of words, or what could be a name or a number, from the pasted text alone."""
    taken = (set(query) - public) & set(pasted)
    text = f" {' '.join(pasted)} "
    runs = (query[start : start + COPIED_RUN] for start in range(len(query) - COPIED_RUN + 1))
    return any(len(word) > 4 or word.isdigit() for word in taken) or any(
        taken.intersection(run) and f" {' '.join(run)} " in text for run in runs
    )


def _introduces_text(first: str, rest: str) -> bool:
    """Such as "What do you think of this email: ...", but not "Quick question: who won?"."""
    return bool(re.search(r"\b(?:this|these|following|here)\b", first, re.IGNORECASE)) and (
        first[-1] in ":\n" and not rest.rstrip().endswith("?")
    )


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())
