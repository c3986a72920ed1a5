"""Asks models many questions: batched, concurrent, and never twice for the same thing.

Nothing here knows what the questions are about. A `Topic` says that.
"""

from fstgate.asking.asker import Asker
from fstgate.asking.questions import Answer, Batch, Question, Round, Topic, in_order
from fstgate.asking.routes import Chain, Route, routes_to

__all__ = [
    "Answer",
    "Asker",
    "Batch",
    "Chain",
    "Question",
    "Round",
    "Route",
    "Topic",
    "in_order",
    "routes_to",
]
