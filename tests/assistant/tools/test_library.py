from datetime import UTC, datetime

import pytest

from assistant.encoder import CrossEncoder
from assistant.library import Library
from assistant.retrieval.documents import Evidence
from assistant.retrieval.retriever import Retriever
from assistant.tools.base import ToolContext, ToolError
from assistant.tools.library import LibrarySearch
from models.encoders import RANKER, prepare_encoder
from models.errors import Stopped
from models.progress import silent
from tests.assistant.library.samples import zim_file

OPENING = "Tenancy agreement\nKim Ito lets the flat at 4 Mill Lane to Lee Hart."
LEASE = f"{OPENING}\n\n" + "The tenant keeps the garden tidy.\n\n" * 90 + "The deposit for the flat is 1,800 euros."
SHORT_LEASE = """Tenancy agreement for Flat 9.
The monthly rent is 1,140 pounds, due on the first of each month.
The tenant may keep one cat, but no dogs.
Either side may end the tenancy with two months of notice."""


@pytest.fixture(scope="module")
def retriever():
    return Retriever(CrossEncoder(prepare_encoder(RANKER, silent)))


@pytest.fixture
def library(home):
    return Library(home)


@pytest.fixture
def search(library, retriever):
    return LibrarySearch(library, retriever)


@pytest.fixture
def add(library, tmp_path):
    def add(name, text, conversation=None):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return library.add(tmp_path / name, conversation=conversation).id

    return add


def asking(question="", *attachments, last_reply=""):
    return ToolContext(now=datetime.now(UTC), question=question, attachments=attachments, last_reply=last_reply)


def best(result):
    assert result.evidence.answers
    return result.evidence.passages[0]


def test_the_answer_is_found_deep_in_a_file(search, add):
    add("lease.txt", LEASE)
    add("recipes.md", "Boil the eggs for six minutes.")
    passage = best(search("How much is the deposit for the flat?", asking()))
    assert "1,800 euros" in passage.text
    assert (passage.document.title, passage.document.private) == ("lease.txt", True)


def test_finding_nothing_is_no_evidence(search, add):
    assert search("deposit", asking()).evidence == Evidence([], answers=False)
    add("lease.txt", LEASE, "one")
    add("recipes.md", "Boil the eggs for six minutes.")
    assert search("deposit", asking()).evidence == Evidence([], answers=False)


@pytest.mark.parametrize("conversation", [None, "one"])
def test_a_file_that_only_shares_a_word_with_the_question_is_no_answer(search, add, conversation):
    context = asking("who won the flat racing season last year?", add("lease.txt", LEASE, conversation))
    assert not search("winner of the flat racing season", context).evidence.answers


def test_a_file_in_another_language_answers_a_question_in_that_language(search, add):
    add("договор.txt", "Квартира находится на третьем этаже. Залог за квартиру составляет 1800 евро.")
    assert "1800" in best(search("залог за квартиру", asking())).text


def test_attachments_come_before_the_library(search, add):
    add("old.txt", "The deposit for the flat is 500 euros.")
    add("recipes.md", "Boil the eggs for six minutes.")
    context = asking("", add("lease.txt", LEASE, "one"))
    passages = search("How much is the deposit for the flat?", context).evidence.passages
    assert {passage.document.title for passage in passages} == {"lease.txt"}
    assert "six minutes" in best(search("How long do I boil the eggs?", context)).text


@pytest.mark.parametrize(
    "question",
    [
        "Summarise this",
        "What is this about?",
        "What's in lease.txt?",
        "Give me the main points of the attached document, please.",
        "tl;dr in 50 words",
        "Summarize it so that my grandmother gets it",
    ],
)
def test_a_request_about_the_whole_file_reads_its_opening(search, add, question):
    context = asking(question, add("eggs.txt", "Boil the eggs.", "one"), add("lease.txt", LEASE, "one"))
    result = search(question, context)
    assert best(result).text == OPENING
    assert sum(len(passage.text.split()) for passage in result.evidence.passages) <= context.evidence_words
    assert all(passage.text in passage.document.text for passage in result.evidence.passages)


