from assistant.retrieval.documents import Document
from assistant.retrieval.recent_pages import KEEP_SECONDS, MAX_CHARACTERS, RecentPages


def test_a_page_is_forgotten_after_a_few_minutes_however_often_it_is_used():
    now = 0
    recent, page = RecentPages(lambda: now), [Document("a", "Score", "One all.")]
    recent.add("a", page)
    now = KEEP_SECONDS - 1
    assert recent.get("a") == page
    now = KEEP_SECONDS
    assert recent.get("a") is None


def test_the_oldest_pages_make_room():
    recent = RecentPages()
    for url in "abc":
        recent.add(url, [Document(url, "Long", "x" * (MAX_CHARACTERS // 2))])
    assert [url for url in "abc" if recent.get(url)] == ["b", "c"]
