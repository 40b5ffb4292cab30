"""WebGLM's generator: an answer written from evidence, each sentence checked as it completes."""

import re
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import chain

from assistant import prompt
from assistant.citations.checker import Checker
from assistant.citations.correction import rouge1_precision
from assistant.citations.marks import strip_marks
from assistant.citations.sentences import SentenceStream, split_sentences
from assistant.decoding import Decoder
from assistant.encoder import CrossEncoder
from assistant.engine import Job
from assistant.events import Writing
from assistant.evidence_sums import ExactTools, check_against_calls, write_with_calls
from assistant.length import LONG, length_for
from assistant.loading import LoadedModel
from assistant.messages import Call, Sentence, Text
from assistant.narration import Checked
from assistant.retrieval.documents import Passage

SEED_WORDS = 4
ENOUGH_SENTENCES = 2
RETOLD, REPEATED = 0.3, 0.85  # shares of a sentence's words
CANDIDATE_TEMPERATURES = (0.0, 0.7, 0.7)

# What ties a source's sentence to its page: a connective, or a dateline.
_CONNECTIVE = re.compile(
    r"\A(?:(?:And|But|So)\b,?|(?:For (?:example|instance)|However|Also|Additionally|Thus),|[A-Z][A-Z ]{3,}[—–‒-]) "
)
_FOUND_NOTHING = re.compile(
    r"\b(?:sources?|passages?|text|information)\b(?: \w+){0,2} (?:do(?:es)? not|do(?:es)?n't) "
    r"|\bno (?:information|mention) (?:about|on|of|in|is|provided)|\bnot (?:mentioned|specified|provided|stated) in\b"
    r"|\bI (?:don't|do not|cannot|can't|couldn't) (?:know|have|find|answer|provide)",
    re.IGNORECASE,
)


Piece = Writing | Text | Call | Checked


def _finds_nothing(checked: Checked) -> bool:
    """A source may itself speak of missing information, but not of what "the sources" say."""
    text = checked.sentence.text
    return bool(_FOUND_NOTHING.search(text)) and (not checked.cites or text.startswith("The sources do"))


def _is_statement(sentence: str) -> bool:
    """Not a heading, a title or a question."""
    return sentence.rstrip('"”’)').endswith(".")


