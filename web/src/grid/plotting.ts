/** Turns columns and rows into what a chart draws, and says which types suit them. */

import { count, groups, mean, range, sum } from "d3-array";
import { colorsOf } from "../charts/colors";
import { periods } from "../charts/moments";
import type { Axis, ChartData, ChartType } from "../charts/panel";
import { tally } from "../engine/statement";
import type { ChartView } from "../generated/views";
import { type Cell, columnDecimals } from "../runtime/format";
import { t } from "../runtime/session";
import { numberOf } from "./arrange";
import { type Column, cellText } from "./cells";
import { withBand, withTrends } from "./fitting";

export type Plotted = { columns: Column[]; rows: Cell[][]; note?: string } & Partial<
  Pick<
    ChartView,
    "type" | "lines" | "band" | "fit" | "fitted" | "subtotals" | "marks" | "countries" | "outlines" | "source"
  >
>;

/** Types whose columns mean something of their own, so that no other can draw them. */
const OWN_SHAPE = ["histogram", "box", "sankey", "gantt", "timeline", "bubble"];

/** Types that draw each label as its share of a whole. */
export const SHARES = ["pie", "percent", "treemap"];

const FITTED = ["line", "area", "scatter"];

/** How many columns come before the series. */
function leading(type: ChartType, { columns, lines = [], band = [] }: Plotted): number {
  if (type === "gantt" || type === "timeline") return columns.length;
  if (type === "sankey" || (type === "treemap" && columns.length === 3)) return 2;
  if (type === "bubble") return columns.length - 2;
  return type === "scatter" && !columns[0].numeric && columns.length - lines.length - band.length > 2 ? 2 : 1;
}

/** A total of averages, or of rows that include their own total, would be a wrong figure. */
const hasTotal = ({ adds }: Column, { source, subtotals }: Plotted) =>
  !subtotals?.length && (adds || !source?.no_sum?.length);

export function chartData(type: ChartType, view: Plotted, unfiltered?: ChartData): ChartData {
  const { columns, rows, lines, band = [], subtotals, countries, outlines } = view;
  const marks = view.marks?.flatMap(({ value, ...mark }) => (value === null ? [] : { value, ...mark }));
  const axisOf = (column: Column, at: number): Axis => ({
    ...column,
    values: rows.map((row) => column.iso?.[String(row[at])] ?? row[at]),
  });
  const first = leading(type, view);
  const [named, ...others] = columns.slice(0, first).map(axisOf);
  const isNamed = others.length > 0 && (type === "scatter" || type === "bubble");
  const axis = isNamed ? { ...others[0], names: named.values } : named;
  const places = range(first, columns.length).filter((at) => !band.includes(at));
  const labelsOf = (all: { label: string }[]) => all.map(({ label }) => label);
  const colors = colorsOf(labelsOf(places.map((at) => columns[at])), labelsOf(unfiltered?.series ?? []));
  const lone = rows.filter((row) => count(places, (at) => numberOf(row[at])) === 1);
  const seriesOf = (at: number, index: number) => ({
    ...columns[at],
    color: colors[index],
    takesTurns: places.length > 1 && lone.length > rows.length / 2,
    lacksTotal: !hasTotal(columns[at], view),
    line: ["bar", "stacked", "scatter"].includes(type) && lines?.includes(at),
    values: rows.map((row) => numberOf(row[at])),
    show: (value: number) => cellText(value, columns[at], columns[at].unit),
  });
  const plain = places.map(seriesOf);
  const banded = band.length ? withBand(plain, band.map(seriesOf), type === "scatter") : plain;
  // The server's lines are for the series of the type that was asked for.
  const isFitted = view.fit && FITTED.includes(type) && !(view.fitted && type !== view.type);
  const { series, notes } = isFitted ? withTrends(banded, axis, view.fitted) : { series: banded, notes: [] };
  const words = new Set(rows.flatMap((row) => row.slice(first).filter((cell) => cell && numberOf(cell) === null)));
  const listed =
    [...words]
      .slice(0, 3)
      .map((word) => `“${String(word).slice(0, 30)}”`)
      .join(", ") + (words.size > 3 ? ", …" : "");
  const blanks = listed && t({ en: `Drawn as blank: ${listed}.`, ko: `빈 값으로 그림: ${listed}.` });
  const note = [view.note, blanks, ...notes].filter(Boolean).join(" ");
  if (isNamed) return { type, axis, series, marks, note };
  if (type === "regions") others.push({ label: "", unit: "", values: countries ?? [] });
  return { type, axis, others, series, marks, outlines, subtotals, note, unfiltered };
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

/** The row of a waterfall's total, unless its last bar is one already. */
export function closing({ rows, subtotals }: Plotted): Cell[][] {
  if (!subtotals || [0, ...subtotals].includes(rows.length - 1)) return [];
  const roles = rows.map((_, row) => (subtotals.includes(row) ? "subtotal" : ""));
  return [
    [
      t({ en: "Total", ko: "합계" }),
      tally(
        rows.map(([, cell]) => cell),
        roles,
      ).at(-1) ?? null,
    ],
  ];
}

/** Bars stand side by side. So a month, a day or a year that has no row gets a blank one, unless most have none. */
export function spaced<View extends Plotted>(type: ChartType, view: View): View {
  const [{ kind, iso }, ...series] = view.columns;
  const labels = view.rows.map(([label]) => iso?.[String(label)] ?? label);
  const all = ["bar", "stacked", "percent"].includes(type) && (kind === "year" || kind === "date") && periods(labels);
  return all
    ? { ...view, rows: all.map(({ row, label }) => view.rows[row] ?? [label, ...series.map(() => null)]) }
    : view;
}

/** The types to offer beside the one that was asked for. */
export function suited(asked: ChartType, view: Plotted): ChartType[] {
  const { columns, rows, countries } = view;
  if (OWN_SHAPE.includes(asked) || (leading(asked, view) > 1 && asked !== "scatter")) return [asked];
  const series = columns.filter((_, at) => at && !view.band?.includes(at));
  const [isOne, isAlike] = [series.length === 1, series.every(({ unit }) => unit === series[0].unit)];
  const areParts = series.every((column) => hasTotal(column, view));
  const isSizes = areParts && rows.every((row) => row.every((cell, at) => !at || Number(numberOf(cell)) >= 0));
  const fits: Partial<Record<ChartType, boolean>> = {
    bar: true,
    stacked: !isOne && isAlike && areParts,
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
  // Only these can show a band, and whiskers belong to one series.
  const { line, area, scatter } = fits;
  const offered: typeof fits = view.band?.length
    ? { bar: isOne, dots: isOne && rows.length <= 100, line, area, scatter }
    : fits;
  return [...new Set([...(Object.keys(offered) as ChartType[]).filter((type) => offered[type]), asked])];
}
