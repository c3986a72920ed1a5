import json
import random
import unicodedata

import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st

from fstgate.evaluation.composite import composite
from fstgate.evaluation.metrics import ratio, text_metrics
from fstgate.evaluation.resampling import p_value, resamples
from fstgate.evaluation.run import evaluate
from tests import needs
from tests.evaluation.samples import DRAFTS, REFERENCES, lines, scored, write

TEXT = st.text("aâb -.,A", max_size=20)


@settings(max_examples=30)
@given(st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=5))
def test_summed_statistics_give_sacrebleus_scores(pairs):
    texts, references = map(list, zip(*pairs, strict=True))
    ours = text_metrics(texts, references)
    theirs = {
        "chrf_plus_plus": sacrebleu.corpus_chrf(texts, [references], word_order=2),
        "bleu": sacrebleu.corpus_bleu(texts, [references]),
        "ter": sacrebleu.corpus_ter(texts, [references]),
    }
    for name, score in theirs.items():
        assert ours[name].score == round(score.score, 2)


@pytest.mark.parametrize("size", [1, 2, 8, 37])
def test_the_bulk_draws_are_those_of_randint(size):
    source = random.Random(5)
    plain = [[source.randint(0, size - 1) for _ in range(size)] for _ in range(1000)]
    assert [draws.tolist() for draws in resamples(size, 5)] == plain


@pytest.mark.parametrize(("wins", "exact"), [(0, 1), (1, 1), (3, 0.25), (6, 1 / 32)])
def test_the_paired_test_agrees_with_the_sign_test(wins, exact):
    better = ratio([(place < wins, 1) for place in range(10)])
    assert p_value(ratio([(0, 1)] * 10), better) == pytest.approx(exact, abs=0.02)


def test_the_composite_shares_out_the_weight_of_what_is_missing():
    scores = {"chrf_plus_plus": 60, "exact_match_rate": 0.2, "hallucination_rate": 0.1}
    score, tier, parts = composite(scores | {"fst_acceptance_rate": 0.9})
    assert score == pytest.approx((0.25 * 0.9 + 0.15 * 0.6 + 0.05 * (0.2 + 0.9)) / 0.5)
    assert tier == "deployable"
    assert "semantic_score" in parts.missing
    score, tier, parts = composite(scores | {"fst_acceptance_rate": None})
    assert score == pytest.approx((0.25 * 0.6 + 0.1 * 0.2 + 0.05 * 0.9) / 0.4)
    assert parts.weights["chrf_plus_plus"] == 0.625


@pytest.mark.parametrize(
    ("chrf", "tier"),
    [(29.99, "baseline"), (30, "emerging"), (50, "functional"), (70, "deployable"), (85, "fluent")],
)
def test_tiers_start_where_they_should(chrf, tier):
    assert composite({"chrf_plus_plus": chrf})[1] == tier


def test_the_recorded_drafts_get_their_known_score(altlab):
    rows = needs.crk("drafts.jsonl").read_text(encoding="utf-8").splitlines()
    drafts = lines(json.loads(row)["draft"] for row in rows)
    card = evaluate(needs.crk("edtekla-dev-v1.json"), hypotheses=drafts, **altlab).card
    assert card.scores.chrf_plus_plus == 56.44
    assert "nc:6|nw:2" in card.signatures["chrf_plus_plus"]
    assert card.scores.quality_tier == "functional"
    assert sum(group.entries for group in card.by_difficulty.values()) == 436


@pytest.mark.parametrize(
    "texts",
    [[REFERENCES[0]] * 6, REFERENCES[:2] * 3, [*REFERENCES[1:], REFERENCES[0]]],
    ids=["one sentence", "two in turn", "each for the wrong source"],
)
def test_valid_words_that_translate_nothing_earn_no_tier(altlab, texts):
    card = scored(texts, **altlab)
    assert card.scores.fst_acceptance_rate == 1
    assert card.scores.quality_tier is None
    assert card.composite.tier_withheld


def test_hypotheses_are_scored_as_given(altlab):
    texts = [unicodedata.normalize("NFD", text).replace("-", " ").upper() for text in REFERENCES]
    card = scored(texts, model="never-asked", **altlab)
    assert [entry.predicted for entry in card.entries] == texts
    assert card.scores.chrf_plus_plus < 20
    assert (card.scores.chrf_loose, card.scores.equivalent_match_rate) == (100, 1)
    assert any("NFC" in note for note in card.notes)
    assert (card.method.model, card.gate.changed) == (None, 0)


def test_a_rejected_word_of_a_hypothesis_gets_its_nearest_forms(altlab):
    word = scored(DRAFTS, **altlab).entries[1].words[0]
    assert (word.text, word.status, word.suggestions[0]) == ("iskwew", "rejected", "iskwêw")


def test_an_empty_output_stays_in_every_denominator(altlab):
    card = scored(["", "...", *REFERENCES[2:]], **altlab)
    assert card.scores.exact_match_rate == pytest.approx(4 / 6, abs=1e-4)
    assert card.scores.fst_acceptance_rate == pytest.approx(5 / 9, abs=1e-4)
    assert [entry.fst_accepted for entry in card.entries] == [False] * 2 + [True] * 4
    nothing = scored([""] * 6, **altlab).scores
    assert (nothing.composite_score, nothing.quality_tier) == (0, "baseline")


def test_copied_words_and_missing_terms_are_counted(altlab):
    glossary = write("terms.tsv", "source\ttarget\ndog\tatim\nwoman\tiskwêw\n")
    scores = scored(["niwâpamâw dog.", *REFERENCES[1:]], glossary=glossary, **altlab).scores
    assert scores.code_switching_rate == pytest.approx(1 / 9, abs=1e-4)
    assert scores.terminology_adherence == 0.5


def test_with_no_analyzer_the_other_weights_are_used():
    card = scored(DRAFTS, analyzer="none")
    assert (card.scores.fst_acceptance_rate, card.entries[0].fst_accepted) == (None, None)
    assert card.composite.weights["chrf_plus_plus"] == pytest.approx(0.25 / 0.65, abs=1e-4)


def test_a_very_long_entry_costs_only_ter(altlab):
    card = scored(["atim " * 500, *REFERENCES[1:]], **altlab)
    assert card.scores.ter is None
    assert any("TER" in note for note in card.notes)