class AnswerWriter:
    def __init__(
        self,
        model: LoadedModel,
        checker: Checker,
        tools: ExactTools,
        job: Job,
        turns: list[prompt.Turn],
        question: str,
        passages: Sequence[Passage],
    ) -> None:
        self._engine = model.engine
        self._checker = checker
        self._tools = tools
        self._calls: list[Call] = []
        self._job = job
        self._question = question
        self._length = length_for(question)
        self._passages = list(passages)
        self._prompt = self._fit(turns, prompt.evidence_task(question, trained=model.calls_tools))

    def write(self, temperature: float = 0.0) -> Iterator[Piece]:
        """The answer, with one more try at a sentence that fails its check. No sentence: the evidence has no answer."""
        text, retries = "", self._length.retries
        said: list[str] = []
        self._calls = []
        draft = self._draft(text, "", temperature)
        while len(said) < self._length.sentences and (piece := next(draft, None)) is not None:
            if not isinstance(piece, Sentence):
                text += piece.text if isinstance(piece, Text) else ""
                yield piece
                continue
            if piece.text.endswith("?") and not said:  # the question, echoed
                continue
            checked = self._check(piece)
            if self._repeats(piece.text, said) or _finds_nothing(checked):
                break
            if self._falls_short(checked):
                closest = self._closest_source(piece.text, said)
                if closest and retries:
                    retries -= 1
                    checked = (yield from self._try_again(text, closest, said)) or checked
                    draft = self._draft(text + checked.sentence.text, "", temperature)
                # The model has left its sources: it found no answer in them, or is padding one that is complete.
                if self._falls_short(checked) and (len(said) >= ENOUGH_SENTENCES or not (said or closest)):
                    break
            text += checked.sentence.text
            said.append(checked.sentence.text)
            yield checked
        yield Writing("")

    def best_of_several(self, scorer: CrossEncoder, report: Callable[[str], None]) -> list[Piece]:
        """The candidate that is best supported; among equals, the scorer's choice."""
        candidates = []
        for number, temperature in enumerate(CANDIDATE_TEMPERATURES, 1):
            report(f"Writing answer {number} of {len(CANDIDATE_TEMPERATURES)}")
            candidates.append([piece for piece in self.write(temperature) if not isinstance(piece, Writing)])

        def merit(candidate: Sequence[Piece]) -> tuple[float, float]:
            checked = [piece for piece in candidate if isinstance(piece, Checked)]
            support = sum(bool(piece.cites) for piece in checked) / len(checked) if checked else 0
            return support, scorer.score([(self._question, " ".join(c.sentence.text for c in checked))]).item()

        return list(max(candidates, key=merit))

    def _falls_short(self, checked: Checked) -> bool:
        """In a long answer the model drifts from its sources, so there a loose paraphrase is written again too."""
        return checked.sentence.verdict == "unsupported" or (checked.loose and self._length is LONG)

    def _closest_source(self, claim: str, said: Sequence[str]) -> str | None:
        """The sentence of the evidence that a failed claim seems to retell, unless the answer has used it."""
        overlaps = {
            sentence: rouge1_precision(claim, sentence)
            for passage in self._passages
            for sentence in split_sentences(passage.text)
            if len(sentence.split()) > SEED_WORDS and _is_statement(sentence) and not self._repeats(sentence, said)
        }
        closest = max(overlaps, key=overlaps.__getitem__, default=None)
        if closest and overlaps[closest] >= RETOLD:
            return closest
        # An explanation often opens in the model's own words, and can go on from the best source instead.
        return next(iter(overlaps), None) if self._length is LONG and len(said) < ENOUGH_SENTENCES else None

    @staticmethod
    def _repeats(sentence: str, said: Sequence[str]) -> bool:
        return any(sentence == earlier or rouge1_precision(sentence, earlier) >= REPEATED for earlier in said)

    def _try_again(
        self, text: str, closest: str, said: Sequence[str]
    ) -> Generator[Writing | Call, None, Checked | None]:
        """Start the sentence with the words of the closest source, which the model then tends to follow."""
        yield Writing("")
        seed = " ".join(_CONNECTIVE.sub("", closest).split()[:SEED_WORDS])
        for piece in self._draft(text, seed[:1].upper() + seed[1:], 0.0):
            if isinstance(piece, Sentence):
                checked = self._check(piece)
                return (
                    checked
                    if checked.cites and not self._falls_short(checked) and not self._repeats(piece.text, said)
                    else None
                )
            if isinstance(piece, Writing | Call):
                yield piece
        return None

    def _draft(self, text: str, seed: str, temperature: float) -> Iterator[Writing | Text | Call | Sentence]:
        decoder = Decoder(self._engine, self._prompt, self._job, max_tokens=self._length.tokens)
        decoder.append(text + seed)
        stream = SentenceStream()
        finished_one = bool(text.strip())
        for written in chain([seed], write_with_calls(decoder, self._tools, temperature)):
            if isinstance(written, Call):
                yield from stream.flush_if_ended()
                self._calls.append(written)
                yield written
                continue
            for piece in stream.feed(written):
                finished_one |= isinstance(piece, Sentence)
                yield piece
            yield Writing(stream.pending)
        if not (decoder.ran_out and finished_one):
            yield from stream.flush()

    def _check(self, sentence: Sentence) -> Checked:
        claim = strip_marks(sentence.text)
        if self._calls and (computed := check_against_calls(claim, self._calls, self._question, self._passages)):
            return computed
        return Checked.of(claim, self._passages, self._checker.check(claim, self._passages, self._question))

    def _fit(self, turns: list[prompt.Turn], task: str) -> list[int]:
        """The prompt, less the weakest passages where the context is too small for them all."""
        question = prompt.shorten(self._engine, self._question, 120)
        while True:
            evidence = prompt.evidence_question(question, self._passages, asked=turns[-1][1], task=task)
            tokens = prompt.to_tokens(self._engine, [*turns[:-1], ("user", evidence)])
            if len(self._passages) == 1 or len(tokens) + self._length.tokens <= self._engine.context_size:
                return tokens
            self._passages.pop()
