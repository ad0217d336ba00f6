/** A calculator's plot and schedule. */
import { useMemo } from "preact/hooks";
import { Chart, type ChartData } from "../../charts/chart";
import { color } from "../../charts/panel";
import type { Scope } from "../../engine/scope";
import type { SweepView } from "../../generated/views";
import { type Column, Rows } from "../../grid/rows";
import { format } from "../../runtime/format";
import { Failure, reason } from "../../runtime/formulas";
import { t, useSaved } from "../../runtime/session";

const HEIGHT = 230;
const POINTS = 150;

export function Plot({ title, sweep, scope }: { title: string; sweep: SweepView; scope: Scope }) {
  const points = scope.plot(sweep, POINTS);
  const cells = points instanceof Failure ? [points] : points.flatMap((row) => row.slice(1));
  if (points instanceof Failure || !cells.some((cell) => typeof cell === "number")) {
    return (
      <p class="blank" style={{ height: `${HEIGHT}px` }}>
        – {cells[0] instanceof Failure && reason(cells[0])}
      </p>
    );
  }
  const column = (at: number) => points.map((row) => (typeof row[at] === "number" ? row[at] : null));
  const data: ChartData = {
    type: sweep.series.length > 1 ? "line" : "area",
    axis: { label: sweep.label, unit: "", values: column(0) },
    series: sweep.series.map(({ label, unit, digits }, index) => ({
      label,
      unit,
      color: color(index),
      values: column(index + 1),
      show: (value) => format(value, unit, digits),
    })),
  };
  return <Chart data={data} title={title} height={HEIGHT} />;
}

export function Schedule({
  sweep,
  scope,
  limit,
  open,
}: {
  sweep: SweepView;
  scope: Scope;
  limit: number;
  open: boolean;
}) {
  const [shown, setShown] = useSaved("schedule", open);
  const title = t({ en: "Schedule", ko: "상세 내역" });
  const columns = useMemo<Column[]>(
    () =>
      [{ label: sweep.label, unit: "", digits: null }, ...sweep.series].map((one) => ({
        ...one,
        numeric: true,
        plain: false,
      })),
    [sweep],
  );
  const result = shown ? scope.schedule(sweep, limit) : undefined;
  const table = result instanceof Failure ? undefined : result;
  const failure = result instanceof Failure ? result : table?.rows.flat().find((cell) => cell instanceof Failure);
  return (
    <details
      class="schedule"
      open={shown}
      onToggle={({ currentTarget }) => currentTarget.open !== shown && setShown(currentTarget.open)}
    >
      <summary>{title}</summary>
      {table && (
        <Rows
          title={title}
          columns={columns}
          rows={table.rows.map((row) => row.map((cell) => (cell instanceof Failure ? null : cell)))}
          inView={6}
        />
      )}
      {failure && <p>– {reason(failure)}</p>}
      {table?.cut && <p>{t({ en: `Only the first ${format(limit)} rows`, ko: `처음 ${format(limit)}행만 표시` })}</p>}
    </details>
  );
}
