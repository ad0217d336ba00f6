"""Text and tables as web pages, Markdown, Word files and slides, and as the PDFs that are printed from them."""

import io
import json
import re
import tempfile
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

import docx
import pptx
from docx.oxml import OxmlElement
from PIL import Image
from playwright.sync_api import sync_playwright
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from bench.files.saving import PLACES, Verdict, convert, difference, tables_of
from sources.documents.reading import job
from sources.terms import FileError
from tests.browser import launch

WORDS = "members may borrow books and keep them for three weeks while rooms are booked ahead at the desk".split()  # noqa: SIM905
RULES = {
    "grid": "td, th { border: 1px solid }",
    "unruled": "",
    "rules across": "td, th { border-bottom: 1px solid }",
    "rules down": "table, th { border: 1px solid } td { border-left: 1px solid }",
    "in threes": "table, th, tr:nth-child(3n) td { border-bottom: 1px solid } tr > * { border-inline: 1px solid }",
    "banded": "th { background: #bbb } tr:nth-child(odd) td { background: #eee }",
    "open sides": "td, th { border-block: 1px solid } td + td, th + th { border-left: 1px solid }",
}
STYLES = {
    "turned": "table { transform: rotate(-90deg); margin: 160px 0 }",
    "upright headings": "th { writing-mode: vertical-rl; transform: rotate(180deg) }",
    "overprinted": "th, tr:nth-child(2) td { text-shadow: 0.4px 0 0 }",
}
TRAITS = ["plain", "raised mark", "merged", "long", "two tables", "equal tables", "struck", "hidden"]
TRAITS += ["scan", "chart", "content controls", "lines in a cell", "numbered", "marked headings", *STYLES]
TRAITS += ["picture among text", "script", "broken words"]
ONLY_PRINTED = ["two columns", "stripes in groups", "figures drawn apart", "row cut by the page", "lone mark", "bars"]
ONLY_PRINTED += ["broken word in a list"]
TRAITS += ONLY_PRINTED


@dataclass
class Table:
    headings: list[str]
    rows: list[list[Any]]


@dataclass
class Known:
    trait: str
    rules: str
    tables: list[Table]
    sentences: list[str]
    unseen: list[str] = field(default_factory=list)
    """Words that are struck out or hidden."""


def known(random: Random, number: int) -> Known:
    trait = TRAITS[number % len(TRAITS)]
    rules = random.choice(list(RULES)) if number >= len(TRAITS) or trait == "plain" else "grid"

    def table(headings: list[str], count: int) -> Table:
        names = [f"{random.choice(PLACES)}{chr(97 + row // 26)}{chr(97 + row % 26)}" for row in range(count)]
        return Table(headings, [[name, random.randrange(100, 999), random.randrange(100, 999)] for name in names])

    counts = {"long": random.randint(60, 110), "two tables": random.randint(29, 33), "row cut by the page": 30}
    count = counts.get(trait, random.randint(4, 8))
    tables = [table(["Depot", "Crates", "Returns"], count)]
    if trait == "two tables":
        tables.append(table(["Farm", "Ewes", "Lambs"], 4))
    elif trait == "equal tables":
        tables *= 2
    elif trait == "marked headings":  # only the file's mark tells them from a record
        tables[0].headings = ["Depot", "250", "400"]
    elif trait == "merged":
        first, second = tables[0].rows[:2]
        second[0], second[2] = first[0], None
    sentences = [" ".join(random.choices(WORDS, k=40)).capitalize() + "." for _ in range(2)]
    if trait == "stripes in groups":
        rules = "banded"
    elif trait == "figures drawn apart":
        sentences = [f"{place} {random.randrange(100, 999)}" for place in random.sample(PLACES, 5)]
    elif trait == "broken word in a list":
        sentences = ["Ask the desk about membership today.", "A member has membership."]
    elif trait == "broken words":
        sentences = [
            f"A non-member gets form B-{random.randint(10, 99)} from membership staff.",
            "A member has membership.",
        ]
    elif trait == "numbered":
        sentences = [f"{place}. {sentence}" for place, sentence in enumerate(sentences, 1)]
    return Known(trait, rules, tables, sentences, ["withdrawn"] if trait in ("struck", "hidden") else [])


