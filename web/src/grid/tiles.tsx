/** A chart or a table with no card around it, for a view that holds several. New props redraw it in place. */
import { render } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Chart } from "../charts/chart";
import type { ChartView, TableView } from "../generated/views";
import type { Cell } from "../runtime/format";
import { chartData } from "./card";
import { heading, Rows, type Sort } from "./rows";

/** The category of a mark or a row: a heading of the query's result, and the cell under it. */
export type Mark = { column: string; value: Cell };

interface Tile<View> {
  /** What the form's `build` compiled, with a title. */
  view: View;
  /** Called on a click, and on Enter or Space. */
  onPick?(mark: Mark): void;
  /** Categories to bring forward. The others fade. */
  chosen?: Cell[];
}

export function ChartTile({ view, height = 260, onPick }: Tile<ChartView> & { height?: number }) {
  const data = useMemo(() => chartData(view.type, view.columns, view.rows), [view]);
  return (
    <Chart
      data={data}
      title={view.title}
      height={height}
      onPick={(row) => onPick?.({ column: heading(view.columns[0]), value: view.rows[row][0] })}
    />
  );
}

export function TableTile({ view, inView = 7 }: Tile<TableView> & { inView?: number }) {
  const sort = useState<Sort>(null);
  return <Rows title={view.title} columns={view.columns} rows={view.rows} inView={inView} sort={sort} />;
}

export const drawChart = (into: Element, props: Parameters<typeof ChartTile>[0]) =>
  render(<ChartTile {...props} />, into);
export const drawTable = (into: Element, props: Parameters<typeof TableTile>[0]) =>
  render(<TableTile {...props} />, into);
