/** Turns columns and rows into what a chart draws, and says which types suit them. */
import type { ChartData, ChartType } from "../charts/panel";
import { type Axis, color } from "../charts/panel";
import type { ChartView } from "../generated/views";
import type { Cell } from "../runtime/format";
import { numberOf } from "./arrange";
import { type Column, cellText } from "./cells";

export type Plotted = { columns: Column[]; rows: Cell[][] } & Partial<
  Pick<ChartView, "lines" | "marks" | "countries" | "outlines">
>;

/** Types whose columns mean something of their own, so that no other can draw them. */
const OWN_SHAPE = ["histogram", "box", "sankey", "gantt", "timeline", "bubble"];

/** How many columns come before the series. */
function leading(type: ChartType, columns: Column[]): number {
  if (type === "gantt" || type === "timeline") return columns.length;
  if (type === "sankey" || (type === "treemap" && columns.length === 3)) return 2;
  if (type === "bubble") return columns.length - 2;
  return type === "scatter" && !columns[0].numeric && columns.length > 2 ? 2 : 1;
}

export function chartData(type: ChartType, view: Plotted): ChartData {
  const { columns, rows, lines, countries, outlines } = view;
  const marks = view.marks?.flatMap(({ value, ...mark }) => (value === null ? [] : { value, ...mark }));
  const axisOf = (column: Column, at: number): Axis => ({
    ...column,
    values: rows.map((row) => column.iso?.[String(row[at])] ?? row[at]),
  });
  const first = leading(type, columns);
  const [axis, ...others] = columns.slice(0, first).map(axisOf);
  const series = columns.slice(first).map((column, index) => ({
    ...column,
    color: color(index),
    line: (type === "bar" || type === "stacked") && lines?.includes(first + index),
    values: rows.map((row) => numberOf(row[first + index])),
    show: (value: number) => cellText(value, column, column.unit),
  }));
  if (others.length && (type === "scatter" || type === "bubble"))
    return { type, axis: { ...others[0], names: axis.values }, series, marks };
  if (type === "regions") others.push({ label: "", unit: "", values: countries ?? [] });
  return { type, axis, others, series, marks, outlines };
}

/** The types to offer beside the one that was asked for. */
export function suited(asked: ChartType, { columns, rows, countries }: Plotted): ChartType[] {
  if (OWN_SHAPE.includes(asked) || (leading(asked, columns) > 1 && asked !== "scatter")) return [asked];
  const series = columns.slice(1);
  const [isOne, isAlike] = [series.length === 1, series.every(({ unit }) => unit === series[0].unit)];
  const isSizes = rows.every((row) => row.every((cell, at) => !at || Number(cell) >= 0));
  const fits: Partial<Record<ChartType, boolean>> = {
    bar: true,
    stacked: !isOne && isAlike,
    percent: !isOne && isAlike && isSizes,
    line: rows.length > 1,
    area: rows.length > 1,
    pie: isOne && isSizes,
    scatter: columns[0].numeric || series.length === 2,
    heatmap: !isOne && isAlike && rows.length <= 200,
    treemap: isOne && isSizes && rows.length <= 400,
    radar: isAlike && rows.length > 2 && rows.length <= 12,
    regions: Boolean(countries),
  };
  return [...new Set([...(Object.keys(fits) as ChartType[]).filter((type) => fits[type]), asked])];
}
