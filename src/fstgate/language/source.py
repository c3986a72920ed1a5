"""The language translated from: its word list tells names from words, and finds base forms."""

import re
from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any

from fstgate.files.text import read_toml
from fstgate.language.codes import SOURCES, codes_of, name_of
from fstgate.language.meanings import Cues
from fstgate.language.orthography import nfc
from fstgate.language.pack_file import read_numbers
from fstgate.language.tokens import Tokenizer, is_word

_CLITIC = re.compile(r"['’]\w{1,2}$")


@cache
def word_list(code: str) -> Mapping[str, str]:
    """A language's word forms, each with its lemma. Empty for most languages."""
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    try:
        return DefaultDictionaryFactory().get_dictionary(codes_of(code)[0])
    except ValueError:
        return {}


class SourceLanguage:
    def __init__(self, code: str) -> None:
        self.code = codes_of(code)[0]
        self.name = name_of(code)
        path = SOURCES / f"{self.code}.toml"
        facts: Mapping[str, Any] = read_toml(path) if len(self.code) < 4 and path.exists() else {}

        def listed(key: str) -> frozenset[str]:
            return frozenset(facts.get(key, "").split())

        self.names, self.titles = listed("names"), listed("titles")
        self._not_names, self.also_words = listed("not_names"), listed("also_words")
        self.name_openers, self.name_closers = listed("name_openers"), listed("name_closers")
        self.name_links, self.prefixes = listed("name_links"), listed("prefixes")
        self.name_joins, self.name_short_forms = listed("name_joins"), listed("name_short_forms")
        self.community_kinds: list[str] = facts.get("community_kinds", [])
        self.outside_names = listed("outside_names")
        self.whole_names = frozenset(facts.get("whole_names", ()))
        self.same_word: Mapping[str, str] = facts.get("same_word", {})
        self.full_list: bool = facts.get("full_list", False)
        self.capitalises_nouns: bool = facts.get("capitalises_nouns", False)
        self.numbers = read_numbers(facts.get("numbers", {}), path)
        self.cues = Cues(facts.get("sense", {}), path)
        self._elisions: list[str] = facts.get("elisions", "").split()
        self._endings: list[str] = facts.get("endings", [])
        irregular = facts.get("irregular", {})
        self._irregular: dict[str, str] = {
            word: end for end, words in irregular.items() for word in words.split()
        }

    def is_called(self, code: str) -> bool:
        """True for any code of this language, with any region: en, eng, en-US, en_GB."""
        return codes_of(code)[0] == self.code

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(elisions=self._elisions)

    @cached_property
    def _lemmas(self) -> Mapping[str, str]:
        return word_list(self.code)

    def lists(self, word: str) -> bool:
        """Whether the word list has this form, in this very case."""
        return self._lemmas.get(word) is not None

    def lists_with_capital(self, word: str) -> bool:
        """Whether the list has it as a name, not just as a word that can open a sentence."""
        return self._lemmas.get(word.capitalize(), "").istitle()

    def is_no_name(self, word: str) -> bool:
        """Whether it is a word to translate for all its capital: Monday, Canadians."""
        lower = word.lower()
        singular = self._lemmas.get(lower.capitalize(), lower).lower()
        return lower in self._not_names or (self.full_list and singular in self._not_names)

    def always_capitalised(self, word: str) -> bool:
        return self._lemmas.get(word.lower(), "").istitle()

    def lemma(self, word: str) -> str:
        """The lower-case base form: "children" gives "child". An unknown word is its own."""
        word = word.lower()
        # German lists its nouns with a capital only.
        listed = self._lemmas.get(word.capitalize(), word) if self.capitalises_nouns else word
        return self._lemmas.get(word, listed).lower()

    def inflection(self, word: str) -> str:
        """A label that is equal for words inflected alike: dogs and children, saw and walked."""
        if word in self._irregular:
            return self._irregular[word]
        if word == self.lemma(word):
            return "base"
        return next((end for end in self._endings if word.endswith(end)), "other")

    def words(self, text: str) -> list[str]:
        """The text's words in lower case, without placeholders and numbers."""
        tokens = self.tokenizer.tokens(nfc(text).replace("’", "'"))
        return [token.lower() for token in tokens if is_word(token)]


def without_clitic(word: str) -> str:
    """Takes the 's off John's."""
    return _CLITIC.sub("", word)
