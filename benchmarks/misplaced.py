"""How many answers under the wrong source are released, and what asking again costs."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polib

from benchmarks.timing import module, shared
from fstgate import Translator
from fstgate.messages.placeholders import mask
from fstgate.messages.sentences import split
from tests.standin import MISPLACED, StandIn, always, misplacing

Pairs = dict[str, str]

_DJANGO_LANGUAGES = ("es", "is", "eu", "ka")


def run() -> Iterator[str]:
    cree = {"analyzer": shared("data/crk/crk-strict-analyzer.hfstol")}
    textbook = _recorded("drafts.jsonl")
    yield from _measure("textbook", textbook, cree)
    yield from _measure("textbook in batches of 5", textbook, cree | {"batch_size": 5})
    yield from _measure("app strings", _recorded("ui-drafts.jsonl"), cree)
    for code in _DJANGO_LANGUAGES:
        yield from _measure(f"Django in {code}", _django(code), {"analyzer": "none"})


def _swap(texts: list[str]) -> list[str]:
    at = max(len(texts) // 2 - 1, 0)
    return [*texts[:at], *texts[at : at + 2][::-1], *texts[at + 2 :]]


def _recorded(name: str) -> Pairs:
    rows = map(json.loads, shared(f"data/crk/{name}").read_text(encoding="utf-8").splitlines())
    return {row["source"]: row["draft"] for row in rows}


def _django(code: str) -> Pairs:
    folder = Path(module("django").__path__[0], "contrib/admin/locale", code)
    entries = polib.pofile(str(folder / "LC_MESSAGES/django.po"))
    return {entry.msgid: entry.msgstr for entry in entries if entry.msgstr}


def _measure(name: str, pairs: Pairs, options: dict[str, Any]) -> Iterator[str]:
    sources = [one for one in pairs if len(split(one, "en")) == 1 and one == one.strip()]
    answers = {mask(one).text: mask(pairs[one]).text for one in sources}
    with StandIn(lambda item: answers.get(item["source"], "")) as server:

        def translate() -> list[str | None]:
            server.requests.clear()
            with Translator(model="m", base_url=server.url, cache=False, **options) as translator:
                results = translator.translate(sources)
            return [one.text if one.status == "valid" else None for one in results]

        right = translate()
        mending = sum('\\"draft\\":' in json.dumps(one, default=str) for one in server.requests)
        yield (
            f"{name}: {len(sources)} sentences take a sound model {len(server.requests)} "
            f"requests, of which {mending} are to mend drafts"
        )

        def report(fault: str) -> str:
            wrong = sum(
                text not in (None, own) for text, own in zip(translate(), right, strict=True)
            )
            return f"{name}, {fault}: {wrong} released wrongly, {len(server.requests)} requests"

        for fault, spoil in (MISPLACED | {"swaps two": misplacing(_swap)}).items():
            server.fault = always(spoil)
            yield report(fault)
        server.fault, server.answer = None, lambda item: "niwâpamâw atim."
        yield report("one answer for all")
