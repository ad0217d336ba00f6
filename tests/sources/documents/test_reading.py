"""Each kind of document gives the same passages, or is refused with the cause."""

import io
from pathlib import Path

import docx
import pypdfium2 as pdfium
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from markdown_it import MarkdownIt

from bench.files import documents
from sources.digest import digest
from sources.documents import attached
from sources.documents.index import search
from sources.documents.reading import job, printed
from sources.documents.reading.numbering import Numbering
from sources.documents.reading.pieces import CHARACTERS
from sources.files.document_files import is_document
from sources.terms import FileError
from tests.documents import HANDBOOK, LEAVE, LIMITS, pdf, scan, slides, word
from tests.programs import find

HTML = MarkdownIt().enable("table").render(HANDBOOK)
FILES = {
    "a.pdf": (lambda: pdf(["Welcome."], [LEAVE], LIMITS), "a.pdf, page 2"),
    "a.docx": (word, "a.docx, Leave"),
    "a.pptx": (slides, "a.pptx, slide 1"),
    "a.md": (HANDBOOK.encode, "a.md, Handbook › Leave"),
    "b.md": (lambda: HANDBOOK.replace("\n", "\r\n").encode("utf-16"), "b.md, Handbook › Leave"),
    "A.HTML": (f"<nav>Leave</nav><script>leave()</script>{HTML}".encode, "A.HTML, Handbook › Leave"),
}


def index_of(name, data):
    return attached.index_of("ada", name, digest(data), lambda: data)


