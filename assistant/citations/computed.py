"""The verdict on a sentence that follows a tool call: does it say what the tool gave?"""

import re
from collections.abc import Sequence

from assistant.citations.answer_position import follows_equals, is_final_answer, is_offered_as_answer
from assistant.citations.claims import is_claim, plain
from assistant.citations.formulas import is_formula, offers_formula, states_formula, swaps_unknowns, without_latex
from assistant.citations.reading import read_values, with_digits
from assistant.citations.values import Date, Number, Value, Weekday
from assistant.messages import Call, Sentence
from assistant.retrieval.terms import words

_NEGATIVE = re.compile(r"\b(?:ago|before|below|less|fewer|los[est]+|decreas\w+|drop\w*|fell|down|owes?|short)\b")
_LABEL = re.compile(r"\A(?:step|part) \d\b", re.IGNORECASE)
_EXACT_FORM = re.compile(r"(?:\A|(?<==))([^=≈a-z*]*[a-z*][^=≈]*)≈")  # the "sqrt(2)" of "sqrt(2) ≈ 1.414214"


def check_computed(sentence: str, calls: Sequence[Call], question: str) -> Sentence:
    """Computed if it states a result; unsupported if it states a value from nowhere, or answers with an input."""
    text = _LABEL.sub("", without_latex(plain(sentence)))
    answered = [call for call in calls if call.result is not None]
    computing = [call for call in answered if call.tool in ("calculator", "calendar")]
    translations = [call for call in answered if _states_translation(text, call)]
    values = [value for value in read_values(text) if not _is_mere_word(value, text)]
    if not computing and (failed := [call for call in calls if call.error]) and not text.endswith("?"):
        asked = _known(text, answered, "\n".join([question, *(call.input for call in calls)]))
        if not all(_comes_from(value, asked, text) for value in values):
            return Sentence(text=sentence, verdict="unsupported", reason=f"The {failed[-1].tool} gave no result.")
    if not computing or not (values or is_claim(text)) or text.endswith("?"):
        return _computed(sentence, translations)

    last = computing[-1]
    known = _known(text, answered, question)
    if foreign := [value for value in values if not _comes_from(value, known, text)]:
        return _unsupported(sentence, last, foreign[0])
    used = [call for call in computing if _states_result(text, values, call, question)]
    if last not in used and values and _comes_from(answer := values[-1], _given(last, question), text):
        # An earlier step's result is an input too, but it is fine to state it as long as it is not called the answer.
        misplaced = is_final_answer(text, answer) or (not used and is_offered_as_answer(text, answer, question))
        if misplaced and not _is_result(answer, last, text):
            return _unsupported(sentence, last, answer)
    result = last.result or ""
    is_wrong_formula = not used and is_formula(result) and offers_formula(text, last.input)
    if is_wrong_formula or swaps_unknowns(text, result) or _denies(text, result):
        return _unsupported(sentence, last, None)
    return _computed(sentence, used or translations)


def _known(text: str, calls: Sequence[Call], question: str) -> list[Value]:
    """Every value that the sentence may fairly hold."""
    formulas = [f"{call.result}, 1" for call in calls if is_formula(call.result or "")]  # x/3 may be written 1/3 x
    inputs = "\n".join([question, *(call.input for call in calls), *formulas])
    results = [_whole(value) for call in calls for value in read_values(call.result or "")]
    days = [value for value in read_values(inputs.title()) if isinstance(value, Date | Weekday)]  # typed as "june"
    return [*read_values(inputs), *days, *results, *(read_values("100") if "%" in text + inputs else [])]


def _given(call: Call, question: str) -> list[Value]:
    """What went into a call. There "400/1400" is two numbers, not yet their quotient."""
    values = read_values(f"{question}\n{call.input}")
    return [part for value in values for part in (isinstance(value, Number) and value.parts) or [value]]


def _results(call: Call) -> list[Value]:
    result = call.result or ""
    return [] if is_formula(result) else [_whole(value) for value in read_values(_EXACT_FORM.sub("", result))]


def _whole(value: Value) -> Value:
    return value.whole() if isinstance(value, Number) else value


def _is_mere_word(value: Value, text: str) -> bool:
    """The "one" of "each one", and the "second" of "the second step"."""
    if not (isinstance(value, Number) and value.spelled):
        return False
    is_ordinal = with_digits(text).startswith("th", value.end)
    return is_ordinal or (value.text in ("1", "1/2") and not follows_equals(text, value))


def _comes_from(value: Value, known: Sequence[Value], text: str) -> bool:
    if any(map(value.follows_from, known)):
        return True
    if not isinstance(value, Number):
        return False
    if any(isinstance(n, Number) and value.low <= -n.amount < value.high for n in known) and _NEGATIVE.search(text):
        return True
    return bool(value.parts) and all(_comes_from(part, known, text) for part in value.parts)


def _is_result(value: Value, call: Call, text: str) -> bool:
    return _comes_from(_whole(value), _results(call), text)


def _states_result(text: str, values: Sequence[Value], call: Call, question: str) -> bool:
    results, given = _results(call), _given(call, question)
    if not results:
        return states_formula(text, call.result or "")
    exact = _EXACT_FORM.search(call.result or "")
    if exact and states_formula(text, exact[1]) and not states_formula(call.input, exact[1]):
        return True
    stated = [value for value in values if _comes_from(_whole(value), results, text)]
    # A value that went in and came out again, such as the date whose weekday was asked, shows little.
    if any(not _comes_from(value, given, text) for value in stated):
        return True
    if call.tool == "calculator":
        return bool(stated) and stated[-1] is values[-1]
    return bool(stated) and all(_comes_from(value, given, text) for value in results)


def _denies(text: str, result: str) -> bool:
    """Whether just one of the two has "not" before the result's last word, as in "97 is not prime"."""
    for last_word in result.split()[-1:]:
        negated = re.compile(rf"(?:\bnot|n't) (?:an? )?{re.escape(last_word)}\b")
        return last_word in text and bool(negated.search(text)) != bool(negated.search(result))
    return False


def _states_translation(text: str, call: Call) -> bool:
    if call.tool != "translator":
        return False
    said, translated = (f" {' '.join(words(s.casefold()))} " for s in (text, call.result or ""))
    return bool(said.strip() and translated.strip()) and (said in translated or translated in said)


def _computed(sentence: str, calls: Sequence[Call]) -> Sentence:
    if not calls:
        return Sentence(text=sentence)
    return Sentence(text=sentence, verdict="computed", expression="; ".join(map(_expression, calls)))


def _expression(call: Call) -> str:
    result = call.result or ""
    is_equality = call.tool == "calculator" and "=" not in call.input + result
    link = "→ " if not is_equality else "" if result.startswith("≈") else "= "
    return f"{call.input or 'now'} {link}{result}"


def _unsupported(sentence: str, call: Call, value: Value | None) -> Sentence:
    instead = f", not {value.text}" if value else ""
    return Sentence(text=sentence, verdict="unsupported", reason=f"The {call.tool} gave {call.result}{instead}.")
