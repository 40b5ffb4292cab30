"""The generator's examples: each kept answer, as the turns that the app holds when it searches, and then answers."""

from collections import Counter
from collections.abc import Iterator

from assistant import prompt, syntax
from assistant.length import LONG, length_for
from training.examples import EXAMPLES_FILE, Example
from training.records import write_records
from training.run import Run
from training.webglm.answers import Answer, answers_of

NO_ANSWER = "The sources do not say."  # on these words the app declines


def run(run: Run) -> None:
    write_records(run.folder / EXAMPLES_FILE, (example for answer in _chosen(run) for example in as_examples(answer)))


def as_examples(answer: Answer) -> tuple[Example, Example]:
    """The call, and the answer. That has no citation marks, since the app places them itself."""
    passages = [reference.as_passage() for reference in answer.references]
    evidence = prompt.evidence_question(
        answer.question, passages, task=prompt.evidence_task(answer.question, trained=True)
    )
    search = syntax.write_call(syntax.SEARCH, answer.question, syntax.ELIDED)
    reply = NO_ANSWER if answer.is_unanswerable else answer.text
    author = "no answer" if answer.is_unanswerable else "the teacher's answers" if answer.taught else "its own answers"
    return (
        Example.from_turns([("user", answer.question), ("assistant", search)], f"{answer.source}, questions"),
        Example.from_turns([("user", evidence), ("assistant", reply)], f"{answer.source}, from evidence: {author}"),
    )


def _chosen(run: Run) -> Iterator[Answer]:
    limits = run.preset.webglm.generator.model_dump()
    counts: Counter[str] = Counter()
    for answer in sorted(answers_of(run, "screen"), key=lambda answer: not answer.taught):
        kind = "unanswerable" if answer.is_unanswerable else "long" if length_for(answer.question) is LONG else "short"
        counts[kind] += 1
        if limits[kind] is None or counts[kind] <= limits[kind]:
            yield answer
