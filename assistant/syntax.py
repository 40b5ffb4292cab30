"""The call syntax, `[Name(input) -> result]`. Serving and training both read and write it here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from assistant.messages import Call

CALCULATOR = "Calculator"
CALENDAR = "Calendar"
TRANSLATOR = "Translator"
SEARCH = "Search"
LIBRARY = "Library"
WIKI_SEARCH = "WikiSearch"
QA = "QA"
CALL_NAMES = (CALCULATOR, CALENDAR, TRANSLATOR, SEARCH, LIBRARY, WIKI_SEARCH, QA)
RETRIEVING = (SEARCH, LIBRARY, WIKI_SEARCH)  # their result is evidence, which the model reads once

OPEN = "["
ARROW = "->"
FAILURE = "error: "
ELIDED = "..."  # stands for evidence that was read and dropped

OPENING = re.compile(r"(?<![\w\]\\])\[([A-Z][A-Za-z]{1,15})\(")
PARTIAL_OPENING = re.compile(r"(?<![\w\]\\])\[(?:[A-Z][A-Za-z]{0,15})?\Z")
INPUT_END = re.compile(r"\)\s?(?:->|→|=>|\])|\s->\s?\Z|\n")
_WHOLE_CALL = re.compile(rf"\[({'|'.join(CALL_NAMES)})\(([^\n]{{0,400}}?)\) -> ([^\[\]]*)\] ?")
_CODE_MARK = re.compile(r"^[ \t]*(?:```|~~~)|`+|\n", re.MULTILINE)


@dataclass(frozen=True)
class WrittenCall:
    name: str
    input: str
    result: str
    start: int
    end: int

    @property
    def failed(self) -> bool:
        return self.result.startswith(FAILURE)


def write_opening(name: str) -> str:
    return f"{OPEN}{name}("


def write_request(name: str, input: str) -> str:
    """A call up to the point where decoding pauses."""
    return f"{write_opening(name)}{_inert(input)}) {ARROW}"


def write_result(result: str) -> str:
    return f" {_inert(result)}]"


def write_call(name: str, input: str, result: str) -> str:
    return write_request(name, input) + write_result(result)


def write_off_note(name: str) -> str:
    """Stands in for a reply's opening call to a tool that is off. Only a trained model reads it, and no user."""
    return f"({name} is off.)"


def result_for_model(call: Call) -> str:
    """What stands after the arrow, in a reply being written and in the history."""
    if call.error is not None:
        return FAILURE + call.error
    if call.result is None or call.name in (*RETRIEVING, TRANSLATOR):
        return ELIDED
    return call.result


def find_calls(text: str) -> Iterator[WrittenCall]:
    """The finished calls in a text. Each span takes the space after the call along."""
    for match in _WHOLE_CALL.finditer(text):
        yield WrittenCall(match[1], match[2], match[3], match.start(), match.end())


def without_calls(text: str) -> str:
    return _WHOLE_CALL.sub("", text)


def read_input(written: str) -> str:
    """The input in what a model wrote after the opening, with its parentheses balanced."""
    end = INPUT_END.search(written)
    text = written[: end.start() if end else None].strip()
    depth = lowest = 0
    for character in text:
        depth += (character == "(") - (character == ")")
        lowest = min(lowest, depth)
    return "(" * -lowest + text + ")" * (depth - lowest)


def ends_in_code(text: str) -> bool:
    fenced = inline = False
    for mark in _CODE_MARK.findall(text):
        if mark == "\n":
            inline = False
        elif mark.strip() in ("```", "~~~"):
            fenced = not fenced
        elif not fenced:
            inline = not inline
    return fenced or inline


def _inert(text: str) -> str:
    """Text that cannot close its call or open another."""
    return " ".join(text.replace("[", "(").replace("]", ")").replace(ARROW, "→").split())
