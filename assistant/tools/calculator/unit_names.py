"""What people call units, and what pint calls them."""

import functools
import re
from fractions import Fraction
from typing import Any

from assistant.tools.calculator.parser import UnknownWord

_PHRASES = {
    r"(?:°|\bdeg(?:rees?)?\b) ?(?=[cfk]\b|celsius|centigrade|fahrenheit|kelvin)": " ",
    r"°": " degree ",
    r"(?<=\d) ?(?:\"|'')": " inch ",
    r"(?<=\d) ?'": " foot ",
    r"(?<=\d)( ?(?:ft|foot|feet) \d+(?:\.\d+)?)(?= *$)": r"\1 inch",
    r"(?<=[a-z])(?:,| and) (?=\d)": " ",
    r"(?<=[a-z])\.(?!\d)": "",
    r"(?<![a-z])([ck]?m|mm|ft|in)([23])\b(?! ?[a-z.])": r"\1^\2",
    r"(?<![a-z])(?:fl|fluid) ?(?:oz|ounces?)\b": "fluid_ounce",
    r"(?<![a-z])(?:square|sq) ?([a-z]+)": r"\1^2",
    r"\b(?:cubic|cu) ([a-z]+)": r"\1^3",
    r"\b(?:imperial|uk|british) (?=gal|pint|quart|fluid|cup)": "imperial_",
    r"\bus (?=gal|pint|quart|fluid|cup)": "US_",
    r"\b(metric|long|short) ton(?:ne)?": r"\1_ton",
    r"\b(nautical|light|troy|astronomical)[ -](?=mile|year|ounce|unit)": r"\1_",
    r"(watt|amp|ampere)[ -](?=hour)": r"\1_",
    r"(?<=\w) an? (?=hour|minute|second|day|week|month|year)": " per ",
    r"^an? (?=[a-z])": "1 ",
    r"(?<![a-z])mph\b": "(mile/hour)",
    r"(?<![a-z])(?:kph|kmh|kmph)\b": "(km/hour)",
    r"(?<![a-z])mpg\b": "(mile/gallon)",
    r"(?<![a-z])l(?:it(?:er|re)s?)? ?(?:/|per) ?100 ?km\b": "(liter/hundred_km)",
    r"(?<![a-z])([kmg])bps\b": r"(\1bit/second)",
    r"(?<![\d./^])(\d+/\d+)(?= ?[a-z])": r"(\1)",
}
_ALIASES = {
    "degree_Celsius": "c celsius centigrade degc",
    "degree_Fahrenheit": "f fahrenheit degf",
    "kelvin": "k",
    "land_acre": "acre acres",
    "plain_year": "year years yr yrs",
    "plain_month": "month months",
    "kilogram": "kilo kilos",
    "kilometer": "kms",
    "kilocalorie": "calorie calories",
    "kilobyte": "kb",
    "megabyte": "mb",
    "gigabyte": "gb gig gigs",
    "terabyte": "tb",
    "megabit": "mbit",
    "gigabit": "gbit",
    "kilowatt_hour": "kwh",
    "kilowatt": "kw",
    "milliliter": "ml",
    "nautical_mile": "nmi",
    "tablespoon": "tbs",
    "gallon": "us_gallon us_gallons us_gal",
    "pint": "us_pint us_pints",
    "quart": "us_quart us_quarts",
    "cup": "us_cup us_cups",
    "fluid_ounce": "us_fluid_ounce",
}
_NAMES = {alias: name for name, aliases in _ALIASES.items() for alias in aliases.split()}
# pint's own acre is the old survey acre, and its year is 365.25 days.
_DEFINITIONS = (
    "hundred_km = 100 * kilometer",
    "land_acre = 4840 * yard ** 2 = acres",
    "plain_year = 365 * day = years",
    "plain_month = plain_year / 12 = months",
)
_BITS = {"Kb": "kilobit", "Mb": "megabit", "Gb": "gigabit"}
_IMPERIAL_REGIONS = ("uk", "gb", "ie")
_IMPERIAL = ("gallon", "quart", "pint", "fluid_ounce")
# pint reads "at" as an atmosphere, "as" as an attosecond and "pin" as a pico-inch.
_NOT_UNITS = ("a", "am", "are", "as", "at", "bag", "bags", "has", "pm", "point", "points", "count", "b", "e", "u", "us")
_PREFIXED = re.compile(
    "meter|gram|second|liter|watt(_hour)?|joule|calorie|byte|bit|hertz|pascal|bar|volt|ampere(_hour)?|ohm|newton|mole"
    "|electron_volt|farad|parsec"
)


@functools.cache
def registry() -> Any:
    import pint  # slow, and most sums have no units

    units: Any = pint.UnitRegistry(non_int_type=Fraction)
    for definition in _DEFINITIONS:
        units.define(definition)
    return units


def join_phrases(text: str) -> str:
    """Makes each unit one word, or a bracket of such words."""
    for pattern, replacement in _PHRASES.items():
        text = re.sub(pattern, replacement, text.strip(), flags=re.IGNORECASE)
    return text


def unit_name(word: str, region: str) -> str:
    if name := _BITS.get(word) or _NAMES.get(word.lower()):
        return name
    if word.lower() not in _NOT_UNITS or word in ("A", "B"):
        for spelling in (word, word.lower()):
            for prefix, name, _ in registry().parse_unit_name(spelling):
                if name in _IMPERIAL and region[:2] in _IMPERIAL_REGIONS:
                    return f"imperial_{name}"
                if not prefix or _PREFIXED.fullmatch(name):
                    return str(prefix + name)
    raise UnknownWord(word)
