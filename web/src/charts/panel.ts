/** What a chart is made from, and what each kind of panel gives back. */
import type { ComponentChildren } from "preact";
import { type Cell, format } from "../runtime/format";

export type ChartType = "bar" | "stacked" | "line" | "area" | "pie" | "scatter";

export interface Series {
  label: string;
  unit: string;
  color: string;
  values: (number | null)[];
  show(value: number): string;
}

/** The categories or x values that all series share. */
export interface Axis {
  label: string;
  unit: string;
  /** Its numbers are years. */
  plain?: boolean;
  values: Cell[];
  /** A name for each point of a scatter. */
  names?: Cell[];
}

export interface Size {
  width: number;
  height: number;
}

/** What the pointer or the arrow keys have picked. */
export interface Spot {
  x: number;
  y: number;
  title: string;
  lines: { label: string; value: string; color?: string }[];
  highlight: ComponentChildren;
}

export interface Panel {
  height: number;
  marks: ComponentChildren;
  /** How many places can be picked. */
  count: number;
  find(x: number, y: number): number;
  spot(place: number): Spot;
}

export const color = (index: number) => `var(--series-${(index % 8) + 1})`;

export const nameOf = (axis: Axis, cell: Cell) => (axis.plain ? String(cell ?? "") : format(cell, axis.unit));

/** Each series' value in one row, for a tooltip. */
export function linesAt(series: Series[], row: number): Spot["lines"] {
  return series.map(({ label, color, values, show }) => {
    const value = values[row];
    return { label, color, value: value === null ? "–" : show(value) };
  });
}

/** One decimal keeps a path of many points short. */
export const round = (pixels: number) => Math.round(pixels * 10) / 10;
