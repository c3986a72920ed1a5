"""Person, negation and agreement, on real analyzers. The sentences are model-written."""

import json
from functools import cache, partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import sense as benchmark
from fstgate import Translator
from fstgate.checks import Author, Checker, GivenText
from fstgate.errors import SetupError
from fstgate.language.sense import read_sense
from fstgate.messages.problems import Kind
from fstgate.pipeline.alignment import misfit
from fstgate.retrieval.glossary import Glossary
from tests import needs
from tests.command import fstgate

APERTIUM = "/usr/share/apertium/apertium-eng-spa"


@cache
def gate_of(name):
    if name == "starter":
        return Translator().project.gate
    if name == "spa":
        analyzer = needs.file(f"{APERTIUM}/spa-eng.automorf.bin")
        generator = needs.file(f"{APERTIUM}/eng-spa.autogen.bin")
        return Translator(lang="spa", analyzer=analyzer, generator=generator).project.gate
    return Translator(
        analyzer=needs.crk("crk-strict-analyzer.hfstol"),
        generator=needs.crk("crk-normative-generator.hfstol"),
        source_lang=name,
    ).project.gate


def doubts(name, source, text, author=Author.ANYONE):
    gate = gate_of(name)
    checked = Checker(gate, Glossary((), gate.source)).check(GivenText(text, source, author))
    return [problem for problem in checked.problems if problem.kind in benchmark.SENSE]


# Source, text, the word at fault, and a form that is offered.
HELD = [
    ("en", "My name", "kiwîhowin", "kiwîhowin", "niwîhowin"),
    ("en", "My name", "wîhowin", "wîhowin", "niwîhowin"),
    ("en", "My name", "ᑭᐑᐦᐅᐏᐣ", "ᑭᐑᐦᐅᐏᐣ", "ᓂᐑᐦᐅᐏᐣ"),
    ("en", "I see the dog.", "wâpamêw atimwa.", "wâpamêw", "niwâpamâw"),
    ("en", "We are sleeping.", "ninipân.", "ninipân", "ninipânân"),
    ("en", "He is sleeping.", "kinipân.", "kinipân", "nipâw"),
    ("en", "I see you.", "kiwâpamin.", "kiwâpamin", "kiwâpamitin"),
    ("en", "I see him.", "niwâpamik.", "niwâpamik", "niwâpamâw"),
    ("en", "His mother sleeps.", "nikâwiy nipâw.", "nikâwiy", "okâwiya"),
    ("en", "Sit down.", "apiw.", "apiw", "api"),
    ("en", "If you eat you will sleep.", "mîcisoyani ta-nipâw.", "ta-nipâw", ""),
    ("en", "I don’t understand.", "ninisitohtên.", "", "namôya"),
    ("en", "No, I don't understand.", "namôya, ninisitohtên.", "", "namôya"),
    ("en", "{name} is not sleeping.", "{name} nipâw.", "", "namôya"),
    ("en", "I understand.", "namôya ninisitohtên.", "namôya", ""),
    (
        "en",
        "{n, plural, one {my dog} other {my dogs}}",
        "{n, plural, one {nitêm} other {kitêmak}}",
        "kitêmak",
        "",
    ),
    ("en", None, "ôma atim", "ôma", "awa"),
    ("en", "these dogs", "Awa atimwak", "Awa", "Ôki"),
    ("en", "He sees this dog.", "wâpamêw awa atimwa.", "awa", "ôhi"),
    ("en", "This is a dog.", "atim ôma.", "ôma", "awa"),
    ("en", "I see the dog.", "niwâpahtên atim.", "niwâpahtên", "niwâpamâw"),
    ("en", "I see this book.", "niwâpamâw ôma masinahikan.", "niwâpamâw", "niwâpahtên"),
    ("fr", "Mon nom", "kiwîhowin", "kiwîhowin", "niwîhowin"),
    ("es", "Yo no entiendo.", "ninisitohtên.", "", "namôya"),
    ("starter", "I see a dog.", "kiwâpamâw atim.", "kiwâpamâw", "niwâpamâw"),
    ("starter", "this dog", "ôma atim", "ôma", "awa"),
    ("spa", "My name", "Tu nombre", "Tu", ""),
    ("spa", "The file does not exist.", "El archivo existe.", "", "no"),
    ("spa", "the problem", "la problema", "la", ""),
    ("spa", "the file", "la archivo", "la", ""),
    ("spa", None, "estos usuario", "estos", "este"),
]

