"""Where a page gives the full name of someone whom a quote calls only "Whitlock" or "she"."""

import re
from itertools import islice

from assistant.retrieval.ranking import Candidate
from assistant.retrieval.spans import Span, split_spans, word_count
from assistant.retrieval.terms import terms

NAME = r"[^\W\d_a-z][^\W\d_A-Z]\w*"
NAMES = re.compile(rf"\b{NAME}(?:[ -]{NAME})*")
PERSON = re.compile(r"\b(?:he|she|his|her)\b", re.IGNORECASE)
FIRST_MENTIONS = 2  # a headline may use the surname, but the text then gives the whole name
TITLE_WORDS = 4  # a title this short names the page's subject
MAX_WORDS = 30


def introduction(candidate: Candidate, asked: set[str]) -> tuple[str, Span] | None:
    """The full name, and the shortest sentence or heading on the page that holds it."""
    if not (name := subject(candidate, asked) or full_name(candidate)):
        return None
    spans = [span for span in split_spans(candidate.span.document) if name in span.text]
    shortest = min(spans, key=lambda span: len(span.text), default=None)
    return (name, shortest) if shortest and word_count(shortest.text) <= MAX_WORDS else None


def subject(candidate: Candidate, asked: set[str]) -> str | None:
    """The page's title, where that is all that a pronoun can stand for."""
    title = re.split(r" [-–—|] ", candidate.span.document.title)[0]
    is_unnamed = asked.union(candidate.terms).isdisjoint(terms(title))
    return title if is_unnamed and len(title.split()) <= TITLE_WORDS and PERSON.search(candidate.span.text) else None


def full_name(candidate: Candidate) -> str | None:
    """The first of its one-word guesses that the page brings in with another name before it."""
    page = candidate.span.document.text
    for surname in NAMES.findall(candidate.span.text):
        if " " in surname or candidate.guesses.isdisjoint(terms(surname)):
            continue
        for mention in islice(re.finditer(rf"\b(?:({NAME}) )?{surname}\b", page), FIRST_MENTIONS):
            given = mention[1] or ""
            if terms(given) and page.count(given) > page.count(f" {given.lower()} "):
                return mention[0]
    return None
