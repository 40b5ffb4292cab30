"""Reads an expression by recursive descent. No text ever reaches sympy, which would pass it to `eval`."""

import re
from collections.abc import Callable
from fractions import Fraction

import sympy
from sympy import Expr

from assistant.tools.base import ToolError
from assistant.tools.calculator import functions
from assistant.tools.calculator.functions import ANGLES, CONSTANTS, FUNCTIONS, TRIGONOMETRY
from assistant.tools.calculator.numerals import LIST_FUNCTIONS, NUMBER

EXAMPLE = "Send only numbers and signs, such as 3 * 19.99 + 5."
_TOKEN = re.compile(rf"0x[\da-fA-F]+|0b[01]+|{NUMBER}(?:[eE][+-]?\d+)?|log10|log2\b|[^\W\d]+|//|!!|\S")
_GREEK = ("alpha", "beta", "gamma", "theta", "phi", "omega")
_OPERATOR_WORDS = ("of", "mod", "per", "and")
_MAX_DEPTH = 50


class UnknownWord(ToolError):
    def __init__(self, word: str) -> None:
        super().__init__(f'I do not understand "{word[:30]}". {EXAMPLE}')
        self.word = word


class MissingSign(ToolError):
    """Two amounts stand side by side, as they may when they have units."""


def parse(text: str, unit: Callable[[str], Expr] | None = None) -> Expr:
    """Words are variables, or else whatever `unit` makes of them."""
    parser = _Parser(text, unit)
    value = parser.sum()
    if parser.next:
        raise parser.unexpected()
    if value.has(sympy.zoo, sympy.nan):
        raise ToolError("That is undefined.")
    return value


def _is_number(token: str) -> bool:
    return bool(re.match(NUMBER, token))


def _number(token: str) -> Expr:
    if token.startswith(("0x", "0b")):
        return sympy.Integer(int(token, 0))
    digits, _, exponent = token.lower().partition("e")
    scale = functions.power(sympy.Integer(10), sympy.Integer(int(exponent or 0)))
    return sympy.Rational(*Fraction(digits).as_integer_ratio()) * scale


def _variable(word: str) -> Expr:
    if word in CONSTANTS or (len(word) > 1 and word.lower() in CONSTANTS):
        return CONSTANTS[word.lower()]
    if len(word) == 1 or word in _GREEK:
        return sympy.Symbol(word)
    raise UnknownWord(word)