SOUND = [
    ("en", "My name is John.", "John nitisiyihkâson."),
    ("en", "Grandmother is sleeping.", "nôhkom nipâw."),
    ("en", "John and I are sleeping.", "John êkwa niya ninipânân."),
    ("en", "Let's eat!", "mîcisotân!"),
    ("en", "Thank you.", "kinanâskomitin."),
    ("en", "Thanks!", "kinanâskomitinân!"),
    ("en", "I am fine.", "namôya nânitaw."),
    ("en", "Whisper.", "kîmwê."),
    ("en", "If it rains go home.", "kimiwahki kîwê."),
    ("en", "He is unable to sleep.", "namôya kî-nipâw."),
    ("en", "It is raining, isn't it?", "kimiwan cî?"),
    ("en", "I do not know.", "môya nikiskêyihtên."),
    ("en", "My {thing}", "{thing}"),
    ("en", "I am not sleeping.", "xyzzyk."),
    ("en", "I give him a book.", "nimiyâw masinahikan."),
    ("en", "The man sees it.", "nâpêw wâpahtam."),
    ("en", "The man sees this.", "wâpahtam ôma nâpêw."),
    ("en", "He sees that man.", "wâpamêw anihi nâpêwa."),
    ("en", "this man's hat", "ôma nâpêw otastotin"),
    ("en", "Where is the dog?", "tânitê ôma atim?"),
    ("en", None, "ôma, atim"),
    ("en", None, "awa asiniy, ôma asiniy"),
    ("fr", "Assieds-toi.", "api."),
    ("es", "Duermo.", "ninipân."),
    ("spa", "Enter your password.", "Introduzca la contraseña."),
    ("spa", "The date is invalid.", "La fecha no es válida."),
    ("spa", "the water", "el agua"),
    ("spa", "I file it.", "La archivo."),
]


@pytest.mark.parametrize(("name", "source", "text", "place", "offer"), HELD)
def test_held(name, source, text, place, offer):
    (problem,) = doubts(name, source, text)
    assert problem.place == place
    assert not offer or offer in problem.message.partition("(perhaps ")[2].rstrip(")").split()
    for author in (Author.EDITOR, Author.RESOURCE, Author.REVIEWER):
        assert not doubts(name, source, text, author)


@pytest.mark.parametrize(("name", "source", "text"), SOUND)
def test_sound(name, source, text):
    assert not doubts(name, source, text)


def test_the_reason_is_in_plain_words():
    (problem,) = doubts("en", "My name", "kiwîhowin")
    assert problem.kind is Kind.PERSON
    assert str(problem) == 'the English says "My"; kiwîhowin says "your" (perhaps niwîhowin)'


@pytest.mark.parametrize("name", ["starter", "en"])
def test_the_starters_phrases_are_sound(name):
    path = gate_of(name).pack.folder / "starter" / "memory.tsv"
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines() if "\t" in line]
    assert len(rows) > 100
    assert [row for row in rows[1:] if doubts(name, row[0], row[1])] == []


def test_words_without_tags_say_nothing(tmp_path):
    (tmp_path / "words.txt").write_text("kiwîhowin\nôma\natim\n", encoding="utf-8")
    for analyzer in (tmp_path / "words.txt", "none"):
        translator = Translator(analyzer=analyzer)
        assert translator.check("kiwîhowin", "My name").status == "valid"
        assert translator.check("ôma atim").status == "valid"


@given(
    st.lists(
        st.sampled_from(["I", "not", "no", "{x}", "this", ",", "you", "go", "’t", "if", "<b>"])
    ),
    st.lists(
        st.sampled_from(["ôma", "atim", "namôya", "nânitaw", "kiwâpamin", ",", "{x}", "cî", "2"])
    ),
)
def test_a_doubt_names_a_word_of_the_text_or_none(source, words):
    for problem in doubts("starter", " ".join(source), " ".join(words)):
        assert problem.place in ("", *words)


