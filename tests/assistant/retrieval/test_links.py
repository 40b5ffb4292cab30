import pytest

from assistant.retrieval.links import find_links, opening_link


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("(http://a.test/Mercury_(planet)).", "http://a.test/Mercury_(planet)"),
        ('"www.a.test/b?c=1"', "https://www.a.test/b?c=1"),
        ("bridges site:www.a.test", None),
        ("who owns www.a.test", None),
        ("node.js streams", None),
    ],
)
def test_only_an_input_that_is_a_url_is_read(text, url):
    assert opening_link(text) == url


@pytest.mark.parametrize("text", ["‘{}’", "`{}`", "See {}?", "[the page]({}), please", "((at {}.))", "“{}”"])
@pytest.mark.parametrize("url", ["https://a.test/b", "http://a.test/Mercury_(planet)", "http://a.test/?to=http://b"])
def test_a_link_is_found_without_what_stands_around_it_and_is_then_read_unchanged(text, url):
    assert find_links(text.format(url)) == [url]
    assert opening_link(url) == url
