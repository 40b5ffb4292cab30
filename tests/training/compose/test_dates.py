import re
from itertools import islice
from random import Random

from assistant import syntax
from training.compose import dates
from training.compose.exact_templates import read_kinds

KINDS = read_kinds("dates.toml")


def test_a_reply_repeats_the_whole_result():
    for composed in islice(dates.compose(Random(1)), sum(len(kind.asks) for kind in KINDS)):
        reply = composed.messages[-1].content
        (call,) = syntax.find_calls(reply)
        assert call.result in syntax.without_calls(reply)


def test_a_question_for_which_day_never_gets_a_count():
    which_day = re.compile(r"\b(which|when|weekday|what (day|date|month|year))\b", re.IGNORECASE)
    counts = [ask for kind in KINDS if re.search("since|until|between", kind.call) for ask in kind.asks]
    assert counts
    assert not [ask for ask in counts if which_day.search(ask)]
