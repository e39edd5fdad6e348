"""Which addresses and names the viewer answers to."""

import ipaddress
import socket
from urllib.parse import urlsplit


def _as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _as_address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def answers_to(header: str, bound: str) -> bool:
    """Refusing unknown names stops a web page that points its own name at this machine."""
    try:
        host = urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return False
    if is_loopback(host) or is_loopback(bound):
        return is_loopback(host)
    return bool(_as_address(host)) or host in (bound.lower(), socket.gethostname().lower())
