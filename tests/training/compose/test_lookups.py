from itertools import islice
from random import Random
from types import ModuleType

import pytest

from assistant import syntax
from training.compose import chains, own_files, searches
from training.compose.conversation import Composed

USED = {searches: 150, own_files: 66, chains: 104}


def first(composer: ModuleType) -> list[Composed]:
    return list(islice(composer.compose(Random(0)), USED[composer]))


@pytest.mark.parametrize("composer", USED)
def test_a_seed_gives_the_same_distinct_questions(composer: ModuleType) -> None:
    composed = first(composer)
    assert composed == first(composer)
    assert len({example.messages[0].content for example in composed}) == USED[composer]


@pytest.mark.parametrize(("composer", "tool"), [(searches, syntax.SEARCH), (own_files, syntax.LIBRARY)])
def test_a_retrieval_opens_the_reply_and_its_source_holds_the_answer(composer: ModuleType, tool: str) -> None:
    for example in first(composer):
        reply = example.messages[-1].content
        [call] = syntax.find_calls(reply)
        assert (call.name, call.start, call.result) == (tool, 0, syntax.ELIDED)
        assert syntax.without_calls(reply).removeprefix("It is ").removesuffix(".") in example.sources[0].text


def test_a_chain_uses_two_tools_and_states_the_fact_that_its_source_holds() -> None:
    for example in first(chains):
        reply = example.messages[-1].content
        calls = list(syntax.find_calls(reply))
        assert len({call.name for call in calls}) == 2
        facts = [call.result for call in calls if call.name == syntax.QA]
        for fact, source in zip(facts, example.sources, strict=True):
            assert fact in source.text
            assert fact in syntax.without_calls(reply)
