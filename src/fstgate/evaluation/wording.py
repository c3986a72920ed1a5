"""Scores in words and figures, the same in the terminal and on the page."""

from fstgate.evaluation.card import Card
from fstgate.evaluation.leaderboard import Ranked

LABELS = {
    "chrf_plus_plus": "chrF++",
    "chrf_loose": "Loose chrF++",
    "exact_match_rate": "Exact match",
    "equivalent_match_rate": "Loose match",
    "fst_acceptance_rate": "FST acceptance",
    "bleu": "BLEU",
    "ter": "TER",
}
LOOSE = "Loose scores ignore case, punctuation and hyphens. Lower TER is better."
CAUTION = "Accepted means well-formed, not correct. Only a speaker can judge a translation."


def is_rate(name: str) -> bool:
    return name.endswith("_rate")


def figure(name: str, value: float | None, sign: str = "") -> str:
    if value is None:
        return "n/a"
    return f"{value:{sign}.1%}" if is_rate(name) else f"{value:{sign}.2f}"


def span(name: str, bounds: tuple[float, float] | None, sign: str = "") -> str:
    return " to ".join(figure(name, bound, sign) for bound in bounds or ())


def composite(card: Card) -> str:
    """Rounded down, so that it never shows the start of a tier that was not reached."""
    return f"{card.scores.composite_score:.4f}"[:-2]


def tier(card: Card) -> str:
    return (card.scores.quality_tier or "no tier").capitalize()


def cost(card: Card) -> str:
    """Given hypotheses were paid for elsewhere, and cached answers earlier."""
    usage = card.run.usage
    unpaid = card.method.kind == "hypotheses" or (card.method.model and not usage.requests)
    return "unknown" if usage.cost_usd is None or unpaid else f"${usage.cost_usd:.4f}"


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def totals(card: Card) -> str:
    retries = count(card.gate.retries, "retry", "retries")
    entries = count(card.corpus.entries, "entry", "entries")
    return f"{entries} · {retries} · cost {cost(card)} · {card.run.seconds:.1f} s"


def outcome(card: Card) -> str:
    gate = card.gate
    return f"{gate.valid:,} valid, {gate.held:,} held for review, {gate.failed:,} failed"


def gate_effect(card: Card) -> str:
    gate = card.gate
    if card.method.kind in ("hypotheses", "ungated", "nearest"):
        return "The gate changed nothing: the text was scored as it came."
    return (
        f"The gate changed {count(gate.changed, 'entry', 'entries')}: helped {gate.helped:,}, "
        f"harmed {gate.harmed:,}; {count(gate.repairs, 'word')} repaired."
    )


def composite_parts(card: Card) -> str:
    weights = card.composite.weights
    parts = (f"{LABELS.get(name) or _spelt(name)} {weight:.2f}" for name, weight in weights.items())
    return f"Composite of: {', '.join(parts)}."


def _spelt(name: str) -> str:
    return name.removesuffix("_rate").replace("_", " ")


def remarks(card: Card) -> str:
    marks = {
        "stopped": card.run.stopped,
        "constrained": card.method.constrained,
        card.method.kind: card.method.kind not in ("pipeline", *card.method.process_name.split()),
    }
    return ", ".join(name for name, applies in marks.items() if applies)


def behind(run: Ranked) -> str:
    if run.behind is None:
        return "best" if run.rank == 1 else ""
    return f"{run.behind.difference:+.2f} ({span('', run.behind.interval, '+')})"


def morphology(card: Card) -> str:
    accuracy, coverage = card.scores.morphological_accuracy, card.scores.morphological_coverage
    if coverage is None:
        return ""
    words = f"{coverage:.1%} of words"
    if accuracy is None:
        return f"No morphological accuracy: only {words} share a lemma with a sound reference."
    return (
        f"Morphological accuracy {accuracy:.1%}: of the {words} that share a lemma with a sound "
        "reference, those that have its form too."
    )
