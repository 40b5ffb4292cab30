"""The forms that an input can take. A form must match the whole input, so no word is passed over."""

import contextlib
import re
from collections.abc import Callable

from assistant.tools.base import ToolError, ToolResult
from assistant.tools.calculator import algebra, arithmetic, units
from assistant.tools.calculator.counts import without_labels, without_noun
from assistant.tools.calculator.numerals import NUMBER
from assistant.tools.calculator.parser import EXAMPLE, MissingSign, UnknownWord
from assistant.tools.calculator.wording import tidy

_RATE = rf"(?:an? )?(?P<rate>{NUMBER}|\([\d+/]+\)) ?%"
_AMOUNT = r"(?:an? )?(?P<amount>.+?)(?: (?:bill|meal|purchase|price))?"
_SURCHARGE = r"(?:sales )?(?P<name>tip|tax|vat|gst)"
_VALUE = r"(?P<expression>.+?)"
_ROUND = rf"(?:round )?{_VALUE},?(?: rounded)? to"
_AS = rf"(?:write |express )?{_VALUE} (?:as|to|in|into)(?: an?)?"
_RATIO = rf"(?P<ratio>{NUMBER}(?:(?: ?: ?| to ){NUMBER})+)"
_VARIABLE = r"(?P<variable>[a-z])"
_RESPECT = rf"(?:,? (?:with respect to|wrt|w\.r\.t\.?) {_VARIABLE})?"
_POINT = r"(?: (?:at|when|where) (?P<values>.+=.+))?"
_INTEGRAL = r"(?:(?:in)?definite )?(?:integrate|integral|antiderivative)(?: of)?"
_INTEGRAND = rf"{_VALUE}(?:(?: ?\*? ?d| with respect to ){_VARIABLE})?"
_BOUNDS = r"(?:from|between) (?:[a-z] ?= ?)?(?P<start>.+?) (?:to|and) (?:[a-z] ?= ?)?(?P<end>.+?)"
_APPROACH = rf"(?:as )?{_VARIABLE} (?:approaches|(?:goes |tends )?to) (?P<point>[^ ]+?|- ?[^ ]+?)"
_SIDE = r"(?:(?: from )?(?P<side>left|right|[+-]))?"


def _rewrite(template: str) -> Callable[..., str]:
    return lambda **parts: arithmetic.evaluate(template.format(**parts))


