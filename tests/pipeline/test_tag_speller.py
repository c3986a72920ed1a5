import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fstgate import Translator
from fstgate.errors import SetupError
from fstgate.pipeline.inflection import read_inflection
from fstgate.pipeline.tag_speller import TagSpeller
from tests.validators.making import TABLE, written
from tests.validators.test_native import apertium


def test_the_generator_spells_what_the_model_names(scripted):
    answers = {
        "PV/ki+wâpamêw+V+TA+Ind+1Sg+3SgO.": "nikî-wâpamâw.",
        "wâpamêw+TA+V+Ind+3SgO+1Sg+PV/ki": "nikî-wâpamâw",
        "PV/ki+PV/e+nipâw+V+AI+Cnj+3Sg": "ê-kî-nipât",
        "PV/ki-nipâw+V+AI+Ind+3Sg": "kî-nipâw",
        "Atim+N+A+Pl, ôta": "Atimwak, ôta",
        "atim +N +A +Pl": "atimwak",
        "wāpamēw+V+TA+Ind+2Sg+1SgO": "kiwâpamin",
        "wapamew+v+ta+ind+1sg+3sgo": "niwâpamâw",
    }
    sources = ["I saw him.", "I saw her", "As he slept", "He slept", "Dogs, here", "The dogs"]
    script = dict(zip([*sources, "You see me", "I see him"], answers, strict=True))
    results = scripted(script)[0].translate(script)
    assert [(one.text, one.draft, one.status, one.attempts) for one in results] == [
        (text, text, "valid", 1) for text in answers.values()
    ]


def test_an_analysis_beside_a_placeholder(scripted):
    translator, _ = scripted({"⟦0⟧Dogs⟦1⟧ ⟦2⟧": "⟦0⟧atim+N+A+Pl⟦1⟧ ⟦2⟧"})
    assert translator.translate("<b>Dogs</b> a+N@example.org").text == (
        "<b>atimwak</b> a+N@example.org"
    )


def test_wrong_tags_are_explained_and_mended(scripted):
    translator, server = scripted({"Dogs here": ["atim+N+I+Pl ôta", "atim+N+A+Pl ôta"]})
    result = translator.translate("Dogs here")
    assert (result.text, result.status, result.draft) == ("atimwak ôta", "valid", "atim ôta")
    assert server.items[1]["draft"] == "atim+N+I+Pl ôta"
    assert server.items[1]["bad_tags"]["atim+N+I+Pl"].startswith("use atim+N+A with")


@pytest.mark.parametrize("generator", [True, False])
def test_an_analysis_that_gives_no_form_is_held_without_its_tags(scripted, generator):
    script = {
        "Dogs": "atim+N+I+Pl",
        "He slept": "PV/ki+nipâw+Verb+past",
        "Quasars": "zzz+N+A+Pl",
        "C++ dogs": "atim+N+I+Pl",
        "More": "PV/ki+",
    }
    translator, _ = scripted(script, **({} if generator else {"generator": None}))
    for result in translator.translate(script):
        assert result.status == "review"
        assert not {"+", "/"} & set(json.dumps(result.to_json() | {"source": ""}))
    assert ("+V+TA" in translator.project.drafters.prompts.draft) == generator


@pytest.mark.parametrize("text", ["C++", "a+b", "A + B", "Ctrl+A", "1+2", "+1 555", "18+", "N+1"])
def test_a_plus_sign_from_the_source_is_no_tags(cree, text):
    spelled = TagSpeller(cree().project.gate).spell(f"{text} atim+N+A+Pl", f"{text} dogs")
    assert (spelled.text, spelled.unspelled) == (f"{text} atimwak", ())


PLAIN = [
    *["Ctrl+Supr", "Ctrl+Mayús+N", "Control+V", "Ctrl + A", "Ctrl+A+V", "Alt+Intro", "I+D+i"],
    *["C++", "A+", "+A", "LGBTQ2S+", "Disney+", "+34 600", "2+3", "talla+1+3", "km/h+m/s", "x + y"],
    *["atim+minôs", "atim + minôs", "nîso+pêyak", "café+leche", "cafe\u0301+te\u0301", "+", "a++b"],
]


