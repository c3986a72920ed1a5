"""The log of decisions under kills, rivals, damage and git."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from fstgate import SetupError, Translator
from fstgate.facts.decisions import Conflict, Decision, Decisions
from fstgate.facts.folder import Folder

DECIDER = """
import itertools, pathlib, sys
from fstgate.facts.decisions import Decision, Decisions
from fstgate.facts.folder import Folder
log = Decisions(Folder(pathlib.Path(sys.argv[1]), "en", "crk"), str, len)
for number in itertools.count():
    word = f"{sys.argv[2]}{number}"
    log.decide([Decision("word", word, "approve", word, reviewer="Ann")])
    print(word, flush=True)
"""


def approval(word, reviewer="Ann"):
    return Decision("word", word, "approve", word, reviewer=reviewer)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "odd ?#% name"


def opened(path):
    log = Decisions(Folder(path, "en", "crk"), str, len)
    log.refresh()
    return log


def subjects(path):
    return [decision.subject for decision in opened(path).log]


def test_no_acknowledged_decision_is_lost_to_a_kill(path):
    deciders = [
        subprocess.Popen([sys.executable, "-c", DECIDER, path, name], stdout=subprocess.PIPE)
        for name in "ab"
    ]
    said = [decider.stdout.readline() for decider in deciders for _ in range(20)]
    for decider in deciders:
        decider.kill()
        said += decider.communicate()[0].splitlines()
    assert {line.decode().strip() for line in said} <= set(subjects(path))


def test_of_reviewers_who_decide_at_once_one_wins(path):
    def attempt(name):
        try:
            return opened(path).decide([approval("awa", name)])[0].reviewer
        except Conflict as conflict:
            return conflict.theirs[0].reviewer

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(attempt, "abcdefgh"))) == 1
    assert subjects(path) == ["awa"]


def test_a_conflict_saves_none_of_its_batch(path):
    opened(path).decide([approval("awa")])
    with pytest.raises(Conflict, match="Ann approved “awa”"):
        opened(path).decide([approval("ôma"), approval("awa")])
    assert subjects(path) == ["awa"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data.replace(b'"format": 2', b'"format": 99'), "newer fstgate"),
        (lambda data: b"garbage" * 1000, "line 1 is damaged"),
        (lambda data: data[:-20], "line 2 is damaged"),
        (lambda data: data.replace(b'"awa"', b"7"), "line 2 is damaged"),
        (lambda data: data.replace(b"approve", b"adore"), "line 2 is damaged"),
    ],
)
def test_a_log_that_cannot_be_used_is_an_error_and_is_left_alone(path, spoil, message):
    running = opened(path)
    running.decide([approval("awa")])
    file = path / "en-crk" / "decisions.jsonl"
    sound = file.read_bytes()
    file.write_bytes(spoil(sound))
    with pytest.raises(SetupError, match=message):
        Translator(reviews=path)
    with pytest.raises(SetupError, match=message):
        running.decide([approval("ôma")])
    assert file.read_bytes() == spoil(sound)
    file.write_bytes(sound)
    running.decide([approval("ôma")])
    assert subjects(path) == ["awa", "ôma"]


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        bytes.strip,
        lambda data: b"<<<<<<< HEAD\n" + data + b"=======\n" + data + b">>>>>>> theirs\n",
    ],
)
def test_a_log_that_an_editor_or_a_merge_tool_saved_reads_the_same(path, resave):
    running = opened(path)
    running.decide([approval("awa")])
    file = path / "en-crk" / "decisions.jsonl"
    file.write_bytes(resave(file.read_bytes()))
    running.decide([approval("ôma")])
    assert subjects(path) == [one.subject for one in running.log] == ["awa", "ôma"]


def test_half_a_draft_from_a_killed_run_is_passed_over(scripted):
    translator, _ = scripted({"A dog.": "atim.", "A bear.": "maskwa."})
    translator.translate("A dog.")
    with Path(".fstgate/en-crk/drafts.jsonl").open("ab") as file:
        file.write(b'{"source": "A be')
    translator.translate("A bear.")
    assert [one.text for one in Translator().translate(["A dog.", "A bear."])] == [
        "atim.",
        "maskwa.",
    ]


def test_reviews_that_cannot_be_written_do_not_stop_translation(tmp_path, caplog):
    (tmp_path / "file").touch()
    with Translator(reviews=tmp_path / "file" / "reviews") as translator:
        assert translator.translate("I see a beaver.").status == "valid"
        assert translator.translate("Thank you.").status == "valid"
    assert caplog.text.count("nothing new is queued for review") == 1


def test_a_reader_does_not_wait_for_a_writer(path):
    opened(path).decide([approval("awa")])
    with Folder(path, "en", "crk").locked():
        assert subjects(path) == ["awa"]


@pytest.mark.skipif(os.name != "posix", reason="modes are POSIX's")
def test_only_the_owner_can_read_the_log(path):
    opened(path).decide([approval("awa")])
    assert (path / "en-crk" / "decisions.jsonl").stat().st_mode & 0o077 == 0
