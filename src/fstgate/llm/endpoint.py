"""Where requests go, which key may go with them, and keeping that key out of everything else."""

import base64
import ipaddress
import re
from collections.abc import Mapping
from typing import Literal
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlsplit

from fstgate.errors import SetupError

Dialect = Literal["openrouter", "openai", "ollama"]

OPENROUTER_URL = "https://openrouter.ai/api/v1"
KEY_VARIABLE = "FSTGATE_API_KEY"
_OLLAMA_PORT = 11434
# Local servers take any word as a key ("x", "ollama"), and such a word may be part of an answer.
_SHORTEST_SECRET = 8


def api_key_for(
    base_url: str | None, environ: Mapping[str, str], variable: str = KEY_VARIABLE
) -> str | None:
    """OPENROUTER_API_KEY for OpenRouter alone; `variable` for any endpoint named by URL."""
    names = [variable] if base_url else []
    if _is_openrouter(_split(base_url)):
        names.insert(0, "OPENROUTER_API_KEY")
    return next((key for name in names if (key := environ.get(name, "").strip())), None)


class Endpoint:
    """A checked base URL and its credentials. `shown` is the URL without them."""

    def __init__(self, base_url: str | None, api_key: str | None) -> None:
        url = _split(base_url)
        key = (api_key or "").strip()
        if not re.fullmatch("[!-~]*", key):
            raise SetupError(
                "The API key has a space, a line break or a character outside ASCII in it. "
                "Copy it again."
            )
        path = re.sub(r"(/chat/completions|/api/chat)$", "", url.path.rstrip("/"))
        self.scheme, self.host = url.scheme, url.netloc.rpartition("@")[2].lower()
        self.shown = f"{self.scheme}://{self.host}{path}"
        self.loopback = _is_loopback(url.hostname or "")
        self.is_openrouter = _is_openrouter(url)
        self.dialect: Dialect = "openrouter" if self.is_openrouter else "openai"
        if url.port == _OLLAMA_PORT:
            self.dialect = "ollama"
        self._query = f"?{url.query}" if url.query else ""

        user, password = unquote(url.username or ""), unquote(url.password or "")
        login = base64.b64encode(f"{user}:{password}".encode()).decode() if user or password else ""
        self.authorization = f"Basic {login}" if login else f"Bearer {key}" if key else None
        secrets = {key, login, password or user}
        secrets |= {v for name, v in parse_qsl(url.query) if "version" not in name.lower()}
        self.has_secret = any(secrets)
        self._secrets = [(len(s), _spellings(s)) for s in sorted(secrets, key=len, reverse=True)]

    def url(self, dialect: Dialect) -> str:
        if dialect == "ollama":
            return f"{re.sub('/(v1|api)$', '', self.shown)}/api/chat{self._query}"
        return f"{self.shown}/chat/completions{self._query}"

    def models(self, dialect: Dialect) -> str:
        """Where a person finds the names of its models."""
        lists = {"openrouter": "https://openrouter.ai/models", "ollama": "`ollama list`"}
        return lists.get(dialect, f"{self.shown}/models")

    def redact(self, text: str, shortest: int = _SHORTEST_SECRET) -> str:
        """`text` without any secret that the server echoed."""
        for length, pattern in self._secrets:
            if length >= shortest:
                text = re.sub(pattern, "[secret]", text)
        return text

    def quote(self, said: str) -> str:
        """A server's words as one short line that is safe to show."""
        said = self.redact(said, shortest=3)[:2000]
        return " ".join("".join(c if c.isprintable() else " " for c in said).split())[:300]


def _split(base_url: str | None) -> SplitResult:
    try:
        # An empty URL is a slip, and no reason to send the text to OpenRouter.
        url = urlsplit(OPENROUTER_URL if base_url is None else base_url.strip())
        usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
        plain = url.geturl().isprintable() and not re.search(r"[\s\\]", url.netloc)
        # An "@" past the host is a password with "/", "?" or "#" in it, read as something else.
        if usable and plain and "@" not in url.path + url.query + url.fragment:
            return url
    except ValueError:
        pass
    # The URL is not repeated, as it may hold a password.
    raise SetupError("The base URL is not usable. It should look like http://localhost:8000/v1.")


def _is_openrouter(url: SplitResult) -> bool:
    return url.scheme == "https" and f".{url.hostname}".endswith(".openrouter.ai")


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.removesuffix(".") == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    # Servers print 0.0.0.0 as their address, and a connection to it stays on this machine.
    return address.is_loopback or address.is_unspecified


def _spellings(secret: str) -> str:
    """A pattern for `secret`, also as JSON or a URL would escape it."""
    return "".join(
        rf"(?:\\?{re.escape(c)}|(?i:\\u{ord(c):04x})|{re.escape(quote(c, safe=''))})"
        if not c.isalnum()
        else rf"(?:{c}|(?i:\\u{ord(c):04x}))"
        for c in secret
    )
