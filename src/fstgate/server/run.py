"""Listens, logs, and shuts down cleanly."""

import json
import logging
import signal
import socket
from collections.abc import Callable
from datetime import UTC, datetime

import uvicorn

from fstgate.errors import SetupError
from fstgate.server.app import create_app
from fstgate.server.guard import is_loopback
from fstgate.server.site import Site

log = logging.getLogger("fstgate.server")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **getattr(record, "facts", {}),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line)


class _Server(uvicorn.Server):
    stop_work: Callable[[], None]

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # uvicorn waits for open requests first, so they must be told to answer.
        self.stop_work()
        await super().shutdown(sockets)


def serve(
    site: Site,
    host: str,
    port: int,
    speaker_token: str | None,
    on_listening: Callable[[str], object],
) -> None:
    """Returns after SIGINT or SIGTERM. Port 0 takes any free one, which the log then gives."""
    app = create_app(site, speaker_token)
    # A proxy's headers are not believed, and the guard writes the log.
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=5,
    )
    server = _Server(config)
    server.stop_work = app.state.stop_work
    # uvicorn raises the signal again once it has stopped, which would skip the caller's clean-up.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    with _listen(host, port) as listener:
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        log.info("listening", extra={"facts": {"url": url, "review": f"{url}/review"}})
        on_listening(url)
        server.run([listener])
    log.info("stopped")


def check_access(host: str, token: str | None, speaker_token: str | None) -> None:
    if not all(one.isascii() and one.isprintable() for one in (token, speaker_token) if one):
        raise SetupError("The token must be printable ASCII, since it travels in a header.")
    if speaker_token and token in (None, speaker_token):
        raise SetupError("A speaker's token limits nothing unless there is another --token too.")
    if token is None and not is_loopback(host):
        raise SetupError(
            f"Other machines can reach {host or 'that address'}, so it needs a token. "
            "Set FSTGATE_TOKEN, or pass --token."
        )


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise SetupError(
            f"Cannot listen on {host}, port {port} ({error}). Choose another --host or --port."
        ) from None
    # Connections inherit this. Without it, each reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
