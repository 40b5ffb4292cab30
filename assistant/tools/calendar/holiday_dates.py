"""Holidays by name, from the `holidays` library."""

import functools
import re
from collections.abc import Iterable
from datetime import date, timedelta

from dateutil.easter import EASTER_ORTHODOX, EASTER_WESTERN, easter

from assistant.tools.base import ToolError
from assistant.tools.calendar.wording import plain

_FIXED = {"new year": (1, 1), "valentine": (2, 14), "st valentine": (2, 14), "st patrick": (3, 17)}
_FIXED |= {"april fool": (4, 1), "halloween": (10, 31), "bonfire night": (11, 5), "christma eve": (12, 24)}
_FIXED |= {"christma": (12, 25), "boxing": (12, 26), "new year eve": (12, 31), "bastille": (7, 14)}
_FIXED |= {"earth": (4, 22), "cinco de mayo": (5, 5), "guy fawke": (11, 5), "guy fawke night": (11, 5)}
_FROM_EASTER = {"mardi gra": -47, "shrove tuesday": -47, "pancake": -47, "ash wednesday": -46, "mothering sunday": -21}
_FROM_EASTER |= {"palm sunday": -7, "good friday": -2, "easter": 0, "easter sunday": 0, "easter monday": 1}
_FROM_EASTER |= {"pentecost": 49}
_ALIASES = {"mlk": "martin luther king", "president": "washington birthday", "passover": "pesach"}
_ALIASES |= {"lunar new year": "chinese new year", "chanukah": "hanukkah", "deepavali": "diwali"}
_ALIASES |= {"george washington birthday": "washington birthday", "indigenou people": "columbu"}
_FROM_THANKSGIVING = {"black friday": 1, "cyber monday": 4}
_ORTHODOX = ("BG", "BY", "CY", "ET", "GE", "GR", "MD", "ME", "MK", "RO", "RS", "RU", "UA")
# Where to look for a holiday that the user's own country does not keep.
_HOMES = {
    "US": ("thanksgiving", "martin luther king", "washington birthday", "juneteenth", "groundhog", "columbu"),
    "CA": ("canada",),
    "AU": ("australia", "anzac"),
    "CN": ("chinese new year", "mid autumn festival", "dragon boat festival"),
    "IL": ("hanukkah", "pesach", "yom kippur", "rosh hashanah", "purim"),
    "IN": ("diwali", "holi"),
    "SA": ("eid al fitr", "eid al adha"),
}


def key(name: str) -> str:
    """The same for "New Year's Day" and "new years"."""
    words = plain(re.sub(r"\(.*?\)", "", name)).replace("labour", "labor").split()
    text = " ".join(word.removesuffix("s") for word in words if word != "day")
    return _ALIASES.get(text, text)


def find_holiday(name: str, year: int, country: str) -> tuple[date, str] | None:
    """Its first day in that year, and a note where the date depends on the country."""
    wanted = key(name)
    if wanted == "mother" and country in ("GB", "IE"):
        wanted = "mothering sunday"
    orthodox = country in _ORTHODOX
    if orthodox and wanted == "christma" and (found := _match(wanted, _named_days(country, year))):
        return found[0], f"{found[1]}, as kept in {country}."
    if wanted in _FIXED:
        return date(year, *_FIXED[wanted]), ""
    if wanted == "orthodox easter":
        return easter(year, EASTER_ORTHODOX), ""
    if wanted in _FROM_EASTER:
        return easter(year, EASTER_ORTHODOX if orthodox else EASTER_WESTERN) + timedelta(_FROM_EASTER[wanted]), ""
    if wanted in _FROM_THANKSGIVING and (thanksgiving := find_holiday("thanksgiving", year, "US")):
        return thanksgiving[0] + timedelta(_FROM_THANKSGIVING[wanted]), ""
    for home in (country, *(home for home, names in _HOMES.items() if wanted in names)):
        if found := _match(wanted, _named_days(home, year)):
            return found[0], f"{found[1]}, as kept in {home}."
    return None


def _match(wanted: str, days: Iterable[tuple[date, str, str]]) -> tuple[date, str] | None:
    starting = [(day, name, known) for day, name, known in days if f"{known} ".startswith(f"{wanted} ")]
    exact = [one for one in starting if one[2] == wanted]
    # A part of a name counts only where it is long enough to mean one thing.
    found = exact or (starting if " " in wanted or wanted == "juneteenth" else [])
    return found[0][:2] if found and (found[-1][0] - found[0][0]).days not in range(9, 300) else None


@functools.lru_cache(maxsize=64)
def _named_days(country: str, year: int) -> list[tuple[date, str, str]]:
    import holidays  # slow, and most questions name no holiday

    if not hasattr(holidays, country):
        return []
    categories = holidays.country_holidays(country).supported_categories
    days = holidays.country_holidays(
        country, _subdivision(country), years=year, observed=False, language="en_US", categories=categories
    )
    return [(day, name, key(name)) for day in sorted(days) for name in days.get_list(day)]


@functools.lru_cache(maxsize=256)
def public_holidays(country: str, year: int) -> dict[date, str]:
    """Days off, with the weekdays that stand in for holidays on a weekend."""
    import holidays

    if not hasattr(holidays, country):
        raise ToolError(f"The public holidays of {country} are not known.")
    return dict(sorted(holidays.country_holidays(country, _subdivision(country), years=year, language="en_US").items()))


def _subdivision(country: str) -> str | None:
    return "ENG" if country == "GB" else None  # the four nations share too few holidays
