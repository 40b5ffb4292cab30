import pytest

from assistant.citations.computed import check_computed
from assistant.messages import Call


def call(tool, input, result):
    return Call(tool=tool, name=tool.title(), input=input, result=result)


TIP = "What is a 15% tip on a $130 bill?", [call("calculator", "15% of 130", "19.5")]
THIRD = "What is 1 divided by 3?", [call("calculator", "1 / 3", "1/3 ≈ 0.333333")]
HEIGHT = "5 feet 9 inches in cm?", [call("calculator", "5 feet 9 inches to cm", "175.26 cm")]
ROOTS = "Solve x^2 = 4", [call("calculator", "x^2 = 4", "x = 2 or x = -2")]
SLOPE = "Differentiate x^2 + 3x", [call("calculator", "derivative of x^2 + 3x", "2*x + 3")]
LARGE = "What is 2,340 times 5,678?", [call("calculator", "2340 * 5678", "13286520")]
LOSS = "I had 20 and spent 25. What now?", [call("calculator", "20 - 25", "-5")]
APPLES = (
    "Tom has 5 apples and buys 7. He then triples them. How many does he have?",
    [call("calculator", "5 + 7", "12"), call("calculator", "12 * 3", "36")],
)
DAY = "What is 10 days after 5 January 2027?", [call("calendar", "5 January 2027 + 10 days", "Friday, 15 January 2027")]
WEEKDAY = "What day is 15 January 2027?", [call("calendar", "15 January 2027", "Friday, 15 January 2027")]
SPAN = "How long until 15 February?", [call("calendar", "days until 15 February", "42 days")]
CLOCK = "Time in Tokyo?", [call("calendar", "now in Tokyo", "14:05 on Monday, 4 January 2027 in Tokyo (JST)")]
SHARE = "What share of 1400 is 400?", [call("calculator", "400/1400", "2/7 ≈ 0.285714")]
SURD = "What is the root of 8?", [call("calculator", "sqrt(8)", "2*sqrt(2) ≈ 2.828427")]
POWER = "2^100?", [call("calculator", "2^100", str(2**100))]
SYSTEM = "Solve it", [call("calculator", "x + y = 5, x - y = 1", "x = 3, y = 2")]
PRIME = "Is 97 prime?", [call("calculator", "is 97 prime", "97 is prime")]
AREA = "Integrate x^2", [call("calculator", "integral of x^2", "x**3/3 + C")]
FRENCH = "Say good morning in French", [call("translator", "good morning to French", "Bonjour")]

