import json
from pathlib import Path

import pytest

from fstgate import InputError, Translator
from fstgate.evaluation import corpus as corpora
from fstgate.evaluation.corpus import CorpusEntry, read_hypotheses
from fstgate.retrieval.sides import Sides
from tests.evaluation.samples import write


def read_corpus(path, references=None):
    with Translator() as translator:
        gate = translator.project.gate
        return corpora.read_corpus(path, Sides(gate.morphology, gate.source), references)


ROWS = [
    {"id": 7, "source": "Hello, you", "reference": "tânisi", "difficulty": 1},
    {"id": "007", "source": "dog", "reference": "atim"},
]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", json.dumps({"dataset": {"id": "a"}, "entries": ROWS})),
        ("a.JSON", "\ufeff" + json.dumps(ROWS)),
        ("a.jsonl", "\r\n\r\n".join(map(json.dumps, ROWS))),
        ("a.tsv", "ID\tEnglish\tCree\tdifficulty\n7\tHello, you\ttânisi\t1.0\n007\tdog\tatim\n"),
        ("a.csv", 'target,source,difficulty,id\r\ntânisi,"Hello, you",1,7.0\r\natim,dog,,007\r\n'),
    ],
)
def test_every_format_gives_the_same_entries(name, text):
    corpus = read_corpus(write(name, text))
    assert corpus.id == "a"
    assert corpus.pairs == [
        CorpusEntry(7, "Hello, you", "tânisi", 1),
        CorpusEntry("007", "dog", "atim"),
    ]


def test_parallel_files_are_numbered_by_line_and_hashed_together():
    sources = write("a.en", "one\u2028line\r\ndog\r\n\r\n")
    corpus = read_corpus(sources, write("a.crk", "pêyak\natim"))
    assert corpus.pairs == [CorpusEntry(1, "one\u2028line", "pêyak"), CorpusEntry(2, "dog", "atim")]
    assert corpus.sha256 != read_corpus(sources, write("a.crk", "nîso\natim")).sha256


GOOD = '{"id": 1, "source": "a", "reference": "b"}'


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.json", "[]", "a.json: the corpus is empty"),
        ("a.tsv", "source\treference\n", "a.tsv: the corpus is empty"),
        ("a.jsonl", "\n", "a.jsonl: the corpus is empty"),
        ("a.json", '{"rows": []}', "a.json: the corpus is empty"),
        ("a.json", f"[{GOOD}, 3]", "a.json, entry 2: expected an object"),
        ("a.json", f'[{GOOD}, {{"id": 2, "source": "a"}}]', 'entry 2: "reference" is missing'),
        ("a.json", f'[{GOOD}, {{"source": "a", "reference": "b"}}]', 'entry 2: "id" is missing'),
        ("a.json", f"[{GOOD}, {GOOD.replace('1', chr(34) + '1' + chr(34))}]", "entry 2: the id"),
        (
            "a.json",
            '[{"source": "a", "reference": ["b"]}]',
            "entry 1: expected text, and found list",
        ),
        ("a.json", '[{"source": "\\ud800", "reference": "b"}]', "entry 1: .* not valid Unicode"),
        ("a.jsonl", f"{GOOD}\n\n{GOOD}", "line 3: the id 1 is repeated.*line 1"),
        ("a.jsonl", f"{GOOD}\n{{oops", "a.jsonl, line 2, column 2"),
        ("a.tsv", "source\treference\na\tb\nc\t\n", 'a.tsv, line 3: "reference" is missing'),
        ("a.tsv", "1\tdog\tatim\n2\tcat\tminôs\n", "column 1 holds no words"),
        ("a.txt", "dog\ncat\n", "--references"),
    ],
)
def test_bad_input_names_the_file_and_the_place(name, text, message):
    with pytest.raises(InputError, match=message):
        read_corpus(write(name, text))


def test_line_counts_must_agree():
    with pytest.raises(InputError, match="a has 2 lines, but b has 1"):
        read_corpus(write("a", "x\ny\n"), write("b", "x\n"))
    for count in (1, 3):
        with pytest.raises(InputError, match=f"a has 2 lines, but the corpus has {count}"):
            read_hypotheses(Path("a"), count)


def test_an_empty_line_is_an_empty_hypothesis():
    assert read_hypotheses(write("a", "\nx \n\n\n"), 3) == ["", "x ", ""]


UNITS = "".join(
    f'<tu><tuv xml:lang="en"><seg>{a}</seg></tuv><tuv xml:lang="{code}"><seg>{b}</seg></tuv></tu>'
    for a, code, b in [("dog", "crk", "atim"), ("hen", "fr", "poule"), ("bear", "crk", "maskwa")]
)
LIFT = "".join(
    f'<entry><lexical-unit><form lang="crk"><text>{b}</text></form></lexical-unit>'
    f'<sense><gloss lang="en"><text>{a}</text></gloss></sense></entry>'
    for a, b in [("dog", "atim"), ("bear", "maskwa")]
)
HEADS = [
    {"head": b, "senses": [{"definition": a}]} for a, b in [("dog", "atim"), ("bear", "maskwa")]
]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tmx", f"<tmx><header/><body>{UNITS}</body></tmx>"),
        ("a.lift", f"<lift>{LIFT}</lift>"),
        (
            "a.po",
            'msgid "dog"\nmsgstr "atim"\n\nmsgid "x"\nmsgstr ""\n\nmsgid "bear"\nmsgstr "maskwa"\n',
        ),
        ("a.json", '{"dog": "atim", "bear": "maskwa"}'),
        ("a.importjson", json.dumps(HEADS)),
        ("a.tsv", "atim\tdog\nmaskwa\tbear\n"),
        ("a.csv", "Cree word;Meaning\natim;dog\nmaskwa;bear\n"),
    ],
)
def test_a_corpus_is_whatever_a_memory_is(name, text):
    pairs = [(one.source, one.reference) for one in read_corpus(write(name, text)).pairs]
    with Translator(memory=name) as translator:
        entries = translator.project.lexicon.memory.entries
    assert pairs == [(one.source, one.target) for one in entries]
    assert pairs == [("dog", "atim"), ("bear", "maskwa")]


def test_a_private_unit_keeps_the_corpus_here():
    units = UNITS.replace("<tu>", '<tu><prop type="x-local-only">true</prop>', 1)
    assert read_corpus(write("a.tmx", f"<tmx><header/><body>{units}</body></tmx>")).private


def test_json_is_scored_to_the_letter():
    row = {"src": "Hello ", "expected": "ta\u0302nisi", "domain": "talk"}
    corpus = read_corpus(write("a.jsonl", json.dumps(row)))
    assert corpus.pairs == [CorpusEntry(1, "Hello ", "ta\u0302nisi", None, "talk")]
