"""Serving the viewer."""

from __future__ import annotations

import logging
import socket
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING

import waitress

from structdb.errors import Note, StructdbError
from structdb.web.app import create_app

if TYPE_CHECKING:
    from structdb import Store


def serve(store: Store, host: str, port: int, on_ready: Callable[[str], None]) -> None:
    """Answer until interrupted. `on_ready` is given the URL; port 0 takes any free one."""
    app = create_app(store, host)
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
    on_ready(f"http://{shown}:{listener.getsockname()[1]}/")
    server.run()
