"""Serves the review to one teacher, on their own computer."""

import logging
import secrets
import signal
import socket
from collections.abc import Callable

from flask import Flask, Response, abort, request
from waitress.server import create_server

from grader.results.folder import ResultsFolder
from grader.results.review import Selection
from grader.web.routes import review_pages
from grader.web.sitting import Sitting

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; script-src 'self'; form-action 'self'; "
        "frame-ancestors 'none'; base-uri 'none'"
    ),
    # The token is in the address.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def serve(
    folder: ResultsFolder,
    chosen: Selection,
    announce: Callable[[str], None],
    tell: Callable[[str], None],
) -> None:
    """Until Ctrl-C. `announce` is given the address, and `tell` anything else worth knowing."""
    token = secrets.token_urlsafe(24)
    sitting = Sitting(folder, chosen, tell)
    logging.getLogger("waitress.queue").disabled = True
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        server = create_server(_application(sitting, token, port), sockets=[listener])
        sitting.publish_soon()
        announce(f"http://127.0.0.1:{port}/{token}/")
        try:
            server.run()
        finally:
            sitting.close()


def _application(sitting: Sitting, token: str, port: int) -> Flask:
    app = Flask(__name__, static_url_path=f"/{token}/static")
    app.config["MAX_FORM_PARTS"] = app.config["MAX_FORM_MEMORY_SIZE"] = None
    app.register_blueprint(review_pages(sitting), url_prefix=f"/{token}")

    @app.before_request
    def refuse_strangers() -> None:
        # Another site can make its own name lead here, and can make a browser post a form.
        is_here = request.host in (f"127.0.0.1:{port}", f"localhost:{port}")
        given = request.path.split("/")[1]
        if not is_here or not secrets.compare_digest(given.encode(), token.encode()):
            abort(403, "Use the whole address that `grader review` printed.")
        is_own_page = request.origin in (None, f"http://{request.host}")
        is_own_page &= request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"
        if request.method == "POST" and not is_own_page:
            abort(403, "Decisions can be made only from the review's own pages.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return app
