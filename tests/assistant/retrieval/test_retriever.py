import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.encoder import CrossEncoder
from assistant.retrieval.documents import Document
from assistant.retrieval.question import choose_question
from assistant.retrieval.retriever import Retriever
from assistant.retrieval.spans import split_spans, word_count
from models.encoders import RANKER, prepare_encoder
from models.errors import Stopped
from models.progress import silent

BRIDGE = Document(
    "http://a.test/",
    "Harbour Bridge",
    "The Harbour Bridge is a steel arch bridge in Portwell, Canada. It is 412 m long.\n"
    "Ada Whitlock designed the Harbour Bridge. She died in 1961.\n"
    "Gulls nest on the cliffs every spring. Fishing boats leave before dawn.",
)
CROSSINGS = Document(
    "http://b.test/",
    "Crossings",
    "The Mill Bridge is 95 m long.\nThe Harbour Bridge is 412 m long.\nThe Harbour Bridge was painted last spring.\n"
    "The Harbour Bridge has a toll.\nThe Harbour Bridge is popular with cyclists.",
)


@pytest.fixture(scope="module")
def retriever():
    return Retriever(CrossEncoder(prepare_encoder(RANKER, silent)))


@pytest.fixture
def select(retriever, context):
    def select(query, *documents, **changes):
        return retriever.select(query, documents, dataclasses.replace(context, **{"question": query} | changes))

    return select


def test_the_answer_comes_first_and_the_rest_of_the_page_stays_out(select):
    evidence = select("Who designed the Harbour Bridge?", BRIDGE)
    assert evidence.answers
    assert "Ada Whitlock" in evidence.passages[0].text
    assert not any("Gulls" in passage.text for passage in evidence.passages)


def test_a_sentence_that_points_back_comes_with_the_one_before(select):
    evidence = select("Ada Whitlock death", BRIDGE, question="When did she die?")
    assert evidence.answers
    assert evidence.passages[0].text == "Ada Whitlock designed the Harbour Bridge. She died in 1961."


def test_a_follow_up_takes_its_subject_from_the_query_and_the_rest_from_the_user(select):
    life = [f"Ada Whitlock drew the plans for pier {n}." for n in range(100)]
    page = Document("u", "Ada Whitlock", "\n".join([*life, "Her sight failed.", "She died in 1961."]))
    evidence = select("Ada Whitlock", page, question="when did she die?")
    assert evidence.answers and "1961" in evidence.passages[0].text


@pytest.mark.parametrize("budget", [5, 20, 150, 350])
def test_passages_are_word_for_word_and_within_the_budget(select, budget):
    text = " ".join(f"The bridge carried {n} trains in week {n * 7}." for n in range(80))
    passages = select(
        "How many trains did the bridge carry?", Document("u", "Trains", text), evidence_words=budget
    ).passages
    assert passages and all(passage.text in text for passage in passages)
    assert sum(word_count(passage.text) for passage in passages) <= budget


def test_a_repeat_is_dropped_but_a_different_figure_is_kept(select):
    texts = [
        "The Harbour Bridge is 412 m long.",
        "The Harbour Bridge is 412 m long!",
        "The Harbour Bridge is 503 m long.",
    ]
    passages = select("How long is the Harbour Bridge?", *(Document(text, "Bridge", text) for text in texts)).passages
    assert sorted(passage.text[22:25] for passage in passages) == ["412", "503"]


def test_a_clear_answer_needs_less_evidence_than_a_vague_question(select):
    clear, vague = (select(query, CROSSINGS).passages for query in ("When was the Harbour Bridge painted?", "Bridge"))
    assert "last spring" in clear[0].text
    assert len(clear) <= 2 and len(vague) == 5


def test_both_parts_of_a_question_get_their_sentence(select):
    quotes = " ".join(p.text for p in select("How long is the Harbour Bridge, and who designed it?", BRIDGE).passages)
    assert "412 m" in quotes and "Ada Whitlock" in quotes


def test_a_sentence_that_only_repeats_the_background_gives_way_to_the_answer(select):
    text = "The Harbour Bridge in Portwell was closed for repairs after a storm.\nAda Whitlock designed the bridge."
    question = "The Harbour Bridge in Portwell was closed for repairs after a storm. Who designed it?"
    assert any("Ada Whitlock" in passage.text for passage in select(question, Document("u", "News", text)).passages)


@pytest.mark.parametrize(
    ("title", "answer"),
    [("Lives of the engineers of the north", "In 1931 Whitlock"), ("Ada Whitlock - Encyclopedia", "In 1931 she")],
)
def test_a_surname_or_a_pronoun_comes_with_the_full_name(select, title, answer):
    life = [f"Fishing boats left pier {n} before dawn." for n in range(20)]
    text = "\n".join([*life, "Ada Whitlock kept bees.", *life, f"{answer} designed the Harbour Bridge."])
    passages = select("Who designed the Harbour Bridge?", Document("u", title, text)).passages
    assert [passage.text for passage in passages] == [text.splitlines()[-1], "Ada Whitlock kept bees."]


