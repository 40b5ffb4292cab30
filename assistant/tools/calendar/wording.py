"""Boils a question down to the words that carry its meaning. A word that is not known here stays."""

import re
import unicodedata
from collections.abc import Callable

from assistant.tools.number_words import words_to_digits

WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = _MONTH_NAMES.split()
WEEKDAY = "|".join(WEEKDAYS)
MONTH = "|".join(MONTHS)

_ORDINAL_WORDS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_ORDINALS = {word: n for n, word in enumerate(_ORDINAL_WORDS.split(), 1)} | {"thirtieth": 30}
_ABBREVIATIONS = {name[:3]: name for name in WEEKDAYS + MONTHS} | {"sept": "september", "tues": "tuesday"}
_ABBREVIATIONS |= {"thur": "thursday", "thurs": "thursday", "hr": "hour", "hrs": "hours", "mins": "minutes"}
_ABBREVIATIONS |= {"min": "minute", "wks": "weeks", "yrs": "years", "xmas": "christmas", "saint": "st"}
_ABBREVIATIONS |= {"wk": "week", "mos": "months", "yr": "year", "weds": "wednesday", "tonite": "tonight"}
_ABBREVIATIONS |= dict.fromkeys(("tmrw", "tmr", "tmw", "2moro", "tomorow", "tommorow", "tommorrow"), "tomorrow")
_REWRITES: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"\b([ap])\.m\b\.?": r"\1m",
    r"\.(?!\d)|[?!,;\"()]": " ",
    r"\b(?:what|when|it|that|who|there)'s\b": lambda match: match[0][:-2] + " is",
    r"'": "",
    r"(?<=[a-z])-(?=[a-z])": " ",
    r"\b(?:please|tell me|can you|do you know|calculate|find|give me|convert|exactly|another)\b": "",
    r"\b(?:the|it|there|currently|oclock)\b": "",
    r"\b(?:is|are|am(?= i)|was|were|will|would|be|been|does|do|did|has|have|had|going to|we)\b": "",
    r"\b(?:falls?|fell|lands?|celebrated|passed|elapsed|gone by|to go)\b": "",
    r"\b(?:whats|which)\b": "what",
    r"^(?:name(?: of)?|total) (?=[a-z])": "",
    r"\b(?:i|you) (?:got )?(?=left|until|till)": "",
    r"(?<=of |in )current year\b": "this year",
    r"\b(this|next|last) years (.+)": r"\2 \1 year",
    r"^(?:(?:this|same) (?:day|date)|today) (next|last) (week|month|year)$": lambda match: (
        f"today {'+' if match[1] == 'next' else '-'} 1 {match[2]}"
    ),
    r"^countdown (?=to|until)": "days ",
    r"\bsleeps\b": "days",
    r"\ba couple(?: of)?\b": "2",
    r"(?<=[a-z]) (?:in|into) past$": " ago",
    r"(?<=[a-z]) (?:in|into) future$": " later",
    r"\bahead of (?=today|now)": "after ",
    r" & ": " and ",
    rf"\b(\d\d?)({'|'.join(month[:3] for month in MONTHS)})(\d{{4}})\b": r"\1 \2 \3",
    r"\bright now\b|\bat moment\b": "now",
    r"\btodays (?=date|day)": "current ",
    r"\btodays\b": "today",
    r"\bcanadian thanksgiving\b": "thanksgiving in canada",
    r"\b(?:american|us) thanksgiving\b": "thanksgiving in usa",
    r"\b(tomorrow|yesterday)s (date|day)\b": r"\1",
    r"\b(?:till|til|untill)\b": "until",
    r"\bday of (?:week|weekday)\b|\bweek day\b": "weekday",
    r"\b(?:working|work) ?day": "business day",
    r"\b(?:this )?coming\b|\bupcoming\b": "next",
    r"\b(?:this past|previous)\b": "last",
    r"\bplus\b": "+",
    r"\bminus\b": "-",
    r"\bprior to\b|\bearlier than\b": "before",
    r"\b(?:prior|previously)$": "ago",
    r"\blater than\b": "after",
    r"\bhalf an hour\b": "30 minutes",
    r"\bhalf a year\b": "6 months",
    r"\b(?:(\d+)|an?) (\w+) and a half\b": lambda match: f"{match[1] or 1}.5 {match[2]}",
    r"(?<=\d) and a half\b": ".5",
    r"(?<= )on$": "",
}


def plain(text: str) -> str:
    """Lower case, with no accents or punctuation: how names of places and holidays are compared."""
    return tidy(re.sub(r"[-_]", " ", text))


def tidy(text: str) -> str:
    text = unicodedata.normalize("NFKD", text.casefold().replace("’", "'").replace("−", "-").replace("–", " - "))
    text = "".join(character for character in text if not unicodedata.combining(character))
    text = re.sub(r"\b\d{1,3}(?:,\d{3})+\b", lambda match: match[0].replace(",", ""), " ".join(text.split()))
    text = words_to_digits(re.sub(rf"\b(?:(twenty|thirty)[ -])?({'|'.join(_ORDINALS)})\b", _ordinal, text))
    for pattern, replacement in _REWRITES.items():
        text = " ".join(re.sub(pattern, replacement, text).split())
    return " ".join(_ABBREVIATIONS.get(word, word) for word in text.split())


def _ordinal(match: re.Match[str]) -> str:
    if match[0] == "second" and not re.match(rf" (?:of|{WEEKDAY}|{MONTH}|day|business)", match.string[match.end() :]):
        return match[0]
    return f"{_ORDINALS[match[2]] + {'twenty': 20, 'thirty': 30, None: 0}[match[1]]}th"
