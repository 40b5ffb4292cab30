"""Rewrites a question in the parser's notation. A word that is not known here stays, to be refused later."""

import re
import unicodedata

from assistant.tools.calculator.counts import without_counts
from assistant.tools.calculator.numerals import NUMBER, plain_numbers
from assistant.tools.number_words import words_to_digits

_SIGNS = str.maketrans(
    {"×": "*", "·": "*", "⋅": "*", "∗": "*", "÷": " / ", "⁄": "/", "−": "-", "–": "-", "’": "'", "′": "'", "″": '"'}
    | {"”": '"', "“": '"', "[": "(", "]": ")", "{": "(", "}": ")", "≤": "<=", "≥": ">=", "º": "°", "`": "", "→": " to "}
    | {"π": " pi ", "√": " sqrt ", "∛": " cbrt ", "∞": " infinity ", "∫": " integral ", "θ": " theta ", "\n": ";"}
)
_OPENING = re.compile(
    r"^(?:(?:hi|hey|ok|please|can you|could you|help me|tell me|give me|what(?:'?s| is| are| does| do)|"
    r"how much (?:is|are)|calculate|compute|evaluate|work out|find|determine|convert|"
    r"(?:the )?(?:value|result|answer) (?:of|to)|the)\b[ ,:]*|= ?)+",
    re.IGNORECASE,
)
_CLOSING = re.compile(r"(?:[ ?.,;=]|\b(?:please|thanks|exactly|equals?|is|what|for me)\b)$", re.IGNORECASE)
_WORDS = {
    r"\bthe\b": "",
    r"\*\*": "^",
    r"==": "=",
    r"= ?(?:\?|how many) (?=[a-z°])": " to ",
    r"->": " to ",
    r"^(?:total|cost|price|answer|result) ?=(?=[^=]+$)": "",
    r"^([^a-z?_]*)(?:\?|_+)(?=[^a-z?_]*=[^a-z?_]*$)": r"\1(x)",
    r"^number of\b": "how many",
    r"\b(?:math|numpy|np)\.(?=[a-z])": "",
    r"\\(?:times|cdot)\b": "*",
    r"\\frac\(([^()]*)\)\(([^()]*)\)": r"((\1)/(\2))",
    r"(?<![a-z])per ?cent(?:age)?\b": "%",
    r"(?<=\d) %(?! ?[\d(])": "%",
    r"(?<=\d)% (?=[\d$€£])": "% of ",
    r"\be\^(-?\d+[a-z])\b": r"e^(\1)",
    r"\b(?:plus|added to|increased by)\b": "+",
    r"\b(?:minus|take away|negative|decreased by|reduced by)\b": "-",
    r"\b(?:times|multiplied by)\b": "*",
    r"\b(?:divided by|over)\b": "/",
    r"\bmodulo\b": "mod",
    r"\b(?:is equal to|equals?)\b": "=",
    r"\b(?:raised )?to power(?: of)?\b|\braised to\b(?! \d+(?:st|nd|rd|th))": "^",
    r"\b(?:raised )?to (\d+)(?:st|nd|rd|th)(?: power)?\b": r"^\1",
    r"\bsquared\b": "^2",
    r"\bcubed\b": "^3",
    r"(?<=\d) factorial\b": "!",
    r"\bsquare root\b": "sqrt",
    r"\b(?:cube|cubic) root\b": "cbrt",
    r"\bfourth root\b": "4th root",
    r"\bfifth root\b": "5th root",
    rf"\b(\d+)(?:st|nd|rd|th) root of (-?{NUMBER})": r"root(\2, \1)",
    r"\bnatural log(?:arithm)?\b": "ln",
    r"\blogarithm\b": "log",
    rf"\blog(?: base |_)\(?({NUMBER})\)? ?(?:of )?(?:({NUMBER})|(\([^()]*\)))": r"log(\2\3, \1)",
    rf"\blog (?:of )?({NUMBER}) (?:to |in |with )?base ({NUMBER})": r"log(\1, \2)",
    r"\babsolute value\b": "abs",
    r"\|([^|]+)\|": r"abs(\1)",
    r"\bsine\b": "sin",
    r"\bcosine\b": "cos",
    r"\btangent\b": "tan",
    r"\barc(sin|cos|tan)\b": r"a\1",
    r"\b(sin|cos|tan) ?\^ ?(?:-1|\(-1\))": r"a\1",
    r"\b(?:greatest|highest) common (?:divisor|factor)\b|\b(?:gcf|hcf)\b": "gcd",
    r"\b(?:least|lowest|smallest) common multiple\b": "lcm",
    r"\b(?:average|avg)\b": "mean",
    r"\btotal\b(?= of)": "sum",
    r"\b(?:maximum|largest)\b": "max",
    r"\b(?:minimum|smallest)\b": "min",
    r"\b(?:sample )?standard deviation\b|\bstd\b": "stdev",
    r"\b(?:ncr|comb|binomial)\b": "choose",
    r"\bnpr\b": "perm",
    r"\b(\d+) choose (\d+)\b": r"choose(\1, \2)",
    r"^(?:twice|double)\b": "2 *",
    r"(?<=\d)k(?= (?:to|in) miles)": " km",
    r"^triple\b": "3 *",
}


def tidy(text: str) -> str:
    text = _plain_signs(text.strip())
    while (shorter := _CLOSING.sub("", text)) != text:
        text = shorter
    text = _OPENING.sub("", text)
    if (quoted := re.fullmatch(r"""(["'])([^"']+)\1""", text)) is not None:
        text = quoted[2]
    text = words_to_digits(re.sub(r"(?i)\bhalf an? (?=[a-z])", "0.5 ", text))
    for pattern, replacement in _WORDS.items():
        text = " ".join(re.sub(pattern, replacement, text, flags=re.IGNORECASE).split())
    return _times_signs(plain_numbers(without_counts(text)))


def _plain_signs(text: str) -> str:
    # Normalising first would turn 2² into 22, and 1½ into 11/2.
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ]+", lambda match: f"^({match[0]})", text)
    text = re.sub(r"(?:(\d+) ?)?([¼-¾⅐-⅞])", lambda match: f"({match[1] or 0}+{match[2]})", text)
    text = re.sub(r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3}\b)", "", text)
    return " ".join(unicodedata.normalize("NFKC", text.translate(_SIGNS)).translate(_SIGNS).split())


def _times_signs(text: str) -> str:
    """The x of "5 x 3" multiplies, unless x is a variable somewhere else."""
    if re.search(r"\b0x[\da-f]|x ?\(.*=|^(?:deriv|diff|integr|lim|d/d)", text, re.IGNORECASE):
        return text
    replaced = re.sub(r"(?<=[\d)%]) ?[xX] ?(?=[\d(.]|sqrt|pi\b)|(?<=[\w)%]) [xX] (?=[\d(.]|-\d[^=]*$)", " * ", text)
    return text if re.search(r"(?<![a-z])x(?![a-z])", replaced) else replaced
