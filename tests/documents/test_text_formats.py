"""Web pages, subtitles and MDX, each read back by a parser that is not ours."""

import re
from pathlib import Path

import html5lib
import pytest
import srt
import webvtt
from hypothesis import given
from hypothesis import strategies as st

from fstgate import InputError
from fstgate.cli import main
from fstgate.formats.registry import read_document
from tests.command import flags, fstgate
from tests.localize.site import cree_for, edit, read, write


def document(name, text):
    return read_document(Path(name), text.encode())


def sentences(name, text):
    return [passage.text for passage in document(name, text).prose.passages]


PAGE = """<!DOCTYPE html>
<html lang="en-CA"><head><meta charset="windows-1252"><title>Hello</title>
<meta name="description" content="Water"><style>p > b { content: "Keep" }</style>
<script>if (a < b) alert("<p>Keep</p>")</script></head>
<body><nav><a href="/">Dog</a> | <a href="/b" title='Dogs'>Bear</a></nav>
<p>See <img src="a.png" alt="Bear"> the <a href="x?a=1&amp;b=2"
   title="Water">big <b>lake</b></a> &amp; run <code>keep <i>it</i></code> now.
<p translate="no">Keep<p>Dog
<p class="notranslate">Keep <span translate="yes">Water</span></p><p lang="fr">Garde</p>
<label>Bear <input placeholder=Dog name="keep"></label><input type="submit" value="Hello">
<pre>Keep

this</pre><!-- Keep --><p>An odd word.</p></body></html>
"""
SEE = "See ⟦0⟧ the ⟦1⟧big ⟦2⟧lake⟦3⟧⟦4⟧ & run ⟦5⟧ now."


def test_a_page_keeps_all_but_its_language(make_site):
    site = make_site({SEE: "⟦1⟧⟦2⟧sâkahikan⟦3⟧ ôma⟦4⟧ ⟦5⟧ & ⟦0⟧ wâpahta."})
    text = site.run("en.html", "crk.html", PAGE)
    assert site.sent == ["An odd word.", "Bear", "Dog", "Dogs", "Hello", SEE, "Water"]
    page = html5lib.parse(text.encode(), namespaceHTMLElements=False)
    assert (page.get("lang"), page.findtext(".//title")) == ("crk", "tânisi")
    labels = ("alt", "title", "placeholder", "value", "content")
    found = [one.get(name) for one in page.iter() for name in labels if one.get(name)]
    assert found == ["nipiy", "atimwak", "nipiy", "maskwa", "atim", "tânisi"]
    assert '<b>sâkahikan</b> ôma</a> <code>keep <i>it</i></code> &amp; <img src="a.png"' in text
    assert text.count("Keep") == PAGE.count("Keep") and '<p lang="fr">Garde</p>' in text
    assert (page.findtext(".//mark"), page.find(".//mark").get("lang")) == ("An odd word.", "en")
    assert site.settled("en.html", "crk.html")
    assert (site.summary.counts["kept"], site.summary.counts["translated"]) == (0, 0)
    main(["review", "approve", "zzqx"])
    assert "<mark" not in site.run("en.html", "crk.html")


def test_an_edit_in_a_page_on_one_line_protects_only_its_paragraph(site):
    site.run("en.html", "crk.html", "<div><h1>Hello</h1><p>Dog</p><p>Bear</p></div>")
    edit("crk.html", "atim", "acimosis")
    later = "<div><h1>Water</h1><p>Dog</p><p>Bear</p><p>Dogs</p></div>"
    wanted = "<div><h1>nipiy</h1><p>acimosis</p><p>maskwa</p><p>atimwak</p></div>"
    assert (site.run("en.html", "crk.html", later), site.findings) == (wanted, [])


def test_a_label_is_left_alone_where_the_page_says_so():
    page = '<p>A <img alt="Dog"> and <span translate="no"><img alt="Dog"></span> too</p>'
    assert sentences("a.html", page) == ["A <image1/> and <x1/> too", "Dog"]


BITS = [
    "<p>",
    "</p>",
    "<b>",
    "</b>",
    '<a title="Go on">',
    "</a>",
    "<img alt='A dog'>",
    "<br>",
    "\n",
]
BITS += [
    "dog",
    " ",
    "&amp;",
    "<code>",
    "</code>",
    "<li>",
    "<!-- x -->",
    "<",
    ".",
    "<i\n>",
    "</div>",
]


@given(st.lists(st.sampled_from(BITS), max_size=25))
def test_any_page_is_written_back_as_it_was_and_keeps_its_tags(bits):
    page = document("a.html", text := "".join(bits))
    if text.strip():
        assert page.render([None] * len(page.prose.passages)).decode() == text
        new = page.render([f"so {one.text}" for one in page.prose.passages]).decode()
        assert new.count("so ") == len(page.prose.passages)
        assert not re.search("[\x01-\x05\r]", new)
        if "<" not in bits:
            assert re.findall("</?[a-z]+", new) == re.findall("</?[a-z]+", text)