def test_a_summary_can_name_a_file_or_take_in_several(search, add):
    add("lease.txt", LEASE)
    attached = add("eggs.txt", "Boil the eggs.", "one"), add("rice.txt", "Rinse the rice.", "one")

    def titles(question):
        return {passage.document.title for passage in search("summary", asking(question, *attached)).evidence.passages}

    assert titles("Summarise the lease") == {"lease.txt"}
    assert titles("Summarise eggs.txt") == {"eggs.txt"}
    assert titles("Summarise both files") == {"eggs.txt", "rice.txt"}


@pytest.mark.parametrize(
    ("question", "query"),
    [
        ("What does this file say about parking?", "parking"),
        ("What does this say about Dr Smith?", "Dr Smith"),
        ("Tell me why", "reason for the parking ban"),
        ("Summarise the news from Peru", "Peru news"),
    ],
)
def test_a_question_that_the_attachment_does_not_answer_gets_no_opening(search, add, question, query):
    assert not search(query, asking(question, add("lease.txt", LEASE, "one"))).evidence.answers


@pytest.mark.parametrize("last_reply", ["", "The rent is 1,140 pounds."])
@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What notice must be given?", "two months"),
        ("Can I have a pet?", "one cat"),
        ("How much do I pay?", "1,140"),
        ("how much warning does my landlord have to give", "two months"),
    ],
)
def test_a_short_attachment_answers_a_question_in_other_words(search, add, question, answer, last_reply):
    evidence = search(question, asking(question, add("lease.txt", SHORT_LEASE, "one"), last_reply=last_reply)).evidence
    assert evidence.answers
    assert any(answer in passage.text for passage in evidence.passages)


def test_a_short_attachment_does_not_capture_later_questions_on_other_matters(search, add):
    lease, question = add("lease.txt", SHORT_LEASE, "one"), "who was the first person on the moon?"
    assert not search(question, asking(question, lease, last_reply="Two months.")).evidence.answers


def test_a_short_attachment_does_not_answer_for_a_name_that_it_lacks(search, add):
    question = "What rent does Ana Sousa pay?"
    assert not search(question, asking(question, add("lease.txt", SHORT_LEASE, "one"))).evidence.answers


def test_a_files_name_tells_what_its_sentences_are_about(search, add):
    add("Salt and Silver (play).txt", "The play is a comedy about a family who live in an old house in Galway.")
    assert "Galway" in best(search("where does salt and silver take place", asking())).text


def test_wikipedia_is_searched_with_the_files_or_alone(search, library, add, tmp_path):
    with pytest.raises(ToolError, match="no Wikipedia"):
        search.wikipedia("Eiffel Tower", asking())
    library.add(zim_file(tmp_path / "wikipedia.zim"))
    add("trip.txt", "We climbed the Eiffel Tower, and it is very tall.")
    assert "330 metres" in best(search("How many metres tall is the Eiffel Tower?", asking())).text
    passages = search.wikipedia("How tall is the Eiffel Tower?", asking()).evidence.passages
    assert {(passage.document.title, passage.document.private) for passage in passages} == {("Eiffel Tower", False)}


def test_a_moved_archive_is_reported_and_the_files_still_answer(search, library, add, tmp_path):
    add("lease.txt", LEASE)
    library.add(zim_file(tmp_path / "wikipedia.zim"))
    (tmp_path / "wikipedia.zim").unlink()
    with pytest.raises(ToolError, match=r"wikipedia\.zim was moved or deleted"):
        search("How tall is the Eiffel Tower?", asking())
    result = search("How much is the deposit for the flat?", asking())
    assert "1,800" in best(result).text
    assert "moved" in result.note


def test_stop_ends_a_search(search, add):
    add("lease.txt", LEASE)
    context = asking()
    context.stop.set()
    with pytest.raises(Stopped):
        search("deposit", context)
