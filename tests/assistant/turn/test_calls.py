from assistant.narration import CUT_QUESTION
from assistant.turn import MAX_CALLS


def test_the_result_goes_in_and_the_reply_goes_on(chat):
    talk = chat({"cost": "[Calculator(3 * $4.20) -> That is $12.60."})
    reply = talk.ask("What do they cost?")
    assert reply.answer == "That is $12.60."
    assert [(call.tool, call.input, call.result) for call in reply.calls] == [("calculator", "3 * $4.20", "12.6")]
    assert reply.sentences[0].verdict == "computed"
    assert talk.engine.prompts[-1].endswith("<assistant>[Calculator(3 * $4.20) -> 12.6]")


def test_a_call_in_the_middle_of_a_sentence_leaves_the_sentence_whole(chat):
    reply = chat({"sum": "The sum is [Calculator(40 + 2) -> 42. Twice that is [Calculator(42 * 2) -> 84."}).ask("sum?")
    assert reply.answer == "The sum is 42. Twice that is 84."
    assert [sentence.verdict for sentence in reply.sentences] == ["computed", "computed"]


def test_a_number_that_disagrees_with_the_result_is_not_computed(chat):
    reply = chat({"times": "[Calculator(12 * 12) -> That makes 154."}).ask("12 times 12")
    assert reply.sentences[0].verdict == "unsupported"


def test_a_repeated_call_runs_once(chat):
    reply = chat({"sum": "[Calculator(1 + 1) -> [Calculator(1 + 1) -> It is 2."}).ask("sum?")
    assert (len(reply.calls), reply.answer) == (1, "It is 2.")


def test_the_cap_on_calls_forces_an_answer(chat):
    calls = "".join(f"[Calculator({n} + 1) -> " for n in range(MAX_CALLS + 2))
    reply = chat({"count": calls + "Done."}).ask("count")
    assert (len(reply.calls), reply.answer) == (MAX_CALLS, "Done.")


def test_a_failed_call_gives_the_model_a_reason_to_retry_on(chat):
    talk = chat({"share": "[Calculator(1/0) -> [Calculator(1/4) -> It is 0.25."})
    reply = talk.ask("share?")
    assert "zero" in reply.calls[0].error
    assert "[Calculator(1/0) -> error: " in talk.engine.prompts[-1]
    assert reply.answer == "It is 0.25."


def test_a_date_that_is_made_up_after_a_failure_is_not_computed_with(chat):
    script = "[Calendar(days until the Ormley fair) -> [Calendar(days until 25 December 2040) -> It is 3521 days away."
    reply = chat({"fair": script}, trained=True).ask("How long until the Ormley fair?")
    assert [call.result for call in reply.calls] == [None, None]
    assert reply.sentences[-1].verdict == "unsupported"


def test_unbalanced_parentheses_are_mended(chat):
    reply = chat({"sum": "[Calculator(5 + 3) * 2) -> It is 16."}).ask("sum?")
    assert (reply.calls[0].input, reply.calls[0].result) == ("(5 + 3) * 2", "16")


def test_a_tool_that_is_off_cannot_run(chat, web):
    reply = chat({"bridge": "[Search(Ormley Bridge) -> I think it is long."}, ["calculator"]).ask("The bridge?")
    assert (reply.calls, web.queries, reply.sent) == ([], [], [])
    assert reply.answer == "I think it is long."
    assert reply.from_memory


def test_a_trained_model_is_told_unseen_that_the_tool_it_wants_is_off(chat):
    talk = chat({"date": "[Calendar(today) -> I cannot see the date."}, ["calculator"], trained=True)
    reply = talk.ask("The date?")
    assert (reply.calls, reply.answer) == ([], "I cannot see the date.")
    assert talk.engine.prompts[-1].endswith("<user>The date?</><assistant>(Calendar is off.)")
    assert talk.engine.prompts[-1].count("<user>") == 1, "it is shown no examples"


def test_code_and_brackets_are_not_calls(chat):
    text = "Use row[1] or `[Calculator(1) -> x]` for $19.99 [see note].\n\n```\n[Calculator(2) -> y]\n```"
    reply = chat({"code": text}).ask("code")
    assert (reply.calls, reply.answer) == ([], text)


def test_the_calendar_uses_the_given_clock(chat):
    reply = chat({"date": "[Calendar(tomorrow) -> It is Wednesday, 7 May 2031."}).ask("Tomorrow's date?")
    assert reply.calls[0].result == "Wednesday, 7 May 2031"
    assert reply.sentences[0].verdict == "computed"


def test_a_long_text_is_translated_whole_without_being_copied_into_the_call(chat):
    text = "The train leaves early in the morning. Please bring your ticket."
    talk = chat(
        {
            "In French, please": f"[Translator(to French: {text}) ->",
            "The train leaves": "Le train part tôt le matin.",
            "Please bring your": "Apportez votre billet.",
        }
    )
    reply = talk.ask(f"In French, please: {text}")
    assert reply.calls[0].input.endswith("…")
    assert reply.answer == reply.calls[0].result
    assert "Apportez votre billet." in reply.answer


def test_a_long_conversation_is_trimmed_to_the_context(chat):
    talk = chat({"note": "Noted."}, [], context_size=2000)
    for number in range(30):
        assert talk.ask(f"note {number}: " + "words " * 20).answer == "Noted."
    assert "note 28" in talk.engine.prompts[-1]
    assert "note 0:" not in talk.engine.prompts[-1]


def test_a_message_longer_than_the_context_is_answered_and_says_so(chat):
    reply = chat({"essay": "Fine."}, [], context_size=2000).ask("My essay " + "runs on " * 5000)
    assert reply.answer == f"Fine.\n\n{CUT_QUESTION}"


def test_an_opening_call_to_the_wrong_tool_is_taken_back_unseen(chat):
    script = {"Who": "[Calendar(who wrote Emma) ->Austen did.", "sad": "[Translator(to French: I am sad) ->Oh dear."}
    assert chat(script).ask("Who wrote Emma?").calls == []
    reply = chat(script).ask("I am sad")
    assert (reply.calls, reply.answer) == ([], "Oh dear.")


def test_a_reply_that_stops_at_the_result_still_shows_it(chat):
    assert chat({"sum": "[Calculator(6 * 7) ->"}).ask("sum?").answer == "42"
    assert "zero" in chat({"sum": "[Calculator(6 / 0) ->"}).ask("sum?").answer


def test_translate_that_takes_the_whole_last_reply(chat):
    story = "The fox ran over the frozen lake. The hounds stayed behind."
    script = {"story": story, "that into": f"[Translator(to German: {story}) ->", "fox ran": "Eins.", "hounds": "Zwei."}
    talk = chat(script)
    talk.ask("A story")
    assert talk.ask("Put that into German").answer == "Eins. Zwei."


def test_a_model_with_a_small_context_gets_fewer_examples(chat):
    reply = chat({"sum": "[Calculator(6 * 7) -> It is 42."}, context_size=1500).ask("sum?")
    assert reply.answer == "It is 42."
