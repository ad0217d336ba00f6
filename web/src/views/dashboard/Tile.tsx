/** One tile, and under it the rows behind its picked mark. */
import { useEffect, useMemo, useState } from "preact/hooks";
import type { AnalysisView, ChartView, ResultView, TableView, TileView } from "../../generated/views";
import { firstRows, rowCount, someRows } from "../../grid/cells";
import { ChartTile, TableTile } from "../../grid/tiles";
import { askBehind, canAskBehind } from "../../runtime/actions";
import type { Cell } from "../../runtime/format";
import { editedClass, t } from "../../runtime/session";
import { Finding } from "../analysis/Finding";
import { Figures, periodsOf } from "./Figures";
import type { Narrowing } from "./narrowing";
import { label } from "./words";

const CHART_HEIGHT = 260;

interface Props {
  at: number;
  tile: TileView;
  result: ResultView;
  /** Of the grid's six columns. */
  span: number;
  /** The labels of the filters that are set, and do not reach it. */
  missed: string[];
  narrowing: Narrowing;
}

export const markLabel = (tile: TileView, value: Cell) => {
  const { columns, rows } = tile.result.grid as unknown as TableView;
  const siblings = rows.map(([first]) => first);
  return [columns[0].label, label(value, siblings)];
};

export function Tile({ at, tile, result, span, missed, narrowing }: Props) {
  const grid = result.grid as unknown as (ChartView & TableView) | null;
  // A sum over no rows is one row of blanks.
  const view = grid?.rows.some((row) => row.some((cell) => cell !== null)) ? grid : null;
  // A mark that cannot filter the others is still picked here, for its rows.
  const [own, setOwn] = useState<Cell[]>();
  const [showsRows, setShowsRows] = useState(false);
  const chosen = tile.picks_from ? narrowing.wanted[tile.key]?.values : own;
  const pick = (value: Cell) => {
    if (!view?.rows.some(([first]) => first === value)) return; // such as a histogram's bin, or "Other"
    const values = chosen?.includes(value) ? undefined : [value];
    if (tile.picks_from) narrowing.choose(tile.key, values && { values });
    else setOwn(values);
    if (!values) setShowsRows(false);
  };
  const hasRows = tile.has_rows_behind && !narrowing.isOffline && canAskBehind();
  const props = { onPick: tile.picks_from || hasRows ? pick : undefined, chosen };
  const empty = result.failure || t({ en: "No rows match.", ko: "해당하는 행이 없습니다." });
  const dated = { ...tile, periods: result.periods ?? tile.periods };
  return (
    <>
      <div
        class={`dash-tile${tile.is_metrics ? " metrics" : ""}${editedClass(tile.title)}`}
        style={{ gridColumn: `span ${span}` }}
      >
        <header>
          {tile.title && <h2>{tile.title}</h2>}
          {tile.is_metrics && <span class="dash-note">{periodsOf(dated, result.has_cut_period)}</span>}
          {missed.length > 0 && (
            <span class="badge missed">
              {t({ en: `Not filtered by ${missed.join(", ")}`, ko: `${missed.join(", ")} 필터 미적용` })}
            </span>
          )}
          {chosen && hasRows && (
            <button
              type="button"
              class="dash-link push"
              aria-expanded={showsRows}
              onClick={() => setShowsRows(!showsRows)}
            >
              {showsRows ? t({ en: "Hide the rows", ko: "행 숨기기" }) : t({ en: "See the rows", ko: "행 보기" })}
            </button>
          )}
        </header>
        {tile.is_metrics && !result.failure ? (
          <Figures tile={dated} view={view ?? undefined} hasCutPeriod={result.has_cut_period} />
        ) : !view ? (
          <p class="dash-empty" style={{ minHeight: `${tile.is_metrics ? 96 : CHART_HEIGHT}px` }}>
            {empty}
          </p>
        ) : result.form === "analysis" ? (
          <Finding view={view as unknown as AnalysisView} height={CHART_HEIGHT} />
        ) : result.form === "chart" ? (
          <ChartTile view={view} first={tile.result.grid as unknown as ChartView} height={CHART_HEIGHT} {...props} />
        ) : (
          <TableTile view={view} inView={6} {...props} />
        )}
        {view?.source?.cut && <p class="dash-note">{someRows(view.rows.length, view.source.sampled_from)}</p>}
      </div>
      {showsRows && chosen && <Behind at={at} tile={tile} value={chosen[0]} result={result} />}
    </>
  );
}

function Behind({ at, tile, value, result }: { at: number; tile: TileView; value: Cell; result: ResultView }) {
  const [found, setFound] = useState<TableView | string>();
  useEffect(() => {
    let isWanted = true;
    setFound(undefined);
    askBehind({ tile: at + 1, value }).then(
      ({ rows, message }) => isWanted && setFound((rows ?? message) as TableView | string),
    );
    return () => {
      isWanted = false;
    };
  }, [value, JSON.stringify(result)]);
  const mark = markLabel(tile, value)[1];
  const title = t({ en: `The rows behind ${mark}`, ko: `${mark}의 원본 행` });
  const view = useMemo(() => (typeof found === "object" ? { ...found, title } : undefined), [found]);
  return (
    <div class="dash-tile behind">
      <header>
        <h2>{title}</h2>
        {view && <span class="dash-note">{(view.source?.cut ? firstRows : rowCount)(view.rows.length)}</span>}
      </header>
      {view ? (
        <TableTile view={view} inView={6} />
      ) : (
        <p class={found ? "dash-empty" : "dash-empty skeleton"}>{found as string}</p>
      )}
    </div>
  );
}
