"""A tiny corpus. Its Cree is model-written, and not checked by a speaker."""

import json
from pathlib import Path

from fstgate.evaluation.run import evaluate

PAIRS = {
    "I see a dog.": "niwâpamâw atim.",
    "The woman is sleeping.": "iskwêw nipâw.",
    "He comes home.": "pê-kîwêw.",
    "Thank you.": "kinanâskomitin.",
    "The man is eating.": "nâpêw mîcisow.",
    "It is snowing.": "mispon.",
}
REFERENCES = list(PAIRS.values())
# Right, misspelt, junk, right, another word, right.
DRAFTS = [
    "niwâpamâw atim.",
    "iskwew nipâw.",
    "pê-kîwêwzzz.",
    "kinanâskomitin.",
    "nâpêw pimohtêw.",
    "mispon.",
]
SCRIPT = dict(zip(PAIRS, DRAFTS, strict=True))


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8", newline="")
    return Path(name)


def corpus(pairs=PAIRS, name="corpus.json", **dataset):
    entries = [
        {"id": place, "source": source, "reference": reference, "difficulty": 1 + place % 2}
        for place, (source, reference) in enumerate(pairs.items())
    ]
    document = {
        "dataset": {"id": "tiny", "version": "1"} | dataset,
        "language_pair": {"source": "eng", "target": "crk"},
        "entries": entries,
    }
    return write(name, json.dumps(document, ensure_ascii=False))


def lines(texts, name="lines.txt"):
    return write(name, "".join(f"{text}\n" for text in texts))


def memory(pairs=PAIRS):
    rows = ("\t".join(pair) for pair in pairs.items())
    return lines(["source\ttarget", *rows], "memory.tsv")


def scored(texts, pairs=PAIRS, **options):
    return evaluate(corpus(pairs), hypotheses=lines(texts), **options).card


def answer(item):
    return SCRIPT[item["source"]]
