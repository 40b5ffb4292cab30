import pytest

from assistant.loading import LoadedModel
from assistant.messages import MAX_MESSAGE_CHARACTERS
from assistant.service import Assistant
from assistant.store import NotFound
from models.errors import FootnoteError, ModelError
from tests.scripted import ScriptedEngine

STORY = {"story": "Once there was a fox. " + "It ran on and on. " * 2 + "x" * 900}


def once_it_says(reply, words):
    snapshot = reply.wait()
    while words not in snapshot.message.text:
        assert not snapshot.ended
        snapshot = reply.wait(snapshot.version)


def test_stop_keeps_the_partial_text(chat):
    talk = chat(STORY, delay=0.01)
    reply = talk.start("A story")
    once_it_says(reply, "It ran")
    talk.assistant.stop(talk.conversation.id)
    stored = talk.assistant.store.message(reply.result().id)
    assert stored.status == "stopped"
    assert stored.text.startswith("Once there was a fox. It ran")


def test_a_queued_question_stops_without_waiting_for_the_one_ahead(chat):
    talk = chat(STORY, delay=0.05)
    first = talk.start("A story")
    other = talk.assistant.new_conversation()
    second = talk.assistant.ask(other, "Another story")
    talk.assistant.stop(other.id)
    assert (second.result().status, first.ended) == ("stopped", False)


def test_a_conversation_writes_one_reply_at_a_time(chat):
    talk = chat(STORY, delay=0.05)
    talk.start("A story")
    with pytest.raises(FootnoteError, match="still writing"):
        talk.start("And another")


def test_a_conversation_deleted_in_the_middle_of_a_reply_stays_deleted(chat):
    talk = chat(STORY, delay=0.01)
    reply = talk.start("A story")
    once_it_says(reply, "Once")
    talk.assistant.delete(talk.conversation.id)
    reply.result()
    with pytest.raises(NotFound):
        talk.assistant.store.conversation(talk.conversation.id)


def test_edit_and_regenerate_keep_the_old_versions(chat):
    talk = chat({"cat": ["Tom.", "Felix."], "dog": "Rex."})
    first = talk.ask("Name a cat")
    talk.assistant.regenerate(first.id).result()
    talk.assistant.edit(first.parent, "Name a dog").result()
    store = talk.assistant.store
    assert [m.text for m in store.messages(first.conversation)] == [
        "Name a cat",
        "Tom.",
        "Felix.",
        "Name a dog",
        "Rex.",
    ]
    assert [m.text for m in store.branch(first.conversation)] == ["Name a dog", "Rex."]
    assert "Name a cat" not in talk.engine.prompts[-1]


@pytest.mark.parametrize(("question", "cause"), [(" \n", "empty"), ("a" * (MAX_MESSAGE_CHARACTERS + 1), "limit")])
def test_a_bad_message_is_refused_and_nothing_is_stored(chat, question, cause):
    talk = chat({})
    with pytest.raises(FootnoteError, match=cause):
        talk.start(question)
    assert talk.assistant.store.conversations() == []


def test_custom_instructions_reach_the_model(chat):
    talk = chat({"Hi": "Ahoy."})
    store = talk.assistant.store
    store.save_settings(store.settings().model_copy(update={"instructions": "Talk like a sailor."}))
    talk.ask("Hi")
    assert "Talk like a sailor.</>" in talk.engine.prompts[-1]


def test_a_model_that_fails_to_load_loses_no_question_and_no_working_model(home):
    def loader(reference, report):
        if reference != "good":
            raise ModelError("No network.")
        return LoadedModel(ScriptedEngine({"Hi": "Hello."}))

    assistant = Assistant(home, loader=loader)
    assistant.start()
    failed = assistant.ask(assistant.new_conversation(), "Hi").result()
    assert (failed.status, failed.error, assistant.readiness.state) == ("failed", "No network.", "failed")

    assistant.use_model("good")
    assert assistant.regenerate(failed.id).result().text == "Hello."
    assistant.use_model("bad")
    assert assistant.regenerate(failed.id).result().text == "Hello."
    assert (assistant.store.settings().model, assistant.readiness.error) == ("good", "No network.")
    assistant.close()


def test_a_refused_question_leaves_no_copy_of_its_files_but_those_sent_before(chat, home, tmp_path):
    files = {}
    for name, text in {"lease.txt": "The rent is 900 pounds.", "diary.txt": "I met Bo.", "empty.txt": ""}.items():
        (tmp_path / name).write_text(text)
        files[name] = (tmp_path / name, name)
    talk = chat({"rent": "The rent is 900 pounds."})

    def kept_after_a_refusal():
        with pytest.raises(FootnoteError, match=r"empty\.txt is empty"):
            talk.start("What is the rent?", files=list(files.values()))
        return [copy.read_text() for copy in home.glob("library-files/*")]

    assert kept_after_a_refusal() == []
    talk.ask("What is the rent?", files=[files["lease.txt"]])
    assert kept_after_a_refusal() == ["The rent is 900 pounds."]
