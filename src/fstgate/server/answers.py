"""Turns an answer on a card into decisions. The check while typing is this too, with no save."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from fstgate.errors import InputError
from fstgate.facts.decisions import Decision, Topic
from fstgate.review.proposals import Querying, Reviewer
from fstgate.review.typed import Unconfirmed
from fstgate.server.cards import Cards
from fstgate.server.schemas import Body, Note, Text

Json = dict[str, Any]
Short = Annotated[str, Field(max_length=100)]


class CardAnswer(Body):
    key: Note
    action: Literal["approve", "name", "reject"] = "approve"
    texts: list[Text] = Field([], max_length=256)
    """What the boxes hold. For a word, its replacement, if any."""
    base: Text = ""
    """The text that a sentence's boxes were filled from."""
    script: Short = ""
    typed_in: Short = ""
    """The script that they were filled in."""
    like: Note = ""
    """A known word that a word inflects as."""
    vouch: bool = False
    seen: int = 0
    reviewer: Short = ""


def proposals(cards: Cards, answer: CardAnswer) -> list[Decision]:
    reviewer, action, seen = Reviewer(cards.queue, answer.reviewer), answer.action, answer.seen
    kind, _, subject = answer.key.partition(":")
    querying: Querying = "none" if answer.vouch else "all"
    typed = [text for text in answer.texts if text.strip()]
    if kind == "term":
        return reviewer.term(subject, action, seen, typed, querying=querying, vouch=True)
    if kind == "word" and action == "approve" and typed:
        return reviewer.word(
            subject, "replace", seen, typed[0], vouch=answer.vouch, like=answer.like
        )
    if kind == "word":
        return reviewer.word(subject, action, seen, like=answer.like)
    if action == "name":
        raise InputError("Only a word or a term can be a name.")
    source = cards.agenda.subjects.sentence(answer.key).source
    text = answer.base if action == "reject" else _sentence(cards, answer)
    try:
        return reviewer.sentence(source.text, source.context, action, text, seen, querying=querying)
    except InputError as error:
        error.args = (cards.showing.boxes(source.text).with_chips(str(error)),)
        raise


def tried(cards: Cards, answer: CardAnswer) -> Json:
    """What saving would say, and how the text would then read."""
    kind, _, subject = answer.key.partition(":")
    source, doubts = "", []
    if kind == "sentence":
        item = cards.agenda.subjects.sentence(answer.key)
        source, topic = item.source.text, item.topic
    else:
        topic = (
            cards.queue.in_force.terms.topic(subject) if kind == "term" else Topic("word", subject)
        )
    trial = answer.model_copy(update={"seen": cards.queue.decisions.seen(topic), "reviewer": "-"})
    try:
        try:
            made = proposals(cards, trial)[-1]
        except Unconfirmed as error:
            doubts = unknown_words(cards, error)
            made = proposals(cards, trial.model_copy(update={"vouch": True}))[-1]
    except InputError as error:
        return {"refusal": str(error), "doubts": [], "reads": [], "gloss": []}
    words = cards.queue.gate.check(made.text, source or None, suggest=False).words
    forms = cards.showing.forms(source, made.text) if source else []
    reads = ["".join(piece["text"] for piece in form["pieces"]) for form in forms]
    return {
        "refusal": "",
        "doubts": doubts,
        "reads": reads or [cards.showing.text(text) for text in (made.text, *made.others)],
        "gloss": cards.gloss(words),
    }


def unknown_words(cards: Cards, error: Unconfirmed) -> list[Json]:
    """Each in every way that it may stand in the box, with what may have been meant."""
    show, pack = cards.showing.text, cards.queue.gate.pack
    return [
        {
            "word": show(word.text),
            "spellings": [word.text, *(one.write(word.form or word.text) for one in pack.scripts)],
            "suggestions": [show(near) for near in word.suggestions[:3]],
        }
        for word in error.words
    ]


def _sentence(cards: Cards, answer: CardAnswer) -> str:
    source = cards.agenda.subjects.sentence(answer.key).source.text
    script = cards.queue.gate.pack.script(answer.typed_in) if answer.typed_in else None
    return replace(cards.showing, script=script).typed(source, answer.base, answer.texts)
