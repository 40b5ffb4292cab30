import gzip
import ssl
import threading

import pytest
import trustme

from assistant.retrieval.download import MAX_PAGE_BYTES, PageError, download
from assistant.retrieval.extract import MAX_CHARACTERS
from assistant.retrieval.fetch import fetch_pages
from models.errors import Stopped
from tests.assistant.library.samples import pdf_file, typeset
from tests.loopback_web import LoopbackWeb

LONG = 600  # a test that waited for this would hang


def loopback(host):
    return ["127.0.0.1"]


def fetch(urls, context, seconds=LONG, **options):
    return fetch_pages(urls, context, seconds=seconds, pdf_pages=5, resolve=loopback, **options)


@pytest.mark.parametrize("trouble", [{"delay": LONG}, {"drip": True}])
def test_a_slow_page_is_not_waited_for(web, context, trouble):
    urls = [web.add_page("/slow", "Slow", "Late.", **trouble), web.add_page("/quick", "Quick", "On time.")]
    slow, quick = fetch(urls, context)
    assert "too slow" in str(slow)
    assert quick[0].text == "On time."


def test_the_top_results_are_enough(web, context, monkeypatch):
    monkeypatch.setattr("assistant.retrieval.fetch.PATIENCE_SECONDS", LONG)
    urls = [web.add_page(f"/{n}", "Page", "On time.", delay=LONG if n > 2 else 0) for n in range(6)]
    assert [isinstance(outcome, list) for outcome in fetch(urls, context)] == [True] * 3 + [False] * 3


def test_the_pages_that_have_come_are_passed_on_while_the_top_result_is_waited_for(web, context, monkeypatch):
    monkeypatch.setattr("assistant.retrieval.fetch.PATIENCE_SECONDS", LONG)
    urls = [web.add_page("/slow", "Slow", "Late.", delay=LONG), web.add_page("/quick", "Quick", "On time.")]
    seen = []
    with pytest.raises(Stopped):
        fetch(urls, context, meanwhile=lambda outcomes: (seen.extend(outcomes), context.stop.set()))
    assert isinstance(seen[0], PageError) and seen[1][0].text == "On time."


def test_the_deadline_ends_the_wait_when_every_page_is_slow(web, context):
    (outcome,) = fetch([web.add_page("/slow", "Slow", "Late.", delay=LONG)], context, seconds=0.2)
    assert isinstance(outcome, PageError)


def test_a_dripping_connection_is_cut_and_not_taken_for_a_whole_page(web, sent):
    with pytest.raises(PageError, match="too slow"):
        download(web.add_page("/drip", "Drip", "Late.", drip=True), 0.2, loopback, sent.append)


def test_stop_ends_the_wait(web, context):
    threading.Timer(0.1, context.stop.set).start()
    with pytest.raises(Stopped):
        fetch([web.add_page("/slow", "Slow", "Late.", delay=LONG)], context)


def test_each_broken_page_has_its_own_reason(web, context, dead_url):
    reasons = {
        web.url + "/missing": "HTTP 404",
        web.add_redirect("/loop", "/loop"): "redirects too many",
        web.add_page("/picture", "", b"\x89PNG", content_type="image/png"): "image/png",
        web.add_page("/empty", "", b""): "no readable text",
        web.add_page("/corrupt", "", b"not gzip", headers={"Content-Encoding": "gzip"}): "connection failed",
        web.add_page("/broken.pdf", "", b"%PDF-1.7 and no more"): "damaged",
        dead_url: "could not be reached",
        "http://127.0.0.1:99999/": "not a valid address",
    }
    for reason, outcome in zip(reasons.values(), fetch(list(reasons), context), strict=True):
        assert reason in str(outcome)


def test_every_step_of_a_redirect_is_recorded_before_it_is_asked_for(web):
    target = web.add_page("/new", "New", "Moved here.")
    recorded = []
    start = web.add_redirect("/old", "/new")
    page = download(start, 5, loopback, lambda sent: recorded.append((sent.text, sent.to, len(web.requests))))
    assert recorded == [(start, ["127.0.0.1"], 0), (target, ["127.0.0.1"], 1)]
    assert page.url == target


def test_a_20_mb_page_is_read_up_to_the_cap(web, context):
    body = "".join(f"<p>Paragraph {n} says much the same as the one before it.</p>" for n in range(350_000))
    ((page,),) = fetch([web.add_page("/huge", "Huge", f"<html><body><article>{body}")], context)
    assert page.text.startswith("Paragraph 0 says")
    assert len(page.text) < 1.1 * MAX_CHARACTERS


def test_the_cap_holds_after_decompression(web, sent):
    url = web.add_page("/packed", "", gzip.compress(b"a" * 30_000_000, 1), headers={"Content-Encoding": "gzip"})
    assert len(download(url, 30, loopback, sent.append).content) == MAX_PAGE_BYTES


def test_a_pdf_is_read_by_page_whatever_type_it_is_served_as(web, context):
    content = pdf_file(typeset("The first page."), typeset("The second page."))
    (pages,) = fetch([web.add_page("/report.pdf", "", content, content_type="application/octet-stream")], context)
    assert [(page.page, page.text) for page in pages] == [(1, "The first page."), (2, "The second page.")]


def test_plain_text_is_read_in_its_declared_encoding_and_not_as_markup(web, context):
    content = "Київ: a <b> is not a tag here.".encode("koi8-u")
    ((page,),) = fetch([web.add_page("/a.txt", "", content, content_type="text/plain; charset=koi8-u")], context)
    assert (page.title, page.text) == ("a.txt", "Київ: a <b> is not a tag here.")


def test_https_checks_the_certificate_against_the_name_and_not_the_address(monkeypatch, sent):
    authority, serving = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("site.test").configure_cert(serving)
    trusting = ssl.create_default_context()
    authority.configure_trust(trusting)
    monkeypatch.setenv("FOOTNOTE_ALLOW_HOSTS", "site.test,other.test")
    web = LoopbackWeb()
    web.socket = serving.wrap_socket(web.socket, server_side=True)
    with web:
        web.add_page("/", "Secure", "Private post.")
        with pytest.raises(PageError, match="could not be verified"):
            download(f"https://site.test:{web.server_port}/", 5, loopback, sent.append)
        monkeypatch.setattr("assistant.retrieval.download.tls_context", lambda: trusting)
        assert b"Private post." in download(f"https://site.test:{web.server_port}/", 5, loopback, sent.append).content
        with pytest.raises(PageError, match="could not be verified"):
            download(f"https://other.test:{web.server_port}/", 5, loopback, sent.append)
