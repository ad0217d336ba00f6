"""Small documents of each kind, made for a test."""

import base64
import io

from tests.client import user

LEAVE = "Every employee has 25 days of paid leave a year. Unused days lapse on 31 March."
LIMITS = [["City", "Hotel (USD)"], ["Seoul", "150"], ["London", "220"], ["Austin", "180"]]
HANDBOOK = f"""# Handbook

## Leave

{LEAVE}

## Travel

Book hotels within these limits.

| City | Hotel (USD) |
|---|---|
| Seoul | 150 |
| London | 220 |
| Austin | 180 |

## 경조사

본인이 결혼하면 경조휴가 5일을 드립니다.
"""


def attaching(question, name, data):
    source = {"type": "data", "mimeType": "application/octet-stream", "value": base64.b64encode(data).decode()}
    part = {"type": "document", "source": source, "metadata": {"filename": name}}
    return [user([{"type": "text", "text": question}, part])]


def pdf(*pages, locked=False):
    """A page is its lines of text, or a ruled table's rows."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for page in pages:
        drawn = ""
        for at, line in enumerate(page):
            y = 750 - 16 * at
            for column, cell in enumerate([line] if isinstance(line, str) else line):
                drawn += "" if isinstance(line, str) else f"{46 + 120 * column} {y - 4} 120 16 re S "
                drawn += f"BT /F 10 Tf {50 + 120 * column} {y} Td ({cell}) Tj ET\n"
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
        about = f"/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects)} 0 R/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page{about}>>")
    kids = " ".join(f"{number} 0 R" for number in range(5, len(objects) + 1, 2))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    lock = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>" * locked
    file, starts = io.StringIO(), []
    file.write("%PDF-1.4\n")
    for number, one in enumerate(objects, 1):
        starts.append(file.tell())
        file.write(f"{number} 0 obj\n{one}\nendobj\n")
    table = f"xref\n0 {len(starts) + 1}\n0000000000 65535 f \n" + "".join(f"{at:010} 00000 n \n" for at in starts)
    file.write(f"{table}trailer<</Size {len(starts) + 1}/Root 1 0 R{lock}>>\nstartxref\n{file.tell()}\n%%EOF")
    return file.getvalue().encode("latin-1")


def scan():
    from PIL import Image

    Image.new("L", (50, 50), 200).save(file := io.BytesIO(), "PDF")
    return file.getvalue()


def word():
    import docx
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    document = docx.Document()
    document.add_heading("Leave")
    before, after = LEAVE.split("25")
    paragraph = document.add_paragraph(before)
    paragraph._p.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>20</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>25</w:t></w:r></w:ins>"))
    paragraph.add_run(after)
    return _saved(document, document.add_table(4, 2))


def slides():
    import pptx

    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Leave", LEAVE
    return _saved(deck, deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_table(4, 2, 0, 0, 900, 900).table)


def _saved(document, table):
    for at, row in enumerate(LIMITS):
        for column, cell in enumerate(row):
            table.cell(at, column).text = cell
    document.save(file := io.BytesIO())
    return file.getvalue()
