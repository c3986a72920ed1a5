"""People's approved pairs as chat examples for fine-tuning, in the form of `--one-string`."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from fstgate.errors import InputError
from fstgate.files.marks import LOCAL_ONLY
from fstgate.gate import Gate
from fstgate.language.pack import Resource
from fstgate.messages import choices
from fstgate.messages.placeholders import mask
from fstgate.messages.sentences import after_stops, split
from fstgate.pipeline.references import masked_like
from fstgate.pipeline.result import Source
from fstgate.results.derive import Deriver
from fstgate.results.parts import sentences
from fstgate.retrieval.entry import Entry
from fstgate.review.outputs import hand_out

MANIFEST_SUFFIX = ".licences.json"


class Why(StrEnum):
    """A reason to leave an approval out."""

    LOCAL = "local_only (--include-local-only takes them)"
    LICENSED = "copied from a file that has a licence of its own"
    OUTDATED = "held or edited since it was approved"
    UNPAIRED = "its sentences or placeholders do not pair off"


@dataclass
class Examples:
    pairs: dict[tuple[str, str], bool] = field(default_factory=dict)
    """Each masked source and translation, and whether it is local_only."""
    reviewers: set[str] = field(default_factory=set)
    left_out: Counter[Why] = field(default_factory=Counter)

    @property
    def local_only(self) -> bool:
        return any(self.pairs.values())


def approved_examples(deriver: Deriver, licensed: Sequence[Entry], *, local: bool) -> Examples:
    """`licensed` is the text of third parties. `local` lets local_only pairs in."""
    facts, gate, found = deriver.people.facts, deriver.people.checker.gate, Examples()
    with facts.lock:
        facts.refresh()
        approvals = facts.in_force.approvals()
        derived = deriver.derive([Source(one.subject, one.context) for one in approvals])
    letters = facts.in_force.letters
    theirs = {(letters(entry.source), letters(entry.target)) for entry in licensed}
    for decision, result in zip(approvals, (one.result for one in derived), strict=True):
        private = decision.local_only or bool(facts.local_data)
        text = _in_standard_letters(result.text, decision.subject, gate)
        pairs = _masked_pairs(decision.subject, text, gate)
        if private and not local:
            found.left_out[Why.LOCAL] += 1
        elif not result.approved or result.status != "valid":
            found.left_out[Why.OUTDATED] += 1
        elif any(
            (letters(source), letters(target)) in theirs
            for source, target in [(decision.subject, text), *pairs]
        ):
            found.left_out[Why.LICENSED] += 1
        elif not pairs:
            found.left_out[Why.UNPAIRED] += 1
        else:
            found.reviewers.add(decision.reviewer)
            found.pairs |= {pair: private or found.pairs.get(pair, False) for pair in pairs}
    return found


def _in_standard_letters(text: str, source: str, gate: Gate) -> str:
    """A model writes those, and `--script` converts afterwards. Names stay as they are."""
    parts, kept = gate.tokenizer.split(text), set(gate.tokenizer.tokens(source))
    parts[1::2] = [one if one in kept else gate.pack.standard(one) for one in parts[1::2]]
    return "".join(parts)


def _masked_pairs(source: str, text: str, gate: Gate) -> list[tuple[str, str]]:
    """A model is sent one sentence at a time. Nothing, unless all of them find their match."""
    pairs = []
    try:
        for own, translation in _sentence_pairs(source, text, gate):
            masked = mask(own)
            if sorted(masked.originals) != sorted(mask(translation).originals):
                return []
            pairs.append((masked.text, masked_like(translation, masked)))
    except (InputError, ValueError):
        return []
    return pairs


def _sentence_pairs(source: str, text: str, gate: Gate) -> Iterator[tuple[str, str]]:
    if choices.is_message(source):
        for originals, branch in choices.paired_branches(source, text):
            yield from _sentence_pairs(originals[0], branch, gate)
        return
    own = [one.text for one in sentences(Source(source), gate)]
    theirs = [piece.text for piece in split(text, gate.pack.code) if piece.translate]
    if len(theirs) < len(own):
        theirs = [part for one in theirs for part in after_stops(one)]
    # A speaker may well make two sentences of one.
    yield from zip(own, [text] if own == [source] else theirs, strict=True)


def write_examples(
    deriver: Deriver, path: Path, examples: Examples, system: str, resources: Sequence[Resource]
) -> Path:
    """Gives the manifest, which has the terms of every resource in use."""
    lines = []
    for (source, text), private in examples.pairs.items():
        turns = {"system": system, "user": source, "assistant": text}
        messages = [{"role": role, "content": content} for role, content in turns.items()]
        lines.append({"messages": messages} | ({"transmission": LOCAL_ONLY} if private else {}))
    terms = ("role", "name", "sha256", "licence", "credit", "local_only")
    facts, manifest = deriver.people.facts, path.with_name(path.name + MANIFEST_SUFFIX)
    about = {
        "languages": facts.pair,
        "pairs": len(lines),
        "local_only": examples.local_only,
        "approved_by": sorted(examples.reviewers),
        "resources": [{term: getattr(one, term) for term in terms} for one in resources],
    }
    data = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
    hand_out(facts, path, data.encode(), local_only=examples.local_only)
    text = json.dumps(about, ensure_ascii=False, indent=1) + "\n"
    hand_out(facts, manifest, text.encode(errors="replace"), local_only=False)
    return manifest
