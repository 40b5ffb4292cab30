"""What to rank against: the query that a small model wrote, or the user's own words."""

import re

from assistant.citations.sentences import split_sentences
from assistant.retrieval.terms import name_terms, terms

MAX_QUESTION_WORDS = 40
MAX_FOLLOW_UP_WORDS = 12
PRONOUN = re.compile(r"\b(?:he|she|it|they|him|her|them|his|its|their|that one)\b", re.IGNORECASE)
EXPLAIN = re.compile(r"\b(?:why|explain|how (?:do|does|did|is|are|can|could|has|have|would|to|come))\b", re.IGNORECASE)
SEVERAL_PARTS = re.compile(r"\w,? (?:and|or|than|versus|vs)\b", re.IGNORECASE)


def choose_question(query: str, question: str) -> str:
    """The user's wording, which the ranker reads best, where it asks what the query does.

    The query stands alone for a step in a chain, or for one part of a long message.
    """
    asked, searched = set(terms(question)), set(terms(query))
    added = {term for term in searched - asked if not term.isdigit()}
    shared = len(asked & searched)
    asks_the_same = shared > len(added) and shared >= len(asked) / 2 and added.isdisjoint(name_terms(query))
    is_whole = searched == asked or not (PRONOUN.search(question) or SEVERAL_PARTS.search(question))
    return question if asks_the_same and is_whole and len(question.split()) <= MAX_QUESTION_WORDS else query


def complete_follow_up(query: str, question: str) -> str | None:
    """A follow-up with its pronoun replaced by the name that only the query holds; None for any other question."""
    if len(question.split()) > MAX_FOLLOW_UP_WORDS or SEVERAL_PARTS.search(question) or not PRONOUN.search(question):
        return None
    asked = set(terms(question))
    subject = " ".join(word for word in query.split() if word[0].isupper() and set(terms(word)) - asked)
    return PRONOUN.sub(lambda pronoun: subject, question, count=1) if subject else None


def closing_question(question: str) -> str | None:
    """What is asked, where sentences of background come first."""
    sentences = split_sentences(question)
    return sentences[-1] if len(sentences) > 1 and sentences[-1].endswith("?") else None
