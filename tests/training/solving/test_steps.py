from decimal import Decimal
from random import Random

import pytest

from assistant import syntax
from training.solving.stage import Problem, worked_out
from training.solving.steps import Unusable, enlarged, with_calls

QUESTION = "A baker packs 6 trays of 14 rolls into bags of 4. How many bags are filled?"
SOLUTION = (
    "There are 6 trays * 14 rolls/tray = 84 rolls.\n\nBags = 84 ÷ 4\nBags = 21\n\nSo, $\\boxed{21}$  bags are filled."
)


def test_each_step_gets_a_call_without_its_labels():
    assert with_calls(QUESTION, SOLUTION, {}).reply == (
        "There are 6 trays * 14 rolls/tray = [Calculator(6 * 14) -> 84] 84 rolls.\n\n"
        "Bags = 84 ÷ 4\nBags = [Calculator(84 / 4) -> 21] 21\n\nSo, 21 bags are filled."
    )


def test_a_slip_in_a_sum_is_mended_all_the_way_down():
    slipped = SOLUTION.replace("84", "88").replace("21", "22")
    assert with_calls(QUESTION, slipped, {}) == with_calls(QUESTION, SOLUTION, {})


def test_money_keeps_its_sign_and_its_cents():
    worked = with_calls("Tea is $2.25. What do 2 cost?", "They cost 2 x $2.25 = $4.5.", {})
    assert worked.reply == "They cost 2 x $2.25 = [Calculator(2 * 2.25) -> 4.5] $4.50."


@pytest.mark.parametrize(
    "solution",
    [
        "21 bags are filled.",
        "There are 84 rolls, so 84 / 4 = 21 bags.",
        "There are 6 * 14 = 84 rolls. The bags hold 4.",
        "It is \\frac{6 * 14}{4}, and 6 * 14 = 84.",
    ],
)
def test_a_solution_with_a_number_that_no_step_gives_or_no_closing_result_is_unusable(solution):
    with pytest.raises(Unusable):
        with_calls(QUESTION, solution, {})


@pytest.mark.parametrize("seed", range(20))
def test_with_large_numbers_the_solution_still_solves_its_question(seed):
    worked = enlarged(QUESTION, SOLUTION, Random(seed))
    trays, rolls, bag = (int(word.strip(".").replace(",", "")) for word in worked.question.split() if word[0].isdigit())
    assert worked.results[-1] * bag == trays * rolls
    assert syntax.without_calls(worked.reply).endswith(f"So, {trays * rolls // bag} bags are filled.")


def test_a_solution_that_leans_on_an_unstated_number_keeps_its_numbers():
    assert enlarged("How many eggs are in 5 dozen?", "There are 5 * 12 = 60 eggs.", Random(0)) is None


@pytest.mark.parametrize(("answer", "kept"), [("So she fills them.\n#### 21", True), (84.0, False)])
def test_only_a_solution_that_reaches_the_answer_is_kept(answer, kept):
    worked = worked_out(Problem(question=QUESTION, answer=answer, solution=SOLUTION), Random(0), 0)
    assert (worked and worked.results) == ([Decimal(84), Decimal(21)] if kept else None)