@pytest.mark.parametrize("name", FILES)
def test_text_place_and_table(name):
    make, place = FILES[name]
    index = index_of(name, make())
    [found] = search([index], "When does an unused day lapse?", 1)
    assert (found.passage.text, found.passage.place()) == (LEAVE, place)
    assert found.document.table(1).decode().splitlines() == [",".join(row) for row in LIMITS]


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.pdf", scan, "no text, only pictures"),
        ("a.pdf", lambda: pdf([LEAVE], locked=True), "locked with a password"),
        ("a.pdf", lambda: b"Hello", "damaged"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "locked with a password"),
        ("a.docx", slides, "not a .docx"),
        ("a.pptx", lambda: slides()[:900], "damaged"),
        ("a.doc", lambda: b"x", "save it as .docx"),
        ("a.md", lambda: b"", "empty"),
        ("a.html", lambda: b"<script>draw()</script>", "no text"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(name, make, cause):
    with pytest.raises(FileError, match=f"^{name} cannot be read: .*{cause}"):
        index_of(name, make())


def test_korean_is_found_whatever_its_particles_and_encoding():
    index = index_of("규정.md", HANDBOOK.encode("cp949"))
    assert "5일" in search([index], "결혼 휴가는 며칠인가요?", 1)[0].passage.text


def test_long_text_is_cut_without_loss():
    text = " ".join(f"Rule {number} applies." for number in range(500)) + " " + "가" * 3000
    texts = [found.passage.text for found in index_of("a.txt", text.encode())]
    assert max(map(len, texts)) <= CHARACTERS
    assert "".join("".join(texts).split()) == "".join(text.split())


def test_text_whose_spaces_do_not_break_is_still_prose():
    assert is_document("a.txt", LEAVE.replace(" ", "\xa0").encode)


def test_an_older_word_form_gives_what_was_picked_and_ticked():
    menu = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Car"/><w:listEntry w:val="Train"/></w:ddList>'
    document = docx.Document()
    for label, field in (("By ", menu), ("Return ", '<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>')):
        run = f'<w:r {nsdecls("w")}><w:fldChar w:fldCharType="begin"><w:ffData>{field}</w:ffData></w:fldChar></w:r>'
        document.add_paragraph(label)._p.append(parse_xml(run))
    document.save(file := io.BytesIO())
    assert index_of("a.docx", file.getvalue()).at(0).passage.text == "By Train\nReturn ☒"


def test_word_s_clauses_are_counted_by_depth():
    levels = [("upperRoman", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")]
    kind = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{numeral}"/><w:lvlText w:val="{label}"/></w:lvl>'
        for depth, (numeral, label) in enumerate(levels)
    )
    again = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride>'
    lists = "".join(
        f'<w:num w:numId="{n}"><w:abstractNumId w:val="0"/>{own}</w:num>' for n, own in ((1, ""), (2, again))
    )
    xml = f'<w:numbering {nsdecls("w")}><w:abstractNum w:abstractNumId="0">{kind}</w:abstractNum>{lists}</w:numbering>'
    numbering = Numbering(parse_xml(xml))
    labels = [
        numbering.next(name, int(depth)) for name, depth in ("10", "11", "12", "12", "11", "10", "11", "20", "20")
    ]
    assert "".join(labels) == "I. I.1 (a) (b) I.2 II. II.1 IX. X. "


def test_a_heading_with_nothing_under_it_is_kept():
    texts = [found.passage.text for found in index_of("a.md", b"# Closed on Fridays\n# Leave\nAsk.\n# The end")]
    assert texts == ["Closed on Fridays", "Ask.", "The end"]


def test_merged_cells_keep_their_columns():
    html = b"<table><tr><th>A<th>B<th>C<tr><td rowspan=2>x<td colspan=2>one<br>two<tr><td>3<td>4</table>"
    assert index_of("a.html", html).at(0).passage.text == "A | B | C\nx | one two | one two\nx | 3 | 4"


@pytest.mark.parametrize("repeated", [[], [["Item", "Price"]]])
def test_a_table_that_breaks_across_pages_is_one(repeated):
    rows = [["Item", "Price"], *([f"item{number}", str(number)] for number in range(50))]
    index = index_of("a.pdf", pdf(rows[:44], repeated + rows[44:], LIMITS))
    [document] = index.documents
    assert len(document.tables) == 2
    assert document.table(1).decode().splitlines() == [",".join(row) for row in rows]


def notes_and_tables(name, data):
    [document] = index_of(name, data).documents
    return document.notes, [document.table(at + 1).decode().splitlines() for at in range(len(document.tables))]


def test_a_table_of_which_one_page_is_unsure_is_no_source():
    rows = [["Item", "Price"], *([f"item{number}", str(number)] for number in range(50))]
    notes, tables = notes_and_tables("a.pdf", pdf(rows[:44], [*rows[44:], ["Jam", "12        40"]]))
    assert (notes, tables) == (["A table could not be read for certain, so it is given only as text (page 2)."], [[]])


def test_a_table_that_was_read_only_in_part_is_no_source(tmp_path, monkeypatch):
    monkeypatch.setattr("sources.documents.reading.pdf.TABLE_SECONDS", 0)
    (tmp_path / "data").write_bytes(pdf(LIMITS * 11, LIMITS))
    assert "only as text (page 2)" in job.read("a.pdf", tmp_path / "data", tmp_path, 0)["notes"][0]
    assert (tmp_path / "1.csv").read_text() == ""


def test_a_table_under_its_own_title_is_not_joined_to_the_page_before():
    rows = [["Item", "Price"], *([f"item{number}", str(number)] for number in range(43))]
    notes, tables = notes_and_tables("a.pdf", pdf(rows, ["", "", "Last year", *rows[:4]]))
    assert list(map(len, tables)) == [44, 4] and "read apart from it (page 2)" in notes[0]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("filled-form.pdf", "Amount claimed [f1]: 418.60"),
        ("overprinted-bold.pdf", "Depot | Crates | Returns\nAlder | 1250 | 31\nBirch | 980 | 12"),
        ("strict.docx", "wear an orange badge"),
    ],
)
def test_a_model_written_file_of_a_kind_that_the_benchmark_cannot_save(name, words):
    data = (Path(__file__).parents[2] / "samples" / "files" / name).read_bytes()
    assert any(words in found.passage.text for found in index_of(name, data))


