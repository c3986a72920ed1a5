"""How long a speaker waits for the next card in a project of 10,000 strings."""

import gc
import random
import statistics
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate, islice
from typing import Any

from starlette.testclient import TestClient

from benchmarks.speaker import django
from benchmarks.timing import shared
from fstgate.facts.drafts import Stored
from fstgate.pipeline.result import Draft, Source
from fstgate.review.terms import waiting
from fstgate.server.app import create_app
from fstgate.server.service import Policy
from fstgate.server.site import Site

STRINGS = 10_000
ANSWERS = 40
READING_SECONDS = 1.0
OF_A_KIND = 20


def run() -> Iterator[str]:
    analyzer = shared("data/crk/crk-strict-analyzer.hfstol")
    # The model is only named, so that nothing stands in for it. It is never asked.
    given = {"analyzer": analyzer, "model": "m", "base_url": "http://127.0.0.1:1"}
    with closing(Site(given, None, Policy(), exposed=False)) as site:
        words = _fill(site)
        http = TestClient(create_app(site), "http://localhost/review/api/")

        def ask(key: str = "") -> Any:
            return http.post("question", json={"visitor": "one", "key": key}).json()["card"]

        gc.set_threshold(50_000)  # as `serve` does
        start = time.process_time()
        card = ask()
        yield f"the first card after a start: {time.process_time() - start:.1f} s of CPU"
        waits: dict[str, list[float]] = {}
        queue = site.translator.queue
        named = [f"word:{one.key}" for one in queue.words()[:OF_A_KIND]]
        sources = [item.source.text for item in queue.items()]
        named += [f"term:{one.source}" for one in islice(waiting(queue.facts, sources), OF_A_KIND)]
        http.get("documents")  # waits for the work that follows a start
        for number, key in enumerate([""] * ANSWERS + named):
            card = ask(key) if key else card
            if card["kind"] == "word":  # as the page does, while the speaker reads
                http.get("likes", params={"word": card["roman"]})
            time.sleep(READING_SECONDS)
            texts = card["start"] if card["kind"] == "word" else [" ".join(words[number::90][:2])]
            own = {name: card[name] for name in ("key", "seen", "base")}
            answer = own | {"texts": texts, "reviewer": "A", "vouch": True}
            if card["kind"] == "sentence":
                answer["texts"] = [f"{texts[0]} {card['start'][0]}"]
            kind, start = card["kind"], time.process_time()
            reply = http.post("answer", json=answer)
            assert reply.is_success, reply.text
            card = ask()
            waits.setdefault(kind, []).append((time.process_time() - start) * 1000)
        for kind, own_waits in waits.items():
            yield (
                f"from a {kind}'s answer to the next card, {len(own_waits)} times: median "
                f"{statistics.median(own_waits):.0f} ms of CPU, at most {max(own_waits):.0f}"
            )


def _fill(site: Site) -> list[str]:
    """Sources are spliced from Django's. Drafts are Cree words by Zipf's law, 1 in 25 unknown."""
    chance, facts = random.Random(1), site.translator.workspace().facts
    english = [one.split() for one in django("es", "conf", "contrib/admin") if one.isascii()]
    english = [[word for word in one if word.isalpha()] for one in english]
    listed = shared("data/crk/words.txt").read_text(encoding="utf-8").split()
    known = chance.sample([word for word in listed if word.replace("-", "").isalpha()], 5000)
    words = [word + "sk" * (rank % 25 == 24) for rank, word in enumerate(known)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    drafts = {}
    for number in range(STRINGS):
        source = [*chance.choice(english)[:6], *chance.choice(english)[-3:], str(number)]
        draft = [*chance.choices(words, cum_weights=weights, k=5), str(number)]
        drafts[Source(" ".join(source))] = Stored(Draft(" ".join(draft), "m"))
    with facts.lock:
        facts.strings.ask(drafts, local_only=False)
        facts.drafts.put(drafts.items())
    return known