RETRIES = [
    ("My name", "kiwîhowin", "niwîhowin"),
    ("I see the dog.", "wâpamêw atim.", "niwâpamâw atim."),
    ("I see the dog.", "wâpamêw atimwa.", "niwâpamâw atim."),
    ("I do not understand.", "ninisitohtên.", "namôya ninisitohtên."),
    ("I understand it.", "namôya ninisitohtên.", "ninisitohtên."),
    ("this dog", "ôma atim", "awa atim"),
    ("I eat the fish.", "nimîcin kinosêw.", "nimowâw kinosêw."),
    ("He is sleeping.", "ninipân.", "nipâw."),
    ("Sit down.", "apiw.", "api."),
    ("He went home.", "nikî-kîwân.", "kî-kîwêw."),
]


@pytest.mark.parametrize(("source", "wrong", "right"), RETRIES)
def test_a_mended_retry_wins(scripted, source, wrong, right):
    translator, _ = scripted({source: [wrong, right]})
    (result,) = translator.translate([source])
    assert (result.status, result.text, result.attempts) == ("valid", right, 2)


def test_a_retry_is_offered_the_form_and_may_not_say_something_else(scripted):
    translator, server = scripted({"My dog sleeps.": ["kitêm nipâw.", "nitêm mîcisow."]})
    (result,) = translator.translate(["My dog sleeps."])
    assert (result.status, result.text) == ("review", "kitêm nipâw.")
    assert "perhaps nitêm" in json.dumps(server.requests[1], ensure_ascii=False, default=str)


def test_sense_shows_answers_that_changed_places():
    gate = gate_of("en")
    items = [{"source": one} for one in ("I slept.", "You eat.", "We sang.", "He sits.")]
    texts = ["nikî-nipân.", "kimîcison.", "ninikamonân.", "ôta apiw."]
    assert misfit(items, texts, gate) < -2
    assert misfit(items, [texts[1], texts[0], *texts[2:]], gate) > 0
    assert misfit(items, texts[1:] + texts[-1:], gate) > 2


def test_the_goals_on_the_half_that_was_not_tuned_on():
    gate = gate_of("en")
    needs.crk("edtekla-dev-v1.json")
    pairs = benchmark.half(benchmark.textbook(), 1)

    def share(some):
        return sum(map(benchmark.is_doubted, benchmark.checked(gate, some))) / len(some)

    plant = partial(benchmark.planted, gate, pairs)
    assert share(pairs) <= 0.01
    for errors, goal in zip(benchmark.CREE.values(), (0.9, 0.95, 0.9), strict=True):
        assert share(plant(errors)) >= goal


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[meanings.speeker]", "meanings.speeker"),
        ("verb = '('", "not a regular expression"),
        ("[persons]\na = ['\\1']", "bad replacement"),
        ("[agreement.x]\nword = 'a'\nnoun = 'b'\nfeatures = ['case']", "agreement.x.features"),
        ("format = 2", "Upgrade"),
    ],
)
def test_a_bad_rule_is_named(tmp_path, text, cause):
    assert read_sense(tmp_path) is None
    (tmp_path / "sense.toml").write_text(text, encoding="utf-8")
    with pytest.raises(SetupError, match=cause):
        read_sense(tmp_path)


def test_the_command_checks_files_and_agreement_in_every_line(tmp_path):
    (tmp_path / "en.json").write_text('{"a": "I see a dog."}', encoding="utf-8")
    (tmp_path / "crk.json").write_text('{"a": "kiwâpamâw atim."}', encoding="utf-8")
    done = fstgate("check", file="crk.json", source_file="en.json")
    assert (done.returncode, 'kiwâpamâw says "you"' in done.stdout) == (1, True)
    done = fstgate("check", stdin="awa atim\nôma atim\n" * 1500)
    assert done.stdout.count("perhaps awa") == 1500
    assert done.stdout.splitlines()[-1].startswith("line 3000: ôma goes with")
