"""Bootstrap: a teacher answers from numbered references, given one example and an instruction that it induced."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache

from pydantic import BaseModel

from assistant import prompt
from assistant.generator import LONG, length_for
from training.records import read_records
from training.report.blocks import Table
from training.run import Run
from training.stage import KeptNothing
from training.webglm.answers import ANSWERS_FILE, Answer, answers_of
from training.webglm.teachers import Chat, Teacher, open_teacher

INSTRUCTION_TOKENS = 60


@dataclass(frozen=True)
class Demonstration:
    question: str
    references: Sequence[str]
    answer: str


SHORT_EXAMPLE = Demonstration(
    "Who designed the Sydney Opera House?",
    (
        "The Sydney Opera House opened in 1973, after fourteen years of building.",
        "Jørn Utzon, a Danish architect, designed the opera house after winning a competition in 1957.",
    ),
    "The Danish architect Jørn Utzon designed the Sydney Opera House [2].",
)
LONG_EXAMPLE = Demonstration(
    "Why does bread rise?",
    (
        "Yeast feeds on the sugars in dough and gives off carbon dioxide.",
        "Bread has been baked for many thousands of years.",
        "Kneading forms gluten, a stretchy net that traps the gas in bubbles. In the oven the bubbles expand.",
    ),
    "Yeast in the dough feeds on sugars and gives off carbon dioxide [1]. Gluten, a stretchy net formed by kneading, "
    "traps this gas in bubbles [3]. The bubbles then expand in the oven [3].",
)


class Instruction(BaseModel):
    text: str


def run(run: Run) -> None:
    settings = run.preset.webglm.teacher
    counts = Counter(answer.draft is None for answer in answers_of(run, "references"))
    with ExitStack() as resources:
        teacher = cache(lambda: resources.enter_context(open_teacher(run)))
        instruction = settings.instruction or ""
        if counts[True] and not instruction:
            path = run.map("instruction.jsonl", [None], lambda _: [induce_instruction(teacher())], total=1)
            instruction = next(read_records(path, Instruction)).text

        def work(batch: list[Answer]) -> Iterator[Answer]:
            if wanted := [answer for answer in batch if answer.draft is None]:
                chats = [teacher_chat(instruction, answer) for answer in wanted]
                tokens = max(length_for(answer.question).tokens for answer in wanted)
                for answer, draft in zip(wanted, teacher()(chats, tokens), strict=True):
                    answer.draft, answer.taught = draft.strip(), True
            yield from batch

        run.map(ANSWERS_FILE, answers_of(run, "references"), work, total=counts.total(), batch=settings.batch)
    columns = ["Teacher", "Instruction", "The teacher's answers", "The sets' own"]
    row: list = [settings.model, instruction, counts[True], counts[False]]
    run.show(Table(title="Answers", columns=columns, rows=[row], on_card=True))


def induce_instruction(teacher: Teacher) -> Instruction:
    """The teacher sees inputs and outputs, and says what instruction leads from the one to the other."""
    shown = "\n\n".join(
        f"Input:\n{_input(example.question, example.references)}\nOutput: {example.answer}"
        for example in (SHORT_EXAMPLE, LONG_EXAMPLE)
    )
    request = (
        f"A writer was given one instruction, and wrote an output for each input.\n\n{shown}\n\n"
        "What was the instruction? It must suit any such input. Give it in one sentence, and nothing else."
    )
    (text,) = teacher([[("user", request)]], INSTRUCTION_TOKENS)
    if not text.strip():
        raise KeptNothing("The teacher induced no instruction. Give one as webglm.teacher.instruction.")
    return Instruction(text=" ".join(text.strip().partition("\n\n")[0].split()))


def teacher_chat(instruction: str, answer: Answer) -> Chat:
    """The example and the task are of the length that the app would ask for."""
    example = LONG_EXAMPLE if length_for(answer.question) is LONG else SHORT_EXAMPLE
    task = prompt.evidence_task(answer.question, trained=False)
    return [
        ("user", f"{instruction}\n\n{_input(example.question, example.references)}\n{task}"),
        ("assistant", example.answer),
        ("user", f"{_input(answer.question, [reference.text for reference in answer.references])}\n{task}"),
    ]


def _input(question: str, references: Sequence[str]) -> str:
    sources = "".join(f"[{number}] {' '.join(text.split())}\n" for number, text in enumerate(references, 1))
    return f"Sources:\n{sources}Question: {question}"
