import threading
from contextlib import closing

import pytest
from playwright.sync_api import expect

from assistant.loading import LoadedModel
from assistant.service import Assistant
from models.catalog import CHAT_MODELS
from models.errors import ModelError
from models.progress import Progress
from tests.scripted import ScriptedEngine
from tests.ui.app.browser import ask, button, finished, send, switch
from ui.app.settings import SettingsDialog


@pytest.fixture(autouse=True)
def empty_models_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_MODELS", str(tmp_path / "models"))
    monkeypatch.setattr("assistant.toolbox.Toolbox.warm", lambda toolbox: None)  # it would prepare the encoders anew


def scripted_model(name):
    engine = ScriptedEngine({"Hello": "Hello to you."})
    engine.name = name
    return LoadedModel(engine)


def test_settings_are_checked_and_kept(open_app, page):
    app = open_app()
    button(page, "Settings").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Search engine").select_option("SearXNG")
    dialog.get_by_label("Region").select_option("Germany")
    dialog.get_by_role("checkbox", name="Web").uncheck()
    dialog.get_by_label("Custom instructions").fill("Be brief.\n</textarea>")
    button(dialog, "Save").click()
    expect(dialog.get_by_role("alert")).to_contain_text("SearXNG needs its server's address")
    dialog.get_by_label("SearXNG address").fill("http://localhost:8888")
    button(dialog, "Save").click()

    expect(switch(page, "Web")).not_to_be_checked()
    saved = app.assistant.store.settings()
    assert (saved.search_engine, saved.searxng_url, saved.region) == ("searxng", "http://localhost:8888", "de-de")
    button(page, "Settings").click()
    expect(dialog.get_by_label("Custom instructions")).to_have_value("Be brief.\n</textarea>")


def test_a_first_start_shows_progress_and_a_failure_can_be_retried(open_app, page, home):
    steps, failures = threading.Semaphore(0), [ModelError("The network is down.")]

    def load(reference, report):
        report(Progress("Downloading the model", 0.4))
        steps.acquire(timeout=60)
        if failures:
            raise failures.pop()
        return scripted_model("small")

    assistant = Assistant(home, loader=load)
    assistant.start()
    open_app(assistant=assistant)
    expect(page.get_by_role("progressbar", name="Downloading the model")).to_have_attribute("value", "0.4")
    steps.release()
    expect(page.get_by_text("The network is down.")).to_be_visible()
    button(page, "Try again").click()
    reply = send(page, "Hello")
    expect(reply.get_by_role("status")).to_contain_text("Waiting")
    steps.release()
    expect(finished(reply)).to_contain_text("Hello to you.")
    expect(page.get_by_role("progressbar")).to_have_count(0)


def test_trying_the_model_of_one_run_again_does_not_make_it_the_saved_choice(home):
    with closing(Assistant(home, "small", loader=lambda reference, report: scripted_model(reference))) as assistant:
        SettingsDialog(assistant).retry_model()
        reply = assistant.ask(assistant.new_conversation(), "Hello").result()
        assert (reply.model, assistant.store.settings().model) == ("small", None)


def test_models_are_downloaded_chosen_and_removed(open_app, page, home, monkeypatch):
    name, may_finish = "smollm2-135m", threading.Event()

    def download(name, report):
        report(Progress("Downloading", 0.5))
        may_finish.wait(60)
        CHAT_MODELS[name].path.parent.mkdir(parents=True)
        CHAT_MODELS[name].path.write_bytes(b"0" * 3000)

    def load(reference, report):
        if reference == "/missing.gguf":
            raise ModelError("There is no file /missing.gguf.")
        return scripted_model(reference or "first")

    monkeypatch.setattr("models.inventory.download_model", download)
    assistant = Assistant(home, loader=load)
    assistant.start()
    open_app(assistant=assistant)
    button(page, "Settings").click()
    dialog = page.get_by_role("dialog")
    row = dialog.get_by_role("list", name="Models").get_by_role("listitem").filter(has_text=name)
    expect(row).to_contain_text("145 MB to download")
    button(row, f"Download {name}").click()
    expect(dialog.get_by_role("progressbar", name="Downloading")).to_have_attribute("value", "0.5")
    may_finish.set()
    expect(row).to_contain_text("3 kB on disk")
    button(row, f"Use {name}").click()
    expect(row).to_contain_text("In use")
    expect(button(row, f"Remove {name}")).to_have_count(0)

    dialog.get_by_label("GGUF file").fill("/missing.gguf")
    button(dialog, "Load").click()
    expect(dialog.get_by_text("There is no file /missing.gguf.")).to_be_visible()
    assert assistant.store.settings().model == name
    dialog.get_by_label("GGUF file").fill("/mine.gguf")
    button(dialog, "Load").click()
    button(row, f"Remove {name}").click()
    button(dialog, "Remove").click()
    expect(row).to_contain_text("to download")
    assert not CHAT_MODELS[name].path.exists()
    assert assistant.store.settings().model == "/mine.gguf"


def test_the_translation_model_is_offered_and_downloaded_only_on_consent(open_app, page, monkeypatch):
    asked_for = []

    def download(name, report):
        asked_for.append(name)
        raise ModelError("The network is down.")

    monkeypatch.setattr("models.inventory.download_model", download)
    open_app({"Swahili": "[Translator(Where is the station? to Swahili) -> I cannot."})
    offer = button(ask(page, "Say 'Where is the station?' in Swahili"), "Download M2M100-418M")
    expect(offer).to_be_visible()
    assert asked_for == []
    offer.click()
    expect(page.get_by_role("dialog").get_by_text("The network is down.")).to_be_visible()
    assert asked_for == ["m2m100"]
