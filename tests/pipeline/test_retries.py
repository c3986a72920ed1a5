import json

import pytest
from sacrebleu import CHRF

from fstgate.cli import main
from fstgate.review import sheets, views
from fstgate.review.proposals import Reviewer
from tests import needs
from tests.standin import StandIn, replay


def test_a_valid_draft_is_not_retried(scripted):
    translator, server = scripted({"He comes home.": "pekiwew."})
    result = translator.translate("He comes home.")
    assert (result.text, result.status, result.attempts) == ("pê-kîwêw.", "valid", 1)
    assert (result.draft, len(server.requests)) == ("pekiwew.", 1)


def test_only_the_rejected_sentence_is_retried_with_its_draft_and_near_forms(scripted):
    translator, server = scripted(
        {"Hello.": "tânisi.", "The dog sleeps.": ["atinm nipâw.", "atim nipâw."]}
    )
    result = translator.translate("Hello.  The dog sleeps.\n")
    assert (result.text, result.status, result.attempts) == ("tânisi.  atim nipâw.\n", "valid", 2)
    (retry,) = server.items[2:]
    assert retry["draft"] == "atinm nipâw."
    assert "atim" in retry["rejected"]["atinm"]


def test_a_kept_word_ends_the_retries(scripted):
    translator, _ = scripted(
        {"Two words here": ["zzza zzzb ôta", "zzza atim ôta", "nîso atim ôta"]}
    )
    result = translator.translate("Two words here")
    assert (result.text, result.status, result.attempts) == ("zzza atim ôta", "review", 2)
    assert result.reasons == ["unconfirmed word: zzza"]


@pytest.mark.parametrize(("retries", "attempts"), [(None, 4), (1, 2), (0, 1)])
def test_retries_are_bounded(scripted, retries, attempts):
    translator, _ = scripted({"Dog": ["zza", "zzb", "zzc", "zzd", "atim"]}, retries=retries)
    result = translator.translate("Dog")
    assert (result.text, result.status, result.attempts) == ("zza", "review", attempts)


@pytest.mark.parametrize(
    "retry", ["niwâpamâw atim", "niwâpamâw minôs ôta", "tânisi", "", "niwâpamâw zzx zzy atim"]
)
def test_a_retry_that_drops_or_rewrites_does_not_win(scripted, retry):
    translator, _ = scripted({"I see a spotted dog": ["niwâpamâw zzzzzz atim", retry]})
    result = translator.translate("I see a spotted dog")
    assert (result.text, result.status) == ("niwâpamâw zzzzzz atim", "review")


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("", "empty"),
        ("...", "empty"),
        ("the dog is HERE", "repeats the source"),
        ("atim atim atim atim", "loops"),
        ("ôta atim ôta atim ôta atim", "loops"),
        ("atim ôta ayâw êkwa minôs nipâw êkwa nâpêw mîcisow êkwa iskwêw nikamow", "longer"),
        ("atim\x1b ôta", "control"),
    ],
)
def test_non_answers_are_held(scripted, answer, reason):
    translator, _ = scripted({"The dog is here.": answer})
    result = translator.translate("The dog is here.")
    assert result.status == "review"
    assert reason in result.reasons[0]


def test_a_name_alone_is_its_own_translation_but_an_unlisted_word_is_not(scripted):
    translator, _ = scripted({"Mary": "Mary", "Unfriendify": "Unfriendify"})
    assert [r.status for r in translator.translate(["Mary", "Unfriendify"])] == ["valid", "review"]


@pytest.mark.parametrize(
    "broken", ["tânisi!", "tânisi {nom}!", "tânisi ⟦0⟧ ⟦0⟧!", "tânisi ⟦0⟧ ⟦7⟧!", "tânisi ⟦0⟧ 5!"]
)
def test_a_damaged_placeholder_fails_the_attempt(scripted, broken):
    translator, _ = scripted({"Hello ⟦0⟧!": broken, "Hi ⟦0⟧!": [broken, "tânisi ⟦0⟧!"]})
    held, mended = translator.translate(["Hello {name}!", "Hi {name}!"])
    assert held.status == "review"
    assert (mended.text, mended.status) == ("tânisi {name}!", "valid")


def test_addresses_do_not_reach_the_model_even_in_a_retry(scripted):
    translator, server = scripted({"See ⟦0⟧ or ⟦1⟧": ["⟦1⟧ ahpô ⟦0⟧ zzz", "⟦1⟧ ahpô ⟦0⟧ wâpahta"]})
    result = translator.translate("See https://example.org/x or me@example.org")
    assert result.text == "me@example.org ahpô https://example.org/x wâpahta"
    assert server.items[1]["draft"] == "⟦1⟧ ahpô ⟦0⟧ zzz"
    assert "example.org" not in json.dumps(server.requests)


