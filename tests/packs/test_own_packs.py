import json
import re
import shlex
from pathlib import Path

import pytest

from fstgate.errors import SetupError
from fstgate.language.pack_file import read_pack
from fstgate.packs.catalog import BUILT_IN, find_pack, installed
from fstgate.packs.new import accent_rules
from tests import needs
from tests.command import json_lines
from tests.packs.parts import apertium, django_catalogs


@pytest.fixture
def words(tmp_path):
    (tmp_path / "my words.txt").write_text("kêko\nmála\nmala\nsóli\nsoma\n", encoding="utf-8")
    return tmp_path / "my words.txt"


@pytest.fixture
def folder(run, words, home):
    run("pack", "new", "xyz", "--analyzer", words, "--name", 'The "X\\1"', "--licence", "CC0-1.0")
    return home / "packs/xyz"


def test_a_new_pack_works_at_once_from_anywhere(run, folder, words, tmp_path, monkeypatch):
    words.unlink()
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    assert run("check", "--lang", "xyz", "--fix", "keko soli", status=1).out == "kêko soli\n"
    info = json.loads(run("pack", "info", "xyz", "--json").out)
    assert (info["name"], info["resources"][0]["licence"]) == ('The "X\\1"', "CC0-1.0")
    listed = json_lines(run("pack", "list", "--json").out)
    assert [pack["code"] for pack in listed] == ["crk", "isl", "sme", "spa", "xyz"]


def test_an_accent_is_repaired_only_where_the_bare_letter_is_no_letter():
    repair, suggest = accent_rules(set("aáêoóöuÚñüú") | {"+N", "한"})
    assert [rule[:2] for rule in repair] == [("e", "ê"), ("n", "ñ")]
    assert {("a", "á"), ("ö", "o"), ("u", "ü")} <= {rule[:2] for rule in suggest}


def test_a_new_pack_keeps_what_the_built_in_one_knows(run, words):
    run("pack", "new", "crk", "--analyzer", words)
    own, built_in = find_pack("crk-Cans"), read_pack(BUILT_IN / "crk")
    assert (own.spelling, own.gaps()) == (built_in.spelling, built_in.gaps())
    assert installed(own, "analyzer").path.read_bytes() == words.read_bytes()
    assert installed(own, "generator") is None


def test_no_pack_is_needed_with_an_analyzer(run, words):
    assert "no language pack" in run("check", "--lang", "qqq", "--analyzer", words, "mala").err
    assert "pack new qqq" in run("check", "--lang", "qqq", "mala", status=2).err


def test_new_overwrites_nothing_and_leaves_nothing_when_it_fails(run, folder, words, home):
    assert "already" in run("pack", "new", "xyz", "--analyzer", words, status=2).err
    run("pack", "new", "abc", "--analyzer", BUILT_IN / "crk/starter/generator.hfstol", status=2)
    assert list((home / "packs").iterdir()) == [folder]


@pytest.mark.parametrize("code", ["../x", "..", ".", "a/b", "a\\b", "", "x" * 300, "C:x"])
def test_a_code_is_never_a_path(run, folder, words, home, code):
    before = set(home.parent.rglob("*"))
    run("pack", "new", code, "--analyzer", words, status=2)
    run("pack", "install", code, "--from", words, status=2)
    run("pack", "remove", code, "--force", status=2)
    assert set(home.parent.rglob("*")) == before


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('code = "../x"', "`code` must be"),
        ('code = "x"\n[resources.analyzer]\nfile = "../a"', "inside the pack's folder"),
        ('code = "x"\n[resources.analyzer]\nfile = "/a"', "inside the pack's folder"),
        ("code = 'x'\n[resources.analyzer]\nfile = 'C:a'", "inside the pack's folder"),
        ('code = "x"\n[resources.analyser]\nfile = "a"', "`resources.analyser` is none of"),
        ('code = "x"\nformat = 2', "Upgrade"),
        ('code = "x"\nplural_forms = "nplurals=3; plural=n%3;"', "more than `plurals`"),
        ('code = "x"\n[spelling]\nmargin = nan', "`spelling.margin` must be"),
        (
            'code = "x"\n[builds.debian]\npakage = "a"',
            "pakage` is none of .*package",
        ),
    ],
)
def test_a_faulty_pack_is_refused_by_key(tmp_path, text, problem):
    (tmp_path / "pack.toml").write_text(f'name = "X"\n{text}')
    with pytest.raises(SetupError, match=problem):
        read_pack(tmp_path)


def test_a_broken_pack_hides_no_other_and_can_be_removed(run, folder):
    (folder / "pack.toml").write_text("name = ")
    assert find_pack("es-MX").code == "spa"
    assert "not valid TOML" in run("pack", "list").err
    assert "not valid TOML" in run("check", "--lang", "xyz", "mala", status=2).err
    run("pack", "remove", "xyz", "--force")
    assert not folder.exists()


