"""The settings dialog, and the models in it."""

import os
from dataclasses import dataclass, field
from functools import partial

from assistant.export.links import web_link
from assistant.messages import ToolName
from assistant.retrieval.search import REGIONS, engine_names
from assistant.service import Assistant
from models import inventory
from models.catalog import BASE_SUFFIX, CHAT_MODELS
from models.errors import FootnoteError
from ui.app.conversations import readiness_html
from ui.app.jobs import Jobs
from ui.app.rendering import macros
from ui.app.updates import Action, Update, View, typed_path

MAX_INSTRUCTION_CHARACTERS = 2000


@dataclass
class SettingsDialog:
    assistant: Assistant
    chosen_model: str | None = None  # the last one asked for in the dialog
    downloads: Jobs = field(default_factory=Jobs)

    @property
    def actions(self) -> list[Action]:
        return [
            *(self.show_settings, self.save_settings, self.readiness, self.models, self.use_model, self.retry_model),
            *(self.download_model, self.accept_offer, self.dismiss_download),
            *(self.start_remove_model, self.remove_model),
        ]

    def show_settings(self) -> Update:
        saved, fixed_server = self.assistant.store.settings(), bool(os.environ.get("FOOTNOTE_SEARXNG_URL", "").strip())
        return Update(dialog=macros("settings").settings(saved, engine_names(), REGIONS, fixed_server, self._models()))

    def save_settings(
        self,
        view: View,
        search_engine: str,
        searxng_url: str,
        region: str,
        default_tools: list[ToolName],
        instructions: str,
    ) -> Update:
        if search_engine == "searxng" and not web_link(searxng_url.strip()):
            raise FootnoteError("SearXNG needs its server's address, starting with http:// or https://.")
        if len(instructions) > MAX_INSTRUCTION_CHARACTERS:
            raise FootnoteError(
                f"The instructions have {len(instructions):,} characters; the limit is {MAX_INSTRUCTION_CHARACTERS:,}."
            )
        settings = self.assistant.store.settings()
        show_new_defaults = not view.conversation and default_tools != settings.default_tools
        settings.search_engine, settings.searxng_url, settings.region = search_engine, searxng_url.strip(), region
        settings.default_tools, settings.instructions = default_tools, instructions.strip()
        self.assistant.store.save_settings(settings)
        switches = [macros("frame").switches(self.assistant.new_conversation())] if show_new_defaults else []
        return Update(html=switches, dialog="", notice="Settings saved.")

    def readiness(self) -> Update:
        return Update(html=readiness_html(self.assistant))

    def models(self) -> Update:
        return Update(html=[self._models(), *readiness_html(self.assistant)])

    def use_model(self, name: str) -> Update:
        self.chosen_model = typed_path(name)
        return self.retry_model()

    def retry_model(self) -> Update:
        if self.chosen_model:
            self.assistant.use_model(self.chosen_model)
        else:
            self.assistant.start()  # unlike a choice, a model named on the command line is not saved
        return self.models()

    def download_model(self, name: str) -> Update:
        if not any(job.name == name and not job.error for job in self.downloads.listed):
            self.downloads.start(name, partial(inventory.download_model, name))
        return self.models()

    def accept_offer(self, name: str) -> Update:
        self.download_model(name)
        return self.show_settings()

    def dismiss_download(self, id: str) -> Update:
        self.downloads.dismiss(id)
        return self.models()

    def start_remove_model(self, name: str) -> Update:
        return Update(dialog=macros("settings").remove_model(name))

    def remove_model(self, name: str) -> Update:
        if name == self._in_use(inventory.list_models()):
            raise FootnoteError(f"{name} is in use. Choose another model first.")
        inventory.remove_model(name)
        return self.show_settings()

    def _models(self) -> str:
        # In this order, so that a job that ends meanwhile is asked about once more.
        readiness, jobs = self.assistant.readiness, self.downloads.listed
        states = inventory.list_models()
        return macros("settings").models(states, self._in_use(states), readiness, jobs)

    def _in_use(self, states: list[inventory.ModelState]) -> str | None:
        """A loaded file goes by its stem, and is listed by its whole Hugging Face reference."""
        loaded = self.assistant.readiness.model
        if loaded and (name := loaded.removesuffix(BASE_SUFFIX)) in CHAT_MODELS:
            return name
        return next((state.name for state in states if state.name.endswith(f"/{loaded}.gguf")), loaded)
