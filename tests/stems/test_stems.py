"""A stem that a speaker approves, rejects or replaces, on ALTLab's analyzer."""

import pytest

from fstgate.errors import InputError
from fstgate.facts.decisions import Conflict
from fstgate.gate.verdict import acceptance
from fstgate.review import views
from fstgate.review.stems import likely_models
from tests.review.conftest import Speaker

NOUN = ["pamihtâwin", "pamihtâwina", "pamihtâwinihk", "nipamihtâwin", "opamihtâwiniwâw"]
DRAFTS = {
    "One service.": "pêyak pamihtâwin.",
    "Many services.": "mihcêt pamihtâwina.",
    "At the service.": "Pamihtâwinihk.",
    "Something odd.": "zorblat.",
}


def statuses(translator, words):
    return [translator.check(word).words[0].status for word in words]


@pytest.fixture
def waiting(scripted):
    translator, _ = scripted(DRAFTS, gaps=False)
    for source in DRAFTS:
        translator.translate(source)
    return translator, Speaker(translator)


def texts(speaker):
    return [item.text for item in speaker.queue.items("valid")]


def test_one_answer_releases_every_form_and_an_undo_holds_them_again(waiting, cree):
    translator, speaker = waiting
    group, other = speaker.queue.words()
    assert (group.stem, len(group.items), group.releases) == ("pamihtâwin", 3, 3)
    assert [one.key for one in group.forms] == NOUN[:3]
    assert (other.key, other.forms) == ("zorblat", [])
    (row,) = views.held_words(speaker.queue, speaker.queue.words("winihk"), 3)
    assert all(any(word["this"] for word in one["words"]) for one in row["sentences"])
    first = views.models(speaker.queue, [one["word"] for one in row["forms"]])[0]
    assert {"form": "pamihtâwina", "meaning": "plural"} in first["examples"]
    assert "+" not in str(first)

    assert speaker.word(first["lemma"], like=first["like"])[1] == 3
    assert statuses(cree(gaps=False), NOUN) == ["vouched"] * 5
    assert statuses(translator, ["pamihtâwinak", "nitpamihtâwin"]) == ["rejected"] * 2
    assert acceptance(translator.check("mihcêt pamihtâwina").words) == 0.5
    speaker.undo()
    assert texts(speaker) == []
    assert statuses(translator, NOUN) == ["rejected"] * 5


def test_a_model_that_starts_otherwise_gives_the_right_prefixes(cree):
    translator = cree()
    Speaker(translator).word("âcimôhkêw", like="mêtawêw")
    right = ["nitâcimôhkân", "ê-kî-âcimôhkêyâhk", "nikî-âcimôhkân", "âh-âcimôhkêw", "Âcimôhkêwak"]
    assert set(statuses(translator, right)) == {"vouched"}
    assert set(statuses(translator, ["niâcimôhkân", "nitâcimôhkên", "ma-âcimôhkêw"])) == {
        "rejected"
    }


def test_a_stem_is_analysed_generated_and_repaired_to(cree):
    translator = cree(gaps=False)
    Speaker(translator).word("nipamihtâwina", like="pimâtisiwina")
    morphology = translator.project.gate.morphology
    assert morphology.analyses("pamihtâwinihk") == ["pamihtâwin+N+I+Loc"]
    assert morphology.generate("pamihtâwin+N+I+Px2Sg+Pl") == ["kipamihtâwina"]
    assert morphology.generate("pamihtâwin+N+I+Der/Dim+N+I+Sg") == ["pamihcâwinis"]
    assert translator.check("nipamihtawininan", fix=True).text == "nipamihtâwininân"
    assert "pamihtâwinihk" in translator.check("pamihtâwinik").words[0].suggestions


def test_each_form_is_replaced_in_its_own_inflection(waiting):
    _, speaker = waiting
    speaker.word("pamihtâwina", "replace", "atoskêwina", like="pimâtisiwin")
    assert texts(speaker) == ["pêyak atoskêwin.", "mihcêt atoskêwina.", "Atoskêwinihk."]
    speaker.word("pamihtâwina")
    assert texts(speaker)[1] == "mihcêt pamihtâwina."
    speaker.word("atoskêwin", "reject", like="atoskêwin")
    assert texts(speaker) == ["mihcêt pamihtâwina."]


def test_a_replacement_that_the_analyzer_lacks_needs_vouching(waiting):
    _, speaker = waiting
    with pytest.raises(InputError, match="does not know"):
        speaker.word("pamihtâwin", "replace", "wîcihiwêwin", like="pimâtisiwin")
    speaker.word("pamihtâwin", "replace", "wîcihiwêwin", like="pimâtisiwin", vouch=True)
    assert texts(speaker)[1:] == ["mihcêt wîcihiwêwina.", "Wîcihiwêwinihk."]


def test_a_rejected_stem_is_not_asked_about_again(waiting):
    _, speaker = waiting
    speaker.word("pamihtâwin", "reject", like="pimâtisiwin")
    assert [one.key for one in speaker.queue.words()] == ["zorblat"]
    assert texts(speaker) == []
    with pytest.raises(Conflict):
        speaker.word("pamihtâwina", like="pimâtisiwin")


@pytest.mark.parametrize(
    ("action", "new", "like", "message"),
    [
        ("approve", "", "zorblat", "no lemma of the analyzer. It may inflect like"),
        ("approve", "", "nipâw", "does not end as any form"),
        ("name", "", "pimâtisiwin", "A name stays"),
        ("replace", "nipâw", "pimâtisiwin", "cannot replace every form"),
        ("replace", "mistahi atoskêwin", "pimâtisiwin", "Only one word"),
    ],
)
def test_an_answer_that_cannot_hold_is_refused(cree, action, new, like, message):
    speaker = Speaker(cree(gaps=False))
    with pytest.raises(InputError, match=message):
        speaker.word("pamihtâwin", action, new, like=like)
    assert speaker.decisions.log == []


def test_the_lemma_is_found_behind_preverbs(cree):
    first = likely_models(cree().project.gate, ["ê-kî-âcimôhkêyâhk"])[0]
    assert (first.lemma, first.examples[0]) == ("âcimôhkêw", ("nitâcimôhkân", "I …"))
