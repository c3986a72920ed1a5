"""Simple methods for the pipeline to beat."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from fstgate.asking import Asker, Batch, Question, Route, in_order
from fstgate.evaluation.metrics import loose
from fstgate.gate import Gate
from fstgate.llm import ITEMS_SCHEMA, Answers, Meter, Model, Request, RunStopped
from fstgate.messages.placeholders import mask
from fstgate.pipeline.alignment import gist, misfit
from fstgate.pipeline.prompts import expected_tokens

BLIND_RETRY = """
An earlier attempt at each item, its draft, had invalid words, which its feedback names. Translate \
the source again, with correct diacritics and verb forms that follow the usual patterns."""

Item = dict[str, Any]


@dataclass(frozen=True)
class BaselineResult:
    source: str
    text: str
    attempts: int


@dataclass(frozen=True)
class BlindRetry:
    """Names the rejected words, asks again, and takes whatever comes back."""

    model: Model
    gate: Gate
    system: str
    answers: Answers
    retries: int
    batch_size: int
    concurrency: int

    def rounds(
        self, drafts: Sequence[BaselineResult], meter: Meter
    ) -> Iterator[list[BaselineResult]]:
        """The latest answers after each round. If the run stops, RunStopped follows the last."""
        latest = list(drafts)
        open_places = [place for place, draft in enumerate(drafts) if draft.attempts]
        for _ in range(self.retries):
            items = dict(self._items({place: latest[place] for place in open_places}))
            keys = {place: self._key(item, latest[place].attempts) for place, item in items.items()}
            texts, stop = self._ask({keys[place]: item for place, item in items.items()}, meter)
            open_places = [place for place, key in keys.items() if key in texts]
            for place in open_places:
                old = latest[place]
                text = mask(old.source).restore(texts[keys[place]])
                latest[place] = replace(old, text=text, attempts=old.attempts + 1)
            yield list(latest)
            if stop:
                raise stop

    def _items(self, answers: Mapping[int, BaselineResult]) -> Iterator[tuple[int, Item]]:
        # The analyzer's verdict alone: this method knows no names, and nobody vouches for a word.
        gated = self.gate.check_each([answer.text for answer in answers.values()], suggest=False)
        for (place, answer), checked in zip(answers.items(), gated, strict=True):
            feedback = "; ".join(
                f'the morphological analyzer rejected "{word.text}"'
                for word in checked.words
                if word.status != "exempt" and not word.analyzed
            )
            if feedback:
                source = mask(answer.source).text
                yield place, {"source": source, "draft": answer.text, "feedback": feedback}

    def _key(self, item: Item, attempts: int) -> str:
        asked = [self.model.identity, self.system, item, attempts]
        return hashlib.sha256(json.dumps(asked).encode()).hexdigest()

    def _ask(
        self, items: Mapping[str, Item], meter: Meter
    ) -> tuple[dict[str, str], RunStopped | None]:
        route = Route(self.model)
        asker = Asker(
            _BlindRetries(self.system, self.gate),
            [route],
            self.answers,
            meter,
            batch_size=self.batch_size,
            concurrency=self.concurrency,
        )
        texts: dict[str, str] = {}
        try:
            for ready in asker.rounds(Question(item, {route: key}) for key, item in items.items()):
                texts |= {a.question.keys[route]: a.text for a in ready.answers if not a.stock}
        except RunStopped as stop:
            return texts, stop
        return texts, None


@dataclass(frozen=True)
class _BlindRetries:
    """As a `Topic`."""

    system: str
    gate: Gate

    def batches(self, questions: Batch[Item], largest: int) -> Iterator[Batch[Item]]:
        return in_order(questions, largest)

    def request(self, route: Route, asked: Sequence[Item]) -> Request:
        items = [{"id": place, **item} for place, item in enumerate(asked)]
        user = json.dumps({"items": items}, ensure_ascii=False)
        return Request(self.system, user, 2000 + 5 * expected_tokens(items), ITEMS_SCHEMA)

    def misfit(self, asked: Sequence[Item], texts: Sequence[str]) -> float:
        return misfit(asked, texts, self.gate)

    def gist(self, about: Item) -> frozenset[str]:
        return gist(about["source"], self.gate.source)


def nearest_examples(sources: Sequence[str], examples: Sequence[tuple[str, str]]) -> list[str]:
    """For each source, the translation of the most alike example that has another source."""
    from rapidfuzz import fuzz, process

    translations = {loose(source): target for source, target in examples}
    keys = list(translations)

    def nearest(key: str) -> str:
        found = process.extract(key, keys, scorer=fuzz.ratio, limit=2)
        return next((translations[other] for other, _, _ in found if other != key), "")

    return [nearest(loose(source)) for source in sources]
