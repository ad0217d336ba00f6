/** A table that sorts, lets rows be picked, and draws only the rows in view when there are many. */
import { range, sum } from "d3-array";
import { useMemo, useState } from "preact/hooks";
import { tickUnit } from "../charts/axes";
import { widest } from "../charts/text";
import type { ColumnView } from "../generated/views";
import { Icon, useWidth } from "../runtime/card";
import { type Cell, format } from "../runtime/format";
import { session, t } from "../runtime/session";
import "./rows.css";

const ROW_HEIGHT = 38;
/** Rows are drawn in steps of this many, and one step beyond either edge of the view. */
const STEP = 6;
/** A table that people sort stays whole up to here, so that its text can wrap. */
const MAX_WHOLE = 120;

export type Column = Omit<ColumnView, "digits"> & { digits: number | null };
export type Sort = { column: number; descending: boolean } | null;

interface Props {
  title: string;
  columns: Column[];
  rows: Cell[][];
  /** How many rows show before it scrolls. */
  inView?: number;
  sort?: [Sort, (sort: Sort) => void];
  picked?: [number[], (rows: number[]) => void];
}

/** A cell with its money or percent sign. Other units stand in the heading. */
export function cellText(cell: Cell, column: Column, unit = tickUnit(column.unit)): string {
  return column.plain ? String(cell ?? "") : format(cell, unit, column.digits);
}

export const heading = ({ label, unit }: Column) => (unit ? `${label} (${unit})` : label);

/** The rows' places in sorted order: numbers, then text, then blanks. */
export function ordered(rows: Cell[][], sort: Sort): number[] {
  const order = range(rows.length);
  if (!sort) return order;
  const words = new Intl.Collator(session.language, { numeric: true }).compare;
  const rank = (cell: Cell) => (typeof cell === "number" ? 0 : cell === null || cell === "" ? 2 : 1);
  return order.sort((first, second) => {
    const [a, b] = [rows[first][sort.column], rows[second][sort.column]];
    const difference = () => (typeof a === "number" ? a - Number(b) : words(String(a), String(b)));
    return rank(a) - rank(b) || (sort.descending ? -difference() : difference());
  });
}

export function Rows({ title, columns, rows, inView = 12, sort, picked }: Props) {
  const order = useMemo(() => ordered(rows, sort?.[0] ?? null), [rows, sort?.[0]]);
  const [scrolled, setScrolled] = useState(0);
  const drawn = inView + 3 * STEP;
  const long = rows.length > (sort ? MAX_WHOLE : drawn);
  const first = long ? Math.max(0, Math.min(scrolled - STEP, rows.length - drawn)) : 0;
  const shown = long ? order.slice(first, first + drawn) : order;
  // A long table's columns must keep their widths while different rows pass through them.
  const widths = useMemo(() => {
    const sample = [...range(0, rows.length, Math.ceil(rows.length / 30) || 1), rows.length - 1].flatMap((row) =>
      rows[row] ? [rows[row]] : [],
    );
    return columns.map((column, at) =>
      Math.min(
        long ? 320 : 150,
        widest(
          sample.map((row) => cellText(row[at], column)),
          14,
        ) + 26,
      ),
    );
  }, [columns, rows, long]);
  // Where a short table cannot fit, each row becomes a block of labelled values.
  const [ref, width] = useWidth<HTMLElement>();
  const needed =
    sum(widths, (one, at) => Math.max(one, widest(columns[at].label.split(" "), 12.5, 600) + 40)) + (picked ? 28 : 0);
  const stacked = sort && width > 0 && width < Math.min(needed, 480) && columns.length > 2 && rows.length <= inView;
  const chosen = new Set(picked?.[0]);
  const toggle = (row: number) => picked?.[1](chosen.delete(row) ? [...chosen] : [...chosen, row]);
  const spacer = (count: number) => count > 0 && <tr inert style={{ height: `${count * ROW_HEIGHT}px` }} />;

  return (
    <section
      ref={ref}
      class={long ? "rows long" : stacked ? "rows stacked" : "rows"}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      aria-label={title || t({ en: "Table", ko: "표" })}
      style={rows.length > inView ? { maxHeight: `${(inView + 1) * ROW_HEIGHT + 2}px` } : undefined}
      onScroll={(event) => setScrolled(Math.floor(event.currentTarget.scrollTop / ROW_HEIGHT / STEP) * STEP)}
    >
      <table aria-rowcount={rows.length + 1}>
        <thead>
          <tr>
            {columns.map((column, at) => (
              <Heading
                key={column.label}
                column={column}
                at={at}
                width={stacked ? 0 : widths[at] + (picked && !at ? 28 : 0)}
                sort={sort}
              />
            ))}
          </tr>
        </thead>
        <tbody>
          {spacer(first)}
          {shown.map((row, place) => (
            <tr key={row} aria-rowindex={first + place + 2} class={chosen.has(row) ? "picked" : undefined}>
              {rows[row].map((cell, at) => {
                const text = cell === null ? "–" : cellText(cell, columns[at]);
                return (
                  <td
                    key={at}
                    data-label={stacked && at ? heading(columns[at]) : undefined}
                    class={columns[at].numeric && at ? "number" : undefined}
                    title={long && text.length > 24 ? text : undefined}
                  >
                    {picked && !at ? (
                      <label>
                        <input
                          type="checkbox"
                          checked={chosen.has(row)}
                          aria-label={text.trim() || String(row + 1)}
                          onChange={() => toggle(row)}
                        />
                        <span>{text}</span>
                      </label>
                    ) : (
                      text
                    )}
                  </td>
                );
              })}
            </tr>
          ))}
          {spacer(rows.length - first - shown.length)}
        </tbody>
      </table>
      {rows.length === 0 && sort && <p class="empty">{t({ en: "No rows", ko: "행이 없습니다" })}</p>}
    </section>
  );
}

function Heading({ column, at, width, sort }: { column: Column; at: number; width: number; sort: Props["sort"] }) {
  const mine = sort?.[0]?.column === at ? sort[0] : undefined;
  const next = !mine ? { column: at, descending: false } : mine.descending ? null : { column: at, descending: true };
  const label = (
    <span>
      {column.label || <span class="unseen">{t({ en: `Column ${at + 1}`, ko: `${at + 1}열` })}</span>}
      {column.unit && " "}
      {column.unit && <small>({column.unit})</small>}
    </span>
  );
  return (
    <th
      scope="col"
      class={column.numeric && at ? "number" : undefined}
      style={{ minWidth: `${width}px` }}
      aria-sort={mine && (mine.descending ? "descending" : "ascending")}
    >
      {sort ? (
        <button type="button" onClick={() => sort[1](next)}>
          {label}
          <Icon
            path={
              !mine ? "M5 6l3-3 3 3M5 10l3 3 3-3" : mine.descending ? "M8 3v10m-4-4 4 4 4-4" : "M8 13V3M4 7l4-4 4 4"
            }
          />
        </button>
      ) : (
        label
      )}
    </th>
  );
}