def picture() -> io.BytesIO:
    Image.effect_noise((60, 80), 40).save(file := io.BytesIO(), "PNG")
    return file


def as_html(document: Known) -> str:
    trait, (first, second, *_) = document.trait, document.sentences
    body = f"<p>{first}</p><p>{second}</p>"
    if trait == "two columns":  # each line is drawn right across the page
        left, right = (re.findall(r"(?:\S+ ?){1,5}", sentence) for sentence in document.sentences)
        body = "".join(f"<div><span>{a}</span><span>{b}</span></div>" for a, b in zip(left, right, strict=True))
    elif trait == "broken words":
        body = f"<p style='width: 0'>{first.replace('membership', 'mem&shy;bership')}</p><p>{second}</p>"
    elif trait == "broken word in a list":
        body = f"<p><b style='margin-right: 40px'>a)</b>{first.replace('mem', 'mem&hyphen;<br>')}<p>{second}"
    elif trait == "figures drawn apart":  # the labels, and then the figures from the foot up
        labels, figures = zip(*map(str.split, document.sentences), strict=True)
        body = f"<section style='display: flex; gap: 60px'><p>{'<br>'.join(labels)}</p><p style='position: relative'>"
        for place, figure in reversed(list(enumerate(figures))):
            body += f"<i style='position: absolute; top: {place * 20}px'>{figure}</i>"
        body += "</section><p>Counted in May.</p><style>section { line-height: 20px }</style>"
    elif trait == "lone mark":
        body += "<p>Sarnen 54 <sup style='margin-left: 60px; font-size: 60%'>3</sup><p>Counted in May.</p>"
    elif trait == "bars":  # only long ones have room for their figure
        bar = "<tr><td style='background: #ddd; border: 0'>{}<td style='background: #69c; border: 0'>{}"
        bars = "".join(bar.format(place, 387 if at < 2 else "") for at, place in enumerate(PLACES[:9]))
        body += f"<table>{bars}</table><p>{first}</p>"
    elif trait == "script":
        body += "<script>document.write('<p>Open late.')</script>"
    elif trait == "struck":
        body += "<p>The fee is <s>withdrawn</s> due.</p>"
    elif trait == "hidden":
        body += '<p class="old">withdrawn</p><p style="display: none">withdrawn</p>'
    for place, table in enumerate(document.tables):
        cells = [[f"<td>{cell}" for cell in row] for row in table.rows]
        if trait == "raised mark":
            cells[0][1] += "<sup>1</sup>"
        elif trait == "lines in a cell":
            cells[0][1] += "<br>250"
        elif trait == "merged":
            for column in (0, 2):
                cells[0][column], cells[1][column] = cells[0][column].replace("<td", "<td rowspan=2"), ""
        elif trait == "row cut by the page":  # the second line of a label is all that the next page has of it
            cells[25].append("<tr style='break-before: page'><td>Quay<td><td>")
        elif trait == "stripes in groups":  # two shaded rows meet, between bare ones that hold only a label
            cells = [
                [cell.replace("<td", "<td style='background: #eee; border: 1px solid'") for cell in row]
                for row in cells
            ]
            cells[2][0] = f"<td colspan=3 style='background: none'>South<tr>{cells[2][0]}"
        head = "".join(f"<th>{heading}" for heading in table.headings)
        rows = "".join(f"<tr>{''.join(row)}" for row in cells)
        body += f'<table style="break-before: {"page" if place else "auto"}"><thead><tr>{head}<tbody>{rows}</table>'
    source = f"data:image/png;base64,{b64encode(picture().getvalue()).decode()}"
    if trait == "picture among text":
        body += f'<p>{first}</p><img src="{source}" width=600 height=300>'
    elif trait == "scan":
        body += f'<p style="break-before: page">Received</p><img src="{source}" width=600>'
    style = "table { border-collapse: collapse } td, th { width: 110px; padding: 3px 6px } .old { display: none }"
    style += "span { display: inline-block; width: 300px; font-size: 12px }"
    style += f" {RULES[document.rules]} {STYLES.get(trait, '')}"
    return f"<!doctype html><meta charset=utf-8><style>{style}</style>{body}"


