from hypothesis import given
from hypothesis import strategies as st

from assistant import syntax
from training.examples import ChatTurn
from training.toolformer.heuristics import places
from training.toolformer.merge import add_chained_calls, helpful_calls, to_example
from training.toolformer.texts import Candidate, Losses, Text, write_in

BODY = "Ada was born in 1815, and 36 years on it was 1851."
ASKED = [ChatTurn(role="user", content="When was Ada born?")]


def call(word, name, input, result, gain, body=BODY, **fields):
    losses = Losses(no_call=gain, no_result=gain, with_result=0)
    return Candidate(offset=body.rindex(word), name=name, input=input, result=result, losses=losses, **fields)


BORN = call("1815", "QA", "When was Ada born?", "1815", 3)


def kept(*texts, threshold=1):
    return helpful_calls(texts, lambda tool: threshold)


@given(st.text("ab1 =\n[]()->`é", max_size=40), st.text("a)]->[\n ", max_size=8))
def test_without_the_calls_the_text_is_unchanged(body, awkward):
    offsets = places("Calendar", Text(body=body))
    calls = [Candidate(offset=offset, name="Calendar", input=awkward, result=awkward) for offset in offsets]
    assert syntax.without_calls(write_in(body, calls)) == body


def test_the_calls_of_all_tools_are_merged_with_the_best_at_each_place():
    [text] = kept(
        Text(body=BODY, candidates=[BORN, call("born", "QA", "When was Ada born?", "1815", 2)]),
        Text(body=BODY, candidates=[call("1815", "WikiSearch", "Ada", "Ada: a writer", 2)]),
        Text(body=BODY, candidates=[call("1851", "Calculator", "1815 + 36", "1851", 2)]),
        Text(body=BODY, candidates=[call("36", "Calendar", "today", "Friday", 0.9)]),
    )
    assert to_example([text]).text == (
        "Ada was born in [QA(When was Ada born?) -> 1815] 1815, "
        "and 36 years on it was [Calculator(1815 + 36) -> 1851] 1851."
    )


def test_a_chained_call_stays_only_with_the_call_that_it_builds_on():
    held = write_in(BODY, [BORN])
    second = Text(body=held, candidates=[call("1851", "Calculator", "1815 + 36", "1851", 9, held)])
    first = Text(body=BODY, candidates=[BORN, call("Ada", "Calendar", "today", "Friday", 9)])

    [text] = texts = kept(first)
    add_chained_calls(texts, kept(second))
    assert to_example(texts).text.endswith("1815] 1815, and 36 years on it was [Calculator(1815 + 36) -> 1851] 1851.")
    assert text.candidates[-1].origin == "chained"

    texts = kept(first, threshold=5)
    add_chained_calls(texts, kept(second, threshold=5))
    assert "Calculator" not in to_example(texts).text


def test_a_search_ends_its_reply_as_it_does_in_the_app():
    search = call("1815", "WikiSearch", "Ada", "Ada: b. 1815", 4)
    example = to_example(kept(Text(context=ASKED, body=BODY, candidates=[search, BORN])))
    assert example.turns[1:] == [("assistant", "[WikiSearch(Ada) -> ...]")]


def composed(*sampled):
    given = [
        call("1815", "QA", "When was Ada born?", None, 0, origin="given", written="1815"),
        call("1851", "Calculator", "1815 + 36", "1851", 2, origin="given", written="1851"),
    ]
    return to_example(kept(Text(context=ASKED, body=BODY, composed=True, candidates=[*sampled, *given])))


def test_a_composed_reply_keeps_a_call_that_gains_nothing_but_does_not_count_it():
    example = composed()
    assert [held.result for held in syntax.find_calls(example.learnt[0])] == ["1815", "1851"]
    assert example.filtered == [("Calculator", "given")]


def test_the_models_own_call_is_taken_and_counted_by_whether_it_passes():
    own = composed(call("1815", "QA", "Ada was born when?", "1815", 3))
    assert "[QA(Ada was born when?) -> 1815]" in own.learnt[0] and ("QA", "sampled") in own.filtered
    weak = composed(call("1815", "QA", "Ada was born when?", "1815", 0.5))
    assert (weak.messages, weak.filtered, weak.sampled_without_gain) == (own.messages, composed().filtered, ["QA"])
    assert composed(call("1815", "QA", "Where was Ada born?", "London", 3, dropped="another result")) == composed()


def test_the_replies_of_a_conversation_make_one_example():
    later = [*ASKED, ChatTurn(role="assistant", content=BODY), ChatTurn(role="user", content="Twice that?")]
    twice = call("3702", "Calculator", "1851 * 2", "3702", 2, "3702.")
    example = to_example(
        kept(Text(context=ASKED, body=BODY, candidates=[BORN]), Text(context=later, body="3702.", candidates=[twice]))
    )
    assert [content for _, content in example.turns[1::2]] == [
        write_in(BODY, [BORN]),
        "[Calculator(1851 * 2) -> 3702] 3702.",
    ]
