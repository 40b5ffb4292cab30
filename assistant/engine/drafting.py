"""Guesses the next tokens from earlier text. Queries copy the question, and answers their sources.

Checking a draft costs as much as a second step, so it pays only where more than one of its tokens is likely right.
"""

from collections.abc import Sequence

DRAFT_LENGTH = 3  # with the token before them, one batch of four: the width of llama.cpp's CPU kernels
SHORTEST_MATCH, LONGEST_MATCH = 2, 6
# The share of recent tokens that earlier text foretold, whether or not they were drafted.
FIRST_HIT_RATE, LEAST_HIT_RATE = 0.7, 0.35
HIT_RATE_STEP = 0.1


class Drafter:
    def __init__(self, prompt: Sequence[int]) -> None:
        self._text = "".join(map(chr, prompt))  # a character a token, so that `rfind` does the searching
        self._hit_rate = FIRST_HIT_RATE
        self._match()

    def add(self, token: int) -> None:
        is_hit = self._length > 0 and self._text[self._end] == chr(token)
        self._hit_rate += HIT_RATE_STEP * (is_hit - self._hit_rate)
        self._text += chr(token)
        self._match()

    def draft(self) -> list[int]:
        """What followed the last tokens before, or nothing where that is unlikely to follow again."""
        if self._length < SHORTEST_MATCH or self._hit_rate < LEAST_HIT_RATE:
            return []
        earlier = self._last_end(self._length, before=self._end)
        if earlier and self._text[earlier] != self._text[self._end]:  # they have gone on in two ways
            return []
        following = self._text[self._end : self._end + DRAFT_LENGTH]
        return [ord(character) for character in (following * DRAFT_LENGTH)[:DRAFT_LENGTH]]

    def _match(self) -> None:
        """Find the longest run of the last tokens that has appeared before, and where it last ended."""
        self._length = self._end = 0
        for length in range(1, min(LONGEST_MATCH, len(self._text)) + 1):
            if not (end := self._last_end(length, before=len(self._text))):
                return
            self._length, self._end = length, end

    def _last_end(self, length: int, *, before: int) -> int:
        start = self._text.rfind(self._text[-length:], 0, before - 1)
        return start + length if start >= 0 else 0
