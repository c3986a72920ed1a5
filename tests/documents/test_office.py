"""Word and PowerPoint files, through second runs and people's edits."""

import shutil
import zipfile
from pathlib import Path

import docx
import pptx
import pytest
from lxml import etree
from PIL import Image

from fstgate import InputError, localize_files
from fstgate.cli import main
from fstgate.formats.registry import read_document
from tests.command import flags, fstgate
from tests.documents.office import (
    Letter,
    W,
    convert,
    deck,
    letter,
    parts,
    printed,
    retype,
    run,
    texts,
)
from tests.localize.site import cree_for

LAKE = "The water is ⟦0⟧very cold⟦1⟧ at ⟦2⟧the lake⟦3⟧."
MOVED = {
    LAKE: "⟦2⟧sâkahikanihk⟦3⟧ ⟦0⟧tahkâyâw⟦1⟧ nipiy.",
    LAKE.replace("very ", ""): "⟦2⟧sâkahikanihk⟦3⟧ ⟦0⟧tahkâyâw⟦1⟧ nipiy.",
    "This stays.": "ôma ayâw.",
    "Dogs run": "atimwak pimipahtâwak",
}


def test_a_word_file_is_translated_in_every_place(make_site):
    site = make_site(MOVED)
    letter("en.docx")
    site.run("en.docx", "crk.docx")
    assert {LAKE, "School news", "Small dogs only", "A green field", "Inside the box"} < {
        *site.sent
    }
    before, after = parts("en.docx"), parts("crk.docx")
    changed = {name for name in after if after[name] != before[name]}
    assert changed == {"word/document.xml", "word/header1.xml", "word/footnotes.xml"}
    paragraph = docx.Document("crk.docx").paragraphs[1]
    assert paragraph.text == "sâkahikanihk tahkâyâw nipiy."
    assert [one.text for one in paragraph.runs if one.bold] == ["tahkâyâw"]
    [link] = paragraph.hyperlinks
    assert (link.text, link.url, link.runs[0].underline) == (
        "sâkahikanihk",
        "https://example.org/lake",
        True,
    )
    assert texts("crk.docx").count(cree_for("Inside the box")) == 2
    assert f'descr="{cree_for("A green field")}"' in after["word/document.xml"].decode()
    assert highlighted("crk.docx") == ["An odd word."]
    assert site.settled("en.docx", "crk.docx")


def highlighted(path):
    root = etree.fromstring(parts(path)["word/document.xml"])
    return [one.getparent().getparent().findtext(f"{W}t") for one in root.iter(f"{W}highlight")]


def slides(path):
    def own(slide):
        shapes = [shape.text_frame.text for shape in slide.shapes if shape.has_text_frame]
        frames = slide.notes_slide.shapes if slide.has_notes_slide else ()
        notes = [one.text_frame.text for one in frames if one.has_text_frame]
        return [line for text in shapes + notes for line in text.split("\n") if line[:1].isalpha()]

    return [own(slide) for slide in pptx.Presentation(path).slides]