CUES = """1
00:00:01,000 --> 00:00:03,000
{\\an8}<i>When the snow melts,</i>

2
00:00:03,100 --> 00:00:05,000 X1:10
we go down
to the lake.

3
00:00:06,000 --> 00:00:07,000
- Dog.
- Bear.

4
00:00:08,000 --> 00:00:09,000
An odd word.
"""
SNOW = "When the snow melts, we go down to the lake."


def test_a_sentence_over_cues_is_translated_whole_and_shared_out(make_site):
    site = make_site({SNOW: "ispîhk kôna êkwa mîna, sâkahikanihk nititohtânân."})
    text = site.run("en.srt", "crk.srt", CUES.replace("\n", "\r\n"))
    assert site.sent == ["An odd word.", "Bear.", "Dog.", SNOW]
    cues, originals = list(srt.parse(text)), list(srt.parse(CUES))
    assert [one.content for one in cues] == [
        "{\\an8}<i>ispîhk kôna êkwa mîna,</i>",
        "sâkahikanihk nititohtânân.",
        "- atim.\n- maskwa.",
        "An odd word.",
    ]
    frames = [[(c.index, c.start, c.end, c.proprietary) for c in own] for own in (cues, originals)]
    assert frames[0] == frames[1] and site.settled("en.srt", "crk.srt")
    edit("crk.srt", "atim", "acimosis")
    first = srt.Subtitle(0, originals[0].start * 0, originals[0].start, "Hello.")
    cues = list(srt.parse(site.run("en.srt", "crk.srt", srt.compose([first, *originals]))))
    assert [(one.index, one.content[:10]) for one in cues[::3]] == [
        (1, "tânisi."),
        (4, "- acimosis"),
    ]
    assert [kind for kind, _ in site.findings] == ["held"]


def test_one_long_word_stays_on_the_screen_for_all_its_cues(make_site):
    text = make_site({SNOW: "ê-wî-sâkaskinahtâyâhk."}).run("en.srt", "crk.srt", CUES)
    assert text.count("ê-wî-sâkaskinahtâyâhk.") == 2


TRACK = """WEBVTT - Keep
Kind: captions

STYLE
::cue { color: red }

NOTE Keep this

intro
00:01.000 --> 00:02.000 line:0 align:start
<v Mary>Hello &amp; <c.loud>water</c>.

00:03.000 --> 00:04.000
An odd word.
"""


def test_a_webvtt_track_keeps_its_blocks_and_says_what_is_held(site):
    text = site.run("en.vtt", "crk.vtt", TRACK)
    wanted = TRACK.replace("Hello", "tânisi").replace("water", "nipiy")
    assert text == wanted.replace(
        "00:03.000", "NOTE Not translated yet: held by fstgate\n\n00:03.000"
    )
    assert [one.voice for one in webvtt.from_string(text)] == ["Mary", None]
    assert site.settled("en.vtt", "crk.vtt")
    main(["review", "approve", "zzqx"])
    assert site.run("en.vtt", "crk.vtt") == wanted.replace("An odd word.", cree_for("An odd word."))


def test_subtitles_are_checked_and_mended_in_their_cues(altlab):
    write("en.srt", CUES)
    typed = CUES.replace("When the snow melts", "tanisi").replace(
        "we go down\nto the lake", "atim mîna maskwa"
    )
    write("crk.srt", typed := re.sub("Dog|Bear|An odd word", "nipiy", typed))
    done = fstgate("check", file="crk.srt", source_file="en.srt", **altlab)
    assert done.returncode == 1 and "the cue at 00:00:01,000: tanisi" in done.stdout
    main(["check", "--fix", *flags(file="crk.srt", **altlab)])
    assert read("crk.srt") == typed.replace("tanisi", "tânisi")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.srt", "Dear all,\n\nhello\n", "line 1: this text belongs to no cue"),
        ("a.srt", CUES.replace("00:00:06,000", "six"), "line 11: these are not a cue's times"),
        ("a.vtt", CUES, "does not start with WEBVTT"),
    ],
)
def test_broken_subtitles_are_refused(name, text, message):
    with pytest.raises(InputError, match=message):
        document(name, text)


MDX = """---
title: Keep
---
import Tabs from '@theme/Tabs'
import {
  Keep
} from "./keep"

export const meta = {
  title: 'Keep',

  more: "Keep }"
}

# Hello

<Tabs
  values={[{label: 'Keep > this'}]}>
  <Tab title="Keep">
    Water
  </Tab>
</Tabs>

{/* Keep */}

```js
const a = {
```

Dog <Badge n={1 + 2}>bear</Badge> {props.keep.map(x => x)} \\{ dogs.
"""


def test_mdx_code_is_never_sent_or_broken(site):
    wanted = MDX
    for old in ("Hello", "Water", "Dog", "bear", "dogs"):
        wanted = wanted.replace(old, cree_for(old))
    assert site.run("en.mdx", "crk.mdx", MDX) == wanted
    assert sentences("a.mdx", MDX) == ["Hello", "Water", "Dog <tag1>bear</tag1> <x1/> { dogs."]
    assert site.settled("en.mdx", "crk.mdx")
