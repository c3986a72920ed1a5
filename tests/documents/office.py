"""Word and PowerPoint files to translate, and LibreOffice to open them."""

import io
import struct
import subprocess
import zipfile
import zlib
from pathlib import Path

import docx
import pptx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from lxml import etree
from pptx.util import Inches

from tests import needs

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
SPACES = " ".join(
    f'xmlns:{name}="{address}"'
    for name, address in {
        "w": W[1:-1],
        "r": "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
        "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
        "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
        "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
        "wps": "http://schemas.microsoft.com/office/word/2010/wordprocessingShape",
        "v": "urn:schemas-microsoft-com:vml",
    }.items()
)
BOX = """<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wp:inline>
<wp:extent cx="2000000" cy="500000"/><wp:docPr id="90" name="Box"/><a:graphic>
<a:graphicData uri="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"><wps:wsp>
<wps:cNvSpPr txBox="1"/><wps:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="2000000" cy="500000"/>
</a:xfrm><a:prstGeom prst="rect"/><a:ln><a:solidFill><a:srgbClr val="000000"/></a:solidFill></a:ln>
</wps:spPr><wps:txbx>{0}</wps:txbx><wps:bodyPr/></wps:wsp></a:graphicData></a:graphic></wp:inline>
</w:drawing></mc:Choice><mc:Fallback><w:pict><v:shape><v:textbox>{0}</v:textbox></v:shape></w:pict>
</mc:Fallback></mc:AlternateContent></w:r>"""


def picture(colour=b"\x20\x80\x40"):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    head = chunk(b"IHDR", struct.pack(">IIBBBBB", 40, 40, 8, 2, 0, 0, 0))
    dots = chunk(b"IDAT", zlib.compress((b"\0" + colour * 40) * 40))
    return io.BytesIO(b"\x89PNG\r\n\x1a\n" + head + dots + chunk(b"IEND", b""))


def run(text, properties="", extra=""):
    return f'<w:r {extra}><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