@pytest.mark.parametrize("source", ["Press the keys", "Press Ctrl+Del"])
@pytest.mark.parametrize("kind", ["generator", "analyzer", "apertium", "table", "none"])
def test_other_text_with_a_plus_sign_stays_as_it_is(altlab, kind, source):
    options = {
        "generator": altlab,
        "analyzer": {"analyzer": altlab["analyzer"]},
        "apertium": {"lang": "spa", "analyzer": apertium("eng-spa/spa-eng.automorf")},
        "table": {"lang": "spa", "analyzer": written(TABLE + "control\tcontrol\tN;SG\n")},
        "none": {"lang": "spa", "analyzer": "none"},
    }
    speller = TagSpeller(Translator(**options[kind]).project.gate)
    for answer in [*PLAIN, *(f"Pulse {text}." for text in PLAIN), ", ".join(PLAIN)]:
        spelled = speller.spell(answer, source)
        assert (spelled.text, spelled.unspelled) == (answer, ())


def test_a_translated_key_reaches_the_result(scripted):
    spanish = {"lang": "spa", "analyzer": apertium("eng-spa/spa-eng.automorf"), "generator": None}
    translator, _ = scripted({"Press Ctrl+Del": "Pulse Ctrl+Supr"}, **spanish)
    assert translator.translate("Press Ctrl+Del").text == "Pulse Ctrl+Supr"


@pytest.mark.parametrize("text", ["atim+N+A+Pl", "PV/ki-nipâw", "atim +N +I"])
def test_an_analysis_that_the_source_quotes_stays(cree, text):
    assert (
        TagSpeller(cree().project.gate).spell(f"{text} ôma", f"This is {text}").text
        == f"{text} ôma"
    )


def test_only_analyses_change(cree):
    speller = TagSpeller(cree().project.gate)
    marked = {"atim+N+A+Pl": "atimwak", "atim+N+I+Oops": "atim", "PV/ki+zzz+V+4Sg/Pl": "zzz"}
    marked |= {"atim+N+A+Pl+": "atimwak+", "+atim+N+A+Pl": "+atimwak"}

    @settings(max_examples=100)
    @given(st.lists(st.sampled_from([*PLAIN, *marked, *marked, "⟦0⟧"]), max_size=6))
    def check(pieces):
        text = speller.spell(", ".join(pieces), "The dogs ⟦0⟧").text
        assert text == ", ".join(marked.get(piece, piece) for piece in pieces)

    check()


def test_a_rejected_word_comes_with_its_stem_or_its_parts(scripted):
    translator, server = scripted({"I see a red shirt": "niwâpamâwinaw mihko-pakowayân zzz-nipâw"})
    translator.translate("I see a red shirt")
    verb, noun, junk = server.items[1]["hints"].values()
    assert (verb["lemma"], verb["forms"]["niwâpamâw"]) == ("wâpamêw+V+TA", "I … him/her")
    assert noun == {"parts": {"mihko": "valid prefix", "pakowayân": "valid"}}
    assert junk["parts"] == {"zzz": "unknown", "nipâw": "valid"}


def test_a_retry_may_not_keep_only_the_valid_part_of_a_compound(scripted):
    translator, _ = scripted({"A red shirt": ["mihko-pakowayân", "pakowayân"]})
    assert translator.translate("A red shirt").text == "mihko-pakowayân"


def test_every_form_that_the_pack_lists_can_be_generated(cree):
    gate = cree().project.gate
    lemmas = "wâpamêw wâpahtam nipâw miywâsin atim nôhkom maskisin mistikwân"
    classes = read_inflection(gate.pack.folder).classes.items()
    for lemma, (tags, word_class) in zip(lemmas.split(), classes, strict=True):
        analyses = [form.replace("*", lemma + tags) for form in word_class.forms]
        assert [one for one in analyses if not gate.morphology.generate(one)] == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2", "Upgrade"),
        ("note = 'x'", "`note` is none of notes"),
        ("prefixes = [1]", "`prefixes` must be text"),
        ("[classes.N.forms]\nPl = 'plural'", "`classes.N.forms.Pl` must have one star"),
    ],
)
def test_a_faulty_inflection_file_is_refused(tmp_path, text, message):
    (tmp_path / "inflection.toml").write_text(text)
    with pytest.raises(SetupError, match=message):
        read_inflection(tmp_path)
