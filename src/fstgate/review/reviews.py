"""People's decisions around a run: what needs no model, and what may not be released."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fstgate.checks import Checker, Text
from fstgate.gate import Checked
from fstgate.gate.convert import convert
from fstgate.language.scripts import Script
from fstgate.pipeline.result import Result, Source
from fstgate.retrieval.glossary import Glossary
from fstgate.retrieval.memory import Memory
from fstgate.review.gate import ReviewedGate, held_as_rejected
from fstgate.review.recorder import Recorder
from fstgate.review.rulings import Rulings
from fstgate.review.store import Draft


class Reviews:
    def __init__(
        self, rulings: Rulings, glossary: Glossary, memory: Memory, script: Script | None
    ) -> None:
        self.rulings, self._gate = rulings, rulings.gate
        self._glossary, self._memory, self._script = glossary, memory, script
        self.gate = ReviewedGate(rulings)
        self.recorder = Recorder(rulings.store, converted=script is not None)

    def settled(self, sources: Sequence[Source], model: str) -> dict[int, Result]:
        """By place, the results that decisions alone supply. `model` is the one now named."""
        if not self.rulings.refresh():
            return {}
        results = self._approved(sources)
        rest = {source.text for place, source in enumerate(sources) if place not in results}
        released = dict(self._released(list(rest), model))
        for place, source in enumerate(sources if released else ()):
            if result := released.get((source.text, source.context)):
                results.setdefault(place, result)
        return results

    def passed(self, source: Source, result: Result) -> Result:
        """Queues a new result, and holds it to what is decided by now."""
        self.recorder.add(result, source.context)
        if not self.rulings.refresh():
            return result
        if self.rulings.approval(source.text, source.context):
            return self._approved([source]).get(0, result)
        if result.checked and self.rulings.rejects(source.text, result.checked):
            return replace(result, checked=held_as_rejected(result.checked))
        return result

    def _approved(self, sources: Sequence[Source]) -> dict[int, Result]:
        texts = {}
        for place, source in enumerate(sources):
            if approval := self.rulings.approval(source.text, source.context):
                before, _, after = source.text.partition(source.text.strip())
                texts[place] = before + approval.text + after
        own = [sources[place].text for place in texts]
        gated = self._gate.check_each(texts.values(), own, suggest=False)
        results = {}
        for (place, text), asked, checked in zip(texts.items(), own, gated, strict=True):
            checked = self.rulings.as_approved(asked, checked)
            checked = convert(checked, self._script) if self._script else checked
            results[place] = Result(asked, checked, "memory", draft=text)
        return results

    def _released(self, sources: list[str], model: str) -> Iterator[tuple[tuple[str, str], Result]]:
        """Held drafts that now pass. To draft them again might cost a request, and change them."""
        drafts = [
            draft
            for draft in self.rulings.store.held(sources)
            if draft.model and model in (draft.model, "") and not draft.problems
        ]
        texts, own = [draft.text for draft in drafts], [draft.source for draft in drafts]
        gated = self._gate.check_each(texts, own, repair=True, suggest=False)
        for draft, checked in zip(drafts, gated, strict=True):
            if checked.status == "valid" and self._still_stands(draft, checked):
                checked = convert(checked, self._script)
                result = Result(draft.source, checked, draft.origin, 0, draft.text, draft.model)
                yield (draft.source, draft.context), result

    def _still_stands(self, draft: Draft, checked: Checked) -> bool:
        """False where the glossary, the memory or a reviewer has since had something to say."""
        sentences = self.rulings.parts(draft.source)
        stores = (self._memory, self._glossary.whole)
        known = (store.find(sentence) for sentence in sentences for store in stores)
        if any(
            text and self.rulings.bare(text) not in self.rulings.bare(draft.text) for text in known
        ):
            return False
        again = Checker(self._gate, self._glossary).check(Text(checked.text, draft.source))
        return not again.problems and not self.rulings.rejects(draft.source, checked)
