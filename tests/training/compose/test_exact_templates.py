import re
from itertools import islice
from random import Random

import pytest

from assistant import syntax
from training.compose import dates, everyday_sums, recoveries, sums
from training.compose.exact_templates import Kind, compose_calculator, read_kinds


def one_round(module, *tables):
    wordings = sum(len(kind.asks) for table in tables for kind in read_kinds(*table))
    return list(islice(module.compose(Random(0)), wordings))


def calls_and_words(composed):
    reply = composed.messages[-1].content
    return list(syntax.find_calls(reply)), syntax.without_calls(reply)


@pytest.mark.parametrize("module", [dates, sums, recoveries])
def test_a_seed_gives_the_same_conversations(module):
    assert list(islice(module.compose(Random(3)), 5)) == list(islice(module.compose(Random(3)), 5))


@pytest.mark.parametrize(
    ("module", "file"),
    [(dates, "dates.toml"), (sums, "sums.toml"), (everyday_sums, "everyday_sums.toml")],
)
def test_every_wording_gets_one_call_and_then_a_sentence_with_its_result(module, file):
    for composed in one_round(module, [file]):
        (call,), words = calls_and_words(composed)
        assert call.start == 0
        assert composed.date is not None
        assert re.fullmatch(r"[A-Z][^{}≈]*\.", words)
        is_money = re.search("[$£€]", words)  # which is rounded to the cent
        assert is_money or set(re.findall(r"\d+|[A-Z]\w+", words[1:])) & set(re.findall(r"\d+|\w+", call.result)), words


def test_a_recovery_opens_with_a_refused_call_and_never_repeats_it():
    for composed in one_round(recoveries, ["recoveries.toml", "calculator"], ["recoveries.toml", "calendar"]):
        (first, *mended), words = calls_and_words(composed)
        assert first.result.startswith("error: ")
        assert not any(call.result.startswith("error: ") for call in mended)
        assert words.endswith((".", "?"))


@pytest.mark.parametrize(("call", "money"), [("10 / 4", "$2.50"), ("20 / 3", "about $6.67"), ("6 * 7", "$42")])
def test_money_is_given_to_the_cent(call, money):
    kind = Kind(asks=["How much?"], call=call, reply="{result:$}")
    assert calls_and_words(next(compose_calculator(Random(0), [kind])))[1] == money
