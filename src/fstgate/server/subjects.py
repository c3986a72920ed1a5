"""What a card is about, and the key that names it in the page's address."""

import hashlib
from collections.abc import Collection
from functools import lru_cache

from fstgate.facts.decisions import Topic
from fstgate.retrieval.entry import Entry
from fstgate.retrieval.glossary import Glossary
from fstgate.review.queue import Item, Queue
from fstgate.server.replies import Refusal

_WORDS_REMEMBERED = 200_000


def key_of(topic: Topic) -> str:
    """A sentence's number would not do, as a merge may give it to another."""
    if topic.kind != "sentence":
        return f"{topic.kind}:{topic.subject}"
    both = f"{topic.subject}\0{topic.context}".encode(errors="replace")
    return f"sentence:{hashlib.blake2b(both, digest_size=8).hexdigest()}"


class Subjects:
    """Finds strings by key and by word. Only those that have changed are looked at again."""

    def __init__(self, queue: Queue) -> None:
        self.queue = queue
        self._word_key = lru_cache(_WORDS_REMEMBERED)(queue.gate.vouched.key)
        self._words: dict[int, tuple[Item, frozenset[str]]] = {}
        self._numbers: tuple[int, dict[str, int]] = -1, {}

    def item(self, key: str) -> Item | None:
        if self._numbers[0] != (version := self.queue.facts.strings.version):
            self._numbers = version, {key_of(one.topic): one.number for one in self.queue.items()}
        number = self._numbers[1].get(key)
        return None if number is None else self.queue.find(number)

    def sentence(self, key: str) -> Item:
        if item := self.item(key):
            return item
        raise Refusal(404, "That sentence is no longer in the project.")

    def with_word(self, keys: Collection[str]) -> list[Item]:
        """The strings that have one of these words, or had it before it was replaced."""
        found = []
        for item in self.queue.items():
            known = self._words.get(item.number)
            if known is None or known[0] is not item:
                texts = (text for w in item.checked.words for text in (w.text, w.original) if text)
                known = self._words[item.number] = item, frozenset(map(self._word_key, texts))
            if not known[1].isdisjoint(keys):
                found.append(item)
        return found

    def doubted(self, item: Item) -> set[str]:
        return {self._word_key(word.text) for word in item.checked.rejected}

    def with_term(self, source: str) -> list[Item]:
        find = Glossary([Entry(source, source)], self.queue.gate.source).find
        # To match every string is slow, so most are first ruled out by their letters.
        start = max(source.lower().split(), key=len, default="")
        start = start[: max(len(start) - 3, 2)]
        likely = (one for one in self.queue.items() if start in one.source.text.lower())
        return [item for item in likely if find(item.source.text)]
