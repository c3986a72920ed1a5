import gettext
import random
from pathlib import Path

import pytest

from fstgate import Translator
from fstgate.checks import Author, Checker, GivenText
from fstgate.errors import SetupError
from fstgate.language.pack_file import read_pack
from fstgate.messages.problems import Kind
from fstgate.retrieval.glossary import Glossary
from tests import needs

PLURAL = "{n, plural, one {%s} other {%s}}"
# For each pair of languages, a source, the translations that pass and those that are held.
CASES = {
    ("en", "crk"): [
        ("1/2", ["1/2", "½", "1 / 2", "1 ohci 2", "âpihtaw"], ["2/1", "2 ohci 1", "1:2", "¼", "1"]),
        ("10:30", ["10:30", "10 tipahikan 30"], ["30:10", "10/30", "10.30", "30 10"]),
        ("1 of 2", ["1/2"], ["2/1"]),
        ("9:05", ["09:05"], ["5:09", "9:50"]),
        ("1/2 of 1 or 2", ["1 2 1/2"], ["2/1 1 2"]),
        ("5-10", ["5–10", "5 isko 10"], ["10-5"]),
        ("v1.2.3", ["v1.2.3"], ["v3.2.1"]),
        ("1,500 mg", ["1,500 mg", "1500 mg", "1 500 mg"], ["1.500 mg", "1.5 mg", "1,500"]),
        ("3.5", ["3.5"], ["35", "3,5", "5.3"]),
        ("at -5", ["−5"], ["5"]),
        ("5 mg", ["5mg", "niyânan mg"], ["5", "5 g", "5 atimwak", "niyânan", "mg 5"]),
        ("5 mg or 10 g", ["10 g 5 mg"], ["5 g 10 mg"]),
        ("5 milligrams", ["5 mg", "5 maskihkiya"], ["5 g"]),
        ("5 lbs, 2 mL", ["5 lbs, 2 ml", "5 lb 2 mL"], ["5 kg, 2 mL"]),
        ("$25 or 50%", ["25 $ 50 %", "25 sôniyâs 50%"], ["25 50%", "$25 50", "€25 50%"]),
        ("12/31/2025", ["12/31/2025", "12-31-2025"], ["31/12/2025"]),
        ("2 dogs", ["nîso atimwak", "Nīso atimwak", "ᓃᓱ ᐊᑎᒷᐠ", "٢"], ["atimwak", "nisto atimwak"]),
        ("2 days", ["nîso-kîsikâw"], ["nîsosâp", "nîsitanaw nîso", "nîswâw mitâtahtomitanaw"]),
        ("9", ["kêkâ-mitâtaht", "ᑫᑳ\u202fᒥᑖᑕᐦᐟ"], ["mitâtaht"]),
        ("10", ["mitâtaht"], ["kêkâ-mitâtaht"]),
        ("2 dogs, two cats", ["nîso atimwak, nîso minôsak"], ["atimwak, nîso minôsak"]),
        ("Two dogs", ["2 atimwak", "nîso atimwak", "atimwak"], ["3 atimwak", "nisto atimwak"]),
        ("twenty-two", ["22"], ["2", "20"]),
        ("dogs", ["pêyak atim"], ["2 atimwak"]),
        ("1000", ["1\u202f000"], ["100"]),
        ("5 100-dollar bills", ["100 a 5"], ["100"]),
        ("1,2,3 and 12", ["1, 2, 3 ١٢"], ["1, 2 12"]),
        (
            PLURAL % ("# dog in 2 days", "# dogs at 10:30"),
            [PLURAL % ("# atim nîso-kîsikâw", "# atimwak 10:30")],
            [PLURAL % ("# atim nîso-kîsikâw", "# atimwak 30:10")],
        ),
    ],
    ("en", "spa"): [
        ("1,500 mg", ["1.500 mg", "1500 miligramos"], ["1,500 mg", "1,5 mg", "1.500"]),
        ("1.500 mg", ["1,500 mg"], ["1.500 mg", "1500 mg"]),
        ("1,000 and 3.5", ["3,5 1 000", "1000 y 3.5", "mil y 3,5"], ["1000 y 35"]),
        ("1,234,567.5", ["1.234.567,5", "1,234,567.5"], ["1.234.567"]),
        ("192.168.100.200, lines 3,5", ["192.168.100.200, líneas 3,5"], ["192.168.200.100 3,5"]),
        ("12/31/2025", ["31/12/2025", "31.12.2025", "2025-12-31"], ["2025-31-12"]),
        ("2025-03-04", ["04/03/2025"], ["03/04/2025"]),
        ("1/2 at 10:30", ["1/2 a las 10.30"], ["2/1 a las 10:30", "1/2 a las 30.10"]),
        ("5 mg to 10 mg", ["de 5 a 10 mg", "5-10 mg"], ["de 5 a 10", "de 5 g a 10 mg"]),
        ("$25 million", ["25 millones de dólares"], ["25 millones"]),
        ("32", ["treinta y dos"], ["treinta", "treinta y tres"]),
        ("2 and 3", ["dos y tres"], ["dos mil y tres"]),
    ],
    ("fr", "crk"): [("1,5 mg, deux", ["1.5 mg, 2"], ["1,5 g, 2", "15 mg, 2", "1.5 mg, 3"])],
    ("en", "qaa"): [("1,500 or 3.5", ["1,500 3.5", "1500 3,5"], ["1.500 3.5"])],
    ("pl", "qaa"): [("1,500 lub 3,5", ["1,500 3,5"], ["1.500 3,5"])],
}