def as_markdown(document: Known) -> str:
    text = "\n\n".join([*document.sentences, *(f"The fee is ~~{word}~~ due." for word in document.unseen)])
    for table in document.tables:
        lines = [table.headings, ["---"] * 3, *table.rows]
        text += "\n\n" + "\n".join(" | ".join(str(cell or "") for cell in line) for line in lines)
    return text


def _fill(grid: Any, table: Table, trait: str) -> None:
    """Word's tables and those of slides are filled alike."""
    is_merged = trait == "merged"
    for row, (cells, values) in enumerate(zip(grid.rows, [table.headings, *table.rows], strict=True)):
        for column, (cell, value) in enumerate(zip(cells.cells, values, strict=True)):
            if not (is_merged and row == 2 and column != 1):
                cell.text = str(value) + ("\n250" if (trait, row, column) == ("lines in a cell", 1, 1) else "")
    for column in (0, 2) if is_merged else ():
        grid.cell(1, column).merge(grid.cell(2, column))


def _in_control(element: Any) -> None:
    control, content = OxmlElement("w:sdt"), OxmlElement("w:sdtContent")
    element.addprevious(control)
    control.append(content)
    content.append(element)


def as_word(document: Known, path: Path) -> Path:
    file, trait = docx.Document(), document.trait
    for sentence in document.sentences:
        paragraph = file.add_paragraph(style="List Number" if trait == "numbered" else None)
        paragraph.add_run(sentence.lstrip("12. ")).font.hidden = False
    for word in document.unseen:
        paragraph = file.add_paragraph("The fee is ")
        setattr(paragraph.add_run(word).font, "strike" if trait == "struck" else "hidden", True)
    for place, table in enumerate(document.tables):
        if place:
            file.add_page_break()
        style = {"unruled": None, "banded": "Light Shading", "rules across": "Light List"}
        _fill(grid := file.add_table(len(table.rows) + 1, 3, style.get(document.rules, "Table Grid")), table, trait)
        if trait == "raised mark":
            grid.cell(1, 1).paragraphs[0].add_run("1").font.superscript = True
        elif trait == "marked headings":
            grid.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
        elif trait == "content controls":
            _in_control(grid.cell(1, 1)._tc)
            _in_control(grid.rows[2]._tr)
    if trait == "scan":
        file.add_page_break()
        file.add_paragraph("Received").add_run().add_picture(picture(), Cm(14))
    file.save(str(path))
    return path


def as_slides(document: Known, path: Path) -> Path:
    deck, trait = pptx.Presentation(), document.trait

    def slide() -> Any:
        return deck.slides.add_slide(deck.slide_layouts[6])

    def text(page: Any, words: str) -> Any:
        frame = page.shapes.add_textbox(Cm(1), Cm(1), Cm(22), Cm(8)).text_frame
        frame.text, frame.word_wrap = words, True
        return frame.paragraphs[0].runs[0].font._element

    text(slide(), "\n".join(document.sentences))
    for word in document.unseen:
        run = text(page := slide(), word)
        run.set("strike", "sngStrike") if trait == "struck" else page.element.set("show", "0")
    for table in document.tables:
        if trait == "chart":
            data = CategoryChartData()
            data.categories = [row[0] for row in table.rows]
            for column in (1, 2):
                data.add_series(table.headings[column], [row[column] for row in table.rows])
            slide().shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, 0, Cm(20), Cm(12), data)
            continue
        grid = slide().shapes.add_table(len(table.rows) + 1, 3, Cm(1), Cm(1), Cm(18), Cm(10)).table
        _fill(grid, table, trait)
        if trait == "raised mark":
            mark = grid.cell(1, 1).text_frame.paragraphs[0].add_run()
            mark.text = "1"
            mark.font._element.set("baseline", "30000")
    if trait == "scan":
        text(page := slide(), "Received")
        page.shapes.add_picture(picture(), Cm(3), Cm(3), Cm(20), Cm(15))
    deck.save(str(path))
    return path


