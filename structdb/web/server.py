"""Serving the viewer."""

from __future__ import annotations

import logging
import socket
import warnings
from collections.abc import Callable
from itertools import groupby
from threading import Event, Thread
from typing import TYPE_CHECKING

import waitress

from structdb.errors import Note, StructdbError
from structdb.web.app import create_app

if TYPE_CHECKING:
    from structdb import Model, Store


def serve(
    store: Store,
    host: str,
    port: int,
    on_ready: Callable[[str], None],
    on_kept: Callable[[int], None],
    model: Model | None = None,
) -> None:
    """Answer until interrupted. Port 0 takes any free one.

    `on_ready` is given the URL, and `on_kept` the number of documents whose words have been read into memory.
    """
    app = create_app(store, host, model)
    store.methods()  # imports them now, and not in several threads at once
    is_ipv6 = ":" in host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET)
    except (OSError, TypeError) as error:
        raise StructdbError(
            f"Cannot listen on {host}, port {port}: {error}. Try another --port or --host."
        ) from None
    warnings.filterwarnings("ignore", "Only the first", Note)  # the console's page says so
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = waitress.create_server(app, sockets=[listener], ident="structdb", max_request_body_size=2**16)
    shown = socket.gethostname() if host in ("", "0.0.0.0", "::") else f"[{host}]" if is_ipv6 else host
    stop = Event()

    def keep_words() -> None:
        for count, _ in groupby(store.follow_words(stop)):
            if count and not stop.is_set():
                on_kept(count)

    on_ready(f"http://{shown}:{listener.getsockname()[1]}/")
    keeper = Thread(target=keep_words)
    keeper.start()
    try:
        server.run()
    finally:
        stop.set()
        keeper.join()
