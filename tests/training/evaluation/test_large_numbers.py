import re

import pytest

from training.evaluation.large_numbers import enlarge


@pytest.mark.parametrize(
    ("question", "answer", "working"),
    [
        ("Ann had 59 pins and 8 cups, and lost 36 pins. How many are left?", 23, lambda a, _, b: a - b),
        ("Of 102 pins, 11 are lost. The rest go in bags of 7. How many bags?", 13, lambda a, b, c: (a - b) / c),
        ("Bo has 35 pins, which is 4 more than Al. How many have they together?", 66, lambda a, b: a + a - b),
    ],
)
def test_a_problem_keeps_its_story_with_large_numbers(question, answer, working):
    retold, result = enlarge(question, answer)
    old, new = ([int(number) for number in re.findall(r"\d+", text)] for text in (question, retold))
    assert all(1000 <= number <= 999_999 for number in new)
    assert [sorted(new).index(number) for number in new] == [sorted(old).index(number) for number in old]
    assert result == working(*new)
    assert enlarge(question, answer) == (retold, result)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Ann has 30 pins, 17 cups, 50 hats and 37 pens. How many more pins than cups?", 13),
        ("How many days are 30 weeks and 4 days?", 214),
        ("Ann has 2.5 kg and buys 5 kg. How much has she?", 7),
    ],
)
def test_a_problem_whose_working_is_in_doubt_is_left_out(question, answer):
    assert enlarge(question, answer) is None