class Letter:
    """python-docx, and XML as Word writes it for what that library cannot make."""

    def __init__(self):
        self.file, self.notes = docx.Document(), []
        # Most of the template is styles that nothing uses, and they take long to read.
        used = ("Normal", "Heading 1", "Header", "Footer", "Table Grid", "List Number", "Quote")
        for style in [style for style in self.file.styles if style.name not in used]:
            style.delete()

    def add(self, *runs):
        self.file.element.body[-1].addprevious(parse_xml(f"<w:p {SPACES}>{''.join(runs)}</w:p>"))
        return self

    def link(self, text, address):
        key = self.file.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        blue = '<w:color w:val="0000FF"/><w:u w:val="single"/>'
        return f'<w:hyperlink r:id="{key}">{run(text, blue)}</w:hyperlink>'

    def note(self, text):
        raised = '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr>{}</w:r>'
        key = len(self.notes) + 2
        own = raised.format("<w:footnoteRef/>") + run(f" {text}")
        self.notes.append(f'<w:footnote w:id="{key}"><w:p>{own}</w:p></w:footnote>')
        return raised.format(f'<w:footnoteReference w:id="{key}"/>')

    def box(self, text):
        return BOX.format(f"<w:txbxContent><w:p>{run(text)}</w:p></w:txbxContent>")

    def table(self, *rows):
        table = self.file.add_table(len(rows), len(rows[0]), "Table Grid")
        for row, texts in zip(table.rows, rows, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text

    def picture(self, description, colour=b"\x20\x80\x40"):
        self.file.add_picture(picture(colour))._inline.docPr.set("descr", description)

    def save(self, path):
        if self.notes:
            lines = "".join(
                f'<w:footnote w:type="{kind}" w:id="{key}"><w:p><w:r><w:{kind}/></w:r></w:p>'
                "</w:footnote>"
                for key, kind in enumerate(("separator", "continuationSeparator"))
            )
            text = f"<w:footnotes {SPACES}>{lines}{''.join(self.notes)}</w:footnotes>".encode()
            name, package = PackURI("/word/footnotes.xml"), self.file.part.package
            part = Part(name, CONTENT_TYPE.WML_FOOTNOTES, text, package)
            self.file.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
        self.file.save(path)


def letter(path, later=False):
    """Later, it has a change of every kind."""
    made = Letter()
    made.file.sections[0].header.paragraphs[0].text = "School news"
    if later:
        made.file.sections[0].footer.paragraphs[0].text = "New footer"
    made.file.add_heading("Hello parents", 1)
    made.add(
        run("The wa", extra='w:rsidR="00A1"'),
        '<w:proofErr w:type="spellStart"/><w:bookmarkStart w:id="0" w:name="_GoBack"/>',
        run("ter is ", '<w:lang w:val="en-CA"/>'),
        '<w:bookmarkEnd w:id="0"/>',
        run("very ", "<w:b/>"),
        run("cold", "<w:b/><w:bCs/>"),
        run(" at "),
        made.link("the lake", "https://example.org/lake"),
        run("."),
    )
    if later:
        link = made.link("maps", "https://example.org/maps")
        made.add(run("See the new "), link, run("."), made.note("Fresh note"))
        made.file.add_paragraph("First step", "List Number")
    made.add(run("Bring a bear." if later else "Bring a dog."), made.note("Small dogs only"))
    made.add(run("This stays."))
    rows = [("Day", "Meal"), *[("Sunday", "Berries")] * later, ("Friday", "Fish soup")]
    made.table(*rows, ("Total", "Many" if later else "12"), *[("Last", "Row")] * (not later))
    made.picture("A green field")
    if later:
        made.picture("A red sky", b"\xc0\x20\x20")
    else:
        made.add(run("This goes away."))
    made.add(made.box("Inside the box"))
    made.add(run("An odd word."))
    made.save(path)


def deck(path, later=False):
    made = pptx.Presentation()
    slides = [
        ("Hello class", ["The bear sleeps", "Dogs run"], "Speak slowly"),
        *[("New slide", ["Fresh water"], "A new note")] * later,
        ("The land", ["Rivers" if later else "Lakes", *["Hills"] * later], "Ask them" * later),
        *[("Old slide", ["It goes"], "Old note")] * (not later),
        ("Thanks", ["An odd word"], ""),
    ]
    for title, points, note in slides:
        slide = made.slides.add_slide(made.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, "\n".join(points)
        if note:
            slide.notes_slide.notes_text_frame.text = note
    first = made.slides[0]
    paragraph = first.placeholders[1].text_frame.add_paragraph()
    for text in ("The wa", "ter is ", "cold", " at ", "the lake", "."):
        (own := paragraph.add_run()).text = text
        own.font.bold = text == "cold" or None
        own.hyperlink.address = "https://example.org/lake" if text == "the lake" else None
    shape = first.shapes.add_picture(picture(), Inches(8), Inches(6))
    shape._element.nvPicPr.cNvPr.set("descr", "A green field")
    table = first.shapes.add_table(1, 2, Inches(1), Inches(5), Inches(5), Inches(1)).table
    table.cell(0, 0).text, table.cell(0, 1).text = "Day", "Meal"
    made.save(path)


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def retype(path, old, new):
    """As a person's editor would, but with the text found in one run."""
    found = parts(path)
    assert any(f">{old}<".encode() in data for data in found.values())
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in found.items():
            archive.writestr(name, data.replace(f">{old}<".encode(), f">{new}<".encode()))


def texts(path, part="word/document.xml"):
    paragraphs = etree.fromstring(parts(path)[part]).iter("{*}p")
    own = ([t for t in p.iter("{*}t") if next(t.iterancestors("{*}p")) is p] for p in paragraphs)
    return [text for found in own if (text := "".join(t.text or "" for t in found).strip())]


def convert(profile, ending, folder, *paths):
    """Opens the files in LibreOffice, and saves them into the folder."""
    command = [needs.tool("soffice"), f"-env:UserInstallation={Path(profile).as_uri()}"]
    command += ["--headless", "--convert-to", ending, "--outdir", folder, *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=240)
    made = [Path(folder, Path(path).stem + f".{ending}") for path in paths]
    assert all(path.exists() for path in made)
    return made


def printed(path):
    """The words on a PDF's pages."""
    command = [needs.tool("pdftotext"), "-layout", path, "-"]
    return " ".join(
        subprocess.run(command, check=True, capture_output=True).stdout.decode().split()
    )
