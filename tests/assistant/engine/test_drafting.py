import pytest

from assistant.engine.drafting import Drafter


def draft(prompt, written=""):
    """With a letter for a token."""
    drafter = Drafter(list(prompt.encode()))
    for token in written.encode():
        drafter.add(token)
    return bytes(drafter.draft()).decode()


def test_a_copy_is_drafted_from_its_source():
    assert draft("abcdefgh ", "bc") == "def"


def test_the_longest_match_wins_over_the_latest():
    assert draft("abcdef xbcuvw ", "abc") == "def"


@pytest.mark.parametrize(("prompt", "written"), [("", ""), ("abcdef ", "xb"), ("abcde abxyz ", "-ab")])
def test_nothing_is_drafted_from_a_slight_or_ambiguous_match(prompt, written):
    assert draft(prompt, written) == ""


def test_drafting_pauses_in_free_text_and_resumes_when_copying_does():
    source, free = "abcdefghijklm ", "ABCDEFGHIJKL"
    assert draft(source, free + "ab") == ""
    assert draft(source, free + "abcde") == "fgh"


def test_a_short_repeat_is_drafted_past_the_end_of_the_text():
    assert draft("x", "ababab") == "aba"
