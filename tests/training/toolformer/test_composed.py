from contextlib import closing
from types import SimpleNamespace

import pytest

from training.examples import ChatTurn
from training.preset import load_preset
from training.run import Run
from training.toolformer.composed import asks_the_same
from training.toolformer.execute import Executor
from training.toolformer.texts import Candidate, Text


def composed(question, name, own, given, written="..."):
    calls = [
        Candidate(offset=0, name=name, input=own),
        Candidate(offset=0, name=name, input=given, origin="given", written=written),
    ]
    return Text(context=[ChatTurn(role="user", content=question)], body="So.", composed=True, candidates=calls)


@pytest.mark.parametrize(
    ("name", "own", "given", "same"),
    [
        ("QA", "When did Skylab launch?", "When was Skylab launched?", True),
        ("QA", "How long ago was Skylab launched?", "When was Skylab launched?", False),
        ("Translator", "to German: Skylab.", "to German: Skylab", True),
        ("Translator", "to English: Skylab", "to German: Skylab", False),
        ("Search", "when was Skylab launched", "Skylab launch", True),
        ("Search", "launch", "Skylab launch date", False),
    ],
)
def test_the_models_own_call_must_ask_what_the_given_one_does(name, own, given, same):
    text = composed("How many days ago was Skylab launched?", name, own, given)
    assert asks_the_same(text.candidates[0], text) == same


def test_the_given_call_is_measured_only_if_the_models_own_gives_another_result(tmp_path):
    texts = [composed("6 sevens?", "Calculator", own, "6 * 7", "42") for own in ("7 * 6", "7 + 6")]
    with closing(Executor(Run(tmp_path, load_preset("smoke"), "execute"), SimpleNamespace(name="unused"))) as executor:
        measured = [[call.input for call in text.candidates if not call.dropped] for text in executor.execute(texts)]
    assert measured == [["7 * 6"], ["6 * 7"]]
