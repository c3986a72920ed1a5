import pytest

from fstgate.facts.decisions import Topic
from fstgate.review.proposals import Reviewer


class Speaker:
    """Decides through a translator of its own, as another process would."""

    def __init__(self, translator, name="Ann"):
        self.queue = translator.queue
        self.decisions, self.reviewer = self.queue.decisions, Reviewer(self.queue, name)

    def word(self, word, action="approve", new="", **options):
        seen = self._seen(Topic("word", self.queue.gate.vouched.key(word)))
        return self.queue.commit(self.reviewer.word(word, action, seen, new, **options))

    def sentence(self, source, text, action="approve", context=""):
        seen = self._seen(Topic.of_string(source, context))
        return self.queue.commit(self.reviewer.sentence(source, context, action, text, seen))

    def term(self, source, *targets, action="approve"):
        self.decisions.refresh()
        seen = self._seen(self.queue.in_force.terms.topic(source, name=action == "name"))
        return self.queue.commit(self.reviewer.term(source, action, seen, targets))

    def undo(self, number=None):
        return self.queue.commit(self.reviewer.undo(number or len(self.decisions.log)))

    def states(self):
        return {item.source.text: item.state for item in self.queue.items()}

    def _seen(self, topic):
        self.decisions.refresh()
        return self.decisions.seen(topic)


@pytest.fixture
def speaker(cree):
    return Speaker(cree(gaps=False))
