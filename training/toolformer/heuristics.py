"""Which texts and places are worth a tool's time, and whether a call could have been written where it stands."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations

from assistant import syntax
from assistant.retrieval.terms import name_terms, terms
from assistant.tools.languages import guess_language
from assistant.tools.number_words import words_to_digits
from training.toolformer.texts import OPENS_A_REPLY, Candidate, Text

NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?|(?<![\w.])\.\d+")

_RESULT_FOLLOWS = re.compile(r"(?:=|\bequals|\bequal to|\b(?:total|average|sum) of) ?\W?\d", re.IGNORECASE)
_NEARBY_CHARACTERS = 400  # about the paper's 100 tokens
_NEARBY_NUMBERS = 12
_STRETCH = re.compile(r"[^\"“”«».,:;?!()\n]{6,}")
_WORD = re.compile(r"[^\s=]+")
_LONE_NUMBER = re.compile(r"[^\w\s]{0,2}\d[\d,.]*\D*")
_ANYWHERE = (syntax.CALENDAR, syntax.TRANSLATOR)
# A sum may use these unstated: a half, a week, a dozen, a day, an hour, a percentage.
COMMON_KNOWLEDGE = {1, 2, 3, 4, 7, 12, 24, 52, 60, 100, 365, 1000}


def suits(tool: str, text: Text) -> bool:
    """The paper's choice of texts for each tool."""
    if text.composed:
        return text.candidates[0].name == tool
    whole = f"{text.question}\n{text.body}"
    if tool == syntax.CALCULATOR:
        return bool(_RESULT_FOLLOWS.search(text.body)) or _one_number_follows_from_two(whole)
    if tool == syntax.CALENDAR:
        return text.date is not None
    if tool == syntax.TRANSLATOR:
        is_english = (guess_language(stretch).language == "en" for stretch in _STRETCH.findall(whole))
        return any(map(_is_foreign, _STRETCH.findall(whole))) and any(is_english)
    return True


def places(tool: str, text: Text) -> Iterator[int]:
    """Where a call may stand: before a word, outside code, and after something to ask about or an earlier call.

    Where the text has a bracket of its own, as in `[1]`, the model would only be copying it.
    """
    if text.composed:
        yield text.candidates[0].offset
        return
    if text.context and tool in OPENS_A_REPLY:
        yield 0
        return
    body, held = text.body, list(syntax.find_calls(text.body))
    earliest = max(held[0].end if held else 0, _first_input_end(tool, text))
    for offset in _new_words(tool, text):
        inside = any(call.start <= offset < call.end for call in held)
        if offset >= earliest and not inside and not syntax.ends_in_code(body[:offset]):
            yield offset


def helps_from(call: Candidate, text: Text) -> int:
    """Where a call should help. One that opens a reply cannot, until the reply has restated the question."""
    if text.composed and not call.offset:
        brought = set(terms(call.result or "")) - set(terms(f"{text.question} {call.input}"))
        return next((word.start() for word in _WORD.finditer(text.body) if brought & set(terms(word[0]))), 0)
    if text.context and call.name in syntax.RETRIEVING:
        return next(_new_words(call.name, text), call.offset)
    return call.offset


def objection(tool: str, input: str, text: Text, offset: int) -> str | None:
    """The annotator has seen the whole text, but the model that learns the call will have seen only its start."""
    before, after = text.before(offset), text.body[offset:]
    if tool == syntax.CALCULATOR:
        if not NUMBER.search(input) or NUMBER.fullmatch(input.strip("$%() ")):
            return "asks nothing"
        known = _numbers(words_to_digits(before)) | (COMMON_KNOWLEDGE - _numbers(after.split()[0]))
        unknown = bool(_numbers(input) - known)
    else:
        asked = input.partition(":")[2] or input if tool == syntax.TRANSLATOR else input
        if tool != syntax.CALENDAR and not terms(asked):
            return "asks nothing"
        new = set(terms(asked)) - set(terms(before))
        if tool != syntax.TRANSLATOR:  # a question may have words of its own, but no names or figures
            new &= name_terms(asked) | (set() if tool == syntax.CALENDAR else set(terms(after)))
        unknown = bool(new)
    return "input does not stand before it" if unknown else None


def _new_words(tool: str, text: Text) -> Iterator[int]:
    """The offsets of words that a tool might supply. Calculator and the searches have no part in a repeated one."""
    read: Callable[[str], Iterable[object]] = _numbers if tool == syntax.CALCULATOR else terms
    known = set(read(words_to_digits(text.before(0))))
    for word in _WORD.finditer(text.body):
        own = set(read(word[0]))
        could_be_result = tool != syntax.CALCULATOR or _LONE_NUMBER.fullmatch(word[0])
        if word[0][0] != syntax.OPEN and (tool in _ANYWHERE or (could_be_result and own - known)):
            yield word.start()
        known |= own


def _first_input_end(tool: str, text: Text) -> int:
    if text.context or tool == syntax.CALENDAR:
        return 0
    if tool == syntax.TRANSLATOR:
        return next((stretch.end() for stretch in _STRETCH.finditer(text.body) if _is_foreign(stretch[0])), 0)
    words = re.finditer(r"\S+", text.body)
    if tool == syntax.CALCULATOR:
        return next((word.start() + 1 for word in words if NUMBER.search(words_to_digits(word[0]))), 0)
    return next((word.end() for word in words if terms(word[0])), 0)


def _is_foreign(stretch: str) -> bool:
    guess = guess_language(stretch)
    return guess.sure and guess.language != "en"


def _numbers(text: str) -> set[float]:
    return {_value(number) for number in NUMBER.findall(text)}


def _value(number: str) -> float:
    return float(number.replace(",", ""))


def _one_number_follows_from_two(text: str) -> bool:
    numbers = list(NUMBER.finditer(text))
    for index, last in enumerate(numbers):
        earlier = numbers[max(index - _NEARBY_NUMBERS, 0) : index]
        near = [_value(number[0]) for number in earlier if last.start() - number.start() <= _NEARBY_CHARACTERS]
        tolerance = 0.5 / 10 ** min(len(last[0].partition(".")[2]), 9)
        for low, high in combinations(sorted(filter(None, near)), 2):
            results = (high + low, high - low, high * low, high / low, low / high, 100 * low / high)
            if any(abs(result - _value(last[0])) <= tolerance for result in results):
                return True
    return False
