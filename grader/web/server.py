"""Serves the review to one teacher, on their own computer."""

import logging
import secrets
import signal
import socket
from collections.abc import Callable
from functools import partial

from flask import Blueprint, Flask, Response, abort, request
from waitress.server import create_server

from grader.model.errors import GraderError
from grader.results.folder import ResultsFolder
from grader.results.reviewing.review import Selection
from grader.web.forms import Forms
from grader.web.pages import Pages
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


def _routes(sitting: Sitting) -> Blueprint:
    pages, forms, blueprint = Pages(sitting), Forms(sitting), Blueprint("review", __name__)
    post = partial(blueprint.add_url_rule, methods=["POST"])
    blueprint.add_url_rule("/", view_func=pages.queue)
    blueprint.add_url_rule("/class", view_func=pages.everyone)
    blueprint.add_url_rule("/questions", view_func=pages.questions)
    blueprint.add_url_rule("/history", view_func=pages.history)
    blueprint.add_url_rule("/case/<id>", view_func=pages.case)
    blueprint.add_url_rule("/student/<key>", view_func=pages.student)
    blueprint.add_url_rule("/files/<path:name>", view_func=pages.file)
    post("/case/<id>", view_func=forms.decide_case)
    post("/student/<key>", view_func=forms.override)
    post("/attempt/<key>", view_func=forms.count_attempt)
    post("/check/<id>", view_func=forms.settle)
    post("/questions", view_func=forms.answer)
    post("/point", view_func=forms.withdraw_point)
    post("/undo", view_func=forms.undo)
    blueprint.register_error_handler(GraderError, pages.refusal)
    return blueprint


def _application(sitting: Sitting, token: str, port: int) -> Flask:
    app = Flask(__name__, static_url_path=f"/{token}/static")
    app.config["MAX_FORM_PARTS"] = app.config["MAX_FORM_MEMORY_SIZE"] = None
    app.register_blueprint(_routes(sitting), url_prefix=f"/{token}")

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