@pytest.mark.parametrize("name", ["pack.toml", "gaps.tsv", "inflection.toml", "my_words.txt"])
def test_remove_spares_a_linguists_work(run, folder, name):
    with (folder / name).open("a") as file:
        file.write("\n")
    (folder / "reviews.sqlite").write_text("irreplaceable")
    before = set(folder.iterdir())
    assert name in run("pack", "remove", "xyz", status=2).err
    assert set(folder.iterdir()) == before
    run("pack", "remove", "xyz", "--force")
    assert list(folder.iterdir()) == [folder / "reviews.sqlite"]


def test_a_pack_in_a_folder_of_ones_own(run, folder, words):
    run("pack", "new", "xyz", "--analyzer", words, "--folder", "mine/xyz")
    run("check", "--lang", "mine/xyz", "mala")
    run("pack", "remove", "mine/xyz", "--force", status=2)
    assert (folder / "pack.toml").exists() and Path("mine/xyz/pack.toml").exists()


def test_a_newer_record_is_refused(run, folder):
    (folder / "installed.json").write_text('{"format": 2}')
    assert "Upgrade" in run("pack", "remove", "xyz", status=2).err


def test_coverage(run, folder):
    (folder / "gaps.tsv").write_text("word\tnote\nnuvo\t\n")
    Path("text").write_text("mala nuvo 12 {name}\n\nZork keko zork zork blat mala\n")
    report = json.loads(run("pack", "test", "xyz", "text", "--json").out)
    assert (report["texts"], report["whole_texts"], report["words"]) == (2, 1, 8)
    assert report["coverage"] == 3 / 8
    assert report["misses"] == [{"word": "zork", "count": 3}, {"word": "blat", "count": 1}]
    assert report["repairs"] == [{"word": "keko", "repaired": "kêko", "count": 1}]
    assert "37.5% of 8 words" in run("pack", "test", "--lang", "xyz", "text").out
    assert "no Spanish" in run("pack", "test", "es", "text", "--analyzer", "none", status=2).err


def test_the_guide_can_be_followed_for_basque(run, home):
    apertium("apertium-eu-en", "eu-en.automorf.bin")
    Path("basque").mkdir()
    for number, path in enumerate(django_catalogs("eu")):
        Path(f"basque/{number}.po").write_bytes(path.read_bytes())
    page = (needs.ROOT / "docs/add-a-language.md").read_text(encoding="utf-8")
    steps = re.findall(r"(?s)```(console|toml|tsv)\n(.*?)```", page)
    assert {kind for kind, _ in steps} == {"console", "toml", "tsv"}
    for kind, text in steps:
        if kind == "tsv":
            (home / "packs/eus/gaps.tsv").write_text(text, encoding="utf-8")
        elif kind == "toml":
            path = home / "packs/eus/pack.toml"
            settings = path.read_text(encoding="utf-8")
            for key, line in re.findall(r"(?m)^(?=(\w+) = )(.*)", text):
                settings, found = re.subn(rf"(?m)^{key} = .*", line, settings)
                assert found == 1
            path.write_text(settings, encoding="utf-8")
        else:
            for command, shown in re.findall(r"(?s)\$ fstgate ([^\n]*)\n([^$]*)", text):
                done = run(*shlex.split(command), status=1 if "held" in shown else 0)
                assert set(shown.splitlines()) <= set((done.out + done.err).splitlines())


@pytest.mark.parametrize("value", ["1", "-1", "true", "''", "'('", "[]", "['']", "[[1]]", "{a=1}"])
def test_any_value_under_any_key_is_read_or_refused_by_name(tmp_path, value):
    keys = "aliases plurals plural_forms prompt analyzer.lemma orthography.normalize"
    keys += " spelling.repair spelling.margin spelling.shape stems.changes.x word_building.x.ends"
    keys += " scripts.x.letters resources.analyzer.file resources.memory builds.x.analyzer"
    keys += " numbers.words"
    refused = 0
    for key in keys.split():
        (tmp_path / "pack.toml").write_text(f'code = "x"\nname = "X"\n{key} = {value}')
        try:
            read_pack(tmp_path)
        except SetupError as error:
            assert f"pack.toml: `{key.partition('.')[0]}" in str(error)
            refused += 1
    assert refused >= 10


@pytest.mark.parametrize("key", ["folder", "resources.memory.version", "builds.x.provider"])
def test_a_pack_cannot_set_what_fstgate_works_out(tmp_path, key):
    (tmp_path / "pack.toml").write_text(f'code = "x"\nname = "X"\n{key} = "a"')
    with pytest.raises(SetupError, match=f"`{key}` is none of"):
        read_pack(tmp_path)
