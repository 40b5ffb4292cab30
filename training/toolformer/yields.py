"""The report of an annotation: each tool's yield, its gains, and examples kept and dropped."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from training.report.blocks import Histogram, Table
from training.run import Run
from training.toolformer.texts import Candidate, Text, write_in

_EXAMPLES_A_TOOL = 4
_GAINS_SHOWN = 10_000
_CHARACTERS_AROUND = 80
_COUNTS = ["Texts tried", "Calls", "Scored", "Gain ≥ τf", "Written in"]


def show_yield(run: Run, scored: Iterable[Text], merged: Sequence[Text]) -> dict[str, float]:
    """Returns each tool's best gain."""
    settings = run.preset.toolformer
    counts: dict[str, Counter[str]] = defaultdict(Counter, {tool: Counter() for tool in settings.tools})
    gains: dict[str, list[float]] = defaultdict(list)
    dropped: dict[tuple[str, str], list[list]] = defaultdict(list)
    kept: dict[str, list[list]] = defaultdict(list)
    for text in scored:
        if text.tried:
            counts[text.tried]["Texts tried"] += 1
        for call in text.candidates:
            passed = call.gain >= settings.min_gain(call.name)
            counts[call.name].update({"Calls": 1, "Scored": call.losses is not None, "Gain ≥ τf": passed})
            if call.losses:
                gains[call.name].append(call.gain)
            reason = call.dropped or "gains too little"
            if not passed and len(dropped[call.name, reason]) < _EXAMPLES_A_TOOL // 2:
                dropped[call.name, reason].append([*_example(text, call), reason])
    for text in merged:
        for call in (call for call in text.candidates if call.losses):
            counts[call.name]["Written in"] += 1
            if len(kept[call.name]) < _EXAMPLES_A_TOOL:
                kept[call.name].append([*_example(text, call), call.origin])

    rows: list[list] = [
        [tool, settings.min_gain(tool), *(int(own[key]) for key in _COUNTS)] for tool, own in counts.items()
    ]
    run.show(Table(title="Yield of both passes", columns=["Tool", "τf", *_COUNTS], rows=rows, on_card=True))
    for tool, values in gains.items():
        shown = run.random(tool).sample(values, min(len(values), _GAINS_SHOWN))
        run.show(Histogram(title=f"Loss gain: {tool}", values=shown, threshold=settings.min_gain(tool)))
    for title, last, groups in (("Kept", "Origin", kept.values()), ("Dropped", "Why", dropped.values())):
        examples = sorted((row for group in groups for row in group), key=lambda row: row[0])
        run.show(Table(title=f"{title} calls: examples", columns=["Tool", "In its text", "Gain", last], rows=examples))
    return {tool: max(values) for tool, values in gains.items()}


def _example(text: Text, call: Candidate) -> list[str | float]:
    before = text.before(call.offset)[-_CHARACTERS_AROUND:]
    after = text.body[call.offset : call.offset + _CHARACTERS_AROUND]
    written = write_in(after, [call.model_copy(update={"offset": 0})])
    return [call.name, before + written, round(call.gain, 2) if call.losses else ""]
