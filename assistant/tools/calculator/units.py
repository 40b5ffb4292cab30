"""Sums with units. Each unit is a sympy symbol, and pint says what it is worth."""

import re
from fractions import Fraction

import sympy
from sympy import Expr, Symbol

from assistant.tools.base import ToolError, ToolResult
from assistant.tools.calculator.display import decimal
from assistant.tools.calculator.functions import divide
from assistant.tools.calculator.parser import parse
from assistant.tools.calculator.unit_names import join_phrases, registry, unit_name

_CONVERSIONS = (
    r"how (?:many|much) (?P<target>.+?) (?:(?:are|is) (?:there )?in|is|are|in|per|to|make(?: up)?|=) (?P<source>.+)",
    r"(?P<source>.+?) (?:is |are |= )?(?:in )?(?:how many|\?) (?P<target>.+)",
    r"(?P<target>[a-z ]+) in (?P<source>(?:an? |\d).+)",
    r"(?P<target>[a-z]+) per (?P<source>[a-z]+)",
    r"(?P<source>.+) (?:to|into|as) (?P<target>.+)",
    r"(?P<source>.+) in (?P<target>[^\d+*/-].*)",
    r"(?P<source>.+)",
)
_SCALES = {"degree_Celsius": "°C", "degree_Fahrenheit": "°F", "kelvin": "K", "degree_Rankine": "°R"}
_SPELLED_OUT = ("second", "minute", "hour", "day", "week", "mile", "cup")
_READINGS = {
    "gallon|quart|pint|cup|fluid_ounce|tablespoon|teaspoon": "Volumes are US measures.",
    "imperial_.*": "Imperial measures are the British ones.",
    "ton": "A ton is the US ton of 2,000 pounds.",
    "plain_(month|year)": "A year is 365 days, and a month a twelfth of that.",
    "(kilo|mega|giga|tera)byte": "A kilobyte is 1,000 bytes; KiB, MiB and GiB count in 1,024s.",
    "kilocalorie": "A food calorie is a kilocalorie.",
}


def convert(text: str, region: str) -> ToolResult:
    if re.search(r"\b(?:joules?|j|kcal|kilocalories?)\b", text, re.IGNORECASE):  # physics, not food
        text = re.sub(r"\bcalories?\b", "cal", text)
    form = next(filter(None, (re.fullmatch(pattern, text, re.IGNORECASE) for pattern in _CONVERSIONS)))
    names: list[str] = []

    def unit(word: str) -> Expr:
        names.append(unit_name(word, region))
        return Symbol(names[-1], positive=True)

    written = form.groupdict().get("target", "")
    value = parse(join_phrases(form["source"]), unit)
    labels = written.split(" and ") if written else []
    targets = [parse(join_phrases(label), unit) for label in labels]
    if any(name in _SCALES and name != "kelvin" for name in names):
        result = _temperature(names, value)
    elif not targets:
        result = _in_own_units(value, names)
    else:
        result = _in_parts(value, targets, labels)
    notes = [note for pattern, note in _READINGS.items() if any(re.fullmatch(pattern, name) for name in names)]
    return ToolResult(result, " ".join(notes) or None)


def _temperature(names: list[str], value: Expr) -> str:
    """These scales start at different zeros, so their readings cannot be added or multiplied."""
    reading = value / Symbol(names[0], positive=True)
    if len(names) != 2 or not set(names) <= set(_SCALES) or not reading.is_Rational:
        raise ToolError("Convert one temperature at a time, such as 72 F to C.")
    converted = registry().Quantity(Fraction(reading.p, reading.q), names[0]).to(names[1])
    return f"{decimal(_exact(converted.magnitude), places=2)} {_SCALES[names[1]]}"


def _in_parts(value: Expr, targets: list[Expr], labels: list[str]) -> str:
    """Every unit but the last takes a whole number: 5 feet 9 inches."""
    parts: list[str] = []
    for target, label in zip(targets, labels, strict=True):
        amount = _amount(value, target)
        if amount is None or target.as_coeff_Mul()[0] != 1:
            raise ToolError(
                f"That cannot be converted to {label[:30]}: they measure different things. Try: 2 cups to ml."
            )
        if len(parts) < len(targets) - 1:
            amount = sympy.Integer(int(amount))
            value -= amount * target
        parts.append(f"{decimal(amount, places=2)} {label}")
    text = " ".join(parts)
    return f"≈ {text.replace('≈ ', '')}" if "≈" in text else text


def _amount(value: Expr, target: Expr) -> Expr | None:
    ratio = _ratio(value, target)
    if ratio is None and (value * target).has(Symbol("hundred_km", positive=True)):  # mpg against L/100km
        return _ratio(divide(sympy.S.One, value), target)
    if ratio is None:  # an ounce beside a volume is a fluid ounce
        fluid = {Symbol("ounce", positive=True): Symbol("fluid_ounce", positive=True)}
        return _ratio(value.subs(fluid), target.subs(fluid))
    return ratio


def _in_own_units(value: Expr, names: list[str]) -> str:
    if value.is_number:
        return decimal(value)
    if (number := _ratio(value, sympy.S.One)) is not None and len(names) > 1:
        return decimal(number)
    # Units that cancel come last: 3 weeks * 7 days/week is 21 days.
    symbols = sorted((Symbol(name, positive=True) for name in names), key=lambda symbol: not value.has(symbol))
    own = [symbol**power for power in (1, 2, 3) for symbol in symbols]
    for unit in (*own, value.as_ordered_terms()[0].as_independent(*value.free_symbols, as_Add=False)[1]):
        if (amount := _ratio(value, unit)) is not None:
            if str(unit) in _SPELLED_OUT:
                return f"{decimal(amount, places=2)} {unit}{'' if amount == 1 else 's'}"
            label = unit.subs({symbol: Symbol(registry().get_symbol(symbol.name)) for symbol in unit.free_symbols})
            if label.as_numer_denom()[0] == 1:  # a price, whose currency sign was dropped
                return f"{decimal(amount)} per {1 / label}".replace("**", "^")
            return f"{decimal(amount, places=2)} {label}".replace("**", "^")
    raise ToolError("Those amounts cannot be added: they measure different things. Leave the units out, or match them.")


def _ratio(value: Expr, unit: Expr) -> Expr | None:
    ratio = divide(value, unit)
    ratio = sympy.expand(ratio.subs({symbol: _in_base_units(symbol) for symbol in ratio.free_symbols}))
    return ratio if ratio.is_number else None


def _in_base_units(unit: Symbol) -> Expr:
    quantity = registry().Quantity(1, unit.name).to_root_units()
    bases = (Symbol(f"base {name}", positive=True) ** _exact(power) for name, power in quantity.unit_items())
    return _exact(quantity.magnitude) * sympy.Mul(*bases)


def _exact(number: Fraction | float) -> Expr:
    return sympy.Rational(*number.as_integer_ratio())
