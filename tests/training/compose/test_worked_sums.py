import re
from itertools import islice
from random import Random
from types import ModuleType

import pytest

from assistant import syntax
from training.compose import dated_sums, sums_from_evidence
from training.compose.conversation import Composed

USED = {sums_from_evidence: 64, dated_sums: 44}


def first(composer: ModuleType) -> list[Composed]:
    return list(islice(composer.compose(Random(0)), USED[composer]))


def figures(text: str) -> set[str]:
    return set(re.findall(r"\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d)", "", text)))


@pytest.mark.parametrize("composer", USED)
def test_the_examples_are_repeatable_and_all_differ(composer: ModuleType):
    composed = first(composer)
    assert composed == first(composer)
    assert len({each.messages[0].content for each in composed}) == USED[composer]


@pytest.mark.parametrize("composer", USED)
def test_each_result_is_said_after_its_call(composer: ModuleType):
    for each in first(composer):
        reply = each.messages[-1].content
        for call in syntax.find_calls(reply):
            assert call.result.removeprefix("≈ ") in reply[call.end :]


def test_an_answer_from_evidence_states_its_figures_before_it_uses_them():
    for each in first(sums_from_evidence):
        shown, reply = (turn.content for turn in each.messages)
        (call,) = syntax.find_calls(reply)
        assert figures(reply.partition(". ")[0]) <= figures(shown)
        assert figures(call.input) <= figures(reply[: call.start])


def test_a_dated_sum_passes_one_tools_result_to_the_other():
    for each in first(dated_sums):
        question, reply = (turn.content for turn in each.messages)
        earlier, later = syntax.find_calls(reply)
        assert {earlier.name, later.name} == {syntax.CALENDAR, syntax.CALCULATOR}
        assert figures(earlier.input) <= figures(question)
        passed_on = earlier.result.split()[0]  # of "25 weeks and 3 days", the full weeks
        assert passed_on in figures(later.input)
        assert figures(later.input) <= figures(question) | {passed_on}
