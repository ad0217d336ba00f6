"""Word, PowerPoint and Excel files, read back by libraries that know nothing of how we write them."""

import io
import zipfile
from types import SimpleNamespace

import docx
import openpyxl
import pptx
from lxml import etree


def read(content, format):
    """The file, all its text, its tables as rows, and its charts' series as (name, xs, values)."""
    if format == "docx":
        file = docx.Document(io.BytesIO(content))
        texts, tables = [paragraph.text for paragraph in file.paragraphs], file.tables
    elif format == "pptx":
        file = pptx.Presentation(io.BytesIO(content))
        shapes = [shape for slide in file.slides for shape in slide.shapes]
        texts = [shape.text for shape in shapes if shape.has_text_frame]
        tables = [shape.table for shape in shapes if shape.has_table]
    else:
        file, tables = openpyxl.load_workbook(io.BytesIO(content), data_only=True), []
        texts = [str(cell) for row in file.active.values for cell in row if cell is not None]
    tables = [[[cell.text for cell in row.cells] for row in table.rows] for table in tables]
    text = "\n".join([*texts, *(cell for table in tables for row in table for cell in row)]).replace("\v", "\n")
    package = zipfile.ZipFile(io.BytesIO(content))
    charts = [etree.fromstring(package.read(name)) for name in package.namelist() if "charts/chart" in name]
    series = [[_series(node) for node in chart.iter("{*}ser")] for chart in charts]
    return SimpleNamespace(file=file, text=text, tables=tables, charts=series, chart_xml=charts)


def _series(node):
    def cached(*names):
        holder = next(node.iterchildren(*(f"{{*}}{name}" for name in names)))
        kind = float if holder.find(".//{*}numCache") is not None else str
        points = {int(point.get("idx")): kind(point[0].text or "") for point in holder.iter("{*}pt")}
        return [points.get(at) for at in range(int(holder.find(".//{*}ptCount").get("val")))]

    return cached("tx")[0] or "", cached("cat", "xVal"), cached("val", "yVal")
