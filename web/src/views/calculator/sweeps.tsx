/** A calculator's plot and schedule. With several cases, each series that differs has a line and a column for each. */
import { Chart, type ChartData } from "../../charts/chart";
import { color } from "../../charts/colors";
import { lines } from "../../charts/types/lines";
import { isoOf } from "../../engine/dates";
import type { Row } from "../../engine/scope";
import { isTime } from "../../engine/times";
import type { SweepView } from "../../generated/views";
import { firstRows } from "../../grid/cells";
import { Rows } from "../../grid/rows";
import { type Cell, format, scheduleDecimals } from "../../runtime/format";
import { Failure, reason } from "../../runtime/formulas";
import type { Case } from "./results";

const HEIGHT = 230;
const POINTS = 150;

/** Its numbers are dates or times, and are shown as text. */
const isMoment = (unit: string) => unit.startsWith("date") || isTime(unit);
const momentOf = (value: number, unit: string) => (isTime(unit) ? format(value, unit) : isoOf(value));

function tabulate(sweep: SweepView, cases: Case[], tables: (Row[] | Failure)[]) {
  const byX = tables.map((rows) => new Map(rows instanceof Failure ? [] : rows.map((row) => [row[0] as number, row])));
  const xs = [...new Set(byX.flatMap((rows) => [...rows.keys()]))];
  if (byX.length > 1) xs.sort((a, b) => a - b);
  const differs = cases.some(({ pinned }) => pinned);
  let failure = tables.find((rows) => rows instanceof Failure);
  const series = sweep.series.flatMap((one, at) => {
    const own = one.hidden ? [] : one.varies || differs ? cases : cases.slice(0, 1);
    return own.map(({ label }, place) => {
      const values = xs.map((x): Cell => {
        const cell = byX[place].get(x)?.[at + 1] ?? null;
        if (cell instanceof Failure) failure ??= cell;
        return cell instanceof Failure ? null : cell;
      });
      return { ...one, label: own.length > 1 ? `${one.label}: ${label}` : one.label, values };
    });
  });
  return { xs, series, failure };
}

/** A schedule is drawn from its own rows. */
export function Plot({ title, sweep, cases, rows }: { title: string; sweep: SweepView; cases: Case[]; rows: boolean }) {
  const tables = cases.map(({ scope }) => {
    const table = rows ? scope.schedule() : scope.plot(POINTS);
    return "rows" in table ? table.rows : table;
  });
  const { xs, series, failure } = tabulate(sweep, cases, tables);
  const drawn = series.filter(({ unit, values }) => !isMoment(unit) && values.some((cell) => typeof cell === "number"));
  if (!drawn.length) {
    return failure ? (
      <p class="blank" style={{ height: `${HEIGHT}px` }}>
        – {reason(failure)}
      </p>
    ) : null;
  }
  const data: ChartData = {
    type: drawn.length > 1 || drawn[0].values.some((cell) => cell === null || Number(cell) < 0) ? "line" : "area",
    axis: isMoment(sweep.unit)
      ? { label: sweep.label, unit: "", values: xs.map((x) => momentOf(x, sweep.unit)) }
      : { ...sweep, values: xs },
    series: drawn.map(({ label, unit, digits, values }, index) => ({
      label,
      unit,
      digits,
      color: color(index),
      values: values.map((cell) => (typeof cell === "number" ? cell : null)),
      show: (value) => format(value, unit, digits),
    })),
  };
  return <Chart data={data} paint={lines} title={title} height={HEIGHT} />;
}

export function Schedule({ title, sweep, cases }: { title: string; sweep: SweepView; cases: Case[] }) {
  const tables = cases.map(({ scope }) => scope.schedule());
  const { xs, series, failure } = tabulate(
    sweep,
    cases,
    tables.map((table) => ("rows" in table ? table.rows : table)),
  );
  const all = [{ ...sweep, digits: null, values: xs as Cell[] }, ...series];
  const columns = all.map(({ label, unit, digits, values }, at) => ({
    label,
    unit: isMoment(unit) ? "" : unit,
    digits: digits ?? scheduleDecimals(values, unit),
    numeric: !isMoment(unit) && values.some((cell) => typeof cell === "number"),
    plain: at === 0 && !unit && xs.every((x) => Number.isInteger(x) && x >= 1900 && x <= 2200),
  }));
  const cell = ({ unit, values }: (typeof all)[number], row: number) =>
    isMoment(unit) && typeof values[row] === "number" ? momentOf(values[row], unit) : values[row];
  return (
    <>
      <Rows title={title} columns={columns} rows={xs.map((_, row) => all.map((one) => cell(one, row)))} inView={6} />
      {failure && <p>– {reason(failure)}</p>}
      {tables.some((table) => "cut" in table && table.cut) && <p>{firstRows(xs.length)}</p>}
    </>
  );
}
