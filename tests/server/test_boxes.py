import pytest
from hypothesis import given
from hypothesis import strategies as st

from fstgate.project.project import Project
from fstgate.review.boxes import Boxes
from fstgate.server.showing import Showing
from fstgate.settings.config import load_settings

PIECES = ["dog ", " ", "{name}", "{other_name}", "%s", "%d", "<b>", "</b>", "&amp;", "%(n)s", "é"]


@pytest.fixture(scope="module")
def gate(altlab):
    return Project(load_settings(altlab)).gate


@given(text=st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_chips_show_no_code_and_give_it_back(gate, text):
    boxes = Boxes(text, gate)
    shown = boxes.with_chips(text)
    assert set(shown).isdisjoint("{}<>%")
    assert boxes.with_code(shown) == text


@pytest.mark.parametrize(
    ("source", "typed", "kept"),
    [
        ("one dog | {count} dogs", ["atim", "⟦count⟧ atimwak"], "atim | {count} atimwak"),
        ("{0} No dogs|[1,*] :count dogs", ["môya", "⟦count⟧ atim"], "{0} môya|[1,*] :count atim"),
        ("{{PLURAL:$1|a dog|$1 dogs}}", ["atim", "⟦text⟧ atim"], "{{PLURAL:$1|atim|$1 atim}}"),
        ("&Water", ["nipiy"], "&nipiy"),
    ],
)
def test_no_syntax_reaches_a_box(gate, source, typed, kept):
    boxes = Boxes(source, gate)
    assert boxes.join(list(map(boxes.with_code, typed))) == kept
    assert list(map(boxes.with_chips, boxes.split(kept))) == typed


def test_each_plural_form_has_a_box(gate):
    boxes = Boxes("{who} has {n, plural, =0 {no dog} one {a dog} other {# dogs}}", gate)
    assert boxes.labels == ["For exactly 0", "For one", "For any other number"]
    typed = ["⟦who⟧ namôya", "⟦who⟧ ⟦number⟧ atim #", "⟦number⟧ atimwak ⟦who⟧"]
    joined = boxes.join(list(map(boxes.with_code, typed)))
    assert joined == (
        "{n, plural, =0 {{who} namôya} one {{who} # atim '#'} other {# atimwak {who}}}"
    )


@pytest.mark.parametrize("script", ["roman", "macron", "syllabics"])
def test_what_is_left_alone_in_another_script_is_kept_exactly(gate, script):
    showing = Showing(gate, gate.pack.script(script))
    source, base = "Ann saw {name}.", "Nikî-wâpamâw Ann mîna kâh-kîhtwâmz ahpô {name}."
    (form,) = showing.forms(source, base)
    shown = "".join(piece["text"] for piece in form["pieces"])
    assert ("ᓂᑮ" in shown, "Ann" in shown) == (script == "syllabics", True)
    assert showing.typed(source, base, [shown]) == base
    edited = showing.typed(source, base, [f"{shown} atim"])
    assert edited.replace("᙮", ".") == f"{base} atim"
