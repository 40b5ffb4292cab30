"""The tasks. Each owns its data and its grading, and reads the file that bears its name."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from training.evaluation.bench import Bench
from training.evaluation.table import Row
from training.evaluation.tasks import chat, dateset, everyday, facts, long_form, maths, perplexity, translating, web


@dataclass(frozen=True)
class Task:
    summary: str
    measure: Callable[[Bench], Iterable[Row]]
    file: str | None
    needs_web: bool = False
    libraries: tuple[str, ...] = ()  # beyond those of the default install


TASKS = {
    "svamp": Task("word problems", maths.measure, maths.SVAMP_FILE),
    "svamp_large": Task("the same, with numbers of four to six digits", maths.with_large_numbers, maths.SVAMP_FILE),
    "mawps": Task("word problems", maths.measure, "mawps.jsonl"),
    "asdiv": Task("word problems", maths.measure, "asdiv.jsonl"),
    "school": Task("ratios, divisors, sequences, geometry and algebra", maths.measure, "school.jsonl"),
    "gsm8k": Task("word problems of several steps", maths.measure, "gsm8k.jsonl"),
    "lama": Task("facts to complete", facts.lama, "lama.jsonl"),
    "nq": Task("open questions, with the set's passages as the library", facts.open_questions, "nq.jsonl"),
    "xquad": Task("an English paragraph, a question in another language", facts.multilingual, "xquad.jsonl"),
    "dated_facts": Task("facts that change, with the set's passages as the library", facts.dated, "dated_facts.jsonl"),
    "dateset": Task("generated questions on dates", dateset.measure, None),
    "perplexity": Task("WikiText, calls off", perplexity.measure, perplexity.FILE),
    "everyday": Task("the choice of tool, and the answer", everyday.measure, "everyday.jsonl", needs_web=True),
    "chains": Task("requests that take two tools", everyday.measure, "chains.jsonl", needs_web=True),
    "chat": Task("chat, writing and code, to be read", chat.measure, "chat.jsonl"),
    "translation": Task("from and into English", translating.measure, "translation.jsonl", libraries=("sacrebleu",)),
    "web": Task("questions on news and facts", web.answers, "web.jsonl", needs_web=True),
    "invented": Task("questions on things that do not exist", web.invented, "invented.jsonl", needs_web=True),
    "long_form": Task(
        "explanations, by ALCE's citation scores",
        long_form.measure,
        "long_form.jsonl",
        needs_web=True,
        libraries=("torch", "transformers"),
    ),
}