class _Parser:
    def __init__(self, text: str, unit: Callable[[str], Expr] | None) -> None:
        if not unit:
            text = re.sub(r"(?<![a-z])(?:xyz?|[xy]z|[abc]x|x(?=e\^|sin|cos|ln))", lambda m: " ".join(m[0]) + " ", text)
        self._tokens: list[str] = _TOKEN.findall(text)
        self._at = 0
        self._depth = 0
        self._unit = unit

    @property
    def next(self) -> str:
        return self._peek(0)

    def unexpected(self) -> ToolError:
        if not self.next:
            return ToolError(f"The expression is incomplete. {EXAMPLE}")
        if self.next == ",":
            return ToolError("A comma is out of place. Send one sum, with a point for decimals, such as 3.5 * 2.")
        if _is_number(self.next):
            return MissingSign(f"A sign is missing before {self.next[:30]}. {EXAMPLE}")
        return UnknownWord(self._tokens[self._at])

    def sum(self) -> Expr:
        start = self._at
        value = self._product()
        of_percentages = self._was_percentage(start)
        while sign := self._take("+", "-"):
            start = self._at
            term = self._product()
            if self._was_percentage(start) and not of_percentages:  # 80 + 15% is 92
                term *= value
            value = value + term if sign == "+" else value - term
        return value

    def _was_percentage(self, start: int) -> bool:
        return self._at == start + 2 and self._tokens[start + 1] == "%"

    def _product(self) -> Expr:
        value = self._signed()
        while True:
            if self._take("*", "of"):
                value *= self._signed()
            elif self._take("/", "per"):
                value = functions.divide(value, self._signed())
            elif self._take("//"):
                value = sympy.floor(functions.divide(value, self._signed()))
            elif self._take("mod", "%"):
                value = functions.modulo(value, self._signed())
            elif self.next == "(" or self._at_name() or (self._peek(-1) == ")" and _is_number(self.next)):
                value *= self._power()
            else:
                return value

    def _signed(self) -> Expr:
        negative = False
        while sign := self._take("+", "-"):
            negative ^= sign == "-"
        value = self._measure() if self._unit else self._power()
        return -value if negative else value

    def _measure(self) -> Expr:
        """A number holds on to its unit (100 km / 2 h), and parts add up (5 ft 9 in)."""
        value = self._power()
        bracketed_unit = self.next == "(" and self._peek(1).isalpha()
        if not (value.is_number and (self._at_name() or bracketed_unit)):
            return value
        value *= self._power()
        if _is_number(self.next) or (self.next == "(" and _is_number(self._peek(1))):
            value += self._measure()
        return value

    def _power(self) -> Expr:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise ToolError("The expression is nested too deeply.")
        value = self._suffixed()
        if self._take("^"):
            negative = self._take("+", "-") == "-"
            value = functions.power(value, -self._power() if negative else self._power())
        self._depth -= 1
        return value

    def _suffixed(self) -> Expr:
        value = self._atom()
        while True:
            if self._take("!"):
                value = functions.factorial(value)
            elif self.next == "%" and not (_is_number(self._peek(1)) or self._peek(1) == "("):
                self._at += 1
                value /= 100
            elif not self._unit and (angle := self._take(*ANGLES)):
                value *= ANGLES[angle]
            else:
                return value

    def _atom(self) -> Expr:
        if self._take("("):
            value = self.sum()
            self._close()
            return value
        if _is_number(self.next):
            self._at += 1
            return _number(self._peek(-1))
        if not self._at_name():
            raise self.unexpected()
        word = self._tokens[self._at]
        self._at += 1
        if word.lower() in FUNCTIONS and (self.next == "(" or not self._unit or word == "sqrt"):
            return self._call(word.lower())
        if word in ("f", "g", "C", "P") and self.next == "(":
            raise UnknownWord(f"{word}(")
        return self._unit(word) if self._unit and word != "pi" else _variable(word)

    def _call(self, name: str) -> Expr:
        exponent = self._atom() if name in TRIGONOMETRY and self._take("^") else 1
        worded = self._take("of")
        takes_list = name in LIST_FUNCTIONS.split("|")
        if not worded and self._take("("):
            arguments = self._list()
            self._close()
        else:
            arguments = self._list() if takes_list else [self._bare_argument()]
        if takes_list and len(arguments) < 2:
            raise ToolError(f"{name} needs a list of numbers, such as {name}(12, 18, 30).")
        try:
            return FUNCTIONS[name](*arguments) ** exponent
        except TypeError:
            raise ToolError(f"{name} cannot take those values.") from None

    def _bare_argument(self) -> Expr:
        """The 2x of "sin 2x"."""
        value = self._signed()
        while self._at_name() and self.next not in FUNCTIONS:
            value *= self._power()
        return value

    def _list(self) -> list[Expr]:
        values = [self.sum()]
        while self._take(",", "and"):
            self._take("and")
            values.append(self.sum())
        return values

    def _close(self) -> None:
        if not self._take(")"):
            raise self.unexpected() if self.next else ToolError("A closing bracket is missing.")

    def _at_name(self) -> bool:
        return self.next[:1].isalpha() and self.next not in _OPERATOR_WORDS

    def _peek(self, ahead: int) -> str:
        at = self._at + ahead
        return self._tokens[at].lower() if at < len(self._tokens) else ""

    def _take(self, *tokens: str) -> str | None:
        if self.next not in tokens:
            return None
        self._at += 1
        return self._peek(-1)