def judged(path: Path, document: Known) -> Verdict:
    traits = [document.trait, document.rules]
    with tempfile.TemporaryDirectory() as folder:
        try:
            reply = job.read(path.name, str(path), folder, 512)
        except FileError as error:
            return Verdict(path.name, traits, "wrong", str(error))
        # The model is given one passage for each key.
        lines = Path(folder, "passages").read_text().splitlines()
        passages = {passage["key"]: passage for passage in map(json.loads, lines)}.values()
        offered = [
            table
            for number in sorted({cut["table"] for cut in passages} - {0})
            if (sheet := Path(folder, f"{number}.csv")).stat().st_size
            for table in tables_of(sheet, heading_rows=reply["heading_rows"][number - 1])
        ]
    if document.trait == "marked headings" and path.suffix in (".pdf", ".pptx") and offered:  # they have no mark
        is_told = any("may be headings" in note for note in reply["notes"])
        return Verdict(path.name, traits, "told" if is_told else "wrong", "says nothing of the headings")
    text = " ".join(" ".join(passage["text"] for passage in passages).split())
    faults = [f"lacks {sentence!r}" for sentence in document.sentences if sentence not in text]
    faults += [f"has {word!r}" for word in document.unseen if word in text]
    if document.trait == "scan" and path.suffix in (".pdf", ".docx", ".pptx") and not reply["notes"]:
        faults.append("says nothing of the picture")
    is_printed_page = path.name.endswith(".html.pdf")
    if document.trait == "picture among text" and is_printed_page and "Pictures" not in str(reply["notes"]):
        faults.append("says nothing of the picture")
    if document.trait == "lone mark" and is_printed_page and "Sarnen 54 ³" not in text:
        faults.append("has a footnote's mark as a figure")
    if document.trait == "script" and path.suffix == ".html" and not reply["notes"]:
        faults.append("says nothing of the script")
    if offered and len(offered) != len(document.tables):
        faults.append(f"{len(offered)} tables for {len(document.tables)}")
    for found, table in zip(offered, document.tables, strict=False):
        headings, rows = list(table.headings), [list(row) for row in table.rows]
        if document.trait == "chart" and path.suffix == ".pptx":  # a chart's labels have no heading
            headings[0] = found.headings[0]
        if document.trait == "lines in a cell" and path.suffix != ".md":  # two numbers are no number
            rows = [[name, str(crates), returns] for name, crates, returns in rows]
            rows[0][1] += "; 250"
        faults.append(difference(found, headings, rows))
    if not offered:  # then the text must hold it, and only a PDF may lack the evidence
        words = set(re.findall(r"[A-Za-z0-9]+", text))
        cells = [cell for table in document.tables for row in table.rows for cell in row if cell]
        faults += [f"lacks {cell}" for cell in cells if str(cell) not in words]
        faults += ["offers no table"] if path.suffix != ".pdf" else []
    why = "; ".join(filter(None, faults))
    return Verdict(path.name, traits, "wrong" if why else "right" if offered else "told", why)


def verdicts(seed: int, count: int, folder: Path) -> Iterator[Verdict]:
    documents = [known(Random(f"{seed} {number}"), number) for number in range(count)]
    files: list[tuple[Path, Known]] = []
    with sync_playwright() as playwright, launch(playwright) as browser:
        page = browser.new_page()
        for number, document in enumerate(documents):
            (folder / f"{number}.html").write_text(html := as_html(document))
            (folder / f"{number}.md").write_text(as_markdown(document))
            if not (printed := folder / f"{number}.html.pdf").exists():
                page.set_content(html)
                margin = dict.fromkeys(("top", "bottom", "left", "right"), "2cm")
                page.pdf(path=printed, print_background=True, margin=margin, display_header_footer=number % 2 == 1)
            files.append((printed, document))
            files += [(folder / f"{number}.html", document)] if document.trait not in ONLY_PRINTED else []
            files += [(folder / f"{number}.md", document)] if document.trait != "merged" else []
    for suffix, write in (("docx", as_word), ("pptx", as_slides)):
        paths = [write(document, folder / f"{number}.{suffix}") for number, document in enumerate(documents)]
        files += zip([*paths, *convert(paths, suffix, folder)], documents * 2, strict=True)
        # A slide cuts off a long table, and a printed chart has no figures.
        cut_off = ("long", "two tables", "row cut by the page", "chart") if suffix == "pptx" else ()
        pdfs = zip(convert(paths, "pdf", folder), documents, strict=True)
        files += [(path, document) for path, document in pdfs if document.trait not in cut_off]
    yield from (judged(path, document) for path, document in files)
