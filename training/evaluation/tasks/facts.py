"""Toolformer's tasks with a short gold answer: LAMA, open QA, multilingual QA and dated facts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from training.evaluation.bench import Bench, Mode
from training.evaluation.grading import opens_with
from training.evaluation.product import Question
from training.evaluation.table import Row, by_mode, share

# With tools on and off.
PAPER_LAMA = {"squad": (33.8, 22.1), "google_re": (11.5, 6.3), "t_rex": (53.5, 34.9)}
PAPER_NQ = (17.7, 12.6)
PAPER_TEMPLAMA = (16.3, 12.7)
PAPER_MLQA = {"es": 20.6, "de": 13.5, "vi": 10.6, "zh": 16.8, "ar": 3.7}  # with tools on


class Statement(BaseModel):
    part: str
    prompt: str
    answer: str


class Answered(BaseModel):
    question: str
    answers: list[str]
    title: str = ""
    passage: str


class Multilingual(BaseModel):
    passage: str
    answers: list[str]
    question: dict[str, str]  # by language


@dataclass(frozen=True)
class Case:
    question: str
    answers: Sequence[str]
    restating: str | None = None


def lama(bench: Bench) -> Iterator[Row]:
    statements = bench.records(Statement)
    for part in dict.fromkeys(statement.part for statement in statements):
        cases = [
            Case(f"Complete this statement so that it is true: {s.prompt}", [s.answer], s.prompt)
            for s in bench.sample(s for s in statements if s.part == part)
        ]
        paper = {mode: by_mode(mode, PAPER_LAMA.get(part)) for mode in bench.options.modes}
        yield from _rows(bench, f"{part}: right in 5 new words", cases, 5, paper)


def open_questions(bench: Bench) -> Iterator[Row]:
    records = bench.records(Answered)
    cases = [Case(record.question, record.answers) for record in bench.sample(records)]
    paper = {mode: by_mode(mode, PAPER_NQ) for mode in bench.options.modes}
    return _rows(bench, "right in the first 20 words", cases, 20, paper, _library(records))


def dated(bench: Bench) -> Iterator[Row]:
    records = bench.records(Answered)
    cases = [Case(record.question, record.answers, record.question) for record in bench.sample(records)]
    paper = {mode: f"{by_mode(mode, PAPER_TEMPLAMA)} (TempLAMA)" for mode in bench.options.modes}
    return _rows(bench, "right in 5 new words", cases, 5, paper, _library(records))


def multilingual(bench: Bench) -> Iterator[Row]:
    records = bench.records(Multilingual)
    for language in bench.languages(records[0].question):
        cases = [
            Case(
                f"{record.passage}\n\nAnswer in English, from the paragraph above: {record.question[language]}",
                record.answers,
                record.question.get("en"),
            )
            for record in bench.sample(record for record in records if language in record.question)
        ]
        paper: dict[Mode, str] = {"on": f"{PAPER_MLQA[language]} (MLQA)"} if language in PAPER_MLQA else {}
        yield from _rows(bench, f"{language}: right in 10 new words", cases, 10, paper)


def _rows(
    bench: Bench,
    measure: str,
    cases: Sequence[Case],
    size: int,
    paper: Mapping[Mode, str],
    library: Mapping[str, str] | None = None,
) -> Iterator[Row]:
    for mode in bench.options.modes:
        replies = bench.ask([Question(case.question) for case in cases], mode, library)
        hits = [
            opens_with(reply, case.answers, size, restating=case.restating)
            for case, reply in zip(cases, replies, strict=True)
        ]
        yield share(measure, mode, hits, replies, paper.get(mode, ""))


def _library(records: Sequence[Answered]) -> dict[str, str]:
    """Every passage of the set, whatever the sample, so that the others stand in the way."""
    passages: dict[str, list[str]] = {}
    for number, (passage, title) in enumerate({record.passage: record.title for record in records}.items(), 1):
        passages.setdefault(title or f"Passage {number}", []).append(passage)
    return {title: "\n\n".join(texts) for title, texts in passages.items()}