@pytest.mark.parametrize(
    ("draft", "retry"),
    [
        ("atimak nipâwak", "atimwak nipâwak"),
        ("atimwak ê-nipâwak", "atimwak ê-nipâcik"),
        ("atîm nipâw", "atim nipâw"),
        ("atim ê nipatt", "atim ê-nipât"),
        ("dogs nipâwak", "atimwak nipâwak"),
        ("cats nipâwak", "ôki atimwak nipâwak"),
        ("xqzzy nipâwak", "atimwak nipâwak"),
    ],
)
def test_a_retry_that_mends_a_word_or_replaces_junk_is_taken(scripted, draft, retry):
    translator, _ = scripted({"The dogs sleep": [draft, retry]})
    result = translator.translate("The dogs sleep")
    assert (result.text, result.attempts) == (retry, 2)


def test_a_retry_may_not_add_a_word_as_it_mends_one(scripted):
    translator, _ = scripted({"The dogs sleep": ["atimak nipâwak", "atimwak mistahi nipâwak"]})
    assert translator.translate("The dogs sleep").text == "atimak nipâwak"


@pytest.mark.parametrize(
    ("word", "other"),
    [
        ("nitôtamiyowin", "nitatoskêwin"),
        ("tânitahtwâpisk", "tânimayikohk"),
        ("kaskitêwastotin", "astotin ê-kaskitêwâk"),
        ("onipêwayiwinisa", "onipêwayâna"),
    ],
)
def test_a_swap_of_a_plausible_word_is_offered_beside_the_first_draft(scripted, word, other):
    script = {"Hello.": "tânisi.", "That thing.": [f"{word} anima.", f"{other} anima."]}
    translator, _ = scripted(script)
    result = translator.translate("Hello. That thing.")
    assert (result.text, result.status, result.attempts) == (f"tânisi. {word} anima.", "review", 2)


def test_alternatives_are_stored_and_shown_until_a_person_has_answered(altlab, cree, tmp_path):
    script = {"Hello.": ["tânisi."], "My work.": ["nitôtamiyowin.", "nitatoskewin."]}
    (tmp_path / "en.json").write_text('{"a": "Hello. My work."}')
    options = [f"--{name}={path}" for name, path in altlab.items()]
    with StandIn(lambda item: script[item["source"]]["draft" in item]) as server:
        main(["localize", "en.json", "crk.json", "--model=m", "--base-url", server.url, *options])
    queue = cree().queue
    (item,) = queue.items()
    assert item.text == "tânisi. nitôtamiyowin."
    assert views.sentence(queue, item)["alternatives"] == ["tânisi. nitatoskêwin."]
    assert views.held_words(queue, queue.words(), 1)[0]["alternatives"] == ["nitatoskêwin"]
    rows = sheets.sheet(queue, [item]).rows
    assert ["nitatoskêwin" in "".join(row) for row in rows] == [True, True]
    queue.commit(Reviewer(queue, "A").sentence(item.source.text, "", "approve", item.text, 0))
    assert views.sentence(queue, queue.item(item.number))["alternatives"] == []


def _final_texts(cree, rows, file, column, gaps):
    with StandIn(replay(needs.crk(file), column)) as server:
        translator = cree(model="m", base_url=server.url, gaps=gaps)
        results = translator.translate(row["source"] for row in rows)
    assert "failed" not in {result.status for result in results}
    return results, translator, server


def _chrf(texts, rows):
    return CHRF(word_order=2).corpus_score(texts, [[row["reference"] for row in rows]]).score


def _assert_no_harm(results, rows):
    first = _chrf([result.draft for result in results], rows)
    assert _chrf([result.text for result in results], rows) >= first


@pytest.mark.parametrize("gaps", [True, False])
def test_blind_retries_do_no_harm_to_real_drafts(cree, gaps):
    rows = json.loads(needs.crk("edtekla-dev-v1.json").read_text(encoding="utf-8"))["entries"]
    results, translator, server = _final_texts(cree, rows, "drafts.jsonl", "blind_retry", gaps)
    _assert_no_harm(results, rows)
    assert len(server.requests) <= 40
    assert translator.usage.prompt_tokens < (13_000 if gaps else 17_000)


@pytest.mark.parametrize("gaps", [True, False])
def test_guided_retries_do_no_harm_to_any_real_text(cree, gaps):
    lines = needs.crk("open-pairs.jsonl").read_text(encoding="utf-8").splitlines()
    rows = list(map(json.loads, lines))
    results, _, _ = _final_texts(cree, rows, "open-pairs.jsonl", "retry", gaps)
    _assert_no_harm(results, rows)
    for text in {row["text"] for row in rows}:
        own = [pair for pair in zip(results, rows, strict=True) if pair[1]["text"] == text]
        _assert_no_harm(*zip(*own, strict=True))
