import re
from itertools import islice
from random import Random
from types import ModuleType

import pytest

from assistant import syntax
from training.compose import chat, evidence, follow_ups, switched_off, translations, written
from training.compose.conversation import Composed

COMPOSERS = [chat, evidence, follow_ups, switched_off, translations]


def one_round(composer: ModuleType) -> list[Composed]:
    size = len(written.read(composer.__name__.rpartition(".")[2]))
    return list(islice(composer.compose(Random(0)), size))


@pytest.mark.parametrize("composer", COMPOSERS)
def test_a_round_is_repeatable_and_holds_no_conversation_twice(composer: ModuleType):
    composed = one_round(composer)
    assert composed == one_round(composer)
    assert len({tuple(turn.content for turn in each.messages) for each in composed}) == len(composed)


@pytest.mark.parametrize("composer", COMPOSERS)
def test_only_chat_leaves_its_reply_to_the_base_model(composer: ModuleType):
    assert {each.messages[-1].role for each in one_round(composer)} == {"user" if composer is chat else "assistant"}


def test_a_follow_up_opens_with_a_call_and_says_its_result():
    for each in one_round(follow_ups):
        reply = each.messages[-1].content
        (call,) = syntax.find_calls(reply)
        said = syntax.without_calls(reply)
        assert call.start == 0
        assert bool(said) == (call.name not in syntax.RETRIEVING)
        assert call.result == syntax.ELIDED or call.result.removeprefix("≈ ") in said


def test_a_translation_is_of_the_users_own_words():
    for each in one_round(translations):
        question, reply = each.messages
        (call,) = syntax.find_calls(reply.content)
        assert call.input.partition(": ")[2] in question.content


def test_a_reply_calls_nothing_after_the_note_that_a_tool_is_off():
    notes = tuple(f"{syntax.write_off_note(name)} " for name in syntax.CALL_NAMES)
    for each in one_round(switched_off):
        assert each.messages[-1].content.startswith(notes)
        assert not syntax.OPENING.search(each.messages[-1].content)


def test_an_answer_takes_its_names_and_figures_from_what_it_was_shown():
    for each in one_round(evidence):
        shown, reply = each.messages
        for word in re.findall(r"(?<= )[A-Z]\w+|\d+(?:[.,]\d+)*", reply.content):
            assert word in shown.content