def finder(lang, source_lang="en"):
    gate = Translator(lang=lang, source_lang=source_lang, analyzer="none").project.gate
    checker = Checker(gate, Glossary([], gate.source))

    def find(source, text, author=Author.ANYONE):
        problems = checker.check(GivenText(text, source, author), suggest=False).problems
        return [problem.message for problem in problems if problem.kind == Kind.NUMBER]

    return find


@pytest.mark.parametrize(("source_lang", "lang"), CASES)
def test_what_passes_and_what_is_held(source_lang, lang):
    find = finder(lang, source_lang)
    wrong = [
        (source, text, find(source, text))
        for source, right, held in CASES[source_lang, lang]
        for text in [*right, *held]
        if bool(find(source, text)) != (text in held)
    ]
    assert wrong == []


def test_each_fault_gives_one_reason():
    find = finder("spa")
    for source, text, reason in [
        ("3 dogs", "perros", "the number 3 was lost"),
        ("1/2", "2/1", "the number 1/2 was changed to 2/1"),
        ("5 mg", "5", "the unit mg of the number 5 was lost"),
        ("1,500", "1,500", "the number 1,500 means another amount in this language: write 1500"),
    ]:
        assert find(source, text) == [reason]
        assert find(source, text, Author.REVIEWER) == []


def test_number_words_are_released_and_a_wrong_one_is_not(scripted):
    script = {"2 dogs": "nîso atimwak", "3 dogs": "nîso atimwak", "4 dogs": "newo atimwak"}
    results = scripted(script)[0].translate(script)
    assert [one.status for one in results] == ["valid", "review", "valid"]


def test_amounts_keep_their_value_under_each_languages_marks():
    cree, spanish, chance = finder("crk"), finder("spa"), random.Random(1)
    for _ in range(200):
        english = f"{chance.uniform(1000, 10 ** chance.randint(4, 9)):,.{chance.randint(0, 3)}f} kg"
        swapped = english.translate(str.maketrans(",.", ".,"))
        assert cree(english, english) == spanish(english, swapped) == []
        assert cree(english, swapped)
        assert spanish(english, f"1{swapped}")


@pytest.mark.parametrize(("lang", "locales"), [("spa", "es*"), ("isl", "is")])
def test_djangos_translators_are_not_held(lang, locales):
    find, pairs = finder(lang), set()
    for path in Path(needs.module("django").__path__[0]).rglob(f"{locales}/LC_MESSAGES/*.mo"):
        with path.open("rb") as file:
            catalog = gettext.GNUTranslations(file)._catalog
        for key, text in catalog.items():
            if source := (key if isinstance(key, str) else key[0]).rpartition("\x04")[2]:
                pairs.add((source, text))
    assert len(pairs) > 500
    assert [pair for pair in sorted(pairs) if find(*pair)] == []


@pytest.mark.parametrize(
    ("line", "key"),
    [
        ('decimal = ";"', "decimal"),
        ('grouping = ["."]', "decimal"),
        ('decimal = ","\ngrouping = [","]', "grouping"),
        ('dates = ["DD/MM"]', "dates"),
        ('words = { two = ["dos"] }', "words.two"),
        ('words = { 2 = "dos" }', "words.2"),
        ("colour = 1", "colour"),
    ],
)
def test_a_faulty_table_is_refused_by_its_key(tmp_path, line, key):
    (tmp_path / "pack.toml").write_text(f'code = "qaa"\nname = "Test"\n[numbers]\n{line}')
    with pytest.raises(SetupError, match=f"`numbers.{key}`"):
        read_pack(tmp_path)
