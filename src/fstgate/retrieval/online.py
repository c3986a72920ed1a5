"""Looks words up at a morphodict site such as itwêwina: politely, and each word once."""

import json
import logging
import threading
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from fstgate.errors import SetupError
from fstgate.language.orthography import nfc
from fstgate.llm import Answers
from fstgate.llm.endpoint import Endpoint
from fstgate.retrieval.entry import Entry

log = logging.getLogger("fstgate")

# Seconds between requests, to spare a community's server.
PAUSE = 0.25
# How long an answer is waited for.
_SECONDS = 15.0
# The site ranks its results, and later ones seldom mean the word.
_MOST_RESULTS = 20
# Seconds, so that a site that is down does not delay every word.
_REST_AFTER_FAILURE = 300.0


class OnlineDictionary:
    """A site that fails is left alone for a while, and the run goes on without it."""

    def __init__(self, url: str, kept: Answers) -> None:
        from fstgate.llm.transport import Transport

        try:
            endpoint = Endpoint(url, api_key=None)
        except SetupError:
            raise SetupError("--online-dictionary must be a site's address, with http.") from None
        self.site = endpoint.shown.removesuffix("/api/search")
        self._transport, self._kept = Transport(endpoint), kept
        self._lock = threading.Lock()
        self._next_at = self._down_until = 0.0

    def entries(self, word: str, *, fetch: bool = True) -> list[Entry]:
        """Without `fetch`, only what an earlier look-up left in the cache."""
        url = f"{self.site}/api/search/?{urlencode({'query': word})}"
        with self._lock:
            kept = self._kept.get_many([url]).get(url)
            if kept is None and fetch and (kept := self._fetch(url)):
                self._kept.put_many({url: kept})
        return [Entry(*row) for row in json.loads(kept or "[]")]

    def close(self) -> None:
        self._transport.close()

    def _fetch(self, url: str) -> str | None:
        from fstgate.llm.transport import Response

        if time.monotonic() < self._down_until:
            return None
        time.sleep(max(0, self._next_at - time.monotonic()))
        reply = self._transport.get(url, _SECONDS)
        self._next_at = time.monotonic() + PAUSE
        problem = "it did not answer"
        if isinstance(reply, Response):
            problem = f"HTTP {reply.status}, with no search results"
            try:
                results = json.loads(reply.data)["search_results"][:_MOST_RESULTS]
                return json.dumps([row for result in results for row in _senses(result)])
            except (ValueError, KeyError, TypeError, RecursionError):
                pass
        self._down_until = time.monotonic() + _REST_AFTER_FAILURE
        log.warning("Going on without the dictionary at %s: %s.", self.site, problem)
        return None


def _senses(result: Any) -> Iterator[tuple[str, str, str]]:
    """Every field may be missing. The site's machine translations are left out."""
    lemma = _field(result, "lemma_wordform", dict)
    head, definitions = _field(lemma, "text", str), _field(lemma, "definitions", list)
    word_class = _field(lemma, "paradigm", str)
    word_class = word_class or _field(_field(lemma, "linguist_info", dict), "pos", str)
    if not (head and definitions):
        written = _field(result, "wordform_text", str) or head
        word_class = word_class if written == head else ""
        head, definitions = written, _field(result, "definitions", list)
    for definition in definitions:
        meaning = _field(definition, "text", str)
        if head and meaning and not definition.get("is_auto_translation"):
            yield nfc(meaning), nfc(head), word_class


def _field(record: Any, name: str, kind: type) -> Any:
    value = record.get(name) if isinstance(record, dict) else None
    return value if isinstance(value, kind) else kind()
