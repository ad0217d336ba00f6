/** Key figures: one row of a tile, each with its change from the row before and its course so far. */
import type { ColumnView, TableView, TileView } from "../../generated/views";
import { type Cell, compact, format } from "../../runtime/format";
import { t } from "../../runtime/session";
import { label } from "./words";

const SHORTENED_FROM = 10_000_000;
const [WIDTH, HEIGHT] = [100, 24];

type Props = { tile: TileView; view?: TableView; hasCutPeriod: boolean };

export function Figures({ tile, view, hasCutPeriod }: Props) {
  const first = tile.result.grid as unknown as TableView;
  const rows = view?.rows ?? [];
  const rowOf = (back: number) => rows.find(([period]) => period === tile.periods.at(-back));
  const [now, before] = tile.periods.length > 0 ? [rowOf(1), hasCutPeriod ? undefined : rowOf(2)] : [rows[0]];
  const course = now ? rows.slice(0, rows.indexOf(now) + 1) : [];
  const places = [...first.columns.keys()].slice(tile.periods.length > 0 ? 1 : 0);
  return (
    <dl class="dash-figures" data-count={places.length}>
      {places.map((at) => {
        const column = first.columns[at];
        const value = now?.[at] ?? null;
        return (
          <div key={at}>
            <dt>{column.label}</dt>
            <dd class="figure" title={format(value, column.unit)} style={{ "--length": written(value, column).length }}>
              {written(value, column)}
            </dd>
            {tile.periods.length > 1 && <dd class="change">{change(value, before?.[at], column.unit)}</dd>}
            {first.rows.length > 2 && tile.periods.length > 0 && (
              <dd>
                <Course values={course.map((row) => row[at])} />
              </dd>
            )}
          </div>
        );
      })}
    </dl>
  );
}

/** Which period the figures are of, and which they are compared with. */
export function periodsOf({ periods, result }: TileView, hasCutPeriod: boolean): string {
  const all = (result.grid as unknown as TableView).rows.map(([period]) => period);
  const [now, before] = periods.map((period) => label(period, all)).reverse();
  if (before === undefined) return now ?? "";
  return hasCutPeriod
    ? t({
        en: `${now}. No change is shown, since a filter cuts ${before} or ${now}`,
        ko: `${now}. 필터가 기간을 잘라 증감은 표시하지 않습니다`,
      })
    : t({ en: `${now}, compared with ${before}`, ko: `${now}, ${before} 대비` });
}

function written(value: Cell, column: ColumnView): string {
  if (value === null) return "–";
  if (typeof value !== "number" || column.plain) return label(value);
  return Math.abs(value) >= SHORTENED_FROM
    ? compact(value, column.unit)
    : format(value, column.unit, Math.abs(value) >= 10_000 ? 0 : null);
}

/** It has no colour for good or bad, since a rise in refunds is not a rise in sales. */
function change(now: Cell, before: Cell | undefined, unit: string) {
  if (typeof now !== "number" || typeof before !== "number") return "–";
  if (now === before) return t({ en: "No change", ko: "변화 없음" });
  const size = Math.abs(now - before);
  const text =
    unit === "%"
      ? format(size, "", size < 1 ? 2 : 1) + t({ en: " points", ko: "%p" })
      : before > 0 && now >= 0
        ? (size / before < 0.0005 ? "<" : "") + format(Math.max(0.1, (100 * size) / before), "%", 1)
        : format(size, unit); // a share of nothing, or of a loss, means nothing
  return (
    <>
      <b>
        {now > before ? "▲" : "▼"} {text}
      </b>{" "}
      <span>
        {t({
          en: `from ${written(before, { unit } as ColumnView)}`,
          ko: `이전 ${written(before, { unit } as ColumnView)}`,
        })}
      </span>
    </>
  );
}

function Course({ values }: { values: Cell[] }) {
  const numbers = values.slice(-60).filter((value) => typeof value === "number");
  const [low, high] = [Math.min(0, ...numbers), Math.max(0, ...numbers)];
  const y = (value: number) => HEIGHT - ((HEIGHT - 1) * (value - low)) / (high - low || 1);
  const line = numbers.map((value, at) => `${(WIDTH * at) / (numbers.length - 1)},${y(value)}`).join(" ");
  return (
    <svg class="course" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} preserveAspectRatio="none" aria-hidden="true">
      {numbers.length > 1 && <polygon points={`0,${y(0)} ${line} ${WIDTH},${y(0)}`} />}
      {numbers.length > 1 && <polyline points={line} />}
    </svg>
  );
}
