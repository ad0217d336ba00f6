"""A drawing's shapes: what each takes, and how it is compiled for web/src/engine/marks.ts."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from renderers.forms.base import Part
from renderers.formulas.geometry import Geometry, split
from renderers.formulas.parser import FormulaError
from renderers.formulas.program import Formula
from renderers.formulas.ranged import TIME, Ranged
from renderers.formulas.result_units import digits_of, unit_of
from renderers.widget import SpecError

Kind = Literal[
    "point", "segment", "line", "ray", "arrow", "circle", "arc", "angle", "rect", "polygon", "curve", "area", "label"
]
TAKES: dict[str, tuple[str, range]] = {
    "point": ("a place", range(2, 3)),
    "label": ("a place", range(2, 3)),
    "segment": ("two places or more", range(2, 201, 2)),
    "line": ("two places, with `through` between them if it has no ends", range(4, 5)),
    "ray": ("two places", range(4, 5)),
    "arrow": ("two places", range(4, 5)),
    "circle": ("its centre and its radius", range(3, 4)),
    "arc": ("its centre, its radius, and the degrees at which it starts and ends", range(5, 6)),
    "angle": ("three places, with its corner in the middle", range(6, 7)),
    "rect": ("two opposite corners", range(4, 5)),
    "polygon": ("its corners", range(2, 201, 2)),
    "curve": ("a place that moves along a range", range(2, 201, 2)),
    "area": ("a place that moves along a range, and perhaps a second height", range(2, 4)),
}
JOINED = ("segment", "polygon", "curve", "area")
"""Given one place, these join all the values that it takes."""
BETWEEN = r"(?:^|\s)(?:from|to|through|radius)(?=\s)|\b(?:r|radius)\s*=|,|->|→|(?<=[\w)}])\s+(?=[\w({])|(?<=\))(?=\()"
FIGURE = re.compile(r"\{=((?:[^{}]|\{[^{}]*\})*)\}")
Text = Annotated[str, Field(max_length=2000)]


class Shape(Part):
    """One shape. If it reads a list, or a range other than time, it is drawn for each value."""

    shape: Kind
    """What is drawn."""
    places: Text
    """Its places, each `(x, y)` or a point's name, and then any radius or angles. Each number may be a formula."""
    when: Text | None = None
    """A formula. The shape is drawn only where that is true."""
    color: Text | None = None
    """A CSS colour, or a formula that gives one."""
    label: Annotated[str, Field(max_length=400)] | None = None
    """Words beside it, which may hold figures as `{=formula}`."""
    dashed: bool | None = None
    """Its line is dashed."""
    filled: bool | None = None
    """It is solid, and not only tinted."""
    thick: bool | None = None
    """Its line is heavier, or a point is larger."""
    thin: bool | None = None
    """Its line is lighter, or a point is smaller."""
    trace: bool | None = None
    """A point leaves its path behind as time passes."""
    drag: Annotated[list[str], Field(max_length=2)] | None = None
    """A point can be dragged, which moves these inputs. If none is named, they are the nearest that it reads."""


class FigureView(TypedDict):
    formula: int
    unit: str
    digits: int | None


class MarkView(TypedDict):
    shape: Kind
    terms: list[int]
    """The formulas of its numbers, by their places in the code."""
    when: int | None
    color: str | int
    text: list[str | FigureView]
    repeats: list[int]
    """The ranges for each point of which it is drawn."""
    joins: int | None
    """The range along which its one place is joined up. A list needs none."""
    moves: bool
    looks: list[str]
    drag: list[str]


