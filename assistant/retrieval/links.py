"""Links in a text, without the punctuation around them."""

import re

LINK = re.compile(r"\b(?:https?://|www\.)[^\s<>\"“”`]+", re.IGNORECASE)
PUNCTUATION = ".,;:!?'’"


def find_links(text: str) -> list[str]:
    return [as_url(link) for link in LINK.findall(text)]


def opening_link(text: str) -> str | None:
    """The link that a text opens with."""
    match = LINK.match(text.lstrip(" \"'“‘`(<["))
    return as_url(match[0]) if match else None


def as_url(link: str) -> str:
    if link.lower().startswith("www."):
        link = f"https://{link}"
    for opening, closing in ("()", "[]"):
        while link.count(closing) > link.count(opening):
            link = link[: link.rindex(closing)]
    return link.rstrip(PUNCTUATION)
