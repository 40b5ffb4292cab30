"""Start the app and open it in the browser."""

import argparse
import errno
import gc
import os
import signal
import socket
import threading
import webbrowser
from contextlib import closing, suppress

from assistant.settings import home_folder
from models.errors import FootnoteError
from ui.app.guard import is_loopback

USUAL_PORTS = range(7860, 7960)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help=f"the port (default: the first free one from {USUAL_PORTS[0]})")
    parser.add_argument("--host", default="127.0.0.1", help="the address; beyond loopback, set FOOTNOTE_PASSWORD")
    parser.add_argument("--no-browser", action="store_true", help="do not open the browser")
    parser.add_argument("--model", help="a catalog name, a GGUF file, a Hugging Face reference, or a training run")


def run(args: argparse.Namespace) -> int:
    password = os.environ.get("FOOTNOTE_PASSWORD")
    if not is_loopback(args.host) and not password:
        raise FootnoteError(f"Listening on {args.host!r} lets other computers in. Set FOOTNOTE_PASSWORD first.")
    listener = _listen(args.host, args.port)

    # The slow imports come after the checks. They make only long-lived objects, so collecting would be wasted time.
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    gc.disable()
    import uvicorn

    from assistant.service import Assistant
    from ui.app.page import create_app

    gc.freeze()
    gc.enable()

    with listener, closing(Assistant(home_folder(), args.model)) as assistant:
        app = create_app(assistant, host=args.host, password=password)
        config = uvicorn.Config(app, log_level="warning", ws="none", proxy_headers=False, timeout_graceful_shutdown=3)
        url = _url(listener)
        print(f"Footnote is at {url} (Ctrl-C stops it)", flush=True)
        assistant.start()
        if not args.no_browser:
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it too closes the assistant
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
    return 0


def _listen(host: str, port: int | None) -> socket.socket:
    """A request that comes early waits in this socket until the app is up."""
    if port is not None and not 0 <= port <= 65535:
        raise FootnoteError(f"There is no port {port}: ports go up to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in [*USUAL_PORTS, 0] if port is None else [port]:
        try:
            return socket.create_server((host, candidate), family=family)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise FootnoteError(f"Cannot listen on {host}, port {candidate}: {error.strerror}") from error
    raise FootnoteError(f"Port {port} is in use. Choose another with --port, or leave it out to take a free one.")


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