def test_a_long_answer_gets_more_to_read_than_a_fact(select):
    reasons = [
        f"The bridge sways because {cause} on its deck. "
        "Engineers have measured this on many days, at all hours, and in every kind of weather since it opened."
        for cause in ("strong winds push", "heavy lorries brake", "marching crowds stamp", "summer heat acts")
    ]
    page, question = Document("u", "Bridges", "\n".join(reasons)), "Why does the bridge sway?"
    brief, broad = (select(question, page, evidence_words=words).passages for words in (150, 330))
    assert len(broad) == 4 and all("Engineers" in passage.text for passage in broad)
    assert not all("Engineers" in passage.text for passage in brief)


def test_a_short_quote_runs_on_to_the_next_sentence(select):
    page = Document("u", "Bridges", "One woman designed the Harbour Bridge. Locals know the name Ada Whitlock well.")
    assert select("Who designed the Harbour Bridge?", page).passages[0].text == page.text


def test_a_table_row_is_one_passage(select):
    rows = "Peak: Mt. Ash; Note: Closed. Unsafe; Height: 912 m\nPeak: Mt. Elm; Note: Open; Height: 640 m"
    assert select("How high is Mt. Ash?", Document("u", "Peaks", rows)).passages[0].text == rows.splitlines()[0]


@pytest.mark.parametrize("when", ["this week", "most recently"])
def test_recent_pages_win_when_the_question_asks_for_them(select, when):
    old = Document("a", "Regatta", "Team Heron won the Portwell Regatta this week.", "2021-03-11")
    new = Document("b", "Regatta", "Team Otter won the Portwell Regatta on Tuesday.", "2026-03-10")
    assert select(f"Who won the Portwell Regatta {when}?", old, new).passages[0].document is new


def test_a_question_about_a_past_year_does_not_prefer_new_pages(select):
    old = Document("a", "Regatta", "Team Heron won the Portwell Regatta.", "2021-03-11")
    new = Document("b", "Regatta", "Team Otter won the Portwell Regatta.", "2026-03-10")
    assert select("Who won the Portwell Regatta in 2021?", new, old).passages[0].document is old


@pytest.mark.parametrize(
    "question",
    [
        "How long is the Kessendorf Bridge?",
        "Who designed the Portwell Gulls Bridge?",
        "Who designed the Harbour Bridge in 2031?",
        "what is the boiling point of water",
    ],
)
def test_a_page_about_something_else_is_only_a_near_miss(select, question):
    evidence = select(question, BRIDGE)
    assert not evidence.answers
    assert evidence.passages


def test_a_name_that_opens_the_query_is_known_from_the_question(select):
    question = "Could you find out for my school project who designed the Kessendorf Bridge?"
    assert not select("Kessendorf Bridge designer", BRIDGE, question=question).answers


@pytest.mark.parametrize(
    "question",
    [
        "What did Dr Ada Whitlok design?",
        "Which Canadian bridge is 412 m long?",
        "Harbour Bridge Length In Metres",
        "Who designed the Instagram-famous Harbour Bridge?",
        "Is the 1,350 ft Harbour Bridge made of steel?",
    ],
)
def test_other_ways_to_put_a_name_do_not_cause_a_refusal(select, question):
    assert select(question, BRIDGE).answers


def test_text_without_spaces_is_searched(select):
    evidence = select("東京タワーの高さ", Document("u", "塔", "大阪は雨でした。\n東京タワーの高さは333メートルです。"))
    assert evidence.answers and "333" in evidence.passages[0].text


def test_no_text_is_no_answer(select):
    evidence = select("bridge", Document("u", "Blank", ""))
    assert (evidence.passages, evidence.answers) == ([], False)


def test_stop_ends_the_ranking(select, context):
    context.stop.set()
    with pytest.raises(Stopped):
        select("bridge", BRIDGE)


@pytest.mark.parametrize(
    ("query", "question", "uses_question"),
    [
        ("Harbour Bridge length", "How long is the Harbour Bridge?", True),
        ("Ada Whitlock death", "When did she die?", False),
        ("Harbour Bridge opened", "When was the bridge opened?", False),
        ("population of Lyon", "Compare the population of Lyon and Porto", False),
        ("Harbour Bridge", "", False),
    ],
)
def test_the_users_wording_is_ranked_against_only_where_it_asks_the_same(query, question, uses_question):
    assert choose_question(query, question) == (question if uses_question else query)


@given(st.lists(st.sampled_from(["A b", ". ", "\n", "\r", " ", ": ", "。", '"', "x" * 300, "y z " * 90])).map("".join))
def test_spans_hold_every_character_once_and_in_order(text):
    spans = list(split_spans(Document("u", "t", text)))
    assert "".join("".join(span.text.split()) for span in spans) == "".join(text.split())
    assert all(0 < len(span.text) < 500 for span in spans)