_FORMS: dict[str, Callable[..., str]] = {
    # Calculus, as it is said and as sympy spells it
    rf"(?:(?P<order>first|1st|second|2nd|third|3rd) )?(?:partial )?(?:derivative(?: of)?|differentiate) {_VALUE}"
    rf"{_RESPECT}{_POINT}": algebra.differentiate,
    rf"d/d{_VARIABLE} ?(?:of )?{_VALUE}{_POINT}": algebra.differentiate,
    rf"(?:diff|derivative)\({_VALUE}(?:, ?{_VARIABLE})?\)": algebra.differentiate,
    rf"(?:integrate|integral)\({_VALUE}, ?\({_VARIABLE},(?P<start>.+),(?P<end>.+)\)\)": algebra.integrate,
    rf"(?:integrate|integral)\({_VALUE}(?:, ?{_VARIABLE}(?:,(?P<start>.+),(?P<end>.+))?)?\)": algebra.integrate,
    rf"{_INTEGRAL} {_BOUNDS} of {_INTEGRAND}": algebra.integrate,
    rf"{_INTEGRAL} {_INTEGRAND}(?:,? {_BOUNDS})?": algebra.integrate,
    rf"lim(?:it)?\({_VALUE}, ?{_VARIABLE},(?P<point>.+)\)": algebra.limit,
    rf"lim(?:it)? {_APPROACH}{_SIDE} (?:of )?{_VALUE}": algebra.limit,
    rf"lim(?:it)?(?: of)? {_VALUE},? {_APPROACH}{_SIDE}": algebra.limit,
    # Primes, factors and ratios
    rf"(?:is )?{_VALUE}(?: is)?(?: a)? prime(?: number)?": arithmetic.primality,
    rf"is_?prime ?{_VALUE}": arithmetic.primality,
    rf"prime factor(?:s|i[sz]ation|i[sz]e)(?: of)? ?{_VALUE}": arithmetic.prime_factors,
    r"(?:list )?(?:all )?(?:factors|divisors)(?: of)? ?(?P<expression>[^a-z]+)": arithmetic.divisors,
    rf"(?:(?:simplify|reduce)(?: ratio)?|ratio)(?: of)? {_RATIO}": arithmetic.simplest_ratio,
    rf"{_RATIO} (?:simplified|in (?:its )?(?:simplest form|lowest terms))": arithmetic.simplest_ratio,
    rf"(?:split|divide|share) (?P<amount>{NUMBER}) in(?:to)?(?: a)? ratio(?: of)? {_RATIO}": arithmetic.split_in_ratio,
    rf"(?P<verb>simplify|reduce|expand|factor(?:i[sz]e|s of)?):? ?{_VALUE}": algebra.rearrange,
    # Percentages
    r"what % of (?P<total>.+) is (?P<part>.+)": arithmetic.share,
    r"(?:what )?% (?:is )?(?P<part>.+?) (?:out )?of (?P<total>.+)": arithmetic.share,
    r"(?P<part>.+) (?:is what|as an?) % of (?P<total>.+)": arithmetic.share,
    r"(?P<part>[^%]+?)(?: (?:out )?of (?P<total>.+?))? (?:as|in|to|into|is what)(?: an?)? ?%": arithmetic.share,
    r"(?:% (?:change|increase|decrease|growth|drop)|change) (?:is )?(?:from |between )?(?P<old>.+) (?:to|and) "
    r"(?P<new>.+?)(?: in ?%)?": arithmetic.change,
    rf"(?P<part>.+) is {_RATE} of(?: what number)?": _rewrite("({part}) / {rate}%"),
    rf"{_RATE} of what(?: number)? is (?P<part>.+)": _rewrite("({part}) / {rate}%"),
    rf"{_RATE} (?:off(?: of)?|discount (?:on|off|from)) (?=[^+-]+$|\(.*\)$){_AMOUNT}": arithmetic.discount,
    rf"{_AMOUNT} (?:with|after|at|-) {_RATE} (?:off|discount)": arithmetic.discount,
    rf"{_RATE} {_SURCHARGE} (?:on|for|of) {_AMOUNT}": arithmetic.surcharge,
    rf"{_SURCHARGE} (?:of )?{_RATE} (?:on|for|of) {_AMOUNT}": arithmetic.surcharge,
    rf"{_AMOUNT} (?:with|\+) {_RATE} (?:sales )?(?:tip|tax|vat|gst)": arithmetic.add_percentage,
    rf"(?:increase|raise) {_AMOUNT} by {_RATE}": arithmetic.add_percentage,
    rf"(?:add )?{_RATE} (?:to|more than|increase (?:on|of|from)) {_AMOUNT}": arithmetic.add_percentage,
    rf"(?:decrease|lower) {_AMOUNT} by {_RATE}": _rewrite("({amount}) - {rate}%"),
    rf"{_RATE} (?:less than|decrease (?:on|of|from)) {_AMOUNT}": _rewrite("({amount}) - {rate}%"),
    r"(?P<part>(?:\([^()]+\)|[\d. ]+)/[\d. ]+|\([\d. ]+/[\d. ]+\) ?)\* ?100%": arithmetic.share,
    # Rounding and other ways to write a number
    rf"{_ROUND} (?P<places>\d\d?) ?(?:decimal places?|decimals?|places?|dp)": arithmetic.round_places,
    rf"{_ROUND} (?P<figures>[1-9]\d?) ?(?:significant (?:figures?|digits?)|sig figs?|sf)": arithmetic.round_figures,
    rf"{_ROUND} nearest ?(?P<step>.*)": arithmetic.round_nearest,
    r"round (?P<expression>[^a-z,]+)": arithmetic.round_nearest,
    r"round up (?P<a>[^a-z]+)": _rewrite("ceil({a})"),
    r"(?P<a>[^a-z]+?),? rounded up": _rewrite("ceil({a})"),
    r"round down (?P<a>[^a-z]+)": _rewrite("floor({a})"),
    r"(?P<a>[^a-z]+?),? rounded down": _rewrite("floor({a})"),
    rf"{_AS} fraction": arithmetic.as_fraction,
    rf"{_AS} mixed (?:number|fraction)": arithmetic.as_mixed_number,
    r"binary (?P<digits>[01]+) (?:to|in) decimal": _rewrite("0b{digits}"),
    rf"{_AS} decimal": arithmetic.as_decimal,
    rf"{_AS} (?P<base>binary|octal|hex|hexadecimal)": arithmetic.in_base,
    r"(?P<expression>(?:a(?:sin|cos|tan)|.*\bpi\b).*) (?:in|to) degrees": arithmetic.in_degrees,
    r"(?P<name>sin|cos|tan)(?: of)? ?(?P<angle>[\d.]+|\([\d.]+\)) in (?P<unit>degrees|radians)": _rewrite(
        "{name}({angle} {unit})"
    ),
    # Operations as verbs
    r"add (?P<a>.+) (?:and|to) (?P<b>.+)": _rewrite("({a}) + ({b})"),
    r"subtract (?P<b>.+) from (?P<a>.+)": _rewrite("({a}) - ({b})"),
    r"multiply (?P<a>.+) (?:by|and) (?P<b>.+)": _rewrite("({a}) * ({b})"),
    r"(?:divide|split) (?P<a>.+) (?:by|between|among) (?P<b>.+?)(?: people)?": _rewrite("({a}) / ({b})"),
    r"sum (?:of )?(?:all )?(?:(?:whole )?numbers |integers )?(?:from )?(?P<a>\d+) (?:to|through) (?P<b>\d+)": _rewrite(
        "({a} + {b}) * (abs({b} - {a}) + 1) / 2"
    ),
    r"difference between (?P<a>.+) and (?P<b>.+)": _rewrite("abs(({a}) - ({b}))"),
    r"remainder (?:of|when) (?P<a>.+?)(?: is)? ?/(?P<b>.+)": _rewrite("({a}) mod ({b})"),
    r"\(?(?P<dividend>\d+) ?/ ?(?P<divisor>\d+)\)?,? (?:with (?:a )?)?remainder": arithmetic.with_remainder,
    r"quotient and remainder (?:of )?(?P<dividend>\d+) ?(?:/|and) ?(?P<divisor>\d+)": arithmetic.with_remainder,
    rf"(?P<b>{NUMBER}) more than (?P<a>{NUMBER})": _rewrite("{a} + {b}"),
    rf"(?P<b>{NUMBER}) (?:less|fewer) than (?P<a>{NUMBER})": _rewrite("{a} - {b}"),
    rf"square of (?P<a>-?{NUMBER})": _rewrite("({a})^2"),
    rf"cube of (?P<a>-?{NUMBER})": _rewrite("({a})^3"),
    r"range of (?P<a>[^a-z]+(?:and [^a-z]+)?)": _rewrite("max({a}) - min({a})"),
    r"(?P<a>[^a-z]+) out of (?P<b>[^a-z]+)": _rewrite("({a}) / ({b})"),
    # Equations
    r"(?:solve )?(?P<a>[\w.]+) ?: ?(?P<b>[\w.]+) ?= ?(?P<c>[\w.]+) ?: ?(?P<d>[\w.]+)": lambda a, b, c, d: algebra.solve(
        f"({a})/({b}) = ({c})/({d})"
    ),
    r"(?:solve:? |is )?(?P<left>[^<>=]+)(?P<sign>[<>]=?)(?P<right>[^<>=]+)": algebra.compare,
    rf"solve for {_VARIABLE}(?:[:,]| in| if| when)? (?P<equations>.+)": algebra.solve,
    rf"{_VARIABLE} (?:if|when|where|given|in) (?P<equations>.+=.+)": algebra.solve,
    r"(?P<expression>[^=]+?),? (?:at|when|where|if|for|with) (?P<values>[a-z] ?=.+)": algebra.substitute,
    rf"solve\((?P<equations>.+?)(?:, ?{_VARIABLE})?\)": algebra.solve,
    rf"(?:solve|roots of|zeros of)(?: (?:equations?|system(?: of equations)?))?:? (?P<equations>.+?)"
    rf"(?:,? for {_VARIABLE}(?:(?:,| and) [a-z])*)?": algebra.solve,
    rf"(?:if |is )?(?P<equations>.+=.+?)(?:[,.;]? (?:(?:solve )?for|find|what is) {_VARIABLE})?": algebra.solve,
}
_READINGS = {
    r"\b(?:sin|cos|tan)(?: of)? ?\(?[\d.]+(?![\d.]| ?(?:°|\)? ?(?:in )?(?:deg|rad)|[*/]|[a-z]))": (
        "Angles are in radians."
    ),
    r"^(?!.*(?:deriv|diff|d/d|integr|lim)).*\blog\b(?!\([^()]*,)": "log is base 10; ln is the natural logarithm.",
    r"/ ?[\d.]+(?:\(|[a-z]\b| ?pi\b)": "Division and multiplication go from left to right: 6/2(3) is 9.",
    r"\b(?:stdev|variance)\b": "For a sample: divided by n - 1.",
}


