"""The names in a question, and whether pages hold them."""

import difflib
import re
from collections.abc import Iterator

from assistant.retrieval.terms import STOP_WORDS, terms, words

CLAUSE_BREAK = re.compile(r"(?<!\b\w)[.!?:]\s")
# Also a quantity ("4,000 Marines") and a passing description ("Oscar-winning"), which a page may put otherwise.
NAME_BREAK = re.compile(r"""[,;()"“”/]|['’]s?\s|\b\d+(?:[.,]\d+)+|\b[A-Z]\w*-[a-z]+\b""")
YEAR_OR_RANK = re.compile(r"(?:1\d|20)\d\d|\d{2,}(?:st|nd|rd|th)")
CALENDAR_NAMES = """Monday Tuesday Wednesday Thursday Friday Saturday Sunday January February March April May June July
    August September October November December Jan Feb Aug Sept Oct Nov Dec"""
# Capitalised, but a page about the right thing may well leave them out.
NOT_NAMES = f"""{CALENDAR_NAMES} President Prime Minister Senator Governor Secretary King Queen Pope
    Doctor Professor Sir Mr Mrs Ms Dr Jr St Saint Mt Mount Inc Ltd Wikipedia Celsius Fahrenheit English Earth"""
NATIONALITY = re.compile(r"(?:an|es|ish|ch|i)$")


def find_names(question: str) -> Iterator[list[str]]:
    """The terms of each run of capitalised words and numbers, such as "2031 Stanley Cup", and of each year."""
    if not shows_names(question):
        return
    optional = set(terms(NOT_NAMES))
    for clause in CLAUSE_BREAK.split(question):
        for part in NAME_BREAK.split(clause.strip().partition(" ")[2]):
            run: list[str] = []
            for word in [*words(part), ""]:
                joins = (word == "of" and run) or (word == "the" and run[-1:] == ["of"])
                if word != word.lower() or word[:1].isdigit() or joins:
                    run.append(word)
                    continue
                if any(w != w.lower() or YEAR_OR_RANK.fullmatch(w) for w in run):
                    yield [term for term in terms(" ".join(filter(is_distinctive, run))) if term not in optional]
                run = []


def is_distinctive(word: str) -> bool:
    """Not so an abbreviation or a small number, which a page may spell out."""
    if word[0].isdigit():
        return bool(re.fullmatch(r"1[1-9]|[2-9]\d|\d{3,4}", word) or YEAR_OR_RANK.fullmatch(word))
    return not (word.isupper() and 1 < len(word) <= 3)


def shows_names(text: str) -> bool:
    """Whether capitals mark its names: not where it has none, or has them on every word."""
    lowered = [word for word in words(text) if word.islower()]
    if text.islower() or not lowered:
        return False
    return text.endswith("?") or not STOP_WORDS.issuperset(lowered)


def possible_names(question: str) -> str:
    """The words whose case does not tell."""
    if not shows_names(question):
        return question
    return "" if question.endswith(("?", ".")) else question.partition(" ")[0]


def is_named(name: list[str], sentences: list[set[str]]) -> bool:
    """Whether each word of a name occurs, and in a sentence with most of the others."""
    known = set().union(*sentences) if name else set()
    forms = [spellings(term, known) for term in dict.fromkeys(name)]
    if len(forms) < 2:
        return all(forms)
    linked: set[int] = set()
    for sentence in sentences:
        held = {place for place, form in enumerate(forms) if not form.isdisjoint(sentence)}
        if len(held) > max(1, len(forms) / 2):
            linked |= held
    return len(linked) == len(forms)


def spellings(term: str, known: set[str]) -> set[str]:
    """The known terms that stand for this one: itself, the country of a nationality, or what a typo meant."""
    found = known & {term}
    if len(term) < 5 or not term.isalpha():
        return found
    if NATIONALITY.search(term):
        root = term[: max(4, len(term) - 4)]
        found |= {other for other in known if other.startswith(root) and len(other) <= len(term) + 1}
    similar = [other for other in known if other[:1] == term[0] and abs(len(other) - len(term)) <= 1]
    return found or set(difflib.get_close_matches(term, similar, cutoff=0.85))