def test_edits_survive_libreoffice_and_a_source_that_changes(make_site, tmp_path):
    """Each target is edited, one of each kind is saved by LibreOffice, and all are printed."""
    site, profile = make_site(MOVED), tmp_path / "profile"
    letter("en.docx"), deck("en.pptx")
    for ending, old in (("docx", "ôma ayâw."), ("pptx", "atimwak pimipahtâwak")):
        site.run(f"en.{ending}", f"word.{ending}")
        retype(f"word.{ending}", old, "acimosisak")
        shutil.move(convert(profile, ending, "out", f"word.{ending}")[0], f"libre.{ending}")
        shutil.copy(f".word.{ending}.fstgate", f".libre.{ending}.fstgate")
        for name in (f"word.{ending}", f"libre.{ending}"):
            saved = Path(name).read_bytes()
            site.run(f"en.{ending}", name)
            assert (site.summary.counts["kept"], Path(name).read_bytes()) == (1, saved)
    letter("en.docx", later=True), deck("en.pptx", later=True)
    site.run("en.docx", "fresh.docx"), site.run("en.pptx", "fresh.pptx")
    for name in ("word", "libre"):
        site.run("en.docx", f"{name}.docx")
        assert [kind for kind, _ in site.findings] == ["held"]
        wanted = [text.replace("ôma ayâw.", "acimosisak") for text in texts("fresh.docx")]
        assert texts(f"{name}.docx") == wanted
        assert len(docx.Document(f"{name}.docx").tables[0].rows) == 4
        assert site.settled("en.docx", f"{name}.docx") and site.summary.counts["kept"] == 1
        site.run("en.pptx", f"{name}.pptx")
        wanted = slides("fresh.pptx")
        wanted[0][2] = "acimosisak"
        assert slides(f"{name}.pptx") == wanted
        assert site.settled("en.pptx", f"{name}.pptx") and site.summary.counts["kept"] == 1
    syllabics = make_site(MOVED, script="syllabics")
    localize_files(syllabics.translator, "en.docx", "cans.docx", bilingual="both.docx")
    syllabics.run("en.pptx", "cans.pptx")
    decks = [shutil.copy(name, f"deck-{name}") for name in map(str, Path().glob("[cflw]*.pptx"))]
    pages = {
        path.stem: printed(path)
        for path in convert(profile, "pdf", "out", *Path().glob("*.docx"), *decks)
    }
    for name in ("word", "libre"):
        sources = "Fresh note", "Small dogs only", "New footer", "School news", "1. First step"
        wanted = map(cree_for, sources)
        assert all(text in pages[name] for text in [*wanted, "acimosisak"])
        assert (
            "acimosisak" in pages[f"deck-{name}"]
            and cree_for("Fresh water") in pages[f"deck-{name}"]
        )
    assert all("ᓂᐱᐩ" in pages[name] for name in ("cans", "deck-cans", "both"))
    assert "An odd word. (not translated yet)" in pages["both"]

    site.run("out/en.pdf", "text.md")
    assert {"Hello parents", "The water is very cold at the lake.", "This stays."} <= {
        one.text for one in passages("out/en.pdf")
    }
    assert Path("text.md").read_text("utf-8").count("ôma ayâw.") == 1


def passages(path):
    return read_document(Path(path), Path(path).read_bytes()).prose.passages


def test_slides_keep_bold_and_links_with_their_words(make_site):
    site = make_site(MOVED)
    deck("en.pptx")
    site.run("en.pptx", "crk.pptx")
    assert {"Speak slowly", "A green field", "Meal"} < {*site.sent}
    runs = pptx.Presentation("crk.pptx").slides[0].placeholders[1].text_frame.paragraphs[-1].runs
    assert [(one.text, one.font.bold, one.hyperlink.address) for one in runs] == [
        ("sâkahikanihk", None, "https://example.org/lake"),
        (" ", None, None),
        ("tahkâyâw", True, None),
        (" nipiy.", None, None),
    ]
    assert b"<a:highlight>" in parts("crk.pptx")["ppt/slides/slide4.xml"]


def test_a_decision_reaches_a_saved_target_and_its_layout_stays(site):
    letter("en.docx")
    site.run("en.docx", "crk.docx")
    theirs = docx.Document("crk.docx")
    theirs.sections[0].left_margin = 254_000
    theirs.add_comment(theirs.paragraphs[-1].runs, "Ask an Elder")
    theirs.paragraphs[3].insert_paragraph_before("kiyâm")
    theirs.save("crk.docx")
    assert main(["review", "approve", "zzqx"]) == 0
    site.run("en.docx", "crk.docx")
    theirs = docx.Document("crk.docx")
    assert (theirs.paragraphs[-1].text, highlighted("crk.docx")) == (cree_for("An odd word."), [])
    assert (theirs.sections[0].left_margin, theirs.paragraphs[3].text) == (254_000, "kiyâm")
    assert b"commentReference" in parts("crk.docx")["word/document.xml"]
    assert site.settled("en.docx", "crk.docx")