CASES = {
    "computed": [
        (
            TIP,
            "A 15% tip on $130 is **$19.50**.",
            "It is about $20.",
            "130 × 0.15 = 19.5",
            "Tip 19.5 if the bill is 130.",
        ),
        (THIRD, "It is 0.33.", "That is 33.3%.", r"The answer is \(\frac{1}{3}\).", "One third."),
        (HEIGHT, "5 feet 9 inches is 175 centimetres.", "That is 1.75 m."),
        (ROOTS, "The solutions are 2 and -2.", "So x = ±2."),
        (SLOPE, "The derivative of x² + 3x is 2x + 3.", "It is $3 + 2x$."),
        (LARGE, "2,340 times 5,678 is 13,286,520.", "About 13.3 million.", "It is 1.33 × 10^7."),
        (LOSS, "You have -$5.", "You owe 5."),
        (APPLES, "He first has twelve apples.", "Step 2: each one counts, so he has 36."),
        (DAY, "It is January 15th, 2027.", "That is 2027-01-15, a Friday.", "It will be 1/15/2027."),
        (WEEKDAY, "15 January 2027 is a Friday."),
        (SPAN, "There are 42 days until February 15.", "Six weeks."),
        (CLOCK, "It is 2:05 PM in Tokyo.", "It is Monday, January 4.", "The year is 2027."),
        (SHARE, "400 is about 28.57% of 1,400."),
        (SURD, "It is 2√2.", "The root of 8 is 2.83."),
        (POWER, f"It is {2**100:,}."),
        (SYSTEM, "So x = 3 and y = 2."),
        (PRIME, "Yes, 97 is prime."),
        (AREA, "The integral is (1/3)x^3 + C."),
        (FRENCH, 'In French it is "Bonjour".'),
    ],
    "unsupported": [
        (
            TIP,
            "The tip is $19.05.",
            "The tip is $130.",
            "15% of 130 is 130.",
            "It is $19.50, or $149.50 in all.",
            "$130.",
        ),
        (THIRD, "It is 0.34.", "The answer is 3."),
        (HEIGHT, "That is 175.26 inches.", "That is 176 cm."),
        (ROOTS, "So x = 4.", "The solutions are 2 and -3."),
        (SLOPE, "The derivative is 3x + 2.", "The derivative is 2x.", "The derivative is x^2 + 3x."),
        (LARGE, "It is 13,286,521.", "It is 13,286,500."),
        (LOSS, "You have 5."),
        (APPLES, "The answer is 12.", "So Tom has 7 apples now."),
        (DAY, "It is Saturday, 15 January 2027.", "It is 15 January 2026.", "The date is 5 January 2027."),
        (WEEKDAY, "15 January 2027 is a Monday.", "It is Tue, 15 Jan."),
        (SHARE, "It is 7."),
        (SURD, "The root of 8 is 8."),
        (POWER, f"It is {2**100 + 1}."),
        (SYSTEM, "So x = 2 and y = 3."),
        (PRIME, "97 is not prime."),
        (SPAN, "There are 42 weeks to go.", "There are 15 days to go."),
        (CLOCK, "It is 2:05 AM in Tokyo.", "It is 14:50.", "It is 4 pm."),
    ],
    "none": [
        (
            TIP,
            "Let me work out 15% of 130.",
            "The bill is $130.",
            "That is the tip for $130.",
            "Enjoy your meal!",
            "Shall I try 20%?",
        ),
        (APPLES, "Tom has 5 apples.", "He buys 7 more."),
        (SLOPE, "The function is x^2 + 3x.", "This is the power rule."),
        (("What is 2 + 2?", []), "It is 5."),
    ],
}


@pytest.mark.parametrize(
    ("sentence", "turn", "verdict"),
    [(s, turn, verdict) for verdict, rows in CASES.items() for turn, *sentences in rows for s in sentences],
)
def test_only_what_the_tool_gave_is_computed(sentence, turn, verdict):
    question, calls = turn
    checked = check_computed(sentence, calls, question)
    assert (checked.text, checked.verdict) == (sentence, verdict)


def test_a_computed_sentence_shows_the_step_that_it_states():
    question, calls = APPLES
    assert check_computed("Tom has 36 apples.", calls, question).expression == "12 * 3 = 36"


def test_a_wrong_number_is_shown_beside_the_result():
    question, calls = TIP
    assert check_computed("The tip is $21.", calls, question).reason == "The calculator gave 19.5, not $21."


def test_a_month_typed_in_lower_case_is_still_the_users():
    calls = [call("calculator", "164 - 117", "47")]
    assert check_computed("So 47 joined in June.", calls, "117 by may, 164 by june").verdict == "computed"


def test_a_value_made_up_after_a_failed_call_is_unsupported():
    calls = [Call(tool="calendar", name="Calendar", input="until 874", error="Try: days until 25 December 2030.")]
    assert check_computed("It is 25 December 2030.", calls, "In 874 days?").reason == "The calendar gave no result."
    assert check_computed("I cannot count 874 days.", calls, "In 874 days?").verdict == "none"


def test_a_failed_call_computes_nothing():
    failed = Call(tool="calculator", name="Calculator", input="1/0", error="Division by zero.")
    assert check_computed("It is 0.", [failed], "1/0?").verdict == "none"
