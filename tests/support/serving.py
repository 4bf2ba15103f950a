"""A web server on the loopback address, for the tests of downloads."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def whole(handler, content, length=True):
    """Sends the content with its true length, with another, or with None without one."""
    handler.send_response(200)
    if length:
        handler.send_header("Content-Length", str(len(content) if length is True else length))
    handler.end_headers()
    handler.wfile.write(content)


@contextmanager
def serving(respond, monkeypatch):
    """`respond` is given each request's handler. The server has its `url`, and a `send` for a test to replace."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            with suppress(ConnectionError):
                respond(self)

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.send, server.url = whole, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
