"""`localize --check`, and `check --file` with `--fix` and `--script`."""

import json
import shutil
from pathlib import Path

import pytest

from fstgate import InputError, localize_files
from fstgate.localize.checking import check_files
from tests.command import fstgate
from tests.localize.site import ODD, edit, read, snapshot, write

SOURCES = {
    "a.json": '{"a": "Dog", "b": "Bear. Water.", "c": "{n, plural, other {# dogs}}"}',
    "a.po": 'msgid "Dog"\nmsgstr ""\n\nmsgid "Water"\nmsgstr ""\n',
    "a.xml": '<resources><string name="a">Dog <b>water</b></string></resources>',
    "a.xlf": '<xliff version="1.2"><file><body><trans-unit id="a"><source>Dog <x id="I"/> water'
    "</source></trans-unit></body></file></xliff>",
    "a.yml": "en:\n  a: Dog\n  b: Water\n",
    "a.csv": "key,source\na,Dog\nb,Water\n",
    "a.md": "# Dog\n\n**Bear** [water](#dog)\n",
}


@pytest.fixture
def check(cree):
    """Gives what is behind, having made sure that no byte of the project changed."""

    def run(source="en", target="crk"):
        before = snapshot(), sorted(Path().glob("[!h]*"))
        summary = localize_files(cree(read_only=True), source, target)
        assert (snapshot(), sorted(Path().glob("[!h]*"))) == before
        assert not summary.written
        return [] if summary.up_to_date else [(f.kind, f.key) for f in summary.findings]

    return run


@pytest.mark.parametrize("name", ["a.json", "a.po", "a.csv", "a.md"])
def test_a_missing_empty_or_stale_target_is_behind(site, check, name):
    write(f"en/{name}", SOURCES[name])
    assert check()
    write(f"crk/{name}", "")
    assert check()
    site.run("en", "crk")
    assert not check()
    shutil.rmtree(".fstgate")
    assert not check()
    edit(f"en/{name}", "Dog", "Hello")
    assert check()


def test_people_and_decisions(site, check, altlab):
    site.run("en/a.json", "crk/a.json", '{"a": "Dog", "b": "Bear", "c": "Water"}')
    edit("crk/a.json", '"atim"', '"minôs", "own": "atim"')
    assert not check()
    fstgate("review", "replace", "maskwa", "sîsîp", **altlab)
    assert ("outdated", "b") in check()
    site.run("en", "crk")
    write("en/a.json", '{"a": "Dogs", "b": "Bear"}')
    assert {("source_changed", "a"), ("removed", "c")} <= {*check()}


def test_held_and_unfinished_strings_are_behind(site, check):
    site.run("a.json", "b.json", '{"a": "Odd"}')
    assert check("a.json", "b.json") == [("held", "a")]
    site.run("a.pot", "b.po", 'msgid "Dog"\nmsgstr ""\n')
    edit("b.po", 'msgid "Dog"', '#, fuzzy\nmsgid "Dog"')
    assert ("unfinished", "Dog") in check("a.pot", "b.po")


def test_the_command_needs_no_key_for_the_model_that_is_named(site, altlab):
    site.run("en.json", "crk.json", '{"a": "Dog"}')
    shutil.rmtree(".fstgate")
    command, options = ("localize", "en.json", "crk.json", "--check"), altlab | {"model": "m"}
    done = fstgate(*command, base_url=site.server.url, **options)
    assert (done.returncode, done.stdout) == (0, "crk.json is up to date.\n")
    write("en.json", '{"a": "Bear", "b": "Hello"}')
    asked = len(site.server.requests)
    done = fstgate(*command, "--json", base_url=site.server.url, **options)
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["up_to_date"], len(site.server.requests)) == (1, False, asked)
    messages = [finding["message"] for finding in answer["findings"]]
    assert messages == ["its translation is out of date", "not translated"]


def test_a_folder_run_names_what_it_skipped(site):
    files = {"a.json": '{"a": "Dog"}', "b.resx": "<root/>", "c.xml": "<svg/>", "d.json": "{}"}
    for name, text in files.items():
        write(f"en/{name}", text)
    site.run("en", "crk")
    said = sorted(str(one) for one in site.summary.findings if one.kind == "skipped")
    assert ["b.resx" in said[0], "d.json" in said[1], "c.xml" in said[2]] == [True] * 3
    with pytest.raises(InputError, match=r"resx2po.* \.json "):
        site.run("en/b.resx", "b.resx")


@pytest.mark.parametrize("name", SOURCES)
def test_fix_and_script_in_every_format(site, cree, name):
    translators = {None: site.translator, "syllabics": cree(script="syllabics")}

    def verdicts(fix, script=None):
        found = check_files(translators[script], [Path(target)], Path("en"), fix=fix, suggest=False)
        return {one.checked.status for one in found}

    target = f"crk/{name}"
    good = site.run(f"en/{name}", target, SOURCES[name].replace("Dog", "Hello"))
    with pytest.raises(InputError, match="is written in crk"):
        verdicts(True, script="syllabics")
    Path(f"crk/.{name}.fstgate").unlink()
    edit(target, "tânisi", "tanisi")
    assert "review" in verdicts(False)
    assert (verdicts(True), read(target)) == ({"valid"}, good)
    assert verdicts(False, script="syllabics") == {"review"}
    assert verdicts(True, script="syllabics") == verdicts(False, script="syllabics") == {"valid"}
    converted = read(target)
    assert "ᑖᓂᓯ" in converted and "nipiy" not in converted
    assert (verdicts(True), read(target)) == ({"valid"}, converted)


def test_fix_prints_what_it_changed_and_leaves_the_rest(altlab):
    write("a.json", f'{{"a": "tanisi {ODD}", "b": "tānisi", "c": "ᐊᑎᒼ"}}')
    done = fstgate("check", "--file", "a.json", "--fix", **altlab)
    assert done.stdout.startswith(f"a.json: a: now reads: tânisi {ODD}\na.json: a: {ODD}")
    assert json.loads(read("a.json")) == {"a": f"tânisi {ODD}", "b": "tānisi", "c": "ᐊᑎᒼ"}
    assert done.returncode == 1
