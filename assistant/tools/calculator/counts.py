"""Nouns that only say what is counted, as in "3 books * $19.99". They are dropped where that cannot change the sum."""

import contextlib
import re

from assistant.tools.base import ToolError
from assistant.tools.calculator.functions import FUNCTIONS
from assistant.tools.calculator.numerals import NUMBER
from assistant.tools.calculator.parser import UnknownWord
from assistant.tools.calculator.unit_names import unit_name

_MONEY = "[$€£¥₹]"
_AT_END_OF_AMOUNT = r"(?= ?(?:[-+*/)]|$))"
# These look like plurals, and have a value or a meaning of their own.
_NOT_COUNTED = (
    r"cents|pennies|nickels|dimes|dollars|euros|bucks|halves|thirds|quarters|\w*(?<!mon)ths|squares|cubes|roots|scores"
    r"|ones|twos|threes|fours|fives|sixes|sevens|eights|nines|tens|\w+ties|dozens|hundreds|thousands|\w+illions"
    r"|lakhs|crores|\w+ss|degrees|radians|percents"
)
_COUNTED = rf"(?<=\d) (?!(?:{_NOT_COUNTED})\b)([a-z]{{3,}}s|people|children|men|women)\b"
_PRICED_UNIT = r"(?<=\d) ?(?:kg|lbs?|km|hrs?|feet)\b"
_CHARGE = r"each|apiece|shipping|delivery|postage|fees?|tip|tax"
_TIME = r"(?:second|minute|hour|day|week|month|year)s?"
_PER = r"(?: per | ?/ ?)"
_IRREGULAR = {"children": "child", "people": "person", "men": "man", "women": "woman"}
_LABEL = r"(?<=[\d%]) ?\(((?=[^()]*[A-Za-z]{3})[A-Za-z][A-Za-z' ]*(?: \d)?)\)"
_NOT_A_LABEL = r"pi|dozen|hundred|thousand|\w+illion|lakh|crore|cent|pence|penny|nickel|dime|twice|double|triple"


def without_counts(text: str) -> str:
    """Beside a price even a unit is a count: 8 hours * $15 is not 120 hours. Nor is 5 days * 8 hours an area."""
    text = re.sub(rf"(\d(?: [a-z]+)?) ?(?:\bat\b|@) ?(?={_MONEY})", r"\1 * ", text)
    text = re.sub(rf"({_MONEY}[\d,.]+) (?:{_CHARGE}){_AT_END_OF_AMOUNT}", r"\1", text)
    if re.search(rf"\d (?:quarters|halves) ?[*x] ?(?:{_MONEY}|0?\.?25\b|\d+ [a-z])", text):
        raise ToolError("Quarters and halves may be counts or fractions. Send only numbers, such as 4 * 0.25.")
    # Dividing by a rate: 120 miles / 60 miles per hour is 2 hours.
    text = re.sub(rf"(\d ([a-z]+)) ?/ ?([\d,.]+ \2{_PER}[a-z]+)", r"\1 / (\3)", text)
    text = re.sub(rf"({_MONEY}[\d,.]+) ?/ ?({_MONEY}[\d,.]+{_PER}[a-z]+)", r"\1 / (\2)", text)
    has_rate = re.search(r"/|\b(?:per|an?)\b", text)
    terms = re.split("[+-]", re.sub(rf"[+-] ?{NUMBER}%", "", text))
    if "*" in text and not has_rate and all(re.search(f"{_MONEY}|dollar|euro", term) for term in terms):
        return re.sub(rf"(?:{_COUNTED}|{_PRICED_UNIT}){_AT_END_OF_AMOUNT}", "", text)
    if re.fullmatch(rf"{NUMBER}(?: {_TIME})?(?: ?\* ?{NUMBER}(?: {_TIME})?)+", text):
        return re.sub(f" {_TIME}", "", text) if len(re.findall(_TIME, text)) > 1 else text
    return text


def without_noun(text: str, word: str) -> str:
    """`word` is not a unit. Unlike things are not added, since they may be units that are misspelt."""
    if quotient := re.fullmatch(rf"([^a-z]+/ \({NUMBER}){_PER}{re.escape(word)}\)", text):  # 60 / (5 per ticket)
        return f"{quotient[1]})"
    nouns = {_stem(noun) for noun in re.findall(_COUNTED, text)}
    added = nouns - {_stem(noun) for noun in re.findall(rf"{_PER}([a-z]+)", text)}
    if _stem(word) not in nouns or (len(added) > 1 and re.search("[+-]", text)):
        return text
    uses = rf"(?:{_PER}|(?<=\d) )([a-z]+)(?: each)?(?:{_AT_END_OF_AMOUNT}|(?= per ))"
    return re.sub(uses, lambda use: "" if _stem(use[1]) == _stem(word) else use[0], text)


def _stem(noun: str) -> str:
    """The same for a singular and its plural."""
    return _IRREGULAR.get(noun) or re.sub(r"(?:ies?|ves?|fe?|es?|s|y)$", "", noun)


def without_labels(text: str, region: str) -> str:
    """As in "8 (green) - 7 (red)". Labels stay where they have a value, or name two different units."""
    words = re.findall(r"[a-z]{2,}|(?<= )[gml]\b|^[gml]\b", " ".join(re.findall(_LABEL, text)).lower())
    units = set()
    for word in words:
        if re.fullmatch(_NOT_COUNTED, word) or re.fullmatch(_NOT_A_LABEL, word) or word in FUNCTIONS:
            return text
        if word not in ("in", "second"):
            with contextlib.suppress(UnknownWord):
                units.add(unit_name(word, region))
    shorter = re.sub(_LABEL, "", text)
    return text if len(units) > 1 or re.search(r"\d ?\(", shorter) else shorter
