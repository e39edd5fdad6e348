"""The viewer as a WSGI application: its guards and its error pages."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException

from structdb.errors import NotFound, StoreBusy, StoreError, StructdbError
from structdb.web import context
from structdb.web.address import answers_to, is_loopback
from structdb.web.context import in_page_words, render
from structdb.web.pages import console, document, library, runs

if TYPE_CHECKING:
    from structdb import Model, Store

_HEADERS = {
    # Should any text ever reach a page unescaped, the browser will still not run it.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_RETRY_SECONDS = 3


def create_app(store: Store, host: str, model: Model | None = None) -> Flask:
    """`host` is the address that the server is bound to. Only on loopback is there a SQL console."""
    app = Flask("structdb.web")
    app.config.update(STORE=store, MODEL=model, LOOPBACK=is_loopback(host))
    for module in (library, document, runs, console):
        app.register_blueprint(module.pages)
    app.register_error_handler(StructdbError, _explain)
    app.register_error_handler(HTTPException, _explain_http)

    @app.before_request
    def check_host() -> Response | None:
        if answers_to(request.headers.get("Host", ""), host):
            return None
        message = "The viewer does not answer to this name. Use the address that `structdb serve` printed.\n"
        return Response(message, 400, mimetype="text/plain")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return app


def _explain(error: StructdbError) -> Response:
    if isinstance(error, StoreBusy):
        message = "Another command is using it, such as a load. This page tries again every few seconds."
        page = render("error.html", heading="The store is busy", message=message, retry=_RETRY_SECONDS)
        return Response(page, 503, {"Retry-After": str(_RETRY_SECONDS)})
    if isinstance(error, NotFound) and context.store().database.is_missing:
        return Response(render("empty.html", message=str(error)), 404)
    heading, status = "That did not work", 400
    if isinstance(error, NotFound):
        heading, status = "Not found", 404
    elif isinstance(error, StoreError):
        heading, status = "The store cannot be read", 503
    return Response(render("error.html", heading=heading, message=in_page_words(error)), status)


def _explain_http(error: HTTPException) -> Response:
    messages: dict[int | None, str] = {
        404: "There is no page at this address.",
        500: "This is a fault in structdb. The terminal that runs the viewer has the details.",
    }
    page = render("error.html", heading=error.name, message=messages.get(error.code, error.description))
    return Response(page, error.code, error.get_headers())
