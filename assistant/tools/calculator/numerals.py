"""Numbers as people type them, rewritten as plain decimals and fractions."""

import re
from collections.abc import Callable
from decimal import Decimal

from assistant.tools.base import ToolError
from assistant.tools.number_words import SCALES

NUMBER = r"(?:\d+(?:\.\d+)?|\.\d+)"
LIST_FUNCTIONS = "gcd|lcm|mean|median|mode|sum|product|min|max|stdev|variance"

_CURRENCIES = {
    "dollar": r"(?:\bUS)?\$|\b(?:usd|(?:us )?dollars?|bucks)\b",
    "euro": r"€|\b(?:eur|euros?)\b",
    "sterling": r"£|\b(?:gbp|(?:british )?pounds? sterling|british pounds?|quid)\b",
    "yen": r"¥|\b(?:jpy|yen)\b",
    "rupee": r"₹|\b(?:inr|rupees?)\b",
    "other": r"\b(?:cad|aud|nzd|chf|cny|mxn|brl|krw|sek|btc|bitcoins?|yuan|pesos?|francs?|ro?ubles?)\b",
}
_ANY_CURRENCY = re.compile("|".join(_CURRENCIES.values()), re.IGNORECASE)
_SCALES = SCALES | {"dozen": 12, "lakh": 10**5, "crore": 10**7, "bn": 10**9, "k": 10**3}
_PARTS = {"half": 2, "halve": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_PART = rf"({'|'.join(_PARTS)})s?\b(?! (?:root|power|derivative))"
_GROUPED = re.compile(r"(?<![\d.])(?<!\d,)[1-9]\d{0,2}(?:(?:,\d{3})+|(?:,\d\d)+,\d{3})(?!\d|,\d)")


def plain_numbers(text: str) -> str:
    if re.search(r"\b\d{4}-\d\d-\d\d\b|\b\d\d?/\d\d?/\d{4}\b", text):
        raise ToolError("That holds a date. The calendar works with dates.")
    text = _without_separators(_without_currency(text))
    text = _sub(r"\ba dozen\b", "12", text)
    text = _sub(r"(?<=\d) point (\d(?: \d)*)", lambda m: "." + m[1].replace(" ", ""), text)
    text = _fractions(text)
    scale = "|".join(name for name in _SCALES if name != "k")
    text = _sub(rf"(\([\d+/]+\)) ({scale})\b", lambda m: f"({m[1]} * {_SCALES[m[2].lower()]})", text)
    text = _sub(rf"({NUMBER}) ?({scale})s?\b", _scaled, text)
    if not re.search(r"=|\d[kK] (?:to|in)\b|(?<![\w])k\b|k ?\^", text):  # where k is a variable or kelvin
        text = _sub(rf"({NUMBER})(k)\b", _scaled, text)
    return text


def _fractions(text: str) -> str:
    """Brackets keep a fraction whole: 3/4 ÷ 1/2 is 1.5, and sin pi/2 is 1."""
    text = _sub(rf"(?<!\w)(?<!\d )(?<!\d-)(?<!\ba )(?=half\b|{_PART} of\b)", "1 ", text)
    text = _sub(rf"\b(?:(\d+) and )?(\d+|an?)[ -]{_PART}", _named_fraction, text)
    joiner = " " if re.search(rf"\b(?:{LIST_FUNCTIONS}|between|add|multiply)\b", text) else " (?:and )?"
    text = _sub(rf"(?<![\d./^])(\d+){joiner}(\d+/\d+)(?![\d.])", r"(\1+\2)", text)
    text = _sub(r"(?<![\d./^])(\d+/\d+)(?= [a-z]{2}|% of)(?! mod)", r"(\1)", text)
    return _sub(r"(?<=[/^a-z] )(?<!mod )((?:\d+|\d* ?pi ?)/\d+)(?![\w./^!(])", r"(\1)", text)


def _named_fraction(match: re.Match[str]) -> str:
    whole = f"{match[1]}+" if match[1] else ""
    return f"({whole}{match[2] if match[2].isdigit() else 1}/{_PARTS[match[3].lower()]})"


def _without_currency(text: str) -> str:
    text = _sub(r"(?<=\d)(?=usd|eur|gbp)", " ", text)
    named = [name for name, pattern in _CURRENCIES.items() if re.search(pattern, text, re.IGNORECASE)]
    target = re.search(rf"\b(?:to|in|into) (?:\w+ )?(?:{_ANY_CURRENCY.pattern}|pounds)\W*$", text, re.IGNORECASE)
    # With a rate in it, "100 dollars * 0.92 euros" is only a product.
    if named and (target or len(named) > 1) and "*" not in text:
        raise ToolError("Exchange rates change daily. Look the rate up on the web, then multiply by it.")
    text = _sub(r"(?<=[$€£])([\d.,]+)([mb])\b", lambda m: m[1] + (" million" if m[2] in "mM" else " billion"), text)
    if named and "=" not in text:  # beside dollars or pounds, cents and pence are hundredths
        text = _sub(r"(?<![\w.$€£])(?<!\d )(\d+)(?: ?(?:cents?|pence|¢)|[pc])(?= ?(?:[-+*)]|$))", r"(\1/100)", text)
    return " ".join(_ANY_CURRENCY.sub("", text).split())


def _without_separators(text: str) -> str:
    """In `gcd(12,180)` the comma parts two numbers; in `mean(1,200, 900)` the first one does not."""
    pieces = re.split(rf"(\b(?:{LIST_FUNCTIONS}|mod|choose|perm|pow|root)(?: of)?(?: ?\([\d.,-]+\)| [\d.,-]+$))", text)
    pieces[::2] = [_GROUPED.sub(lambda match: match[0].replace(",", ""), piece) for piece in pieces[::2]]
    for piece in pieces[1::2]:
        if re.search(r",0\d", piece):
            raise ToolError("Put a space after each comma that parts two numbers, such as mean(1,000, 2,500).")
    return "".join(pieces)


def _scaled(match: re.Match[str]) -> str:
    return f"{Decimal(match[1]) * _SCALES[match[2].lower()]:f}"


def _sub(pattern: str, replacement: str | Callable[[re.Match[str]], str], text: str) -> str:
    return re.sub(pattern, replacement, text, flags=re.IGNORECASE)
