"""A target shows what the decisions and resources give now, and never loses a reviewer's text."""

import json
import shutil
from pathlib import Path

import polib
import pytest

from fstgate.cli import main
from fstgate.files.marks import is_local_only, mark_local_only
from tests.localize.site import ODD, Site, edit, read, snapshot, write

FROZEN = Path(__file__).parents[1] / "frozen" / "localize-1"
FILES = {
    "a.json": '{"a": "Dog.", "b": "Bear. Dog.", "c": "Water"}',
    "a.md": "# Dog.\n\nBear. Dog.\n\nWater\n",
    "a.po": 'msgid "Dog."\nmsgstr ""\n\nmsgid "Bear. Dog."\nmsgstr ""\n',
}


@pytest.fixture
def review(altlab, capsys):
    """Runs a review command, and gives the lines of JSON that it printed."""

    def run(*arguments):
        capsys.readouterr()
        options = [f"--{name}={value}" for name, value in altlab.items()]
        assert main(["review", *map(str, arguments), *options]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.split("\n") if line[:1] == "{"]

    return run


def number(review, source, context=""):
    rows = review("sentences", "--state", "valid", "--json")
    (found,) = (row["id"] for row in rows if row["source"] == source and context in row["context"])
    return found


def undo(review):
    review("undo", max(row["id"] for row in review("history", "--json")))


def owners(target):
    lines = read(Path(target).with_name(f".{Path(target).name}.fstgate")).splitlines()
    return [line.split("\t")[0] for line in lines if line[0] != "#"]


def clone(monkeypatch, *paths):
    """Goes to another folder and home that have only these files."""
    for path in paths:
        (shutil.copytree if Path(path).is_dir() else shutil.copy)(path, Path("clone", path))
    monkeypatch.chdir("clone")
    monkeypatch.setenv("FSTGATE_HOME", str(Path("home").resolve()))


@pytest.mark.parametrize("name", FILES)
def test_an_edit_and_its_undo_reach_every_string(site, review, name):
    target = f"crk/{name}"
    first = site.run(name, target, FILES[name])
    review("edit", number(review, "Dog."), "acimosis.")
    assert site.run(name, target) == first.replace("atim", "acimosis")
    assert owners(target)[:2] == ["approved", "memory"]
    assert site.settled(name, target)
    undo(review)
    assert (site.run(name, target), site.sent) == (first, [])
    assert set(owners(target)) == {"fstgate"}


@pytest.mark.parametrize("name", FILES)
def test_a_replacement_and_its_undo(site, review, name):
    first = site.run(name, f"crk/{name}", FILES[name])
    review("replace", "maskwa", "sîsîp")
    assert site.run(name, f"crk/{name}") == first.replace("maskwa", "sîsîp")
    undo(review)
    assert site.run(name, f"crk/{name}") == first


@pytest.mark.parametrize("name", ["a.json", "a.md"])
def test_a_word_that_is_rejected_later_leaves_an_approved_string(site, review, name):
    site.run(name, f"crk/{name}", FILES[name])
    review("edit", number(review, "Water"), "sîpiy")
    assert "sîpiy" in site.run(name, f"crk/{name}")
    review("reject", "sîpiy")
    assert "sîpiy" not in site.run(name, f"crk/{name}")
    undo(review)
    assert "sîpiy" in site.run(name, f"crk/{name}")


@pytest.mark.parametrize("name", ["a.json", "a.md"])
@pytest.mark.parametrize("change", ["Hello", None])
def test_a_reviewers_text_outlasts_its_source(site, review, name, change):
    target = f"crk/{name}"
    site.run(name, target, FILES[name])
    review("edit", number(review, "Water"), "sîpiy")
    site.run(name, target)
    gone = FILES[name].replace(', "c": "Water"', "").replace("\nWater\n", "")
    for _ in range(2):
        written = site.run(name, target, FILES[name].replace("Water", change) if change else gone)
        assert "sîpiy" in written
        assert [kind for kind, _ in site.findings] == [
            "source_changed" if change else "target_only"
        ]


