/** A chart or a table with no card around it, for a view that holds several. New props redraw it in place. */
import { useMemo, useState } from "preact/hooks";
import { Chart } from "../charts/chart";
import { EVERY } from "../charts/every";
import type { ChartView, TableView } from "../generated/views";
import type { Cell } from "../runtime/format";
import { arranged, type Sort } from "./arrange";
import { chartData, grouped, SHARES, spaced } from "./plotting";
import { Rows } from "./rows";

interface Tile<View> {
  /** What the form's `build` compiled, with a title. */
  view: View;
  /** Given the category of a mark or a row, on a click and on Enter or Space. */
  onPick?(category: Cell): void;
  /** Categories to bring forward. The others fade. */
  chosen?: Cell[];
}

function picking({ view, onPick, chosen = [] }: Tile<ChartView | TableView>) {
  return {
    onPick: onPick && ((row: number) => onPick(view.rows[row][0])),
    isChosen: chosen.length ? (row: number) => chosen.includes(view.rows[row]?.[0]) : undefined,
  };
}

const drawn = (view: ChartView) => spaced(view.type, SHARES.includes(view.type) ? grouped(view) : view);

/** Its series and slices keep the colours that they have in `first`, the view with no filter. */
export function ChartTile(props: Tile<ChartView> & { first: ChartView; height: number }) {
  const { view: given, first, height } = props;
  const view = useMemo(() => drawn(given), [given]);
  const { onPick, isChosen } = picking({ ...props, view });
  const plotted = useMemo(() => chartData(view.type, view, chartData(first.type, drawn(first))), [view]);
  const data = useMemo(() => ({ ...plotted, isChosen }), [plotted, JSON.stringify(props.chosen)]);
  return <Chart data={data} paint={EVERY[view.type]} title={view.title} height={height} onPick={onPick} />;
}

export function TableTile(props: Tile<TableView> & { inView?: number }) {
  const { view, inView = 7 } = props;
  const sort = useState<Sort>(null);
  const order = useMemo(
    () => arranged(view.columns, view.rows, { sort: view.statement ? null : sort[0] }),
    [view, sort[0]],
  );
  return (
    <Rows
      {...view}
      {...picking(props)}
      totals={view.totals && !view.source?.cut}
      order={order}
      inView={inView}
      sort={sort}
    />
  );
}
