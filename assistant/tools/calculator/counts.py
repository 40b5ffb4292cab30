"""Nouns that only say what is counted, as in "3 books * $19.99". They are dropped where that cannot change the sum."""

import re

from assistant.tools.calculator.numerals import NUMBER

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


def without_counts(text: str) -> str:
    """Beside a price even a unit is a count: 8 hours * $15 is not 120 hours. Nor is 5 days * 8 hours an area."""
    text = re.sub(rf"(\d(?: [a-z]+)?) ?(?:\bat\b|@) ?(?={_MONEY})", r"\1 * ", text)
    text = re.sub(rf"({_MONEY}[\d,.]+) (?:{_CHARGE}){_AT_END_OF_AMOUNT}", r"\1", text)
    has_rate = re.search(r"/|\b(?:per|an?)\b", text)
    terms = re.split("[+-]", re.sub(rf"[+-] ?{NUMBER}%", "", text))
    if "*" in text and not has_rate and all(re.search(f"{_MONEY}|dollar|euro", term) for term in terms):
        return re.sub(rf"(?:{_COUNTED}|{_PRICED_UNIT}){_AT_END_OF_AMOUNT}", "", text)
    if re.fullmatch(rf"{NUMBER}(?: {_TIME})?(?: ?\* ?{NUMBER}(?: {_TIME})?)+", text):
        return re.sub(f" {_TIME}", "", text) if len(re.findall(_TIME, text)) > 1 else text
    return text


def without_noun(text: str, word: str) -> str:
    """`word` is not a unit. Unlike things are not added, since they may be units that are misspelt."""
    nouns = set(re.findall(_COUNTED, text))
    if word not in nouns or (len(nouns) > 1 and re.search("[+-]", text)):
        return text
    text = re.sub(rf"(?: per | ?/ ?)(?:{word[:-1]}|{word[:-2]}){_AT_END_OF_AMOUNT}", "", text)
    return re.sub(rf"(?<=\d) {word}{_AT_END_OF_AMOUNT}", "", text)
