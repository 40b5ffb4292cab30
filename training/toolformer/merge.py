"""Merge: the calls of all tools that gain at least τf are written into their texts."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby

from assistant import syntax
from training.examples import EXAMPLES_FILE, Example
from training.records import read_records, write_records
from training.run import Run
from training.stage import KeptNothing
from training.toolformer.composed import learnt_calls
from training.toolformer.texts import OPENS_A_REPLY, SCORED, Candidate, Text, write_in
from training.toolformer.yields import show_yield

Threshold = Callable[[str], float]  # τf by tool


def run(run: Run) -> None:
    settings = run.preset.toolformer

    def scored(stage: str) -> Iterator[Text]:
        return read_records(run.out / stage / SCORED, Text)

    texts = helpful_calls(scored("filter"), settings.min_gain)
    add_chained_calls(texts, helpful_calls(scored("chain"), settings.min_gain))
    texts = _within_limits(texts, {tool: own.max_examples for tool, own in settings.tools.items()})
    best = show_yield(run, chain(scored("filter"), scored("chain")), texts)
    if not texts:
        gains = "; ".join(f"{tool} {gain:.2f}, of {settings.min_gain(tool):g} needed" for tool, gain in best.items())
        raise KeptNothing(
            f"No call passed the filter. The best gains: {gains}. "
            "Lower toolformer.tools.NAME.min_gain, which runs no model again, or annotate more text."
        )
    records = groupby(sorted(texts, key=lambda text: text.key), lambda text: text.record)
    write_records(run.folder / EXAMPLES_FILE, (to_example(list(replies)) for _, replies in records))


def helpful_calls(scored: Iterable[Text], threshold: Threshold) -> list[Text]:
    """Each text that has a call to keep, once, with only those calls; and each composed text, with all of its own."""
    texts: dict[object, Text] = {}
    for text in scored:
        passed = [call for call in text.candidates if call.gain >= threshold(call.name)]
        if text.composed:
            texts[text.key] = text.model_copy(update={"candidates": learnt_calls(text, passed)})
        elif passed:
            texts.setdefault(text.key, text.model_copy(update={"candidates": []})).candidates += passed
    return [text if text.composed else text.model_copy(update={"candidates": _choose(text)}) for text in texts.values()]


def add_chained_calls(texts: Sequence[Text], second_pass: Iterable[Text]) -> None:
    """A call of the second pass stays only with every call that stood before it when it was measured."""
    by_key = {text.key: text for text in texts}
    for second in second_pass:
        if text := by_key.get(second.key):
            kept = {syntax.write_request(call.name, call.input) for call in text.candidates}
            for call in second.candidates:
                before = second.body[: call.offset]
                earlier = {syntax.write_request(held.name, held.input) for held in syntax.find_calls(before)}
                offset = len(syntax.without_calls(before))
                repeats = any(_repeats(call, other, offset) for other in text.candidates)
                if earlier <= kept and not repeats and not _opens_reply(text, text.candidates[0]):
                    text.candidates.append(call.model_copy(update={"offset": offset, "origin": "chained"}))


def to_example(replies: Sequence[Text]) -> Example:
    """One text, or a conversation up to its last annotated reply, as the app would show it to the model."""
    last = replies[-1]
    calls = [call for text in replies for call in text.candidates]
    origins: list[tuple[str, str]] = [(call.name, call.origin) for call in calls if call.losses]
    if not last.context:
        return Example(text=write_in(last.body, last.candidates), source=last.source, filtered=origins)
    turns = [*last.turns, ("assistant", "")]
    for text in replies:
        turns[len(text.context)] = ("assistant", write_in(text.body, [_in_reply(text, c) for c in text.candidates]))
    if (call := last.candidates[0]).name in syntax.RETRIEVING:
        # The answer is written from another prompt, which WebGLM's stages teach.
        turns[-1] = ("assistant", syntax.write_call(call.name, call.input, syntax.ELIDED))
    needless = [call.name for call in calls if call.origin == "sampled" and not call.losses]
    marks = {"filtered": origins, "sampled_without_gain": needless, "only_last": last.composed}
    return Example.from_turns(turns, last.source).model_copy(update=marks)


def _choose(text: Text) -> list[Candidate]:
    """The best call at each place, and each call at its best place."""
    chosen: list[Candidate] = []
    for call in sorted(text.candidates, key=lambda call: -call.gain):
        if _opens_reply(text, call):
            if not chosen:
                return [call]
        elif not any(call.offset == other.offset or _repeats(call, other, call.offset) for other in chosen):
            chosen.append(call)
    return sorted(chosen, key=lambda call: call.offset)


def _repeats(call: Candidate, other: Candidate, offset: int) -> bool:
    return call.name == other.name and (call.result == other.result or offset == other.offset)


def _opens_reply(text: Text, call: Candidate) -> bool:
    return bool(text.context) and call.name in OPENS_A_REPLY


def _in_reply(text: Text, call: Candidate) -> Candidate:
    is_elided = _opens_reply(text, call) and not text.composed
    return call.model_copy(update={"offset": 0, "result": syntax.ELIDED}) if is_elided else call


def _within_limits(texts: Sequence[Text], limits: dict[str, int]) -> list[Text]:
    """The texts that gain most, until a tool of theirs has its fill."""
    used: Counter[str] = Counter()
    kept = []
    for text in sorted(texts, key=lambda text: -max(call.gain for call in text.candidates)):
        tools = {call.name for call in text.candidates}
        if all(used[tool] < limits.get(tool, len(texts)) for tool in tools):
            used.update(tools)
            kept.append(text)
    return kept
