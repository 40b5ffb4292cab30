"""Filter: a call helps if its result makes the next few tokens likelier than the call alone, or no call, does.

This stage only measures the three losses. `merge` holds them against τf, which can therefore change at no cost.
"""

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from assistant import prompt, syntax
from training.examples import with_system_turn
from training.language_model import Tokenizer, load_language_model
from training.records import read_records
from training.run import Run
from training.toolformer.heuristics import NUMBER, helps_from
from training.toolformer.prefix_tree import PrefixTree
from training.toolformer.texts import EXECUTED, SCORED, Candidate, Losses, Text

_RAW_WEIGHTS = [1 - 0.2 * step for step in range(5)]
WEIGHTS = [weight / sum(_RAW_WEIGHTS) for weight in _RAW_WEIGHTS]
# Branches that are read together also attend together, at a cost that grows with their square.
_TOKENS_TOGETHER = {"cpu": 300, "cuda": 4000}

Window = dict[int, float]  # the weight of each scored token, by its index


class Scorer:
    """Reads a conversation once, the text without a call once, and each call's text once for all its positions."""

    def __init__(self, model: Any, tokenizer: Tokenizer, length: int) -> None:
        self._tokenizer, self._length = tokenizer, length
        self._together = _TOKENS_TOGETHER[model.device.type]
        self.tree = PrefixTree(model)

    def score(self, texts: Sequence[Text]) -> Sequence[Text]:
        for text in texts:
            if calls := [call for call in text.candidates if not call.dropped]:
                self._score(text, calls)
        return texts

    def lead(self, text: Text) -> list[int]:
        """What stands before the call and the text."""
        if not text.context:
            return self._tokenizer.start
        return prompt.to_tokens(self._tokenizer, with_system_turn(text.turns))[-2 * self._length :]

    def _score(self, text: Text, calls: list[Candidate]) -> None:
        # The text is encoded apart from the call, so that all three losses are over the same tokens.
        tokens, starts = self._tokenizer.encode_with_starts(text.body)
        windows = [window(text.body, starts, helps_from(call, text)) for call in calls]
        wanted: dict[str, set[int]] = {}
        for call, weights in zip(calls, windows, strict=True):
            for prefix in prefixes(call):
                wanted.setdefault(prefix, set()).update(weights)
        losses = self._losses(self.lead(text), tokens, wanted)
        for call, weights in zip(calls, windows, strict=True):
            no_call, no_result, with_result = (
                sum(weight * losses[prefix, index] for index, weight in weights.items()) for prefix in prefixes(call)
            )
            call.losses = Losses(no_call=no_call, no_result=no_result, with_result=with_result)

    def _losses(self, lead: list[int], tokens: list[int], wanted: dict[str, set[int]]) -> dict[tuple[str, int], float]:
        """−log p of each wanted token of the text, after each prefix."""
        parent = self.tree.restart(lead[:-1])
        shared = len(self.tree)
        losses: dict[tuple[str, int], float] = {}
        queries: dict[tuple[str, int], tuple[int, int]] = {}
        for number, (prefix, indexes) in enumerate(sorted(wanted.items()), 1):
            before = lead[-1:] + self._tokenizer.encode(prefix)
            nodes = self.tree.add(parent, before + tokens[: max(indexes, default=0)])
            queries |= {(prefix, index): (nodes[len(before) + index - 1], tokens[index]) for index in indexes}
            if len(self.tree) - shared >= self._together or number == len(wanted):
                found = self.tree.log_probabilities(list(queries.values()))
                losses |= {key: -value for key, value in zip(queries, found, strict=True)}
                queries = {}
                self.tree.cut_back(shared)
        return losses


def prefixes(call: Candidate) -> tuple[str, str, str]:
    """The paper's z, which stands before the whole text: nothing, the call without its result, and with it."""
    request = syntax.write_request(call.name, call.input)
    return "", f"{request} ]\n", f"{request}{syntax.write_result(call.result or '')}\n"


def window(body: str, starts: Sequence[int], offset: int) -> Window:
    """Five steps from `offset`, or fewer before the text's end or its next call. `starts` are the tokens' offsets.

    A number is one step however many tokens it takes. A space that is a token by itself is not scored first.
    """
    end = next((call.start - 1 for call in syntax.find_calls(body) if call.start >= offset), len(body))
    within_numbers = {
        place
        for number in NUMBER.finditer(body, offset)
        for place in range(number.start() + body[number.start() - 1 : number.start()].isalpha(), number.end())
    }
    first = starts.index(starts[bisect_right(starts, offset) - 1])
    weights: Window = {}
    step = -1
    for index in range(first, len(starts)):
        step += index == first or starts[index] not in within_numbers
        if step == len(WEIGHTS) or starts[index] >= end:
            break
        weights[index] = WEIGHTS[step]
    return weights


def run(run: Run) -> None:
    model = load_language_model(run.preset.model, run.device, int8=run.preset.int8)
    score_file(run, model, Tokenizer(run.preset.model), run.out / "execute" / EXECUTED)


def score_file(run: Run, model: Any, tokenizer: Tokenizer, executed: Path) -> None:
    scorer = Scorer(model, tokenizer, run.preset.toolformer.length)
    total = sum(1 for _ in read_records(executed, Text))
    run.map(SCORED, read_records(executed, Text), scorer.score, total=total)
    run.tokens += scorer.tree.tokens_read
