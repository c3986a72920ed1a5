"""A document of 100 pages, beside python-docx, which only puts other text in its paragraphs."""

import io
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import Result, best_times, module, shared
from fstgate import Translator, localize_files

PARAGRAPHS, SENTENCES = 1000, 4
"""Some 50,000 words."""


def _source(number: int) -> str:
    return f"The dog and the bear drink cold water at lake number {number} today."


def _write_files() -> None:
    numbers = [range(at * SENTENCES, (at + 1) * SENTENCES) for at in range(PARAGRAPHS)]
    paragraphs = [" ".join(map(_source, own)) for own in numbers]
    word, slides = module("docx").Document(), module("pptx").Presentation()
    for at, text in enumerate(paragraphs):
        paragraph = word.add_paragraph()
        for start in range(0, len(text), 25):  # As Word splits them.
            paragraph.add_run(text[start : start + 25])
        if at % 10 == 0:
            frame = slides.slides.add_slide(slides.slide_layouts[1]).placeholders[1].text_frame
        frame.add_paragraph().text = text
    word.save("a.docx")
    slides.save("a.pptx")
    Path("a.html").write_text("".join(f"<p>{text}</p>\n" for text in paragraphs))
    every = range(PARAGRAPHS * SENTENCES)
    times = [f"{at // 3600:02}:{at // 60 % 60:02}:{at % 60:02}" for at in every]
    cues = (f"{at + 1}\n{times[at]},000 --> {times[at]},900\n{_source(at)}\n\n" for at in every)
    Path("a.srt").write_text("".join(cues))
    pairs = (f"{_source(at)}\tatim êkwa maskwa minihkwêwak nipiy {at} anohc.\n" for at in every)
    Path("memory.tsv").write_text("source\ttarget\n" + "".join(pairs), encoding="utf-8")


def _python_docx() -> None:
    document = module("docx").Document("a.docx")
    for paragraph in document.paragraphs:
        paragraph.text = paragraph.text.upper()
    document.save(io.BytesIO())


def run() -> Iterator[Result | str]:
    analyzer = shared("data/crk/crk-strict-analyzer.hfstol")
    _write_files()

    def job(name: str) -> None:
        with Translator(analyzer=analyzer, memory="memory.tsv") as translator:
            if not localize_files(translator, name, f"out/{name}").finished:
                raise ValueError(f"{name} was not translated")

    for name in ("a.html", "a.srt", "a.pptx"):
        (seconds,) = best_times(partial(job, name), rounds=1)
        yield Result(f"{name}, all from memory", seconds)
    ours, theirs = best_times(partial(job, "a.docx"), _python_docx, rounds=1)
    yield Result("a.docx, all from memory", ours, "python-docx", theirs)
    module("docx").Document("out/a.docx").save("out/a.docx")
    source = module("docx").Document("a.docx")
    for paragraph in source.paragraphs[::10]:
        paragraph.insert_paragraph_before(_source(0))
    source.save("a.docx")
    ours, theirs = best_times(partial(job, "a.docx"), _python_docx, rounds=1)
    yield Result("a.docx, 100 new paragraphs into a saved target", ours, "python-docx", theirs)
