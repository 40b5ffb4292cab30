from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant import prompt
from assistant.engine.template import ChatTemplate
from assistant.messages import Message, Text
from assistant.retrieval.documents import Document, Passage
from tests.scripted import TEMPLATE, ScriptedEngine

ENGINE = ScriptedEngine({})


def history(sizes):
    return [
        Message(conversation="c", role=("user", "assistant")[n % 2], parts=[Text(text=f"{n}" + "x" * size)])
        for n, size in enumerate(sizes)
    ]


def tokens_for(messages):
    built = prompt.build(ENGINE, [("system", "Hi")], messages, 2000, with_calls=True)
    return prompt.to_tokens(ENGINE, built.turns)


@given(st.lists(st.integers(0, 3000), min_size=1, max_size=21))
def test_any_conversation_leaves_room_for_the_reply(sizes):
    assert len(tokens_for(history(sizes[: len(sizes) - 1 | 1]))) <= 2000 * (1 - prompt.REPLY_SHARE)


def test_most_turns_of_a_long_conversation_extend_the_last_prompt():
    messages = history([30] * 201)
    prompts = [tokens_for(messages[:end]) for end in range(1, 202, 2)]
    assert sum(later[: len(earlier)] != earlier for earlier, later in pairwise(prompts)) <= 12


def test_a_template_without_a_system_role_still_gets_the_instructions():
    engine = ScriptedEngine({})
    refusal = "{% if messages[0].role == 'system' %}{{ raise_exception('No system role') }}{% endif %}"
    engine.template = ChatTemplate(refusal + TEMPLATE)
    tokens = prompt.to_tokens(engine, [("system", "Be brief."), ("user", "Hi {{ 1 + 1 }}")])
    assert engine.decode(tokens) == b"<user>Be brief.\n\nHi {{ 1 + 1 }}</><assistant>"


@pytest.mark.parametrize(("question", "dated"), [("Who won this week?", True), ("Who wrote it?", False)])
def test_a_page_has_its_date_only_where_the_question_speaks_of_time(question, dated):
    passage = Passage(Document("https://example.org", "", "Ada did.", "2031-05-02"), "Ada did.", 1.0)
    assert ("(2031-05-02) Ada did." in prompt.evidence_question(question, [passage])) == dated