def write_letter(*paragraphs):
    made = Letter()
    for text in paragraphs:
        made.add(run(text))
    made.save("en.docx")


def test_a_persons_paragraph_follows_its_source_and_outlives_it(site):
    write_letter("Dog", "Bear", "Water", "Hello")
    site.run("en.docx", "crk.docx")
    retype("crk.docx", "atim", "acimosis")
    write_letter("Bear", "Water", "Hello", "Dog")
    site.run("en.docx", "crk.docx")
    assert texts("crk.docx") == ["maskwa", "nipiy", "tânisi", "acimosis"]
    write_letter("Bear", "Water", "Hello", "Dogs")
    site.run("en.docx", "crk.docx")
    assert site.findings == [("source_changed", "“Dogs” in the body of the source")]
    write_letter("Bear", "Hello")
    site.run("en.docx", "crk.docx")
    assert texts("crk.docx") == ["maskwa", "tânisi", "acimosis"]
    assert site.findings == [("target_only", "acimosis")]


def test_syllabics_get_a_font_that_has_them(make_site):
    write_letter("Water")
    make_site(script="syllabics").run("en.docx", "crk.docx")
    [own] = docx.Document("crk.docx").paragraphs[0].runs
    assert (own.text, own.font.name) == ("ᓂᐱᐩ", "Gadugi")
    assert b'w:val="crk-Cans"' in parts("crk.docx")["word/document.xml"]


def field(code, result):
    step = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'
    instruction = f"<w:r><w:instrText>{code}</w:instrText></w:r>"
    return (
        step.format("begin") + instruction + step.format("separate") + result + step.format("end")
    )


@pytest.mark.parametrize(
    ("runs", "sentence"),
    [
        ([run("T", "<w:b/>"), run("itle page")], "Title page"),
        ([run("All", "<w:b/>"), run(" "), run("bold", "<w:b/>")], "All bold"),
        (
            [run("Mind: "), run("this is the long part", "<w:i/>")],
            "Mind: <i1>this is the long part</i1>",
        ),
        ([run("Page "), field("PAGE", run("3")), run(" of it")], "Page <field1/> of it"),
        ([run("See "), field('HYPERLINK "https://a.example"', run("us"))], "See <link1>us</link1>"),
        ([run("Name"), "<w:r><w:tab/></w:r>", run("Age"), "<w:r><w:br/></w:r>"], "Name<tab1/>Age"),
        ([run("Seen"), run("secret", "<w:vanish/>")], "Seen"),
        (
            [run("By "), f"<w:sdt><w:sdtPr/><w:sdtContent>{run('me')}</w:sdtContent></w:sdt>"],
            "By <box1>me</box1>",
        ),
        ([run("Type &lt;b1&gt; "), run("now", "<w:b/>")], "Type <b1> <b2>now</b2>"),
    ],
)
def test_a_sentence_has_few_tags_and_is_written_back(runs, sentence):
    Letter().add(*runs).save("en.docx")
    document = read_document(Path("en.docx"), Path("en.docx").read_bytes())
    assert [one.text for one in document.prose.passages] == [sentence]
    Path("new.docx").write_bytes(document.render([f"So {sentence}"]))
    assert [one.text for one in passages("new.docx")] == [f"So {sentence}"]


def test_check_finds_and_mends_a_persons_slip(site, altlab):
    letter("en.docx")
    site.run("en.docx", "crk.docx")
    retype("crk.docx", cree_for("This stays."), "tanisi")
    done = fstgate("check", file="crk.docx", source_file="en.docx", **altlab)
    assert done.returncode == 1
    assert {
        line.split("“")[1].split("”")[0] for line in done.stdout.splitlines() if "“" in line
    } == {"tanisi", "An odd word."}
    main(["check", "--fix", *flags(file="crk.docx", **altlab)])
    assert "tânisi" in texts("crk.docx")
    shutil.copy("crk.docx", "own.docx")
    main(["check", "--fix", *flags(file="own.docx", script="syllabics", **altlab)])
    assert "ᑖᓂᓯ" in texts("own.docx")


