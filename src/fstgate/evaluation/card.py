"""The run card: what was scored, how, and with what result. The JSON Schema is made from here."""

import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Final, Literal

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config

from fstgate.errors import InputError
from fstgate.files.text import read_text
from fstgate.files.write import write_atomic

KIND: Final = "fstgate-run-card"
FORMAT: Final = 1

Rate = Annotated[float, Field(ge=0, le=1)]
Percent = Annotated[float, Field(ge=0, le=100)]
Count = Annotated[int, Field(ge=0, le=2**53)]
Tier = Literal["baseline", "emerging", "functional", "deployable", "fluent"]
MethodKind = Literal["pipeline", "hypotheses", "ungated", "blind-retry", "nearest"]


@dataclass(frozen=True)
class ResourceRecord:
    role: str
    name: str
    sha256: str
    licence: str
    credit: str
    local_only: bool


@dataclass(frozen=True)
class MethodRecord:
    """What made the translations. `settings` holds those that differ from the defaults."""

    process_name: str
    kind: MethodKind
    model: str | None
    temperature: float | None
    constrained: bool
    source_lang: str
    target_lang: str
    language: str
    script: str | None
    prompt_sha256: dict[str, str]
    resources: list[ResourceRecord]
    settings: dict[str, Any]


@dataclass(frozen=True)
class CorpusRecord:
    id: str
    sha256: str
    entries: Count
    private: bool


@dataclass(frozen=True)
class Measures:
    """`chrf_loose` and `equivalent_match_rate` ignore case, punctuation and hyphens."""

    chrf_plus_plus: Percent
    chrf_loose: Percent
    bleu: Percent
    exact_match_rate: Rate
    equivalent_match_rate: Rate
    ter: float | None = None
    fst_acceptance_rate: Rate | None = None


@dataclass(frozen=True, kw_only=True)
class Scores(Measures):
    """`chrf_by_chance` scores each translation against the reference of another entry."""

    chrf_by_chance: Percent | None
    reference_acceptance_rate: Rate | None
    code_switching_rate: Rate | None
    terminology_adherence: Rate | None
    hallucination_rate: Rate
    composite_score: Rate
    quality_tier: Tier | None
    morphological_accuracy: Rate | None = None
    morphological_coverage: Rate | None = None


@dataclass(frozen=True)
class Composite:
    """The score is the sum of each weight times its value."""

    weights: dict[str, Rate]
    values: dict[str, Rate]
    missing: list[str]
    tier_withheld: str | None


@dataclass(frozen=True)
class Group:
    entries: Count
    scores: Measures
    intervals: dict[str, tuple[float, float]]


@dataclass(frozen=True)
class GateEffect:
    """An entry is helped or harmed if its chrF++ is above or below that of its first draft."""

    first_draft: dict[str, float]
    changed: Count
    helped: Count
    harmed: Count
    repairs: Count
    retries: Count
    valid: Count
    held: Count
    failed: Count


@dataclass(frozen=True)
class Spending:
    """`cost_usd` is null where any part of it is unknown."""

    requests: Count
    prompt_tokens: Count
    completion_tokens: Count
    cost_usd: float | None


@dataclass(frozen=True)
class RunRecord:
    """`stopped` says why the run ended early, if it did."""

    stopped: str | None
    seconds: float
    usage: Spending
    usage_by_model: dict[str, Spending]


@dataclass(frozen=True)
class WordRecord:
    text: str
    status: str
    note: str = ""
    original: str = ""
    suggestions: list[str] = field(default_factory=list)
    analyses: list[str] = field(default_factory=list)
    gloss: str = ""


@dataclass(frozen=True)
class EntryRecord:
    """`fst_words` is how many words the analyzer accepts, and how many count."""

    id: int | str
    source: str
    reference: str
    predicted: str
    chrf: Percent
    exact_match: bool
    fst_accepted: bool | None
    fst_words: tuple[Count, Count] | None
    difficulty: int | str | None
    status: Literal["valid", "review", "failed"]
    origin: str
    attempts: Count
    draft: str
    draft_chrf: Percent
    reasons: list[str]
    words: list[WordRecord]
    domain: str | None = None
    causes: list[str] = field(default_factory=list)


@with_config(ConfigDict(allow_inf_nan=False, title="fstgate run card"))
@dataclass(frozen=True)
class Card:
    """One scored run. `intervals` are 95% bootstrap intervals, by the name of the score.

    An entry counts under each of its causes. `report` is the HTML page, from the card's folder.
    """

    kind: Literal["fstgate-run-card"]
    format: Literal[1]
    fstgate_version: str
    created: str
    method: MethodRecord
    corpus: CorpusRecord
    scores: Scores
    intervals: dict[str, tuple[float, float]]
    signatures: dict[str, str]
    normalisation: str
    composite: Composite
    by_difficulty: dict[str, Group]
    gate: GateEffect
    run: RunRecord
    notes: list[str]
    entries: Annotated[list[EntryRecord], Field(min_length=1)]
    by_domain: dict[str, Group] = field(default_factory=dict)
    by_cause: dict[str, Group] = field(default_factory=dict)
    report: str | None = None

    @property
    def analyzer_hashes(self) -> frozenset[str]:
        """Acceptance rates compare only where these are equal."""
        return frozenset(one.sha256 for one in self.method.resources if one.role == "analyzer")

    @property
    def analyzer(self) -> ResourceRecord | None:
        return next((one for one in self.method.resources if one.role == "analyzer"), None)


@cache
def _adapter() -> TypeAdapter[Card]:
    return TypeAdapter(Card)


def schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | _adapter().json_schema()


def card_json(card: Card) -> dict[str, Any]:
    document: dict[str, Any] = _adapter().dump_python(card)
    return document


def write_card(path: Path, card: Card) -> None:
    """One line for each entry, which is quicker to write, and to search."""
    document = card_json(card)
    lines = ",\n  ".join(json.dumps(one, ensure_ascii=False) for one in document.pop("entries"))
    head = json.dumps(document, ensure_ascii=False, indent=1).removesuffix("\n}")
    text = f'{head},\n "entries": [\n  {lines}\n ]\n}}\n'
    # A file name that is not valid Unicode must not cost the user a finished run.
    write_atomic(path, text.encode(errors="replace"))


def read_card(path: Path) -> Card:
    text = read_text(path)
    try:
        return _adapter().validate_json(text, strict=True)
    except ValidationError as error:
        raise InputError(f"{path} {_fault(error)}") from None


def _fault(error: ValidationError) -> str:
    faults = {fault["loc"]: fault for fault in error.errors()}
    if () in faults:
        return f"is not a run card: {faults[()]['msg']}."
    if ("kind",) in faults:
        return "is not a run card of fstgate."
    if (fault := faults.get(("format",))) and isinstance(fault["input"], int):
        return f"is in format {fault['input']}, and this fstgate reads {FORMAT}. Upgrade fstgate."
    place, fault = next(iter(faults.items()))
    return f"is a damaged run card: {'.'.join(map(str, place))}: {fault['msg']}."
