import re
from itertools import islice
from random import Random

import pytest

from assistant import syntax
from assistant.citations.computed import check_computed
from assistant.messages import Call
from training.compose import school_problems
from training.compose.story_templates import Template, read_templates

NUMBER = re.compile(r"\d+(?:\.\d+)?")


@pytest.fixture(scope="module")
def problems():
    """Every template twice. Composing raises if the steps miss a template's own answer."""
    composed = islice(school_problems.compose(Random(0)), 2 * len(read_templates()))
    return [[turn.content for turn in problem.messages] for problem in composed]


def test_the_same_seed_gives_the_same_problems():
    first, second = (list(islice(school_problems.compose(Random(1)), 10)) for _ in range(2))
    assert first == second


def test_a_reply_opens_with_words_and_ends_on_its_last_result(problems):
    for question, reply in problems:
        shown = syntax.without_calls(reply)
        assert reply[0].isalpha()
        assert not set("{}<>[]|") & set(question + shown)
        if calls := list(syntax.find_calls(reply)):
            assert float(NUMBER.findall(shown)[-1]) == float(NUMBER.findall(calls[-1].result)[-1]), reply


def test_the_app_would_flag_no_sentence_of_a_reply(problems):
    flagged = []
    for question, reply in problems:
        calls = []
        for sentence in re.split(r"(?<=\.) ", reply):
            calls += [
                Call(tool="calculator", name=call.name, input=call.input, result=call.result)
                for call in syntax.find_calls(sentence)
            ]
            checked = check_computed(syntax.without_calls(sentence), calls, question)
            if checked.verdict == "unsupported":
                flagged.append((checked.text, checked.reason))
    assert flagged == []


def test_steps_that_miss_the_templates_answer_are_refused():
    wrong = Template({"a": "N", "b": "N"}, "{a} and {b}.", "What is the sum?", "It is <a * b>.", "a+b")
    with pytest.raises(ValueError, match="do not reach"):
        school_problems.problem(wrong, Random(0))
