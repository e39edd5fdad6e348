"""A polite HTTP client: one request at a time, with pauses, retries and a size limit."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Self, TypeVar

import httpx

from structdb.errors import StructdbError, UsageError
from structdb.loaders.unpacking import MAX_BYTES, MB
from structdb.version import __version__

ATTEMPTS = 5
LONGEST_WAIT = 900  # seconds of Retry-After that are sat out
_MOST_REDIRECTS = 20
_TIMEOUT = httpx.Timeout(120, connect=15)

T = TypeVar("T")
Query = Mapping[str, str | int | list[str]]


class FetchError(StructdbError):
    """One download failed; others may succeed."""


class Absent(FetchError):
    """The service has no such document."""


class Unavailable(FetchError):
    """The service did not give a whole answer, and might later."""


class Unreachable(Unavailable):
    """No connection could be made, so the run ends."""


class Forbidden(FetchError):
    """The service refuses this document, or has locked the address out."""


class TurnedAway(FetchError):
    """The service does not want more requests now, so the run ends."""


_FAILURES: dict[int, type[FetchError]] = {
    **dict.fromkeys((401, 403), Forbidden),
    **dict.fromkeys((404, 406, 410), Absent),
    **dict.fromkeys((408, 429, 500, 502, 503, 504), Unavailable),
}


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    url: str  # after any redirects
    headers: Mapping[str, str]
    body: bytes


def address(given: str | None, variable: str) -> str | None:
    """A service's URL from its argument, else its environment variable."""
    url = given or os.environ.get(variable)
    if not url:
        return None
    with suppress(httpx.InvalidURL):
        parsed = httpx.URL(url)
        if parsed.scheme in ("http", "https") and parsed.host:
            return url.rstrip("/")
    raise UsageError(f"{url!r} is not an http:// or https:// address. Correct the option or ${variable}.")


class Client:
    """Talks to one service, leaving `delay` seconds between an answer and the next request."""

    def __init__(self, delay: float) -> None:
        if not 0 <= delay <= LONGEST_WAIT:
            raise UsageError(f"The delay must be between 0 and {LONGEST_WAIT} seconds, not {delay}.")
        self._delay = delay
        self._not_before = 0.0
        self._http = httpx.Client(headers={"User-Agent": f"structdb/{__version__}"}, timeout=_TIMEOUT)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._http.close()

    def get(
        self,
        url: str,
        parse: Callable[[Reply], T],
        *,
        params: Query | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> T:
        """The parsed 200 or 300 reply. `parse` raises Unavailable to have a cut answer sent again."""
        for attempt in range(1, ATTEMPTS + 1):
            time.sleep(max(0, self._not_before - time.monotonic()))
            try:
                return parse(self._request(url, params, headers))
            except Unavailable as error:
                cause = error
                backoff = min(self._delay, 1) * 2 ** (attempt - 1)
                self._not_before = max(self._not_before, time.monotonic() + backoff)
        raise type(cause)(f"{cause}, after {ATTEMPTS} attempts")

    def _request(self, url: str, params: Query | None, headers: Mapping[str, str] | None) -> Reply:
        try:
            request = self._http.build_request("GET", url, params=params, headers=headers)
            with closing(self._follow(request)) as response:
                reply = Reply(response.status_code, str(response.url), response.headers, _body(response))
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise Unreachable(f"cannot connect to {httpx.URL(url).host} ({error})") from None
        except (httpx.TransportError, httpx.DecodingError) as error:
            raise Unavailable(f"no whole answer from {httpx.URL(url).host} ({error})") from None
        except (httpx.TooManyRedirects, httpx.InvalidURL) as error:
            raise FetchError(f"the redirects lead nowhere ({error})") from None
        failure = _FAILURES.get(reply.status, FetchError)
        wait = _retry_after(reply) if failure is Unavailable else 0
        self._not_before = time.monotonic() + max(self._delay, wait)
        status = f"HTTP {reply.status} {response.reason_phrase}".strip()
        if wait > LONGEST_WAIT:
            raise TurnedAway(f"the service asks to wait {wait / 60:.0f} minutes ({status})")
        if "x-amzn-waf-action" in reply.headers or (
            len(reply.body) < 10_000 and b"awswaf" in reply.body.lower()
        ):
            raise TurnedAway("the service answers with a bot challenge, which only a browser can pass")
        if reply.status in (200, 300):
            return reply
        raise failure(status)

    def _follow(self, request: httpx.Request) -> httpx.Response:
        """The answer at the end of any redirects, which never leave HTTPS: Cellar's own name http://."""
        for _ in range(_MOST_REDIRECTS):
            response = self._http.send(request, stream=True)
            if response.next_request is None:
                return response
            response.close()
            secure, request = request.url.scheme == "https", response.next_request
            if secure and request.url.scheme == "http":
                request.url = request.url.copy_with(scheme="https")
        raise httpx.TooManyRedirects(f"more than {_MOST_REDIRECTS}")


def _body(response: httpx.Response) -> bytes:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > MAX_BYTES:
            raise FetchError(f"larger than the limit of {MAX_BYTES // MB} MB for one document")
    return bytes(body)


def _retry_after(reply: Reply) -> float:
    """Seconds, whether the header gives a number or a date."""
    value = reply.headers.get("retry-after", "").strip()
    if value.isdecimal():
        return float(value)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return 0