@pytest.mark.parametrize("name", ["en.docx", "crk.docx"])
def test_tracked_changes_are_refused(site, name):
    write_letter("Dog")
    Letter().add(run("A "), f'<w:ins w:id="1" w:author="A">{run("dog")}</w:ins>').save(name)
    with pytest.raises(InputError, match=f"{name} has tracked changes"):
        site.run("en.docx", "crk.docx")


def repacked(body, method=zipfile.ZIP_DEFLATED):
    write_letter("Dog")
    found = parts("en.docx")
    with zipfile.ZipFile("en.docx", "w", method, compresslevel=1) as archive:
        for name, data in (found | {"word/document.xml": body}).items():
            archive.writestr(name, data)


@pytest.mark.parametrize(
    ("piece", "times", "message"),
    [(b" ", 110 * 2**20, "unpacks to more"), (b"<a/>", 2_000_000, "tags and attributes")],
)
def test_a_zip_bomb_is_refused_under_a_memory_cap(piece, times, message):
    repacked(b"<a>" + piece * times + b"</a>")
    done = fstgate("localize", "en.docx", "crk.docx", under=["prlimit", f"--data={400 * 2**20}"])
    assert done.returncode == 2 and message in done.stderr


def test_other_files_are_refused_by_name(site):
    repacked(b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>')
    with pytest.raises(InputError, match="DOCTYPE"):
        site.run("en.docx", "crk.docx")
    repacked(b"<a/>", zipfile.ZIP_BZIP2)
    deck("deck.docx")
    files = {
        "damaged": [Path("en.docx").read_bytes(), Path("deck.docx").read_bytes(), b"Dear all"],
        "has a password": [b"\xd0\xcf\x11\xe0" + bytes(100)],
    }
    for message, found in files.items():
        for data in found:
            Path("en.docx").write_bytes(data)
            with pytest.raises(InputError, match=message):
                site.run("en.docx", "crk.docx")


def test_a_bilingual_file_shows_peoples_edits_and_never_replaces_their_notes(site):
    write_letter("Dog", "Odd", "Bear")
    site.run("en.docx", "crk.docx")
    retype("crk.docx", "maskwa", "wâkayôs")
    localize_files(site.translator, "en.docx", "crk.docx", bilingual="both.docx")
    both = docx.Document("both.docx")
    assert [[cell.text for cell in row.cells] for row in both.tables[0].rows] == [
        ["English", "Plains Cree"],
        ["Dog", "atim"],
        ["Odd", "(not translated yet)"],
        ["Bear", "wâkayôs"],
    ]
    both.save("both.docx")
    for name, message in (("both.docx", "person's notes"), ("crk.docx", "its own name")):
        with pytest.raises(InputError, match=message):
            localize_files(site.translator, "en.docx", "crk.docx", bilingual=name)


def test_a_clone_with_no_drafts_is_up_to_date_and_asks_nothing(make_site, cree):
    letter("en.docx"), deck("en.pptx")
    for ending in ("docx", "pptx"):
        make_site(MOVED | {"An odd word.": "atim.", "An odd word": "atim"}).run(
            f"en.{ending}", f"crk.{ending}"
        )
    shutil.rmtree(".fstgate")
    for ending in ("docx", "pptx"):
        assert localize_files(cree(read_only=True), f"en.{ending}", f"crk.{ending}").up_to_date
    letter("en.docx", later=True)
    assert not localize_files(cree(read_only=True), "en.docx", "crk.docx").up_to_date


def test_a_scan_and_a_damaged_pdf_are_refused(site):
    Image.new("RGB", (60, 80), "grey").save("scan.pdf")
    Path("cut.pdf").write_bytes(b"%PDF-1.7 and no more")
    for source, target, message in (
        ("scan.pdf", "crk.docx", "is a scan"),
        ("cut.pdf", "crk.md", "is damaged"),
        ("scan.pdf", "crk.pdf", "goes to a .docx or .md file"),
    ):
        with pytest.raises(InputError, match=message):
            site.run(source, target)
