import pytest

from fstgate import InputError
from fstgate.facts.decisions import Conflict
from fstgate.review.proposals import Reviewer
from fstgate.review.typed import Unconfirmed
from tests.command import fstgate


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("ᓂᑮ ᐚᐸᒫᐤ", "nikî-wâpamâw"),
        ("ᑮᐚᐸᐦᑕᒼ", "kî-wâpahtam"),
        ("Atim", "atim"),
        ("ATIM amisk ", "atim amisk"),
        ("wāpos", "wâpos"),
    ],
)
def test_a_replacement_is_read_as_the_gate_reads_it(speaker, typed, kept):
    (saved,), _ = speaker.word("atimm", "replace", typed)
    assert saved.text == kept


@pytest.mark.parametrize("typed", ["12", "atim.", "{name}", " ", "atim 12"])
def test_a_replacement_is_words_alone(speaker, typed):
    with pytest.raises(InputError, match="is not one to 6 words"):
        speaker.word("atimm", "replace", typed, vouch=True)


def test_a_slip_is_answered_with_the_word_that_was_meant(speaker):
    with pytest.raises(Unconfirmed, match="atoskêwin"):
        speaker.word("atimm", "replace", "atoskewin")


def test_one_undo_takes_back_a_replacement_and_its_new_word(speaker):
    speaker.word("atimx")
    speaker.word("atimm", "replace", "Atimz atimx", vouch=True)
    assert speaker.queue.in_force.words["atimm"].text == "atimz atimx"
    speaker.undo()
    assert list(speaker.queue.in_force.words) == ["atimx"]


def test_a_repeat_saves_nothing_and_another_answer_is_a_conflict(speaker):
    queue, ann = speaker.queue, speaker.reviewer
    for propose in (
        lambda: ann.word("atimm", "replace", 0, "atimz", vouch=True),
        lambda: ann.sentence("Dog.", "", "approve", "atim.", 0),
        lambda: ann.undo(3),
    ):
        first, _ = queue.commit(propose())
        count = len(queue.decisions.log)
        assert queue.commit(propose())[0] == first[-1:]
        assert len(queue.decisions.log) == count
    with pytest.raises(Conflict):
        ann.word("atimm", "reject", 0)
    with pytest.raises(Conflict):
        Reviewer(queue, "Ben").word("atimm", "replace", 0, "atimz")
    with pytest.raises(Conflict):  # a late repeat does not bring back what was undone
        ann.sentence("Dog.", "", "approve", "atim.", 0)


def test_an_edit_approves_a_slip_only_on_purpose(scripted, altlab):
    scripted({"Work.": "atimm."})[0].translate("Work.")
    edit = ("review", "edit", "1", "atoskewin.", "--analyzer", altlab["analyzer"])
    refused = fstgate(*edit)
    assert (refused.returncode, "atoskêwin" in refused.stderr) == (2, True)
    assert fstgate(*edit, "--vouch").returncode == 0
