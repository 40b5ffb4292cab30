from datetime import UTC, datetime

import pytest

from assistant.encoder import CrossEncoder
from assistant.retrieval.retriever import Retriever
from assistant.settings import Settings
from assistant.tools.base import ToolContext, ToolError
from assistant.tools.web import Web
from models.encoders import RANKER, prepare_encoder
from models.progress import silent
from tests.assistant.library.samples import pdf_file, typeset
from tests.loopback_web import LoopbackWeb

ARTICLE = "Portwell has finished its largest project.\nGulls nest nearby.\nThe Harbour Bridge is 412 m long."
QUESTION = "How long is the Harbour Bridge?"


@pytest.fixture(scope="module")
def retriever():
    return Retriever(CrossEncoder(prepare_encoder(RANKER, silent)))


@pytest.fixture
def tool(retriever):
    return Web(retriever, Settings, resolve=lambda host: ["127.0.0.1"])


@pytest.fixture
def web(monkeypatch):
    with LoopbackWeb() as server:
        server.use(monkeypatch)
        yield server


def asking(question=QUESTION, **options):
    return ToolContext(datetime(2026, 3, 12, tzinfo=UTC), question, **options)


def test_a_search_gives_a_dated_quote_and_says_what_it_did(tool, web):
    url = web.add_page("/bridge", "Harbour Bridge", ARTICLE, published="2026-03-01", snippet="Portwell has")
    statuses, sent = [], []
    result = tool("Harbour Bridge length", asking(report=statuses.append, record=sent.append))
    best = result.evidence.passages[0]
    assert result.evidence.answers
    assert (best.text, best.document.url, best.document.published) == (ARTICLE.splitlines()[2], url, "2026-03-01")
    assert [(entry.kind, entry.text) for entry in sent] == [("query", "Harbour Bridge length"), ("page", url)]
    assert "Harbour Bridge length" in statuses[0]
    assert result.note == "Read 1 of 1 pages"


def test_a_snippet_stands_in_for_a_page_that_fails(tool, web):
    web.add_page("/bridge", "Harbour Bridge", b"", status=500, snippet="The Harbour Bridge is 412 m long.")
    assert tool(QUESTION, asking()).evidence.passages[0].text == "The Harbour Bridge is 412 m long."


def test_private_results_are_not_fetched_and_the_note_says_why(tool, web, monkeypatch):
    monkeypatch.delenv("FOOTNOTE_ALLOW_HOSTS")
    web.add_page("/bridge", "Harbour Bridge", ARTICLE)
    assert "FOOTNOTE_ALLOW_HOSTS" in tool(QUESTION, asking()).note
    assert web.requests == []


def test_a_pdf_result_is_cited_by_page_under_the_search_results_title(tool, web):
    web.add_page(
        "/r17.pdf",
        "Bridge survey",
        pdf_file(typeset("Gulls nest nearby."), typeset("The Harbour Bridge is 412 m long.")),
    )
    document = tool(QUESTION, asking()).evidence.passages[0].document
    assert (document.title, document.page) == ("Bridge survey", 2)


def test_the_note_says_how_a_relative_date_was_read(tool, web):
    web.add_page("/bridge", "Harbour Bridge", ARTICLE)
    assert "2026-03-09 to 2026-03-12" in tool("bridge news", asking("Any bridge news this week?")).note


def test_a_url_is_read_and_not_searched_for(tool, web):
    url = web.add_page("/bridge", "Harbour Bridge", ARTICLE)
    evidence = tool(url, asking(f"According to {url}, how long is the bridge?")).evidence
    assert evidence.answers and "412 m" in evidence.passages[0].text
    assert web.queries == []


@pytest.mark.parametrize(
    "question", ["{}", "Summarise {}", "What does this link say? {}", "Give me a summary of the bridge story at {}"]
)
def test_a_summary_rests_on_the_opening_of_the_page(tool, web, question):
    url = web.add_page("/bridge", "Harbour Bridge", ARTICLE)
    evidence = tool(url, asking(question.format(url))).evidence
    assert evidence.answers
    assert [passage.text for passage in evidence.passages] == ARTICLE.splitlines()


def test_a_url_that_cannot_be_read_says_why(tool, web):
    with pytest.raises(ToolError, match=r"Could not read .*HTTP 404"):
        tool(web.url + "/gone", asking())


@pytest.mark.parametrize("query", ["", " ?! ", "word " * 100])
def test_an_empty_or_long_query_is_not_sent(tool, web, query):
    with pytest.raises(ToolError, match="query"):
        tool(query, asking())
    assert web.queries == []


def test_wikisearch_asks_for_wikipedia_pages(tool, web):
    web.add_page("/bridge", "Harbour Bridge", ARTICLE)
    assert tool.wikipedia("Harbour Bridge", asking()).evidence.answers
    assert web.queries == ["Harbour Bridge site:wikipedia.org"]


def test_a_follow_up_reads_the_same_page_without_asking_for_it_again(tool, web):
    web.add_page("/bridge", "Harbour Bridge", ARTICLE, snippet="Portwell has")
    first = tool(QUESTION, asking()).evidence.passages[0]
    sent = []
    second = tool("Where do gulls nest?", asking("Where do gulls nest?", record=sent.append)).evidence.passages[0]
    assert second.text == "Gulls nest nearby."
    assert second.document.retrieved == first.document.retrieved
    assert web.requests == ["/bridge"]
    assert [entry.kind for entry in sent] == ["query"]


def test_a_url_that_the_user_asks_about_is_always_read_afresh(tool, web):
    url = web.add_page("/bridge", "Harbour Bridge", ARTICLE)
    tool(QUESTION, asking())
    web.add_page("/bridge", "Harbour Bridge", ARTICLE.replace("412", "503"))
    assert "503 m" in tool(url, asking(f"{QUESTION} {url}")).evidence.passages[0].text


def test_ranking_while_a_page_loads_scores_no_sentence_twice(tool, web, monkeypatch):
    web.add_page("/bridge", "Harbour Bridge", ARTICLE)
    web.add_page("/slow", "Slow", "Late.", delay=600)
    scored, score = [], tool.retriever.ranker.score
    monkeypatch.setattr(tool.retriever.ranker, "score", lambda pairs: scored.extend(pairs) or score(pairs))
    assert "412 m" in tool(QUESTION, asking()).evidence.passages[0].text
    assert len(scored) == len(set(scored)) > 0
