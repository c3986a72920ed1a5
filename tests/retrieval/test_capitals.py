import pytest

from fstgate.language.source import SourceLanguage
from fstgate.retrieval.dictionary import Dictionary
from fstgate.retrieval.entry import Entry
from fstgate.retrieval.glossary import Glossary
from fstgate.retrieval.memory import Memory

ENGLISH = SourceLanguage("en")
SAME = [
    ("dog", "Dog"),
    ("dog", "DOG"),
    ("Dog", "dog"),
    ("hospital", "Hospital"),
    ("ok", "OK"),
    ("don't", "Don't"),
    ("us", "Us"),
    ("Turkey", "Turkey"),
    ("Monday", "monday"),
    ("contact us", "CONTACT US"),
    ("roast turkey", "Roast Turkey"),
]
OTHER = [("us", "US"), ("may", "May"), ("turkey", "Turkey"), ("it", "IT"), ("china", "China")]
OTHER += [(name, word) for word, name in OTHER]


@pytest.mark.parametrize(("row", "text"), SAME + OTHER)
def test_whole_strings(row, text):
    entries, same = [Entry(row, "x")], (row, text) in SAME
    glossary = Glossary(entries, ENGLISH)
    assert (glossary.whole.find(text) == "x") is same
    assert (Memory(entries, ENGLISH).find(f"{text}.") == "x.") is same
    assert bool(glossary.find(text)) is same
    assert bool(Dictionary(entries, ENGLISH).find(text)) is same


@pytest.mark.parametrize(
    ("row", "text", "found"),
    [
        ("us", "They live in the US.", False),
        ("we", "They live in the US.", False),
        ("us", "About Us", True),
        ("may", "In May I left.", False),
        ("may", "May is warm.", False),
        ("may", "May I come in?", True),
        ("May", "May I come in?", False),
        ("May", "You may go.", False),
        ("May", "It opens on May 5.", True),
        ("turkey", "Turkey's coast is long.", False),
        ("turkey", "Turkeys are big.", True),
        ("turkey", "I ate turkey in Turkey.", True),
        ("Turkey", "I see turkeys.", False),
        ("aid", "He has AIDS.", False),
        ("cat", "Book a CAT scan.", False),
        ("deer", "She lives in Red Deer.", False),
        ("bird", "Ask Dr. Bird about it.", False),
        ("buffalo", "She lives in Buffalo.", False),
        ("dog", "Come. Dog food is here.", True),
        ("dog", "Feed the Dog", True),
        ("dog", "My Dog Photos", True),
        ("chief", "Ask the Chief about it.", True),
        ("chief electoral officer", "Write to Chief Electoral Officer today.", True),
        ("officer", "Write to the Chief Officer today.", True),
        ("CAT", "I see a cat.", False),
        ("CAT", "Book a CAT scan.", True),
        ("settings", "Then open Settings.", True),
    ],
)
def test_words_in_a_sentence(row, text, found):
    entries = [Entry(row, "x")]
    assert bool(Glossary(entries, ENGLISH).find(text)) is found
    assert bool(Dictionary(entries, ENGLISH).find(text)) is found


def test_rows_that_differ_in_a_capital_are_two_terms():
    glossary = Glossary([Entry("turkey", "misihêw"), Entry("Turkey", "Türkiye")], ENGLISH)
    terms = glossary.find("I ate turkey in Turkey.")
    assert [term.targets for term in terms] == [("misihêw",), ("Türkiye",)]


def test_a_name_that_is_kept_does_not_claim_the_word():
    glossary = Glossary([Entry("Apple", "Apple")], ENGLISH)
    assert not glossary.find("I eat an apple.")
    assert glossary.find("Apple makes it.")
    assert glossary.whole.find("apple") is None


def test_a_sentence_in_memory_is_not_one_about_a_name():
    memory = Memory([Entry("I like turkey.", "x")], ENGLISH)
    assert (memory.find("I like Turkey."), memory.find("i like turkey.")) == (None, "x")
