"""Ranked sentences packed into a few quotes that can each be read alone."""

import math

from assistant.retrieval.documents import Passage
from assistant.retrieval.introductions import introduction
from assistant.retrieval.ranking import Candidate, chances
from assistant.retrieval.spans import Span, word_count
from assistant.retrieval.terms import name_terms, terms

# Accuracy against the wait for the first word: what a sentence must add, for each of its words, to the chance
# that the evidence holds the answer. docs/web.md gives the curve.
CHANCE_PER_WORD = 0.0035
PAGE_WORDS = 8  # what a further page's date costs to read
QUICK_WORDS = 90  # up to this, evidence is quick enough to read that it may run on
SAME_GUESS = 0.3  # of its chance is left to a sentence that guesses nothing new
OTHER_PART = 3.0  # times its chance goes to one that holds words of the question that the evidence lacks
INTRODUCED = 2  # of the best sentences come with the full name of whom they speak of

BROAD_WORDS = 250  # a budget this large asks for breadth
BROAD_GAP = 12.0  # in logits below the best
TOPIC_GAP, OFF_TOPIC = 6.0, -4.0
DUPLICATE_OVERLAP = 0.8
HEADING_WORDS = 8

Quotes = list[tuple[Span, float]]  # with their scores, best first


def pack(ranked: list[Candidate], question: str, budget: int) -> list[Passage]:
    """The best sentences that fit the budget, best first, with those that touch joined into one quote."""
    quotes = for_breadth(ranked, budget) if budget >= BROAD_WORDS else for_a_fact(ranked, set(terms(question)), budget)
    quotes = quotes or [(ranked[0].span.cut(budget), ranked[0].score)]
    return [Passage(span.document, span.text, score) for span, score in quotes]


def for_a_fact(ranked: list[Candidate], asked: set[str], budget: int) -> Quotes:
    """Only sentences that are worth the time to read them: one where it leads clearly, and many where none does."""
    taken: list[Candidate] = []
    quotes: Quotes = []
    for candidate, chance in zip(ranked, chances(ranked), strict=True):
        if any(repeats(candidate, other) for other in taken):
            continue
        worth = chance * novelty(candidate, quotes, asked) / CHANCE_PER_WORD if taken else math.inf
        for span in (widened(candidate, read_on=False), candidate.span):
            joined = join(quotes, span, candidate.score)
            if size(joined) <= budget and cost(joined) - cost(quotes) <= worth:
                taken.append(candidate)
                quotes = introduced(joined, candidate, asked, budget) if len(taken) <= INTRODUCED else joined
                break
    for candidate in taken:  # an answer often follows the sentence that matches the question
        joined = join(quotes, widened(candidate, read_on=True), candidate.score)
        quotes = joined if cost(joined) <= min(budget, QUICK_WORDS) else quotes
    return quotes


def for_breadth(ranked: list[Candidate], budget: int) -> Quotes:
    # The model works whatever it is given into a long answer, so nothing off the topic may fill the budget.
    floor = min(ranked[0].relevance - TOPIC_GAP, OFF_TOPIC)
    good = [c for c in ranked if c.score >= ranked[0].score - BROAD_GAP and c.relevance >= floor]
    page_budget = budget // 2 if len({c.span.document.url for c in good}) > 1 else budget
    taken: list[Candidate] = []
    quotes: Quotes = []
    for candidate in good:
        if any(repeats(candidate, other) for other in taken):
            continue
        for span in (widened(candidate, read_on=True), widened(candidate, read_on=False), candidate.span):
            joined = join(quotes, span, candidate.score)
            on_page = [(quote, score) for quote, score in joined if quote.document.url == span.document.url]
            if size(joined) <= budget and size(on_page) <= page_budget:
                quotes = joined
                taken.append(candidate)
                break
    return quotes


def novelty(candidate: Candidate, quotes: Quotes, asked: set[str]) -> float:
    new = candidate.terms.keys() - {term for span, _ in quotes for term in terms(span.text)}
    if not new.isdisjoint(asked):
        return OTHER_PART
    return SAME_GUESS if candidate.guesses and new.isdisjoint(candidate.guesses) else 1


def introduced(quotes: Quotes, candidate: Candidate, asked: set[str], budget: int) -> Quotes:
    if found := introduction(candidate, asked):
        name, span = found
        joined = join(quotes, span, math.nextafter(candidate.score, -math.inf))  # right after the quote that it serves
        if size(joined) <= budget and not any(name in quote.text for quote, _ in quotes):
            return joined
    return quotes


def repeats(candidate: Candidate, other: Candidate) -> bool:
    """Whether it says the same. With another figure or name it is a disagreement, which the reader should see."""
    new = candidate.terms.keys() - other.terms.keys()
    return len(new) <= (1 - DUPLICATE_OVERLAP) * len(candidate.terms) and new.isdisjoint(
        name_terms(candidate.span.text)
    )


def widened(candidate: Candidate, *, read_on: bool) -> Span:
    """The sentence, with the one before if it points back, and the one after if it leads to it.

    With `read_on`, the next sentence of its paragraph comes along in any case.
    """
    span, before, after = candidate.span, candidate.before, candidate.after
    start = before.start if before and span.points_back else span.start
    is_heading = word_count(span.text) < HEADING_WORDS and not span.is_sentence and not span.is_row
    announces = is_heading or span.text.endswith((":", "?", "？"))
    end = after.end if after and (announces or (read_on and span.touches(after))) else span.end
    return Span(span.document, start, end)


def join(quotes: Quotes, span: Span, score: float) -> Quotes:
    apart = []
    for other, other_score in quotes:
        if span.touches(other):
            span = Span(span.document, min(span.start, other.start), max(span.end, other.end))
            score = max(score, other_score)
        else:
            apart.append((other, other_score))
    return sorted([*apart, (span, score)], key=lambda quote: -quote[1])


def size(quotes: Quotes) -> int:
    return sum(word_count(span.text) for span, _ in quotes)


def cost(quotes: Quotes) -> int:
    return size(quotes) + PAGE_WORDS * len({span.document.url for span, _ in quotes})
