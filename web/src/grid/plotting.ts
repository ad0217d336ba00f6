/** Turns columns and rows into what a chart draws, and says which types suit them. */

import { groups, mean, sum } from "d3-array";
import { color } from "../charts/colors";
import type { Axis, ChartData, ChartType } from "../charts/panel";
import type { ChartView } from "../generated/views";
import { type Cell, columnDecimals } from "../runtime/format";
import { t } from "../runtime/session";
import { numberOf } from "./arrange";
import { type Column, cellText } from "./cells";

export type Plotted = { columns: Column[]; rows: Cell[][]; note?: string } & Partial<
  Pick<ChartView, "lines" | "subtotals" | "marks" | "countries" | "outlines">
>;

/** Types whose columns mean something of their own, so that no other can draw them. */
const OWN_SHAPE = ["histogram", "box", "sankey", "gantt", "timeline", "bubble"];

/** Types that draw each label as its share of a whole. */
export const SHARES = ["pie", "percent", "treemap"];

/** How many columns come before the series. */
function leading(type: ChartType, columns: Column[]): number {
  if (type === "gantt" || type === "timeline") return columns.length;
  if (type === "sankey" || (type === "treemap" && columns.length === 3)) return 2;
  if (type === "bubble") return columns.length - 2;
  return type === "scatter" && !columns[0].numeric && columns.length > 2 ? 2 : 1;
}

export function chartData(type: ChartType, view: Plotted): ChartData {
  const { columns, rows, lines, subtotals, countries, outlines } = view;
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
  const words = new Set(rows.flatMap((row) => row.slice(first).filter((cell) => cell && numberOf(cell) === null)));
  const listed =
    [...words]
      .slice(0, 3)
      .map((word) => `“${String(word).slice(0, 30)}”`)
      .join(", ") + (words.size > 3 ? ", …" : "");
  const blanks = listed && t({ en: `Drawn as blank: ${listed}.`, ko: `빈 값으로 그림: ${listed}.` });
  const note = [view.note, blanks].filter(Boolean).join(" ");
  if (others.length && (type === "scatter" || type === "bubble"))
    return { type, axis: { ...others[0], names: axis.values }, series, marks, note };
  if (type === "regions") others.push({ label: "", unit: "", values: countries ?? [] });
  return { type, axis, others, series, marks, outlines, subtotals, note };
}

/** One row for each label: the sum of its rows, or their average in a column that has no sum. */
export function grouped<View extends Plotted>(view: View): View {
  const sets = groups(view.rows, ([label]) => label);
  if (sets.length === view.rows.length || !view.columns.slice(1).every(({ numeric }) => numeric)) return view;
  const rows = sets.map(([label, own]) =>
    view.columns.map(({ adds }, at) => {
      const values = own.flatMap((row) => numberOf(row[at]) ?? []);
      return at ? (values.length ? ((adds ? sum : mean)(values) as number) : null) : label;
    }),
  );
  const columns = view.columns.map((column, at) =>
    !at || column.adds
      ? column
      : {
          ...column,
          digits: columnDecimals(
            rows.flatMap((row) => numberOf(row[at]) ?? []),
            column.unit,
          ),
        },
  );
  const [{ label: by }, ...series] = columns;
  const note = groups(series, ({ adds }) => Boolean(adds)).map(([adds, own]) => {
    const names = own.map(({ label }) => label).join(", ");
    return adds
      ? t({ en: `Sum of ${names} for each ${by}.`, ko: `${by}별 ${names} 합계입니다.` })
      : t({ en: `Average of ${names} for each ${by}.`, ko: `${by}별 ${names} 평균입니다.` });
  });
  return { ...view, columns, rows, note: note.join(" ") };
}

/** The types to offer beside the one that was asked for. */
export function suited(asked: ChartType, { columns, rows, countries }: Plotted): ChartType[] {
  if (OWN_SHAPE.includes(asked) || (leading(asked, columns) > 1 && asked !== "scatter")) return [asked];
  const series = columns.slice(1);
  const [isOne, isAlike] = [series.length === 1, series.every(({ unit }) => unit === series[0].unit)];
  const isSizes = rows.every((row) => row.every((cell, at) => !at || Number(numberOf(cell)) >= 0));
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
