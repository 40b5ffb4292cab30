"""Puts a word problem into words: its people, its things, and the ways in which users type."""

import re
from decimal import Decimal
from random import Random

from training.compose.story_templates import Template

_WOMEN = "Ann Priya Mei Sofia Amara Lucy Hana Nora Zoe Fatima Ines Grace Olga Tess Leila Ruth Carmen Yuki Bella Freya"
_MEN = "Tom Omar Ravi Luis Ben Kofi Ivan Hugo Noah Felix Diego Arjun Owen Kenji Theo Marcus Emil Yusuf Pete Liam"
_THINGS = "stamps marbles stickers beads coins shells cards buttons badges postcards bricks magnets tokens pins photos"
_GOODS = "notebooks mugs candles lamps towels plants shirts puzzles scarves cushions posters kites hats bowls"
_FOODS = "apples pears plums lemons peaches oranges muffins buns eggs tomatoes onions mangoes bagels carrots"
_SMALL_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_OPENINGS = ("Help me with this one: ", "Homework question. ", "Can you solve this? ", "Word problem: ", "Quick one: ")
_SLOT = re.compile(r"\{(\$?)(\w+)\}")
_LEANS_ON_STORY = re.compile(r"\b(?:s?he|his|her|my|they|them|it|that|those|now|then|there|left)\b", re.IGNORECASE)


def draw_words(random: Random) -> dict[str, str]:
    """A, B and C are people, and the pronouns are A's. T and U are collected, G and H bought, F and E eaten."""
    words = dict(zip("ABC", random.sample(f"{_WOMEN} {_MEN}".split(), 3), strict=True))
    for slots, choices in (("TU", _THINGS), ("GH", _GOODS), ("FE", _FOODS)):
        words.update(zip(slots, random.sample(choices.split(), 2), strict=True))
    he, his, him = ("she", "her", "her") if words["A"] in _WOMEN.split() else ("he", "his", "him")
    pronouns = {"he": he, "his": his, "him": him, "He": he.title(), "His": his.title()}
    return words | pronouns | {"currency": random.choice("$$$$£€")}


def fill(text: str, numbers: dict[str, Decimal], words: dict[str, str], *, commas: bool = False) -> str:
    def show(slot: re.Match[str]) -> str:
        is_money, name = slot.groups()
        if name in words:
            return words[name]
        number, grouping = numbers[name], "," if commas else ""
        if not is_money:
            return f"{number:{grouping}f}"
        return f"{words['currency']}{number:{grouping}.{2 if number % 1 else 0}f}"

    return _SLOT.sub(show, text)


def ask(template: Template, numbers: dict[str, Decimal], words: dict[str, str], random: Random) -> str:
    sentences = re.sub(r"\[(.*?)\]", lambda aside: aside[1] * (random.random() < 0.6), template.story).split(" | ")
    random.shuffle(sentences)
    commas = random.random() < 0.4
    story, question = (fill(text, numbers, words, commas=commas) for text in (" ".join(sentences), template.question))
    is_question_first = random.random() < 0.15 and not _LEANS_ON_STORY.search(question)
    text = " ".join((f"{question} {story}" if is_question_first else f"{story} {question}").split())
    return _as_typed(_spelled(text) if random.random() < 0.2 else text, random)


def _spelled(text: str) -> str:
    names = _SMALL_NUMBERS.split()
    text = re.sub(r"(?<![^ ])(?:1[0-5]|\d)(?= [a-z]{3})", lambda number: names[int(number[0])], text)
    return re.sub(r"(?:\A|(?<=[.?] ))[a-z]", lambda letter: letter[0].upper(), text)


def _as_typed(text: str, random: Random) -> str:
    match random.choices(["tidy", "lower case", "spaced", "with an opening"], [70, 13, 10, 7])[0]:
        case "lower case":
            return text.lower().removesuffix(random.choice(["?", ""]))
        case "spaced":
            return re.sub(r"([.,?])(?!\d)", r" \1", random.choice([text, text.lower()]))
        case "with an opening":
            return random.choice(_OPENINGS) + text
    return text
