"""Sentences: of a finished text, and of a Markdown reply while it is being written."""

import re

import sentencex

from assistant.messages import Sentence, Text

Piece = Text | Sentence

_MARKERS = re.compile(r"[ \t]{0,40}(?:(?:>|(?:[-*+•]|\d{1,3}[.)])[ \t])[ \t]{0,8}){0,8}")
_NOT_PROSE = re.compile(r"#{1,6}\s|\||```|~~~|\$\$|\\\[")
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}")
_FORMULA_ENDS = {"$$": "$$", "\\[": "\\]"}

# A possible end: a stop, what closes with it, any citation marks, and then the whole of the next word.
_END = re.compile(
    r"""(?P<stop>[.!?…])["'”’)\]*_]{0,4}+(?:\ ?\[\d{1,3}(?:,\ ?\d{1,3}){0,4}\]){0,6}+
        (?=[ \t]{1,8}(?!\[\d)(?P<next>\S{20}|\S{1,19}(?=\s)))
      | [。！？][”’」』）*]{0,4}+(?=[^。！？])""",
    re.VERBOSE,
)
_UNCLOSED = re.compile(r"""\([^()]*\Z|“[^“”]*\Z|(?<![^\s(*])"[^"]*\Z|(?<![^\s(*])`[^`]*\Z""")
# No decision looks further than this, which keeps the cost linear however long a line runs.
_REACH = 240


def split_sentences(text: str) -> list[str]:
    """Every sentence of a plain text, word for word, without the space around it. A line break ends a sentence."""
    pieces = (piece.strip() for line in text.splitlines() for piece in sentencex.segment("en", line))
    return [piece for piece in pieces if piece]


class SentenceStream:
    """Cuts a reply into Sentences and the Text between them: space, list markers, headings, tables, formulas, code.

    The pieces join to exactly what was fed, and do not depend on how it was chunked.
    """

    def __init__(self) -> None:
        self.pending = ""  # the part of the current line that has not been given out
        self._scanned = 0  # no sentence ends in `pending` before this
        self._mid_line = False
        self._in_list = False
        self._block_end = ""  # what closes the open code fence or formula

    def feed(self, text: str) -> list[Piece]:
        """The pieces that `text` completes."""
        *whole_lines, rest = text.split("\n")
        pieces: list[Piece] = []
        for line in whole_lines:
            self.pending += line + "\n"
            pieces += self.flush()
            self._mid_line = False
        self.pending += rest
        return pieces + self._cut(final=False)

    def flush(self) -> list[Piece]:
        """Whatever is pending. The stream may be fed again, and goes on in the same line."""
        return self._cut(final=True)

    def flush_if_ended(self) -> list[Piece]:
        """For a pause in the text: a sentence that is under way stays whole."""
        return self.flush() if re.search(r"[.!?:]\s*\Z", self.pending) else []

    def _cut(self, *, final: bool) -> list[Piece]:
        line = self.pending
        markers = None if self._mid_line else _MARKERS.match(line)
        start = markers.end() if markers else 0
        pieces: list[Piece] = []
        done = 0
        if self._block_end or (markers and self._is_not_prose(markers)):
            if final and line:
                self._follow_block(line[start:].strip())
                pieces, done = [Text(text=line)], len(line)
        else:
            ends = self._ends(line + "\n" if final else line, start)
            for end in [*ends, len(line)] if final else ends:
                pieces += _pieces(line[done:start], line[start:end])
                done = start = end
        if done:
            if markers:
                self._in_list = bool(markers[0].strip()) or (self._in_list and line[0].isspace())
            self._mid_line = True
        self.pending = line[done:]
        self._scanned = max(0, self._scanned - done)
        return pieces

    def _is_not_prose(self, markers: re.Match[str]) -> bool:
        indented_code = markers[0].isspace() and len(markers[0].expandtabs(4)) >= 4 and not self._in_list
        return indented_code or bool(_NOT_PROSE.match(markers.string, markers.end()))

    def _follow_block(self, line: str) -> None:
        if self._block_end in _FORMULA_ENDS.values():
            self._block_end = "" if self._block_end in line else self._block_end
        elif self._block_end:
            closes = line.startswith(self._block_end) and not line.strip(self._block_end)
            self._block_end = "" if closes else self._block_end
        elif fence := _FENCE.match(line):
            self._block_end = fence[0]
        elif (end := _FORMULA_ENDS.get(line[:2])) and end not in line[2:]:
            self._block_end = end

    def _ends(self, line: str, start: int) -> list[int]:
        ends = []
        for end in _END.finditer(line, max(start, self._scanned)):
            self._scanned = end.end()
            if _ends_sentence(line[max(start, end.start() - _REACH) : end.start()], end):
                start = end.end()
                ends.append(start)
        self._scanned = min(max(self._scanned, len(line) - _REACH), len(self.pending))
        return ends


def _ends_sentence(before: str, end: re.Match[str]) -> bool:
    if _UNCLOSED.search(before + end[0]):
        return False
    if not end["stop"]:
        return True
    following = end["next"].lstrip("*_\"'“‘(") or "A"
    if following.islower() and following[0].isalpha():
        return False
    last_words = " ".join(before.split()[-2:]).lstrip("*_\"'“‘(")
    return sentencex.segment("en", f"{last_words}{end['stop']} {following}")[-1].strip() == following


def _pieces(markers: str, prose: str) -> list[Piece]:
    words = prose.strip()
    is_table_row = " | " in words
    if is_table_row or not any(map(str.isalnum, words)):
        return [Text(text=markers + prose)] if markers or prose else []
    before, _, after = prose.partition(words)
    pieces: list[Piece] = [Text(text=markers + before), Sentence(text=words), Text(text=after)]
    return [piece for piece in pieces if piece.text]
