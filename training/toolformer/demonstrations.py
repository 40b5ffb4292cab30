"""The prompt P(x) that shows the model how to annotate a text with one tool's calls."""

import re

from assistant import syntax

_NEW_CALL = re.compile(r"\[\w+\([^\[\]]*\)\] ")

_TASKS = {
    syntax.CALCULATOR: "Add a call to a calculator before each number that follows from earlier numbers.",
    syntax.CALENDAR: "Add a call to a calendar before each date, day or span of time that must be worked out.",
    syntax.TRANSLATOR: "Add a call to a translator before words that translate earlier words.",
    syntax.QA: "Add a call that asks a short question before each fact that answers it.",
    syntax.WIKI_SEARCH: "Add a call that searches Wikipedia before each fact that has to be looked up.",
    syntax.SEARCH: "Add a call that searches the web for what the question asks.",
    syntax.LIBRARY: "Add a call that searches the user's files for what the question asks.",
}

# Each is a question, if the text is a reply, and the annotated text. A call with a result was there before.
_DEMONSTRATIONS = {
    syntax.CALCULATOR: (
        ("", "Of 640 seeds, 480 came up, or [Calculator(480 / 640 * 100)] 75%."),
        ("Sam had 58 stamps and was given 167. How many has he now?", "[Calculator(58 + 167)] 225"),
        ("how many litres is 7.5 gallons", "[Calculator(7.5 gallons to litres)] It is 28.39 litres."),
        ("A $64 coat has 35% off. New price?", "[Calculator(35% off $64)] It costs $41.60."),
        ("Can you solve 4y - 3 = 18?", "[Calculator(4y - 3 = 18)] The solution is y = 5.25."),
        (
            "A tray holds 24 buns. How many are on 13 trays, if 7 get eaten?",
            "There are 13 x 24 = [Calculator(13 * 24)] 312 buns.\nThat leaves [Calculator(312 - 7)] 305.",
        ),
        (
            "",
            "Rent is $850 and bills $95, so [Calculator(850 + 95) -> 945] $945 a month and "
            "[Calculator(945 * 12)] $11,340 a year.",
        ),
    ),
    syntax.CALENDAR: (
        ("", "The pool is shut today, as it is every [Calendar(today)] Monday."),
        ("What is the date in ten days?", "[Calendar(in ten days)] It will be 23 August."),
        ("which month was it 30 weeks back", "[Calendar(30 weeks ago)] It was January."),
        ("How long have I got before 9 June 2031?", "[Calendar(days until 9 June 2031)] There are 212 days to go."),
        ("What's the date today?", "[Calendar(today)] It is Friday, 8 May 2026."),
        ("Is it late in Lima now?", "[Calendar(time in Lima)] It is 22:40 there."),
        (
            "",
            "The tower opened on [QA(When did the tower open?) -> 6 May 2004] 6 May 2004, which was a "
            "[Calendar(6 May 2004)] Thursday.",
        ),
    ),
    syntax.TRANSLATOR: (
        (
            "",
            'A sign said "Bitte nicht rauchen", or [Translator(to English: Bitte nicht rauchen)] please do not smoke.',
        ),
        ("", "Her novel La casa vacía, [Translator(to English: La casa vacía)] The Empty House, sold well."),
        ('Say "the soup is cold" in French.', "[Translator(to French: the soup is cold)] La soupe est froide."),
        ("a note says hasta pronto, meaning?", "[Translator(to English: hasta pronto)] See you soon"),
        ("What's the German for 'my red hat'?", "[Translator(to German: my red hat)] mein roter Hut"),
        ("From Italian, please: Piove molto.", "[Translator(to English: Piove molto.)] It is raining a lot."),
        ("how do I say we are late in spanish", "[Translator(to Spanish: we are late)] llegamos tarde"),
    ),
    syntax.QA: (
        ("", "Marie Curie was born in [QA(Where was Marie Curie born?)] Warsaw."),
        ("who wrote middlemarch", "It was written by [QA(Who wrote Middlemarch?)] George Eliot."),
        ("What is 10% of Malta's population?", "[QA(What is the population of Malta?)] Of 563,000, it is 56,300."),
        ("How many days ago did the Titanic sink?", "[QA(When did the Titanic sink?)] 15 April 1912, 41,000 days ago."),
        ("How much higher is K2 than Denali?", "[QA(How high is K2?)] K2 is 8,611 m high, so 2,421 m higher."),
        ("How old would Pelé be now?", "[QA(When was Pelé born?)] He was born on 23 October 1940, so he would be 85."),
        ("What would filling La Scala at €50 a seat make?", "[QA(How many seats does La Scala have?)] It has 2,030."),
        ("How long has Fiji been a republic?", "[QA(When did Fiji become a republic?)] Since 7 October 1987."),
    ),
    syntax.WIKI_SEARCH: (
        ("", "Bronze is made of [WikiSearch(bronze)] copper and tin."),
        ("why do onions make you cry", "[WikiSearch(why onions make you cry)] Cut onions give off a stinging gas."),
        ("", "The Suez Canal, which links [WikiSearch(Suez Canal)] the Mediterranean to the Red Sea, is busy."),
    ),
    syntax.SEARCH: (
        ("Who founded Lego?", "[Search(Who founded Lego)] Ole Kirk Christiansen did."),
        ("can you find out why the sea is salty", "[Search(why the sea is salty)] Rivers carry minerals into it."),
        (
            "Which airline cut 900 jobs this week?",
            "[Search(Which airline cut 900 jobs this week)] It was Norvale Air.",
        ),
        ("Quelle est la hauteur du mont Blanc ?", "[Search(How high is Mont Blanc)] It is 4,806 m high."),
        ("Sum up https://example.org/tides", "[Search(https://example.org/tides)] Spring tides are the highest."),
    ),
    syntax.LIBRARY: (
        ("What do my notes say about the boiler?", "[Library(boiler)] It is serviced every May."),
        ("In the contract I sent, how long is the trial period?", "[Library(how long is the trial period)] Ten weeks."),
        ("who chaired the June meeting, going by our minutes", "[Library(who chaired the June meeting)] Ines Roca."),
    ),
}


def opening(tool: str) -> str:
    """The part that every text shares."""
    shown = (f"{heading(question, _NEW_CALL.sub('', text))}{text}\n\n" for question, text in _DEMONSTRATIONS[tool])
    return f"{_TASKS[tool]}\n\n{''.join(shown)}".removesuffix("\n")


def heading(question: str, body: str) -> str:
    """What stands before the annotated copy of a text."""
    return (f"Question: {question}\n" if question else "") + f"Input:\n{body}\nOutput:\n"
