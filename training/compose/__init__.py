"""Conversations of our own, composed from templates. A preset names one of these modules as a corpus.

Each has `def compose(random: Random) -> Iterator[Composed]`, which never ends, and of which any start is a fair mix.
"""
