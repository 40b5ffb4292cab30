from itertools import islice
from random import Random

from assistant import syntax
from training.compose import lookups


def test_each_reply_ends_in_a_search_after_at_most_a_failed_date():
    for composed in islice(lookups.compose(Random(0)), 28):
        *tried, last = syntax.find_calls(composed.messages[-1].content)
        assert last.name == syntax.SEARCH
        assert all(call.failed for call in tried)
