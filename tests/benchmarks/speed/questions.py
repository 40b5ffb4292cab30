"""What is asked, apart from the web's questions, which come from a file."""

PLAIN = (
    "Hello, how are you today?",
    "Suggest one name for a goldfish.",
    "Make this friendlier: send it again.",
    "Write one line for a get-well card.",
    "Thanks, that was a great help!",
    "Give me a short motto for a running club.",
)

# Each with its answer.
EXACT = (
    ("What is 4817 times 362?", "1743754"),
    ("Which day of the week was 9 November 1989?", "Thursday"),
    ("What is 14% of 2,650?", "371"),
    ("How many days are there from 3 March 2021 to 17 June 2021?", "106"),
    ("Divide 98,532 by 23.", "4284"),
    ("What weekday is 40 days after 5 January 2024?", "Wednesday"),
)

TRANSLATION = "Translate into German: The shop opens at nine."

# Asked wherever two times are compared, so that only the history differs.
PROBE = "Write one cheerful sentence about the morning."

FREE = (
    "Write a story of 150 words about a fox who runs a ferry.",
    "Write a long, warm letter to a friend who has moved abroad.",
    "Describe an imaginary market town in two paragraphs.",
)

COPYING = tuple(
    f"Repeat this text word for word:\n\n{passage}"
    for passage in (
        "The ferry leaves the north quay at dawn and follows the shore as far as the old salt works. There it turns "
        "into open water, where the current runs hard against it for most of an hour. Passengers who stay on deck "
        "may see seals on the outer rocks, and in spring the cliffs are white with nesting birds.",
        "Before you paint a wall, wash it with warm water and let it dry overnight. Fill any cracks, sand them flat, "
        "and cover the floor with old sheets. Begin at the edges with a small brush, then roll the middle in long "
        "strokes, working away from the window so that you can see where the paint is still wet.",
        "The committee met in the village hall and agreed to mend the footbridge before winter. Two builders had sent "
        "estimates, and the cheaper one could start at once. Several members asked whether the path might be widened "
        "at the same time, but this was put off until the next meeting for want of money.",
    )
)
