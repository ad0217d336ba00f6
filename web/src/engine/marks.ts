/** A drawing's shapes at one frame, in its own coordinates. The picture and the server's check share this. */
import type { DrawingView, MarkView } from "../generated/views";
import type { Position } from "./space";
import { Failure, list, orElse, type Scalar, type Value } from "./values";

export const MAX_ITEMS = 2500;

/** One copy of a shape. A point of a curve that has no value is NaN. */
export type Item = { mark: MarkView; numbers: number[]; color: string; figures: (Scalar | Failure)[] };
type OnFault = (formula: number, failure: Failure) => void;

export const isJoined = ({ shape, terms }: MarkView) =>
  shape === "area" || (terms.length === 2 && shape !== "point" && shape !== "label");

/** The value of each frame, up to the one at which `until` first holds. */
export function framesOf({ clock }: DrawingView, start: Position): number[] {
  if (!clock) return [0];
  const times = orElse(
    () => start.points(clock.range),
    () => [],
  );
  const { range, until } = clock;
  const isOver = (_: number, frame: number) => {
    const test = start.with(range, frame).formula(until as number);
    return !(test instanceof Failure) && Boolean(test);
  };
  const last = until === null ? -1 : times.findIndex(isOver);
  return last < 0 ? times : times.slice(0, last + 1);
}

export const atFrame = ({ clock }: DrawingView, start: Position, frame: number) =>
  clock ? start.with(clock.range, frame) : start;

/** `frames` is how many there are, for a curve that runs along time. */
export function itemsOf(view: DrawingView, mark: MarkView, at: Position, frames: number, onFault?: OnFault): Item[] {
  const across = (position: Position, range: number) => {
    const all = orElse(
      () => position.across(range),
      () => [],
    );
    return range === view.clock?.range ? all.slice(0, frames) : all;
  };
  const read = (position: Position, formula: number) => {
    const value = position.formula(formula);
    if (value instanceof Failure) onFault?.(formula, value);
    return value;
  };
  /** A row of numbers for each item of its lists, or else one. It is undefined where its test fails. */
  const rowsAt = (position: Position) => {
    const test = mark.when === null ? true : read(position, mark.when);
    if (test instanceof Failure || !test) return [undefined];
    const terms = mark.terms.map((formula) => read(position, formula));
    const lengths = [test, ...terms].filter(Array.isArray).map(({ length }) => length);
    return Array.from({ length: lengths.length ? Math.min(...lengths) : 1 }, (_, row) =>
      cell(test, row) ? terms.map((term) => numberOf(cell(term, row))) : undefined,
    );
  };
  const dressed = (position: Position) => {
    const color = typeof mark.color === "number" ? read(position, mark.color) : mark.color;
    const figures = mark.text.flatMap((piece) => (typeof piece === "string" ? [] : [read(position, piece.formula)]));
    return (numbers: number[], row?: number): Item => ({
      mark,
      numbers,
      color: String(cell(color, row ?? 0)),
      figures: figures.map((figure) => (row === undefined ? (figure as Scalar) : cell(figure, row))),
    });
  };

  let positions = [at];
  for (const range of mark.repeats) positions = positions.flatMap((own) => across(own, range)).slice(0, MAX_ITEMS + 1);
  return positions.flatMap((position) => {
    if (isJoined(mark)) {
      const rows = mark.joins === null ? rowsAt(position) : across(position, mark.joins).map((own) => rowsAt(own)[0]);
      const numbers = rows.flatMap((row) => row ?? mark.terms.map(() => Number.NaN));
      return rows.some((row) => row?.every(Number.isFinite)) ? dressed(position)(numbers) : [];
    }
    const rows = rowsAt(position);
    const item = rows.some(Boolean) && dressed(position);
    return rows.flatMap((row, place) =>
      item && row?.every(Number.isFinite) ? item(row, rows.length > 1 ? place : undefined) : [],
    );
  });
}

const cell = (value: Value | Failure, row: number) => (Array.isArray(value) ? list(value)[row] : value);
const numberOf = (value: Scalar | Failure) =>
  typeof value === "number" || typeof value === "boolean" ? Number(value) : Number.NaN;

/** The places that an item must have in view. */
export function extremes({ mark, numbers }: Item): number[][] {
  const [x, y, radius, from, to] = numbers;
  if (mark.shape === "circle" || mark.shape === "arc") {
    const [start, sweep] = mark.shape === "arc" ? [from, to - from] : [0, 360];
    const angles = Array.from({ length: 25 }, (_, step) => ((start + (sweep * step) / 24) * Math.PI) / 180);
    return angles.map((angle) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle)]);
  }
  const width = isJoined(mark) ? mark.terms.length : 2;
  const places: number[][] = [];
  for (let at = 0; at < numbers.length; at += width) {
    places.push([numbers[at], numbers[at + 1]]);
    if (mark.shape === "area") places.push([numbers[at], width > 2 ? numbers[at + 2] : 0]);
  }
  return places.filter((place) => place.every(Number.isFinite));
}

/** The ends that a side of the view was given, if they are numbers. */
export function endsOf(formulas: number[], at: Position): number[] | undefined {
  const ends = formulas.map((formula) => numberOf(at.formula(formula) as Scalar)).sort((a, b) => a - b);
  return ends[0] < ends[1] ? ends : undefined;
}
