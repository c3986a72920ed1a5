"""Asks models for drafts and retries: batched, concurrent, and never twice for the same thing."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import islice

from fstgate.checks import Checker, Text
from fstgate.gate import Gate
from fstgate.llm import (
    Answers,
    Meter,
    ModelDown,
    ModelError,
    Request,
    RunStopped,
    TooLong,
    is_empty_batch,
    read_items,
    read_plain,
)
from fstgate.messages.problems import Kind, Problem
from fstgate.pipeline.attempts import Attempt
from fstgate.pipeline.batches import Batch, batches, smaller
from fstgate.pipeline.chain import STRIKES, Chain, Route
from fstgate.pipeline.markup import Markup, Unspelled
from fstgate.pipeline.prompts import Prompts
from fstgate.pipeline.questions import Question, Questions
from fstgate.pipeline.references import References, copyable
from fstgate.pipeline.result import Outcome, Source
from fstgate.pipeline.task import Task

log = logging.getLogger("fstgate")

_MOST_MISSES = 3
_UNPROVEN = Problem(
    Kind.NO_TRANSLATION,
    "the model ignored the format asked for, and no analyzer can tell its answer from prose",
)

Reply = dict[str, str] | None
"""Answers by their keys in the cache. None for a reply that is not in the batch format."""
Answer = tuple[Task, Route, str]


@dataclass(frozen=True)
class ModelDrafter:
    chain: Chain
    gate: Gate
    references: References
    markup: Markup
    prompts: Prompts
    answers: Answers
    retries: int
    batch_size: int
    concurrency: int

    def draft(self, sentences: Iterable[Source], meter: Meter) -> Iterator[tuple[Source, Outcome]]:
        """Each sentence with its result, as soon as it has one. RunStopped is raised at the end."""
        return _Run(self, meter).results(iter(sentences))

    def requests(self, sentences: Iterable[Source]) -> list[Request]:
        """What a run would send first, given the answers already kept."""
        run = _Run(self, Meter())
        run.admit(sentences, fetch=False)
        run.queue_later()
        return [self.request(route, batch) for route, batch in iter(run.next_batch, None)]

    def request(self, route: Route, batch: Batch) -> Request:
        if route.plain:
            source = batch[0].task.masked.text
            return self.prompts.plain_request(source, copyable(source, self.gate))
        return self.prompts.request(
            [question.item for question in batch], remote=route.model.remote
        )

    def send(self, route: Route, batch: Batch, request: Request, meter: Meter) -> Reply:
        reply = route.model.complete(request, meter).text
        texts = {"0": read_plain(reply)} if route.plain else read_items(reply)
        if not texts and not is_empty_batch(reply):
            return None
        ids = {str(place): question.keys[route] for place, question in enumerate(batch)}
        # An id that was never given means that the model renumbered, so none can be trusted.
        if not texts.keys() <= ids.keys() and not ids.keys() <= texts.keys():
            return None
        answers = {key: texts[name].strip() for name, key in ids.items() if name in texts}
        # Kept here and not by the caller, so that an interrupted run loses nothing paid for.
        self.answers.put_many(answers)
        return answers


class _Run:
    """The calling thread does all the gating and choosing. Workers only wait for the model."""

    def __init__(self, drafter: ModelDrafter, meter: Meter) -> None:
        self._drafter, self._meter = drafter, meter
        self._questions = Questions(drafter.chain, drafter.prompts)
        self._queue: deque[Batch] = deque()
        self._later: list[Question] = []
        self._flying: dict[Future[Reply], tuple[Route, Batch]] = {}
        self._done: deque[tuple[Source, Outcome]] = deque()
        self._stopped: RunStopped | None = None
        self._outage: ModelDown | None = None
        self._unserved = False
        routes = (*drafter.chain.drafts, *drafter.chain.retries)
        for route in routes:
            route.reprieve()
        # A meter for each route lets its requests be called off while the others go on.
        self._open = {route: Meter(parent=meter) for route in routes}

    def results(self, sentences: Iterator[Source]) -> Iterator[tuple[Source, Outcome]]:
        drafter, flying = self._drafter, self._flying
        pool = ThreadPoolExecutor(drafter.concurrency)
        window, more = drafter.batch_size * drafter.concurrency, True
        try:
            while more or flying or self._queue or self._later:
                if more and not self._queue:
                    fresh = list(islice(sentences, window))
                    more = len(fresh) == window
                    self.admit(fresh, fetch=not self._stopped)
                # These wait for company, as each request repeats the instructions.
                if len(self._later) >= drafter.batch_size or not (flying or self._queue):
                    self.queue_later()
                while self._may_send() and (job := self.next_batch()):
                    request, meter = drafter.request(*job), self._open[job[0]]
                    flying[pool.submit(drafter.send, *job, request, meter)] = job
                yield from self._finished()
                if flying and (self._queue or not more or len(flying) == drafter.concurrency):
                    self._receive(wait(flying, return_when=FIRST_COMPLETED).done)
            yield from self._finished()
        finally:
            if flying:
                self._meter.stop("the run was interrupted")
            pool.shutdown(wait=False, cancel_futures=True)
        if stop := self._stopped or (self._unserved and self._outage):
            raise stop

    def admit(self, sentences: Iterable[Source], *, fetch: bool) -> None:
        drafter = self._drafter
        routes = (*drafter.chain.drafts, *drafter.chain.retries)
        rich = not all(route.plain for route in routes)
        tasks = [drafter.references.task(one, rich=rich, fetch=fetch) for one in sentences]
        self._queue += batches(self._ask(tasks), drafter.batch_size)

    def queue_later(self) -> None:
        for retry in (False, True):
            alike = [question for question in self._later if ("draft" in question.item) == retry]
            self._queue += batches(alike, self._drafter.batch_size)
        self._later = []

    def next_batch(self) -> tuple[Route, Batch] | None:
        """The next questions that can be sent, and the best route that is open to them."""
        while self._queue:
            batch = self._queue.popleft()
            if self._stopped:
                self._give_up(batch, f"not sent: {self._stopped}")
                continue
            # A question has the first few of its stage's routes, so those with any agree on one.
            route = next((one for q in batch for one in q.keys if one in self._open), None)
            stranded = [question for question in batch if route not in question.keys]
            self._unserved |= any(not question.optional for question in stranded)
            self._give_up(stranded, f"not sent: {self._outage}")
            if route:
                batch = [question for question in batch if route in question.keys]
                if not route.plain:
                    return route, batch
                self._queue.extendleft([question] for question in reversed(batch[1:]))
                return route, batch[:1]
        return None

    def _may_send(self) -> bool:
        """A route in doubt is judged once all replies are in, as the bad ones come soonest."""
        doubted = [route for route in self._open if route.in_doubt]
        if self._flying:
            return not doubted and len(self._flying) < self._drafter.concurrency
        for route in doubted:
            del self._open[route]
            log.warning(
                "%s does not follow the batch format, so it gets one string a request, with no "
                "examples, terms or retries.",
                route.model.name,
            )
        return True

    def _finished(self) -> Iterator[tuple[Source, Outcome]]:
        while self._done:
            yield self._done.popleft()

    def _ask(self, tasks: Sequence[Task]) -> list[Question]:
        """Puts each task's next question to the cache, and returns those it cannot answer."""
        questions = [self._questions.next_for(task) for task in tasks]
        kept = self._drafter.answers.get_many([key for q in questions for key in q.keys.values()])
        answered, unanswered = _sorted_out(questions, kept)
        self._absorb(answered)
        return unanswered

    def _receive(self, futures: Iterable[Future[Reply]]) -> None:
        """Replies are gated together, so that a word that they share is looked up once."""
        answered: list[Answer] = []
        for future in futures:
            route, batch = self._flying.pop(future)
            try:
                answered += self._read(route, batch, future.result())
            except RunStopped as error:
                self._interrupted(route, batch, error)
            except ModelError as error:
                self._refused(route, batch, error)
        self._absorb(answered)

    def _read(self, route: Route, batch: Batch, reply: Reply) -> list[Answer]:
        answered, unanswered = _sorted_out(batch, reply or {})
        if reply is not None:
            route.note_readable()
            self._missed(batch, unanswered, _MOST_MISSES)
            return answered
        route.note_unreadable()
        if route.in_doubt:
            self._queue.appendleft(batch)
        else:
            self._missed(batch, batch, STRIKES)
        return []

    def _refused(self, route: Route, batch: Batch, error: ModelError) -> None:
        """The client has already tried again where that could help."""
        if len(batch) > 1:
            self._missed(batch, batch, _MOST_MISSES)
        elif isinstance(error, TooLong) and route.optional and route.strikes >= 0:
            # No room for even one item, from a model yet to prove itself: it may loop on JSON.
            route.note_unreadable(STRIKES // 2)
            self._queue.appendleft(batch)
        else:
            self._give_up(batch, str(error))

    def _interrupted(self, route: Route, batch: Batch, error: RunStopped) -> None:
        if isinstance(error, ModelDown) and route in self._open:
            self._outage = error
            for down in [one for one in self._open if one.model is route.model]:
                self._open.pop(down).stop(str(error))
            if spare := next((one for one in batch[0].keys if one in self._open), None):
                log.warning("%s %s takes over.", error, spare.model.name)
        elif route in self._open:
            self._stopped = self._stopped or error
            self._meter.stop(str(error), finish=True)
        self._queue.appendleft(batch)

    def _missed(self, batch: Batch, unanswered: Batch, most: int) -> None:
        for question in unanswered:
            question.task.misses += 1
        if len(unanswered) > 1 and len(batch) - len(unanswered) <= 1:
            self._queue += smaller(unanswered)
            return
        hopeless = [question for question in unanswered if question.task.misses >= most]
        self._give_up(hopeless, "the model gave no answer for it")
        self._later += (question for question in unanswered if question not in hopeless)

    def _absorb(self, answered: Sequence[Answer]) -> None:
        """Gates answers, and finishes each task or asks its next question."""
        self._judge(answered)
        again = []
        for task, _, _ in answered:
            if task.settled or len(task.answers) > self._drafter.retries:
                self._done.append((task.sentence, task.outcome()))
            else:
                again.append(task)
        if again:
            retries = self._ask(again)
            self._give_up([question for question in retries if not question.keys], "")
            self._later += (question for question in retries if question.keys)

    def _judge(self, answered: Sequence[Answer]) -> None:
        drafter = self._drafter
        spelled = [drafter.markup.spell(text, task.masked.text) for task, _, text in answered]
        texts = []
        for (task, route, _), answer in zip(answered, spelled, strict=True):
            slips = [*task.masked.slips(answer.text), *map(_uninflected, answer.unspelled)]
            if route.last_resort and not drafter.gate.morphology.checks_words:
                slips.append(_UNPROVEN)
            texts.append(Text(task.masked.restore(answer.text), task.sentence.text, slips=slips))
        gated = Checker(drafter.gate, drafter.references.glossary).check_each(texts, repair=True)
        for (task, route, _), answer, text, checked in zip(
            answered, spelled, texts, gated, strict=True
        ):
            lacks = {one.place for one in checked.problems if one.kind is Kind.TERM}
            missing = tuple(term for term in task.terms if term.source in lacks)
            markup = (answer.unspelled, answer.shown) if answer.unspelled else ((), "")
            attempt = Attempt(text.text, checked, tuple(text.slips), missing, *markup)
            task.record(route, answer.text, attempt)

    def _give_up(self, questions: Iterable[Question], reason: str) -> None:
        self._done += ((q.task.sentence, q.task.outcome(reason)) for q in questions)


def _uninflected(one: Unspelled) -> Problem:
    return Problem(Kind.INFLECTION, f"{one.lemma or 'a word'} could not be inflected", one.lemma)


def _sorted_out(questions: Batch, texts: Mapping[str, str]) -> tuple[list[Answer], list[Question]]:
    """The answers that `texts` has, and the questions still without one."""
    answered, unanswered = [], []
    for question in questions:
        if route := next((one for one, key in question.keys.items() if key in texts), None):
            answered.append((question.task, route, texts[question.keys[route]]))
        else:
            unanswered.append(question)
    return answered, unanswered