def calculate(text: str, region: str = "us-en", before_units: Callable[[], None] = lambda: None) -> ToolResult:
    """`before_units` runs when the slow unit table is about to be needed."""
    text = tidy(text)
    if not text:
        raise ToolError(f"There is nothing to work out. {EXAMPLE}")
    return _answer(text, region, before_units)


def _answer(text: str, region: str, before_units: Callable[[], None]) -> ToolResult:
    for pattern, answer in _FORMS.items():
        if match := re.fullmatch(pattern, text, re.IGNORECASE):
            return _with_notes(answer(**{name: part for name, part in match.groupdict().items() if part}), text)
    # Single letters are variables, but for the common units in "5 m x 3 m".
    if not re.search(r"\d [mgslh]\b|(?:°|degrees?) ?[cf]\b", text, re.IGNORECASE):
        with contextlib.suppress(UnknownWord, MissingSign):
            return _with_notes(arithmetic.evaluate(text), text)
    before_units()
    try:
        return units.convert(text, region)
    except (UnknownWord, MissingSign) as error:
        shorter = without_labels(text, region)
        if shorter == text and isinstance(error, UnknownWord):
            shorter = without_noun(text, error.word)
        if shorter == text:
            raise
        return _answer(shorter, region, before_units)


def _with_notes(result: str, text: str) -> ToolResult:
    notes = [note for pattern, note in _READINGS.items() if re.search(pattern, text, re.IGNORECASE)]
    return ToolResult(result, " ".join(notes) or None)
