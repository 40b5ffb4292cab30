import pytest

from assistant.citations.checker import Checker
from assistant.citations.recheck import recheck
from assistant.encoder import CrossEncoder
from models.encoders import ENTAILMENT, prepare_encoder
from models.progress import silent

QUESTION = "How many days ago did the Ormley Bridge open?"
OPENED = "[Search(Ormley Bridge) -> The Ormley Bridge opened on 3 May 2031."


def test_a_date_from_a_page_goes_to_the_calendar_and_both_sentences_cite_it(chat, web):
    reply = chat({QUESTION: f"{OPENED} That was [Calendar(days since 3 May 2031) -> 3 days ago."}).ask(QUESTION)
    assert reply.answer == "The Ormley Bridge opened on 3 May 2031 [1]. That was 3 days ago [1]."
    assert [sentence.verdict for sentence in reply.sentences] == ["supported", "computed"]
    assert (reply.calls[-1].tool, reply.calls[-1].result) == ("calendar", "3 days")


def test_an_export_is_checked_again_to_the_same_verdicts(chat, web):
    talk = chat({QUESTION: f"{OPENED} That was [Calendar(days since 3 May 2031) -> 3 days ago."})
    again = recheck(talk.ask(QUESTION), QUESTION, lambda: Checker(CrossEncoder(prepare_encoder(ENTAILMENT, silent))))
    assert [(sentence.verdict, sentence.sources) for sentence in again] == [("supported", [1]), ("computed", [1])]


def test_a_sum_in_thorough_mode_shows_only_the_chosen_answers_call(chat, web):
    question = "How long are three Ormley Bridges?"
    answer = "The Ormley Bridge is 412 m long. Three make 3 * 412 = [Calculator(3 * 412) -> 1236 m."
    talk = chat({question: f"[Search(Ormley Bridge) -> {'<again>'.join([answer] * 3)}"})
    talk.conversation.thorough = True
    reply = talk.ask(question)
    assert [call.tool for call in reply.calls] == ["web", "calculator"]
    assert reply.answer.endswith("Three make 3 * 412 = 1236 m [1].")


def test_a_named_event_that_the_calendar_cannot_read_is_searched_for(chat, web):
    script = "[Calendar(days since Ormley Bridge opened) -> The Ormley Bridge opened on 3 May 2031."
    reply = chat({QUESTION: script}, trained=True).ask(QUESTION)
    assert ([call.tool for call in reply.calls], reply.sentences[0].verdict) == (["web"], "supported")


def test_a_friends_birthday_is_not_searched_for(chat, web):
    reply = chat({"Ana": "[Calendar(days until Ana's birthday) -> When is it?"}, trained=True).ask("Ana's birthday?")
    assert (reply.sent, reply.answer) == ([], "When is it?")


@pytest.mark.parametrize("event", ["Ana Whitlock's wedding", "my Ormley Clinic visit"])
def test_someones_own_event_is_not_searched_for_whatever_its_name(chat, web, event):
    reply = chat({event: f"[Calendar(days until {event}) -> When is it?"}, trained=True).ask(f"Days until {event}?")
    assert (reply.sent, reply.answer) == ([], "When is it?")


def test_a_misstated_result_is_not_cited(chat, web):
    reply = chat({QUESTION: f"{OPENED} That was [Calendar(days since 3 May 2031) -> 40 days ago."}).ask(QUESTION)
    assert (reply.sentences[-1].verdict, reply.sentences[-1].sources) == ("unsupported", [])


def test_a_tool_that_is_off_stays_off_after_evidence_and_leaves_no_gap(chat, web):
    script = {QUESTION: f"{OPENED} That was [Calendar(days since 3 May 2031) -> some days ago."}
    reply = chat(script, tools=["web"]).ask(QUESTION)
    assert [call.tool for call in reply.calls] == ["web"]
    assert "  " not in reply.answer
