"""The tools and small models, each loaded when first used: a greeting should not wait for a ranker."""

import contextlib
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from assistant.loading import LoadedModel, SideWriter
from assistant.settings import Settings
from models.catalog import SCORER
from models.errors import FootnoteError
from models.progress import Report

if TYPE_CHECKING:
    from assistant.citations.checker import Checker
    from assistant.encoder import CrossEncoder
    from assistant.library import Library
    from assistant.retrieval.retriever import Retriever
    from assistant.tools.calculator import Calculator
    from assistant.tools.calendar import Calendar
    from assistant.tools.library import LibrarySearch
    from assistant.tools.translator import Translator
    from assistant.tools.web import Web


class Toolbox:
    def __init__(
        self, model: LoadedModel, library: "Library", settings: Callable[[], Settings], report: Report
    ) -> None:
        self.library = library
        self.writer = SideWriter(model.engine)
        self._model = model
        self._settings = settings
        self._report = report

    @cached_property
    def calculator(self) -> "Calculator":
        from assistant.tools.calculator import Calculator

        return Calculator()

    @cached_property
    def calendar(self) -> "Calendar":
        from assistant.tools.calendar import Calendar

        return Calendar()

    @cached_property
    def translator(self) -> "Translator":
        from assistant.tools.translator import Translator

        return Translator(self.writer)

    @cached_property
    def web(self) -> "Web":
        from assistant.tools.web import Web

        return Web(self.retriever, self._settings)

    @cached_property
    def library_search(self) -> "LibrarySearch":
        from assistant.tools.library import LibrarySearch

        return LibrarySearch(self.library, self.retriever)

    @cached_property
    def retriever(self) -> "Retriever":
        from assistant.encoder import CrossEncoder
        from assistant.retrieval.retriever import Retriever
        from models.encoders import RANKER, prepare_encoder

        return Retriever(CrossEncoder(self._model.ranker or prepare_encoder(RANKER, self._report)))

    @cached_property
    def checker(self) -> "Checker":
        from assistant.citations.checker import Checker
        from assistant.encoder import CrossEncoder
        from models.encoders import ENTAILMENT, prepare_encoder

        return Checker(CrossEncoder(prepare_encoder(ENTAILMENT, self._report)))

    @cached_property
    def scorer(self) -> "CrossEncoder":
        from assistant.encoder import CrossEncoder

        return CrossEncoder(self._model.scorer or SCORER)

    def warm(self) -> None:
        """Load ahead of the first question. What cannot be had now fails again, visibly, when a call needs it."""
        self.calculator.warm()
        self.calendar.warm()
        with contextlib.suppress(FootnoteError):
            _ = self.web, self.checker

    def close(self) -> None:
        if "calculator" in vars(self):
            self.calculator.close()