def test_one_msgid_with_two_contexts(site, review):
    entry = 'msgctxt "{}"\nmsgid "Dog"\nmsgstr ""\n\n'
    site.run("a.pot", "crk.po", entry.format("farm") + entry.format("pet"))
    review("edit", number(review, "Dog", "pet"), "acimosis")
    site.run("a.pot", "crk.po")
    assert [entry.msgstr for entry in polib.pofile("crk.po")] == ["atim", "acimosis"]
    review("edit", number(review, "Dog", "farm"), "mistatim")
    site.run("a.pot", "crk.po")
    assert [entry.msgstr for entry in polib.pofile("crk.po")] == ["mistatim", "acimosis"]


def test_a_decision_leaves_a_persons_text_and_is_reported(site, review):
    site.run("en.json", "crk.json", '{"a": "Dog"}')
    review("edit", number(review, "Dog"), "acimosis")
    edit("crk.json", "atim", "mistatim")
    assert site.run("en.json", "crk.json") == '{"a": "mistatim"}'
    assert site.findings == [("differs", "a")]


def test_a_new_glossary_row_reaches_the_file(make_site):
    make_site().run("en.json", "crk.json", '{"a": "Dog", "b": "Bear water"}')
    write("terms.tsv", "source\ttarget\nDog\tacimosis\nbear\twâkayôs\n")
    written = make_site(glossary=["terms.tsv"]).run("en.json", "crk.json")
    assert "acimosis" in written
    assert "maskwa" not in written
    assert json.loads(make_site().run("en.json", "crk.json"))["a"] == "atim"


def test_the_queue_has_the_strings_that_the_file_has(site, review):
    site.run("en.json", "crk.json", '{"a": "Odd dog", "b": "Odd bear", "c": "Odd water"}')
    write("crk.json", '{"b": "maskwa"}')
    site.run("en.json", "crk.json", '{"a": "Odd dog", "b": "Odd bear"}')
    assert [row["source"] for row in review("sentences", "--json")] == ["Odd dog"]


@pytest.mark.parametrize("script", [{}, {"script": "syllabics"}])
def test_a_clone_with_no_drafts_or_reviews_changes_nothing(make_site, review, monkeypatch, script):
    site = make_site({"Dog ⟦0⟧": "atim'⟦0⟧"}, **script)
    write("en/a.arb", '{"a": "Dog {n}", "b": "{n, plural, one {# dog} other {# dogs}}"}')
    write("en/b.md", "# Dog\n\n[**Bear**](#dog) `x` *water*. Hello.\n\n| Maps | Dogs |\n|-|-|\n")
    write("en/c.json", '{"a": "Water", "b": "Bear. Dog."}')
    write("en/d.txt", "Water\n")
    site.run("en", "crk")
    review("edit", number(review, "Water"), "sîpiy")
    site.run("en", "crk")
    Path("clone").mkdir()
    clone(monkeypatch, "en", "crk")
    before, fresh = snapshot(), make_site(**script)
    fresh.run("en", "crk")
    assert before.items() <= snapshot().items()
    assert set(fresh.sent) <= {"Water"}
    assert (fresh.summary.counts["kept"], len(fresh.findings)) == (2, 2)


def test_records_of_version_1_open_whole(cree, site):
    shutil.copytree(FROZEN, ".", dirs_exist_ok=True)
    before, modelless = snapshot(), Site(cree(), site.server)
    modelless.run("en", "crk")
    assert before.items() <= snapshot().items()
    counts = modelless.summary.counts
    assert (counts["unchanged"], counts["kept"], counts["held"], counts["failed"]) == (6, 3, 1, 2)
    assert ("source_changed", "c") in modelless.findings
    write("en/a.json", '{"a": "Hello", "x": "Bear", "c": "River", "l": ["Maps"]}')
    site.run("en", "crk")
    expected = {"a": "tânisi", "x": "wâkayôs", "c": "sîpiy", "l": ["ôsa"]}
    assert json.loads(read("crk/a.json")) == expected
    assert f"{ODD} maskwa" in read("crk/c.po")


def test_a_local_only_mark_follows_the_text(site):
    write("en/a.json", '{"a": "Dog"}')
    mark_local_only("en/a.json")
    site.run("en", "crk")
    assert (site.sent, is_local_only("crk/a.json")) == (["Dog"], True)
    assert site.summary.written == [str(Path("crk/a.json"))]
