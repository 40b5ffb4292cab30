"""The Gradio app: one HTML component, whose server functions are the page's actions."""

from pathlib import Path

import gradio as gr
from fastapi import FastAPI, Request, Response
from fastapi.responses import PlainTextResponse
from fastapi.staticfiles import StaticFiles

from assistant.export.markup import code_css
from assistant.library import MAX_FILE_BYTES
from assistant.service import Assistant
from models.errors import FootnoteError
from ui.app.chat import Chat
from ui.app.conversations import Conversations
from ui.app.guard import Guard
from ui.app.library import UPLOAD_SUFFIXES, LibraryDialog
from ui.app.rendering import macros
from ui.app.settings import SettingsDialog
from ui.app.transfers import transfer_routes
from ui.app.updates import server_function

STATIC = Path(__file__).parent / "static"
_FORM_BYTES = 1_000_000  # what a request may hold beside its files


def create_app(assistant: Assistant, *, host: str, password: str | None = None) -> FastAPI:
    conversations = Conversations(assistant)
    parts = conversations, Chat(assistant, conversations), SettingsDialog(assistant), LibraryDialog(assistant)
    functions = {action.__name__: server_function(action) for part in parts for action in part.actions}

    with gr.Blocks(title="Footnote", analytics_enabled=False) as blocks:
        gr.HTML(
            str(macros("page").page(MAX_FILE_BYTES, UPLOAD_SUFFIXES)),
            js_on_load="import(location.origin + '/page/page.js').then((page) => page.start(server))",
            server_functions=list(functions.values()),
            apply_default_css=False,
        )
    # Server functions bypass Gradio's queue, which would otherwise wake every millisecond to find nothing.
    blocks._queue.sleep_when_free = blocks._queue.progress_update_sleep_when_free = 60

    app = FastAPI(openapi_url=None, exception_handlers={FootnoteError: _refuse})
    app.add_middleware(Guard, host=host, password=password, max_request_bytes=MAX_FILE_BYTES + _FORM_BYTES)
    app.include_router(transfer_routes(assistant, functions))
    app.mount("/page", StaticFiles(directory=STATIC))
    return gr.mount_gradio_app(
        app,
        blocks,
        path="/",
        theme=_theme(),
        favicon_path=str(STATIC / "icon.svg"),
        footer_links=[],
        run_history=False,
        enable_monitoring=False,
        ssr_mode=False,
        mcp_server=False,
        show_error=False,
    )


def _theme() -> gr.themes.Base:
    """Gradio waits for its theme before it shows anything, so our style sheets travel in it."""
    theme = gr.themes.Base(font=["system-ui"], font_mono=["monospace"])
    theme.set(body_background_fill="#fdfcfa", body_background_fill_dark="#1a1b1c")
    sheets = [(STATIC / f"{name}.css").read_text("utf-8") for name in ("base", "layout", "messages", "dialogs")]
    colours = code_css("body:not(.dark) #footnote"), code_css(".dark #footnote", dark=True)
    theme.custom_css = "\n".join([*sheets, *colours])
    return theme


async def _refuse(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 404)
