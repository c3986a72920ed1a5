"""Regular coinages wait for a speaker, and no machine changes them."""

import pytest

from fstgate import Translator


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("wîcihiwêwin", ["wîcihiwêw", "-win"]),
        ("Nipamihtâwina", ["pamihtâw", "-win"]),
        ("nikamowikamikohk", ["nikamow", "-wikamik"]),
        ("mêtawêwi-masinahikana", ["mêtawêw", "-wi-", "masinahikana"]),
        ("zorblâwin", None),
        ("maskwawin", None),
        ("mêtawêwi-nipâwak", None),
        ("wîcihiwêwinzz", None),
    ],
)
def test_a_coinage_waits_with_its_parts(cree, word, parts):
    (verdict,) = cree(gaps=False).check(word, fix=True).to_json()["words"]
    assert (verdict["text"], verdict["status"], verdict.get("parts")) == (word, "rejected", parts)


def test_a_coinage_is_not_retried(scripted):
    translator, _ = scripted({"Help.": ["wîcihiwêwin.", "atoskêwin."]}, gaps=False)
    result = translator.translate("Help.")
    assert (result.text, result.status, result.attempts) == ("wîcihiwêwin.", "review", 1)


def test_a_retry_for_another_word_may_not_take_a_coinage_away(scripted):
    answers = ["zorblat wîcihiwêwin.", "mistahi wîcihitowin.", "mistahi wîcihiwêwin."]
    translator, _ = scripted({"Much help.": answers}, gaps=False)
    assert "wîcihiwêwin" in translator.translate("Much help.").text


def test_a_coinage_is_not_repaired_to_a_known_word(tmp_path):
    rules = '[word_building.act]\nbase = ["+V"]\nends = { "r" = "cion" }\n'
    head = (
        'code = "xyz"\nname = "X"\n[spelling]\nspare_listed = false\nrepair = [["o", "ó", 0.1]]\n'
    )
    table = tmp_path / "table.tsv"
    table.write_text("formar\tformar\tV;NFIN\nformación\tformación\tN;SG\n", encoding="utf-8")
    for extra, expected in (("", "formación"), (rules, "formacion")):
        (tmp_path / "pack.toml").write_text(head + extra, encoding="utf-8")
        with Translator(lang=tmp_path, analyzer=table) as translator:
            assert translator.check("formacion", fix=True).text == expected
