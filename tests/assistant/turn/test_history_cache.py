"""Reading ahead, and coming back to a conversation."""

import threading
from contextlib import closing

import pytest

from assistant.engine.llama import LlamaEngine
from assistant.history_cache import STEP, HistoryCache
from assistant.messages import Conversation
from assistant.service import Assistant
from assistant.store import Store
from tests.scripted import scripted_assistant

SCRIPT = {
    "owls": "Owls hunt at night, and they fly without a sound. They can turn their heads a long way round.",
    "bridge": "[Search(Ormley Bridge length) ->The Ormley Bridge is 412 m long.",
    "Thanks": "Gladly.",
}
THANKS = len("Thanks</><assistant>")  # in the scripted model's tokens


@pytest.fixture
def idle(monkeypatch):
    """Waits until the worker has done all that it does after one more reply."""
    done, prepare_next = threading.Semaphore(0), HistoryCache.prepare_next

    def watched(*arguments):
        prepare_next(*arguments)
        done.release()

    def wait():
        assert done.acquire(timeout=120)

    monkeypatch.setattr(HistoryCache, "prepare_next", watched)
    monkeypatch.setattr("assistant.history_cache.PAUSE_SECONDS", 0)
    return wait


def saved(home):
    return list(home.glob("model-states/*"))


def read_for_thanks(talk):
    """The tokens read between the question and the start of its reply."""
    cache, generate, counts = talk.engine.cache, talk.engine.generate, []
    before = cache.tokens_read

    def counted(*arguments):
        for token in generate(*arguments):
            counts.append(cache.tokens_read - before)
            yield token

    talk.engine.generate = counted
    talk.ask("Thanks")
    talk.engine.generate = generate
    return counts[0]


def test_after_a_cited_answer_the_next_question_is_all_there_is_to_read(chat, web, idle):
    talk = chat(SCRIPT, ["web"])
    assert talk.ask("How long is the Ormley bridge?").sources
    idle()
    assert read_for_thanks(talk) == THANKS


def test_old_turns_are_dropped_in_idle_time(chat, idle):
    talk = chat({**SCRIPT, "owls": SCRIPT["owls"] * 3}, [], context_size=2000)
    for number in range(4):
        talk.ask(f"On owls, part {number}")
        idle()
    assert "part 0" in talk.engine.prompts[-1]
    assert read_for_thanks(talk) == THANKS
    assert "part 0" not in talk.engine.prompts[-1]


@pytest.mark.parametrize("interruption", ["question", "exit"])
def test_reading_ahead_gives_way_and_keeps_what_it_has_read(chat, interruption):
    talk = chat(SCRIPT, [])
    cache, read, reading, gave_way = talk.engine.cache, talk.engine.cache.read, threading.Event(), []

    def second_step_never_ends(tokens, job):
        if b"Owls hunt" in talk.engine.decode(cache.held) and not reading.is_set():
            reading.set()
            gave_way.append(job.stop.wait(60))
        read(tokens, job)

    cache.read = second_step_never_ends
    talk.ask("On owls")
    assert reading.wait(60)
    if interruption == "question":
        assert read_for_thanks(talk) == len(SCRIPT["owls"]) - STEP + len("</><user>") + THANKS
    talk.assistant.close()
    assert gave_way == [True]


def test_coming_back_from_another_conversation_reads_no_history(chat, idle):
    talk = chat(SCRIPT, [])
    talk.ask("On owls")
    idle()
    talk.assistant.ask(Conversation(tools=[]), "More on owls").result()
    idle()
    assert read_for_thanks(talk) == THANKS


def test_a_deleted_conversation_takes_its_state_along_and_no_other(chat, idle, home):
    talk, other = chat(SCRIPT, []), Conversation(tools=[])
    talk.assistant.ask(other, "More on owls").result()
    idle()
    others = saved(home)
    talk.ask("On owls")
    idle()
    assert len(saved(home)) > len(others) > 0
    with closing(Assistant(home)) as elsewhere:
        elsewhere.delete(talk.conversation.id)
    assert set(saved(home)) == set(others)


def test_a_deletion_in_the_middle_of_a_save_leaves_no_state(chat, idle, home):
    talk = chat(SCRIPT, [])
    copy_out = talk.engine.cache.copy_out

    def deleted_meanwhile(start, end):
        if start == 0:
            with closing(Assistant(home)) as elsewhere:
                elsewhere.delete(talk.conversation.id)
        return copy_out(start, end)

    talk.engine.cache.copy_out = deleted_meanwhile
    talk.ask("On owls")
    idle()
    assert talk.assistant.store.conversations() == saved(home) == []


def test_a_state_that_a_killed_deletion_left_goes_at_the_next_start(chat, idle, home):
    talk = chat(SCRIPT, [])
    talk.ask("On owls")
    idle()
    with closing(Store(home)) as store:
        store.delete_conversation(talk.conversation.id)
    assert saved(home)
    chat(SCRIPT)
    assert not saved(home)


def test_the_real_model_goes_on_after_a_restart_without_reading_the_history(small_model, home, monkeypatch):
    monkeypatch.setattr("assistant.turn.MAX_REPLY_TOKENS", 12)
    monkeypatch.setattr("assistant.history_cache.PAUSE_SECONDS", 60)  # as `footnote ask` does, it exits at once
    conversation = Conversation(tools=[])

    def run(question):
        engine = LlamaEngine("small", small_model.gguf)
        with closing(scripted_assistant(home, {}, engine=engine)) as assistant:
            return assistant.ask(conversation, question).result().text, engine.tokens_read

    _, first = run("My dog is called Biscuit. " + "He likes long walks by the river. " * 25 + "Say hello to him.")
    answer, second = run("What is my dog called?")
    assert "Biscuit" in answer
    assert first > 200
    assert second < 70
