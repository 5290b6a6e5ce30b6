"""Listening, and stopping without losing a request."""

from __future__ import annotations

import logging
import math
import re
import signal
import socket

import uvicorn

from rebut.errors import InputError
from rebut.server.app import application
from rebut.server.guard import is_loopback
from rebut.server.service import Service

_log = logging.getLogger("rebut.server")


def require_token(host: str, token: str | None) -> None:
    if token and not re.fullmatch(r"[!-~]+", token):
        raise InputError("the token goes in a header, so it must be ASCII with no spaces")
    if not token and not is_loopback(host):
        raise InputError(f"{host!r} can be reached from other machines, so it needs a token: set REBUT_TOKEN")


def reserve(host: str, port: int) -> socket.socket:
    """Taken before the models load, so that a port in use is reported at once."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    try:
        # On Windows, SO_REUSEADDR would let a second server take a port that is in use.
        listener.setsockopt(socket.SOL_SOCKET, getattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_REUSEADDR), 1)
        listener.bind((host.strip("[]"), port))
    except OSError as error:
        listener.close()
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    return listener


def log_to_stderr() -> None:
    """Only the server's own lines: a library's warning may quote a user's document."""
    logging.getLogger().addHandler(logging.NullHandler())
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    for name, level in (("rebut.server", logging.INFO), ("uvicorn", logging.WARNING)):
        logging.getLogger(name).addHandler(handler)
        logging.getLogger(name).setLevel(level)


def web_server(service: Service) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            application(service),
            log_config=None,
            access_log=False,  # it would print the path and query that a client chose
            server_header=False,
            ws="none",
            lifespan="off",
            timeout_graceful_shutdown=math.ceil(2 * service.limits.deadline),  # for the body, then the work
        )
    )


def run(service: Service, listener: socket.socket) -> None:
    """Serve until SIGTERM or Ctrl-C, and then finish what is in flight."""
    server = web_server(service)
    # Uvicorn raises the signal again once it has stopped, which would otherwise count as a failure.
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: setattr(server, "should_exit", True))
    listener.listen()
    host, port = listener.getsockname()[:2]
    _log.info("Rebut is at http://%s:%d", f"[{host}]" if ":" in host else host, port)
    with service.library.shelf.watching():
        server.run([listener])
