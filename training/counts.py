"""The card's counts: what the chat model learnt from, and where its calls came from."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from assistant import syntax
from training.examples import Example
from training.report.blocks import Table
from training.run import Run

_COLUMNS = [
    "Calls",
    "Passed the loss filter",
    "Sampled by the model",
    "Sampled, and passed",
    "Of those, in the second pass",
]
_ALL = "all"


def show_counts(run: Run, examples: Sequence[Example]) -> None:
    sources: list[list] = [list(row) for row in sorted(Counter(example.source for example in examples).items())]
    calls: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for example in examples:
        for name, marks in _marks(example):
            for key in ((name, example.source), (name, _ALL), (_ALL, _ALL)):
                calls[key].update(marks)
    rows: list[list] = [
        [*key, own["written"], own["passed"], own["own"], own["own and passed"], own["chained"]]
        for key, own in sorted(calls.items(), key=lambda item: (item[0][0], item[0][1] == _ALL, item[0][1]))
    ]
    run.show(
        Table(title="Examples by source", columns=["Source", "Examples"], rows=sources, on_card=True),
        Table(title="Calls by tool and source", columns=["Tool", "Source", *_COLUMNS], rows=rows, on_card=True),
    )


def _marks(example: Example) -> Iterator[tuple[str, list[str]]]:
    for text in example.learnt:
        calls = list(syntax.find_calls(text))
        yield from ((call.name, ["written"]) for call in calls if not call.failed or call is calls[-1])  # else unlearnt
    yield from ((name, ["own"]) for name in example.sampled_without_gain)
    for name, origin in example.filtered:
        yield name, ["passed"] if origin == "given" else ["passed", "own", "own and passed", origin]
