/** What a chart is made from, and what each type gives back for ECharts to draw. */
import { greatest } from "d3-array";
import type { EChartsCoreOption } from "echarts/core";
import type { ComponentChildren } from "preact";
import type { ChartView } from "../generated/views";
import { type Cell, format, shortOfWhole } from "../runtime/format";
import { t } from "../runtime/session";
import { SURFACE, TEXT } from "./colors";
import { momentName } from "./moments";

export type ChartType = ChartView["type"];

export interface Series {
  label: string;
  unit: string;
  color: string;
  values: (number | null)[];
  digits: number | null;
  show(value: number): string;
  /** It is a line over the bars or through the points. */
  line?: boolean;
  /** The interval around each value. */
  band?: Pick<Series, "label" | "color" | "show"> & Record<"lows" | "highs", Series["values"]>;
  /** Its fitted line's value in each row. */
  trend?: Series["values"];
  /** Its values, such as averages, are not to be added up. */
  lacksTotal?: boolean;
  /** Most rows are of one series alone, so its blanks are the others' rows and no gaps of its own. */
  takesTurns?: boolean;
}

/** The categories or x values that all series share. Dates and times are ISO text. */
export interface Axis {
  label: string;
  unit: string;
  /** Its numbers are years or identifiers. */
  plain?: boolean;
  kind?: string;
  values: Cell[];
  /** A name for each point of a scatter. */
  names?: Cell[];
}

export interface ChartData {
  type: ChartType;
  axis: Axis;
  series: Series[];
  /** Further columns that are no series: where a flow goes, a group's parts, a task's dates, a country's code. */
  others?: Axis[];
  marks?: (ChartView["marks"][number] & { value: number })[];
  outlines?: ChartView["outlines"];
  /** The rows of a waterfall that are totals, and no steps. */
  subtotals?: number[];
  /** What was done to the rows to draw them. */
  note?: string;
  /** The same chart before any filter, whose colours it keeps. */
  unfiltered?: ChartData;
  /** Whether a row is among those to bring forward. */
  isChosen?(row: number): boolean;
}

export interface Size {
  width: number;
  height: number;
}

/** What the pointer or the arrow keys have picked. With no `x` and `y`, its tooltip follows the pointer. */
export interface Spot {
  title: string;
  lines: { label: string; value: string; color?: string }[];
  /** The row whose category it stands for. */
  row?: number;
  x?: number;
  y?: number;
  /** SVG to lay over the chart, or else the item for ECharts to bring out. */
  highlight?: ComponentChildren;
  item?: { dataIndex?: number; dataType?: string };
}

export interface Panel {
  option: EChartsCoreOption;
  height: number;
  /** SVG beside the marks, such as a scale of shades. */
  key?: ComponentChildren;
  /** The unit of its numbers, where no legend or axis names it. */
  unit?: string;
  /** What could not be drawn. */
  note?: string;
  /** How many places can be picked. */
  count: number;
  spot(place: number): Spot;
  /** The place at a point, or else the place of an item that the pointer is over. */
  find?(x: number, y: number): number | undefined;
  hit?(item: { dataIndex: number; dataType?: string }): number | undefined;
}

/** A type of chart. */
export interface Painter {
  (data: ChartData, size: Size): Panel;
  /** Its series are listed above it and can be hidden. Each unit then has a panel of its own. */
  legend?: boolean;
  /** A drag from side to side shows only those rows. */
  zooms?: boolean;
}

export const fading = ({ isChosen }: ChartData, row: number) => (isChosen && !isChosen(row) ? 0.25 : 1);

/** ECharts cannot lighten a CSS variable, so a picked item keeps its colour and gains an edge. */
export const EDGED = { scale: false, itemStyle: { color: "inherit", borderColor: TEXT, borderWidth: 1.5 } };
export const STILL = { silent: true, emphasis: { disabled: true }, progressive: 0 };
export const VALUE_LABEL = { color: TEXT, fontWeight: 550, textBorderColor: SURFACE, textBorderWidth: 3 };

export function nameOf(axis: Axis, row: number): string {
  const cell = axis.values[row];
  if (cell === null || cell === "") return t({ en: "(blank)", ko: "(빈 값)" });
  return axis.plain ? String(cell) : (momentName(axis.values, row) ?? format(cell, axis.unit));
}

export const shown = ({ values, show }: Series, row: number) => (values[row] === null ? "–" : show(values[row]));

/** Each series' value in one row, for a tooltip. */
export const linesAt = (series: Series[], row: number): Spot["lines"] =>
  series.flatMap((one) => {
    const { band, label, color } = one;
    const ends = [band?.lows[row], band?.highs[row]].flatMap((end) => (end == null ? [] : band?.show(end)));
    const interval =
      band && ends.length > 1 ? [{ label: band.label, value: ends.join(t({ en: " to ", ko: " ~ " })) }] : [];
    return [{ label, color, value: shown(one, row) }, ...interval];
  });

/** The series with the most decimals, which can write a sum of them all. */
export const finest = (series: Series[]) => greatest(series, ({ digits }) => digits ?? Infinity) as Series;

/** It reads 0% or 100% only if it is. */
export function share(part: number, whole: number): string {
  const percent = (part / whole) * 100;
  const gaps = [percent, 100 - percent].map((side) => shortOfWhole(side, "%"));
  return whole ? format(percent, "%", Math.max(1, ...gaps)) : "–";
}

export function leftOut(count: number): string | undefined {
  const en = count === 1 ? "1 row lacks a value and is" : `${format(count)} rows lack a value and are`;
  return count ? t({ en: `${en} not drawn.`, ko: `값이 없는 ${format(count)}행은 그리지 않았습니다.` }) : undefined;
}

/** Says that a subtotal was given, and reads otherwise than the sum of its steps. */
export function differing(name: string, given: string, summed: string): string[] {
  const en = `${name} is given as ${given}. The steps before it come to ${summed}.`;
  return given === summed ? [] : [t({ en, ko: `${name}: 주어진 값은 ${given}, 앞 단계의 합은 ${summed}입니다.` })];
}
