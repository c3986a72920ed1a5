import pytest
from hypothesis import given
from hypothesis import strategies as st

from fstgate.review.boxes import Boxes
from fstgate.server.showing import Showing

PLURALS = ("one", "other")
PIECES = ["dog ", " ", "{name}", "{other_name}", "%s", "%d", "<b>", "</b>", "&amp;", "%(n)s", "é"]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_chips_show_no_code_and_give_it_back(text):
    boxes = Boxes(text, PLURALS)
    shown = boxes.with_chips(text)
    assert set(shown).isdisjoint("{}<>%")
    assert boxes.with_code(shown) == text


def test_each_plural_form_has_a_box():
    boxes = Boxes("{who} has {n, plural, =0 {no dog} one {a dog} other {# dogs}}", PLURALS)
    assert boxes.labels == ["For exactly 0", "For one", "For any other number"]
    typed = ["⟦who⟧ namôya", "⟦who⟧ ⟦number⟧ atim #", "⟦number⟧ atimwak ⟦who⟧"]
    joined = boxes.join(list(map(boxes.with_code, typed)))
    assert joined == (
        "{n, plural, =0 {{who} namôya} one {{who} # atim '#'} other {# atimwak {who}}}"
    )


@pytest.mark.parametrize("script", ["roman", "macron", "syllabics"])
def test_what_is_left_alone_in_another_script_is_kept_exactly(cree, script):
    gate = cree().project.gate
    showing = Showing(gate, gate.pack.script(script))
    source, base = "Ann saw {name}.", "Nikî-wâpamâw Ann mîna kâh-kîhtwâmz ahpô {name}."
    (form,) = showing.forms(source, base)
    shown = "".join(piece["text"] for piece in form["pieces"])
    assert ("ᓂᑮ" in shown, "Ann" in shown) == (script == "syllabics", True)
    assert showing.typed(source, base, [shown]) == base
    edited = showing.typed(source, base, [f"{shown} atim"])
    assert edited.replace("᙮", ".") == f"{base} atim"