class Mark:
    """A shape's formulas, before and after their program has read them."""

    def __init__(self, shape: Shape, geometry: Geometry, running: str) -> None:
        """`running` is the range that a curve of heights alone runs along."""
        self.path = f"`{shape.shape} {shape.places[:60]}`"
        self.shape = shape = _plainer(shape, running)
        try:
            self.terms = [Formula(self.path, text) for text in _numbers(shape, geometry, running)]
            self.when, self.color = (
                [Formula(self.path, geometry.parts(text)[0])] if text else []
                for text in (shape.when, shape.color if "(" in (shape.color or "") else None)
            )
            self.text: list[str | Formula] = []
            for at, piece in enumerate(FIGURE.split(shape.label or "")):
                figures = [Formula(self.path, text) for text in geometry.parts(piece)] if at % 2 else [piece]
                self.text += ["(", figures[0], ", ", figures[1], ")"] if figures[1:] else figures
        except FormulaError as error:
            raise SpecError(f"{self.path}: {error}") from None

    @property
    def formulas(self) -> list[Formula]:
        return [*self.terms, *self.when, *self.color, *(piece for piece in self.text if isinstance(piece, Formula))]

    def view(self, program: Ranged, sliders: list[str], units: Mapping[str, str]) -> MarkView:
        order, shape, joins = list(program.ranges), self.shape, self._joins(program)
        along = [name for name in program.along(*self.formulas) if name != joins]
        if smooth := [name for name in along if name != TIME and not program.ranges[name].has_steps]:
            raise SpecError(f"{self.path}: only a curve or an area runs along {smooth[0]}. To repeat, give it a step.")
        figures = [
            piece
            if isinstance(piece, str)
            else FigureView(
                formula=program.place_of(piece),
                unit=units.get(piece.tree.text, "") if piece.tree.kind == "name" else _rounded_unit(piece, units),
                digits=digits_of(piece.tree),
            )
            for piece in self.text
        ]
        return MarkView(
            shape=shape.shape,
            terms=list(map(program.place_of, self.terms)),
            when=next(map(program.place_of, self.when), None),
            color=next(map(program.place_of, self.color), shape.color or ""),
            text=list(filter(None, figures)),
            repeats=[order.index(name) for name in along if name != TIME],
            joins=order.index(joins) if joins else None,
            moves=TIME in along,
            looks=[look for look in ("dashed", "filled", "thick", "thin", "trace") if getattr(shape, look)],
            drag=[] if shape.drag is None else self._dragged(program, sliders),
        )

    def _joins(self, program: Ranged) -> str:
        if self.shape.shape not in JOINED or len(self.terms) > 3:
            return ""
        along = [name for name in program.along(*self.terms) if name != TIME]
        smooth = [name for name in along if not program.ranges[name].has_steps]
        if not smooth and any(map(program.is_list, self.terms)):
            return ""
        if not (found := smooth or along or program.along(*self.terms)):
            raise SpecError(f"{self.path}: it takes {TAKES[self.shape.shape][0]}, as with `x = 0 to 5` and `(x, x^2)`.")
        return found[-1]

    def _dragged(self, program: Ranged, sliders: list[str]) -> list[str]:
        """The sliders that its place reads most directly."""
        names = set[str]().union(*(term.tree.names for term in self.terms))
        if self.shape.shape != "point" or set(self.shape.drag or ()) - (program.upstream(names) & {*sliders}):
            raise SpecError(f"{self.path}: only a point can be dragged, and only by sliders that its place reads.")
        for _ in program.formulas:
            if found := self.shape.drag or [name for name in sliders if name in names]:
                return found[:2]
            names = {read for name in names for read in program.reads.get(name, ())}
        raise SpecError(f"{self.path}: to be dragged, it must read a slider, or be named as in `A = (1, 2)`.")


def _rounded_unit(figure: Formula, units: Mapping[str, str]) -> str:
    """A label often works something new out, so only a rounded name keeps its unit."""
    return unit_of(figure.tree, lambda name: units.get(name, "")) if figure.tree.text.startswith("ROUND") else ""


def _plainer(shape: Shape, running: str) -> Shape:
    """A line that goes `through` nothing is a segment, and an area `from a to b` is one with a test."""
    if shape.shape == "line" and len(split(shape.places, r"\sthrough\s")) == 1:
        return shape.model_copy(update={"shape": "segment"})
    places, *ends = split(shape.places, r"\s(?:from|to)\s")
    if shape.shape == "area" and len(ends) == 2:
        test = f"AND({running}>={ends[0]},{running}<={ends[1]},{shape.when or 'TRUE'})"
        return shape.model_copy(update={"places": places, "when": test})
    return shape


def _numbers(shape: Shape, geometry: Geometry, running: str) -> list[str]:
    """As in a scene, a size may come first, as in `circle 2 at (0,0)` and `rect 4,2 at (0,0)`."""
    sizes, place = ["", *split(re.sub(r"^y\s*=", "", shape.places), r"(?:^|\s)at\s")][-2:]
    size, found = (
        [part for term in split(text, BETWEEN) if term for part in geometry.parts(term)] for text in (sizes, place)
    )
    if shape.shape == "rect" and len(size) == len(found) == 2:
        found, size = (
            [f"({middle}){sign}({side})/2" for sign in "-+" for middle, side in zip(found, size, strict=True)],
            [],
        )
    found = [*found[:2], *size, *found[2:]]
    if shape.shape in ("curve", "area") and len(found) == 1:
        found.insert(0, running)
    what, counts = TAKES[shape.shape]
    if len(found) not in counts:
        raise FormulaError(f"it takes {what}. A place is (x,y), or the name of one.")
    return found
