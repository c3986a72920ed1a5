"""A run card, or a leaderboard, as one HTML page that needs no other file and no script."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import get_args
from urllib.parse import quote

from fstgate.evaluation import wording
from fstgate.evaluation.card import Card, EntryRecord, Group, WordRecord
from fstgate.evaluation.leaderboard import Board, Ranked, path_from
from fstgate.evaluation.metrics import HEADLINE
from fstgate.evaluation.page import SafeHtml, document, interval_bar, table, tag
from fstgate.evaluation.wording import LABELS, figure, span
from fstgate.gate import WordStatus
from fstgate.language.codes import name_of
from fstgate.language.orthography import nfc

_COMMONEST = 20
_SHORTEST_MATCH = 3
# An exact diff takes time with the square of the length, so longer texts get a rough one.
_LONGEST_EXACT_DIFF = 1000
_ACCEPTANCE, _EXACT = "fst_acceptance_rate", "exact_match_rate"
_STATUSES = {"valid": "valid", "review": "held", "failed": "failed"}
_VERDICTS = get_args(WordStatus)


def report_page(card: Card) -> bytes:
    name = card.method.process_name
    languages = f"{name_of(card.method.source_lang)} to {card.method.language}"
    about_scores = f"{wording.morphology(card)} {wording.LOOSE} {wording.CAUTION}"
    return document(
        f"{name} on {card.corpus.id}",
        tag("p.kicker", f"Run card · {languages} · {card.corpus.id}"),
        tag("h1", name),
        tag("p.quiet", f"{wording.totals(card)} · {card.created[:10]}"),
        *(tag("p.note", note) for note in card.notes),
        _tiles(card),
        _section("Scores", _scores(card), tag("p.quiet", about_scores)),
        _section("What the gate did", *_gate(card)),
        _section("By difficulty", *_groups("Level", card.by_difficulty)),
        _section("By domain", *_groups("Domain", card.by_domain)),
        _section("By cause", *_groups("Cause", card.by_cause)),
        _section("Commonest rejected words", *_rejected(card.entries)),
        _section("How this was made", *_provenance(card)),
        _section("Entries, worst first", *_entries(card)),
    )


def leaderboard_page(boards: Sequence[Board], folder: Path = Path()) -> bytes:
    """Its links lead from `folder`, where the page is to be kept."""
    heads = ["#", "Method", "chrF++", "0 to 100", "95% interval", "Behind the best"]
    heads += ["Loose", "Exact", "FST", "Cost"]
    kinds = ["number", "", "number.strong", "wide", *["number"] * 6]
    sections = (
        _section(
            board.corpus.id,
            tag(
                "p.quiet", f"{board.corpus.entries:,} entries · SHA-256 {board.corpus.sha256[:12]}"
            ),
            table(heads, (_standing(run, folder) for run in board.standings), kinds),
            *(tag("p.note", note) for note in board.notes),
        )
        for board in boards
    )
    about = (
        "Ranked by chrF++ on each corpus. A difference from the best whose 95% interval takes in 0 "
        "may be chance."
    )
    footnote = "The loose score ignores case, punctuation and hyphens. Cached answers add no cost."
    return document(
        "Leaderboard",
        tag("h1", "Leaderboard"),
        tag("p.quiet", about),
        *sections,
        tag("p.quiet", f"{footnote} {wording.CAUTION}"),
    )


def _standing(run: Ranked, folder: Path) -> list[str]:
    card, scores = run.card, run.card.scores
    bounds = card.intervals.get(HEADLINE)
    about = " · ".join(filter(None, [run.file, wording.remarks(card)]))
    name = tag("strong", card.method.process_name)
    if link := run.report and path_from(folder, run.report):
        # Quoted, so that no name in someone's card can be taken for an address or a script.
        name = tag("a", name, href=quote(link, errors="replace"))
    return [
        str(run.rank or "–"),
        tag("div", name, tag("div.quiet", about)),
        figure(HEADLINE, scores.chrf_plus_plus),
        interval_bar(HEADLINE, scores.chrf_plus_plus, bounds),
        span(HEADLINE, bounds),
        wording.behind(run),
        *(figure(name, getattr(scores, name)) for name in ("chrf_loose", _EXACT, _ACCEPTANCE)),
        wording.cost(card),
    ]


def _section(title: str, *body: str) -> SafeHtml:
    return tag("section", tag("h2", title), *body) if body else SafeHtml()


def _tiles(card: Card) -> SafeHtml:
    tiles = [
        (
            LABELS[name],
            figure(name, getattr(card.scores, name)),
            span(name, card.intervals.get(name)),
        )
        for name in (HEADLINE, _EXACT, _ACCEPTANCE)
    ]
    tiles.append(("Composite", wording.composite(card), wording.tier(card)))
    parts = ("div.quiet", "div.big", "div.quiet")
    return tag("div.tiles", *(tag("div.tile", *map(tag, parts, tile)) for tile in tiles))


def _scores(card: Card) -> SafeHtml:
    rows = []
    for name, label in LABELS.items():
        if (value := getattr(card.scores, name)) is not None:
            bounds = card.intervals.get(name)
            bar = interval_bar(name, value, bounds)
            rows.append([label, figure(name, value), bar, span(name, bounds)])
    heads = ["Metric", "Score", "0 to 100", "95% interval"]
    return table(heads, rows, ["", "number.strong", "wide", "number"])


def _gate(card: Card) -> Iterator[SafeHtml]:
    yield tag("p", f"{wording.gate_effect(card)} In the end: {wording.outcome(card)}.")
    if card.gate.changed:
        rows = []
        for name, first in card.gate.first_draft.items():
            final = getattr(card.scores, name)
            change = figure(name, final - first, "+")
            rows.append([LABELS[name], figure(name, first), figure(name, final), change])
        yield table(["Metric", "First draft", "Final", "Change"], rows, ["", *["number"] * 3])


def _groups(title: str, groups: Mapping[str, Group]) -> Iterator[SafeHtml]:
    rows = [
        [
            level,
            f"{group.entries:,}",
            figure(HEADLINE, group.scores.chrf_plus_plus),
            interval_bar(HEADLINE, group.scores.chrf_plus_plus, group.intervals.get(HEADLINE)),
            *(figure(name, getattr(group.scores, name)) for name in (_EXACT, _ACCEPTANCE)),
        ]
        for level, group in groups.items()
    ]
    if rows:
        heads = [title, "Entries", "chrF++", "0 to 100", "Exact", "FST"]
        yield table(heads, rows, ["", "number", "number.strong", "wide", "number", "number"])


def _rejected(entries: Sequence[EntryRecord]) -> Iterator[SafeHtml]:
    words = [word for entry in entries for word in entry.words if word.status == "rejected"]
    example = {word.text.lower(): word for word in words}
    referenced = {word for entry in entries for word in nfc(entry.reference).lower().split()}
    rows = [
        [text, f"{times:,}", "yes" * (text in referenced), ", ".join(example[text].suggestions)]
        for text, times in Counter(word.text.lower() for word in words).most_common(_COMMONEST)
    ]
    if rows:
        heads = ["Word", "Times", "In a reference", "Nearest valid forms"]
        yield table(heads, rows, ["strong", "number", "", ""])
        yield tag("p.quiet", "A word that the references use may be a gap in the analyzer.")
    vouched = Counter(w.text.lower() for one in entries for w in one.words if w.status == "vouched")
    if vouched:
        listed = ", ".join(f"{text} ({times})" for text, times in vouched.most_common(_COMMONEST))
        yield tag("p", tag("span.quiet", "Not accepted by the analyzer, but vouched for: "), listed)


def _provenance(card: Card) -> Iterator[SafeHtml]:
    method, usage = card.method, card.run.usage
    withheld = card.composite.tier_withheld
    tokens = f"{usage.prompt_tokens:,} prompt and {usage.completion_tokens:,} completion tokens"
    rows = [
        ["Method", ", ".join(filter(None, [method.kind, method.model]))],
        ["Usage", f"{wording.count(usage.requests, 'request')}, {tokens}"],
        [
            "Composite",
            wording.composite_parts(card) + (f" No tier: {withheld}." if withheld else ""),
        ],
        ["Normalisation", card.normalisation],
        ["Corpus", tag("code", card.corpus.sha256)],
        *([LABELS[name], tag("code", text)] for name, text in card.signatures.items()),
        *([f"Prompt, {name}", tag("code", text)] for name, text in method.prompt_sha256.items()),
    ]
    for one in method.resources:
        terms = f"{one.name} ({one.licence or 'licence unknown'}). {one.credit}"
        rows.append([one.role.capitalize(), tag("div", tag("div", terms), tag("code", one.sha256))])
    rows.append(["Written by", f"fstgate {card.fstgate_version}, {card.created}"])
    yield tag("details", tag("summary", "Method, hashes and licences"), table([], rows, ["", ""]))


def _entries(card: Card) -> Iterator[SafeHtml]:
    gate = card.gate
    counts = {"all": len(card.entries), "held": gate.held, "failed": gate.failed}
    counts |= {"helped": gate.helped, "harmed": gate.harmed}
    for name, number in counts.items():
        if number:
            chosen = {"checked": ""} if name == "all" else {}
            yield tag("input", type="radio", name="show", id=f"show-{name}", **chosen)
            yield tag("label", f"{name.capitalize()} {number:,}", **{"for": f"show-{name}"})
    legend = (tag(f"span.word.{verdict}", verdict) for verdict in _VERDICTS)
    marks = (tag("del", "only in the reference"), " ", tag("ins", "only in the output"), " ")
    yield tag("p.quiet", *marks, *legend)
    ordered = sorted(card.entries, key=lambda entry: entry.chrf)
    yield tag("div.entries", *(_entry(entry, card.method.target_lang) for entry in ordered))


def _entry(entry: EntryRecord, language: str) -> SafeHtml:
    status, change = _STATUSES[entry.status], entry.chrf - entry.draft_chrf
    effect = ".helped" if change > 0 else ".harmed" if change < 0 else ""
    reference, predicted = _differences(nfc(entry.reference), nfc(entry.predicted))
    lines = [tag("dt", "Source"), tag("dd", entry.source, dir="auto")]
    lines += [tag("dt", "Reference"), tag("dd", *reference, lang=language, dir="auto")]
    lines += [tag("dt", "Output"), tag("dd", *predicted, lang=language, dir="auto")]
    if entry.draft != entry.predicted:
        score = tag("span.quiet", f" ({entry.draft_chrf:.1f})")
        lines += [tag("dt", "First draft"), tag("dd", entry.draft, score, dir="auto")]
    if entry.reasons:
        lines += [tag("dt", status.capitalize()), tag("dd.quiet", "; ".join(entry.reasons))]
    if entry.causes:
        lines += [tag("dt", "Cause"), tag("dd.quiet", ", ".join(entry.causes))]
    if entry.words:
        lines += [tag("dt", "Words"), tag("dd", _words(entry.words))]
    side = tag("div.side", tag("div.big", f"{entry.chrf:.1f}"), tag("div.quiet", f"id {entry.id}"))
    return tag(f"article.{status}{effect}", side, tag("dl", *lines))


def _words(words: Sequence[WordRecord]) -> SafeHtml:
    def chip(word: WordRecord) -> SafeHtml:
        name = f"span.word.{word.status}" if word.status in _VERDICTS else "span.word"
        return tag(name, word.text, title=word.status)

    def row(word: WordRecord) -> list[str]:
        was = word.original and f"was {word.original}"
        near = ", ".join(word.suggestions)
        verdict = "; ".join(
            filter(None, [word.status, word.note, was, near and f"nearest: {near}"])
        )
        return [word.text, word.gloss, verdict, tag("code", "\n".join(word.analyses))]

    return tag("details", tag("summary", *map(chip, words)), table([], map(row, words), [""] * 4))


def _differences(reference: str, text: str) -> tuple[list[str], list[str]]:
    """Both texts, with the letters that they do not share marked."""
    old: list[str] = []
    new: list[str] = []
    at_old = at_new = 0
    matcher = SequenceMatcher(None, reference, text, autojunk=len(text) > _LONGEST_EXACT_DIFF)
    for block in matcher.get_matching_blocks():
        old_end, new_end = block.a + block.size, block.b + block.size
        at_edge = block.a == block.b == 0 or (old_end, new_end) == (len(reference), len(text))
        # A letter or two that match by chance would cut a wrong word into confetti.
        if block.size >= _SHORTEST_MATCH or at_edge:
            old += [*_marked("del", reference[at_old : block.a]), reference[block.a : old_end]]
            new += [*_marked("ins", text[at_new : block.b]), text[block.b : new_end]]
            at_old, at_new = old_end, new_end
    return old, new


def _marked(element: str, text: str) -> list[SafeHtml]:
    return [tag(element, text)] if text else []