def test_what_is_hidden_or_struck_out_is_left_out_and_said():
    html = (
        b"<style>.a{display:none} p.b{display:block}</style><p class=a>No<p class='a b'>Pay <del>$9</del>$4<sup>1</sup>"
    )
    index = index_of("a.html", html)
    assert index.at(0).passage.text == "Pay $4¹"
    assert sorted(index.documents[0].notes) == ["Hidden text was left out.", "Struck-out text was left out."]


def test_a_table_whose_headings_are_in_doubt_is_no_source():
    rows = ["<td><td>North<td><td>South<td>", "<td>Depot<td>A<td>B<td>C<td>D", *["<td>Elm<td>7<td>2<td>9<td>4"] * 3]
    notes, tables = notes_and_tables("a.html", f"<table><tr>{'<tr>'.join(rows)}</table>".encode())
    assert (notes, tables) == (["A table could not be read for certain, so it is given only as text."], [[]])


def test_text_that_was_recognised_from_a_scan_is_said_to_be_unsure():
    document = pdfium.PdfDocument(pdf([") Tj 3 Tr (Albany 3,01l"]))
    page, image = document[0], pdfium.PdfImage.new(document)
    image.set_bitmap(page.render(0.1))
    image.set_matrix(pdfium.PdfMatrix().scale(*page.get_size()))
    page.insert_obj(image)
    page.gen_content()
    document.save(file := io.BytesIO())
    assert "recognised from a scan" in notes_and_tables("a.pdf", file.getvalue())[0][0]


def test_spaces_are_found_where_a_font_overstates_its_widths():
    letters = "".join(f") Tj 6 0 Td ({letter.strip()}" for letter in "dim is 2 3")
    font = b"/Courier/FirstChar 32/LastChar 126/Widths[%b]" % (b"1400 " * 95)
    assert index_of("a.pdf", pdf([letters]).replace(b"/Helvetica", font)).at(0).passage.text == "dim is 2 3"


def test_lines_that_are_drawn_out_of_order_are_said_to_be():
    upward = "".join(f") Tj 0 14 Td (Group {letter}" for letter in "ABCDEFG")
    assert "not stored in reading order" in notes_and_tables("a.pdf", pdf([*[""] * 9, upward]))[0][0]


def lines_from(*words):
    """Each word comes with its left edge and its baseline, in the order in which they are drawn."""
    placed = [printed.Word(text, printed.Box(left, base - 10, left + 20, base), base) for text, left, base in words]
    return [" ".join(run.text for run in line) for line in printed.lines_of(placed)]


def test_a_line_is_given_by_its_words_places_however_it_was_drawn():
    assert lines_from(("=", 22, 0), ("9", 44, 0), ("v", 0, 0)) == ["v = 9"]
    late = [("2009", 50, 0), ("2010", 100, 0), ("Elm", 0, 20), ("4", 50, 20), ("2011", 150, 0)]
    assert lines_from(*late) == ["2009 2010 2011", "Elm 4"]
    hebrew = [("2014", 0, 0), ("2013", 50, 0), ("בינוי", 100, 20), ("3", 50, 20), ("4", 0, 20)]
    assert lines_from(*hebrew) == ["2013 2014", "בינוי 3 4"]


def test_known_text_and_tables_come_back_from_every_format(tmp_path):
    find("soffice")
    verdicts = list(documents.verdicts(1, len(documents.TRAITS), tmp_path))
    assert [verdict for verdict in verdicts if verdict.outcome == "wrong"] == []
    # Offering no table is never wrong, so it must not become the rule.
    told = {verdict.traits[0] for verdict in verdicts if verdict.outcome == "told"}
    assert told <= {"plain", "lines in a cell", "marked headings", "stripes in groups", "row cut by the page"}
