"""Keys that are renamed, items that shift, msgmerge, and runs with no model."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import polib
import pytest
from lxml import etree
from ruamel.yaml import YAML

from tests import needs
from tests.localize.site import Site, cree_for, edit, read, write
from tests.standin import FAULTS, always

HEADER = 'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n'


def run(site, **strings):
    return json.loads(site.run("en.json", "crk.json", json.dumps(strings)))


@pytest.fixture
def modelless(cree, site):
    return Site(cree(), site.server)


def test_a_renamed_key_takes_a_persons_text_along(site):
    run(site, a="Dog", b="Bear")
    edit("crk.json", "atim", "acimosis")
    assert run(site, x={"y": "Dog"}, c="Bear") == {"x": {"y": "acimosis"}, "c": "maskwa"}
    assert (site.sent, site.findings) == ([], [])
    assert run(site, c="Dog", x={"y": "Bear"}) == {"c": "acimosis", "x": {"y": "maskwa"}}
    assert run(site, c="Water") == {"c": "acimosis"}
    assert ("source_changed", "c") in site.findings
    assert site.settled("en.json", "crk.json")


def test_a_key_that_is_renamed_in_two_steps_or_in_both_files(site):
    run(site, a="Dog", b="Bear")
    edit("crk.json", "atim", "acimosis")
    assert run(site, b="Bear") == {"a": "acimosis", "b": "maskwa"}
    edit("crk.json", '"b"', '"d"')
    assert run(site, c="Dog", d="Bear") == {"c": "acimosis", "d": "maskwa"}
    assert run(site, c="Dog", d="Water") == {"c": "acimosis", "d": "nipiy"}


def test_a_move_never_takes_the_place_of_a_persons_text(site):
    run(site, a="Dog", b="Bear")
    write("crk.json", '{"a": "acimosis", "b": "wâkayôs"}')
    assert run(site, b="Dog") == {"a": "acimosis", "b": "wâkayôs"}
    assert site.findings == [("target_only", "a"), ("source_changed", "b")]


def test_of_equal_sources_the_key_that_ends_alike_gets_it(site):
    run(site, old={"open": "Dog", "title": "Dog"})
    write("crk.json", '{"old": {"open": "atim", "title": "acimosis"}}')
    new = run(site, new={"open": "Dog", "title": "Dog"})
    assert new == {"new": {"open": "atim", "title": "acimosis"}}


@pytest.mark.parametrize(
    ("name", "text", "theirs"),
    [
        ("a.yml", "old: Dog\nb: Bear\n", "acimosis"),
        ("a.arb", '{"old": "Dog", "@old": {"description": "x"}}', "acimosis"),
        ("a.xml", '<resources><string name="old">Dog</string></resources>', "<b>acimosis</b>"),
        ("a.csv", "key,source\nold,Dog\n", "acimosis"),
        (
            "a.xlf",
            '<xliff version="1.2"><file><body><trans-unit id="old"><source>Dog</source>'
            "</trans-unit></body></file></xliff>",
            "acimosis",
        ),
    ],
)
def test_renames_in_every_format(site, name, text, theirs):
    target = f"crk/{name}"
    site.run(name, target, text)
    edit(target, "atim", theirs)
    written = site.run(name, target, text.replace("old", "new"))
    assert (written.count(theirs), "atim" in written, site.findings) == (1, False, [])
    assert written.index("new") < written.index(theirs)
    assert site.settled(name, target)


LISTS = {
    "a.json": (lambda items: json.dumps({"l": items}), lambda text: json.loads(text)["l"]),
    "root.json": (lambda items: json.dumps(items, indent=2), json.loads),
    "cards.json": (
        lambda items: json.dumps([{"title": item, "more": "Maps", "n": 1} for item in items]),
        lambda text: [card["title"] for card in json.loads(text)],
    ),
    "a.yml": (
        lambda items: "l:\n" + "".join(f"  - {item}\n" for item in items),
        lambda text: YAML().load(text)["l"],
    ),
    "nested.yml": (
        lambda items: "l:\n- " + "  ".join(f"- t: {item}\n" for item in items),
        lambda text: [item["t"] for item in YAML().load(text)["l"][0]],
    ),
    "a.xml": (
        lambda items: (
            '<resources><string-array name="l">'
            + "".join(f"\n<item>{item}</item>" for item in items)
            + "</string-array></resources>"
        ),
        lambda text: [item.text for item in etree.fromstring(text).iter("item")],
    ),
}


@pytest.mark.parametrize("name", LISTS)
def test_an_edit_follows_its_item_however_the_list_changes(site, name):
    (dumped, loaded), target, chance = LISTS[name], f"crk/{name}", random.Random(name)
    items, theirs = [f"Dog {n}" for n in range(10, 14)], {}
    site.run(name, target, dumped(items))
    for step in range(20, 45):
        item = chance.choice(items)
        if item not in theirs and step % 3 == 0:
            theirs[item] = f"acimosis {step}"
            edit(target, cree_for(item), theirs[item])
        action = chance.choice(["insert", "remove", "move", "return"])
        if action in ("remove", "move") and len(items) > 2:
            item = items.pop(chance.randrange(len(items)))
        elif action == "return" and (gone := sorted(theirs.keys() - items)):
            item = gone[0]
        else:
            item = f"Dog {step}"
        if action != "remove":
            items.insert(chance.randint(0, len(items)), item)
        found = loaded(site.run(name, target, dumped(items)))
        assert found[: len(items)] == [theirs.get(item, cree_for(item)) for item in items]
        assert sorted(found[len(items) :]) == sorted(theirs[own] for own in theirs.keys() - items)
        assert [kind for kind, _ in site.findings].count("target_only") == len(found) - len(items)
    assert site.settled(name, target)


def test_a_list_keeps_its_layout_and_an_edited_item_may_change_as_it_shifts(site):
    run(site, l=["Dog", "Bear", "Water"])
    edit("crk.json", "maskwa", "wâkayôs")
    run(site, l=["Hello", "Dog", "Dogs", "Water"])
    assert read("crk.json") == '{"l": ["tânisi", "atim", "wâkayôs", "nipiy"]}'
    assert site.findings == [("source_changed", "l.2")]


def test_an_item_added_to_both_files_shifts_nothing_twice(site):
    run(site, l=["Dog", "Bear"])
    edit("crk.json", '["atim"', '["tânsi", "atim"')
    assert run(site, l=["Hello", "Dog", "Bear"]) == {"l": ["tânsi", "atim", "maskwa"]}
    assert run(site, l=["Hello", "Water", "Bear"]) == {"l": ["tânsi", "nipiy", "maskwa"]}


def test_a_persons_own_order_stays(site):
    run(site, l=["Dog", "Bear"])
    write("crk.json", '{"l": ["maskwa", "atim"]}')
    assert run(site, l=["Dog", "Bear"], a="Water")["l"] == ["maskwa", "atim"]


def test_items_move_to_another_list(site):
    run(site, l=["Dog", "Bear", "Water"])
    write("crk.json", '{"l": ["atim", "wâkayôs", "sîpiy"]}')
    new = run(site, l=["Dog"], m=["Bear"])
    assert new == {"l": ["atim", "sîpiy"], "m": ["wâkayôs"]}
    assert run(site, n=["Dog", "Water"], m=["Bear"]) == {"n": ["atim", "sîpiy"], "m": ["wâkayôs"]}


def test_of_a_list_that_is_gone_only_a_persons_items_stay(site):
    run(site, l=["Dog", "Bear"], a="Water")
    edit("crk.json", "maskwa", "wâkayôs")
    assert run(site, a="Water") == {"l": ["wâkayôs"], "a": "nipiy"}
    assert run(site, l=["Dog", "Bear"], a="Water")["l"] == ["atim", "wâkayôs"]


def merge(template):
    write("a.pot", template)
    command = [needs.tool("msgmerge"), "-q", "-U", "--backup=none", "crk.po", "a.pot"]
    subprocess.run(command, check=True)


def entries():
    found = (entry for entry in polib.pofile("crk.po") if not entry.obsolete)
    return {e.msgid: (e.msgstr or e.msgstr_plural[1], e.fuzzy) for e in found}


def template(*ids):
    plural = '\nmsgid "{}"\nmsgid_plural "{}"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    single = '\nmsgid "{}"\nmsgstr ""\n'
    return HEADER + "".join((plural if "|" in i else single).format(*i.split("|")) for i in ids)


@pytest.mark.parametrize("source", ["crk.po", "a.pot"])
def test_after_msgmerge_our_guesses_are_translated_and_a_persons_stay(site, modelless, source):
    old = ["Hello dog", "Water the bear", "Maps of water", "One map|Many maps", "A bear swims"]
    site.run("a.pot", "crk.po", template(*old))
    edit("crk.po", cree_for("Water the bear"), "wâkayôs")
    new = ["Hello dogs", "Water the bears", old[2], "Maps of waters", "One maps"]
    merge(template(*new, "A bear swims|Bears swim"))
    guessed = entries()
    assert sum(fuzzy for _, fuzzy in guessed.values()) == 5
    modelless.run(source, "crk.po")
    assert entries() == guessed
    site.run(source, "crk.po")
    assert entries() == {own: (cree_for(own), False) for own in new} | {
        "Water the bears": ("wâkayôs", True),
        "A bear swims": (cree_for("Bears swim"), False),
    }
    assert site.settled(source, "crk.po")


def test_our_obsolete_entry_is_still_ours_when_it_comes_back(site):
    site.run("a.pot", "crk.po", template("Hello dog", "Water"))
    merge(template("Water"))
    site.run("crk.po", "crk.po")
    merge(template("Hello dogs", "Water"))
    assert entries()["Hello dogs"][1]
    site.run("crk.po", "crk.po")
    assert entries()["Hello dogs"] == ("tânisi atimwak", False)


def test_a_person_who_marks_our_text_as_fuzzy_has_made_it_theirs(site):
    site.run("a.pot", "crk.po", template("Dog"))
    edit("crk.po", 'msgid "Dog"', '#, fuzzy\nmsgid "Dog"')
    site.run("a.pot", "crk.po")
    assert entries() == {"Dog": ("atim", True)}


def test_msgmerge_on_djangos_admin(site):
    admin = Path(needs.module("django").__file__).parent / "contrib/admin/locale/en"
    shutil.copy(admin / "LC_MESSAGES/django.po", "en.po")
    site.run("en.po", "crk.po")
    catalogue = polib.pofile("en.po")
    changed = [entry for entry in catalogue if entry.msgid.endswith(".")][::2]
    for entry in changed:
        entry.msgid += " Hello."
    merge(str(catalogue))
    assert len(polib.pofile("crk.po").fuzzy_entries()) > 15
    site.run("crk.po", "crk.po")
    found = {entry.msgid: entry for entry in polib.pofile("crk.po")}
    assert site.summary.counts["kept"] == 0
    assert all(str(found[entry.msgid]).count("tânisi") for entry in changed)


CHANGING = {
    "a.json": '{"a": "Dog", "l": ["Bear", "Dog"]}',
    "a.xml": '<resources><string name="a">Dog</string></resources>',
    "a.csv": "key,source\na,Dog\n",
    "a.md": "# Dog\n\n| Bear | Dog |\n|-|-|\n",
    "a.txt": "Bear\n\nDog\n",
}


@pytest.mark.parametrize("down", [False, True])
@pytest.mark.parametrize("name", CHANGING)
def test_with_no_model_a_changed_string_stays_until_there_is_one(make_site, modelless, name, down):
    site, target = make_site(), f"crk/{name}"
    before = site.run(name, target, CHANGING[name])
    idle = make_site(fault=always(FAULTS["bad_key"])) if down else modelless
    for _ in range(2):
        assert idle.run(name, target, CHANGING[name].replace("Dog", "Water")) == before
        assert idle.summary.counts["stale"] == CHANGING[name].count("Dog")
        assert "the earlier translation stays" in idle.summary.findings[0].message
    assert site.run(name, target) == before.replace("atim", "nipiy").replace("Dog", "Water")


def test_with_no_model_a_new_item_takes_no_list_away(site, modelless):
    run(site, l=["Dog", "Bear"])
    for _ in range(2):
        assert run(modelless, l=["Dogs", "Dog", "Bear"]) == {"l": ["Dogs", "atim", "maskwa"]}
    assert run(site, l=["Dogs", "Dog", "Bear"]) == {"l": ["atimwak", "atim", "maskwa"]}
