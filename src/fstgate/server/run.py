"""Listens, logs, and shuts down cleanly."""

import json
import logging
import signal
import socket
from collections.abc import Callable
from datetime import UTC, datetime

import uvicorn

from fstgate.errors import SetupError
from fstgate.project.translator import Translator
from fstgate.server.app import create_app
from fstgate.server.guard import is_loopback
from fstgate.server.service import Policy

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


def serve(translator: Translator, host: str, port: int, policy: Policy) -> None:
    """Returns after SIGINT or SIGTERM. Port 0 takes any free one, which the log then gives."""
    _check_exposure(translator, host, policy)
    app = create_app(translator, policy)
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
    server.stop_work = app.state.jobs.stop
    # uvicorn raises the signal again once it has stopped, which would skip the caller's clean-up.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    with _listen(host, port) as listener:
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        log.info("listening", extra={"facts": {"url": url, "review": f"{url}/review"}})
        server.run([listener])
    log.info("stopped")


def _check_exposure(translator: Translator, host: str, policy: Policy) -> None:
    if policy.token is not None and not (policy.token.isascii() and policy.token.isprintable()):
        raise SetupError("The token must be printable ASCII, since it travels in a header.")
    if is_loopback(host):
        return
    if policy.token is None:
        raise SetupError(
            f"Other machines can reach {host or 'that address'}, so it needs a token. "
            "Set FSTGATE_TOKEN, or pass --token."
        )
    if (private := translator.workspace().local_only()) and not policy.holders_agreed_by:
        raise SetupError(
            f"{', '.join(private)} must stay on this machine, and translations may repeat it. "
            "If its holders agree to serving it, say who did with --holders-agreed-by."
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
