/** A table that sorts, lets rows be picked, and draws only the rows in view when there are many. */
import { fsum, range, sum } from "d3-array";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { differing } from "../charts/panel";
import { shades } from "../charts/shades";
import { widest } from "../charts/text";
import type { TableView } from "../generated/views";
import { Icon, useWidth } from "../runtime/card";
import { type Cell, decimalPoint } from "../runtime/format";
import { useScrolling } from "../runtime/paper";
import { editedClass, t } from "../runtime/session";
import { isUnclear, numberOf, type Sort } from "./arrange";
import { type Column, cellText, heading } from "./cells";
import { type Editing, Field } from "./editing";
import "./rows.css";

const ROW_HEIGHT = 38;
/** Rows are drawn in steps of this many, and one step beyond either edge of the view. */
const STEP = 6;
/** A table that people sort stays whole up to here, so that its text can wrap. */
const MAX_WHOLE = 120;

interface Props {
  title: string;
  columns: Column[];
  rows: Cell[][];
  /** How many rows show before it scrolls. The last is then cut, so that it is plain that more follow. */
  inView?: number;
  sort?: [Sort, (sort: Sort) => void];
  /** The places of the rows to show, in their order. By default, all. */
  order?: number[];
  /** When this changes, the rows are read from the top again. */
  page?: object;
  /** The search and the filters, in words. Paper has no boxes to show them. */
  narrowedBy?: string;
  filters?: [Record<number, string>, (filters: Record<number, string>) => void];
  picked?: [number[], (rows: number[]) => void];
  editing?: Editing;
  totals?: boolean;
  shade?: boolean;
  /** Some rows sum up those above them, so none can be sorted. */
  statement?: TableView["statement"];
  /** Makes each row's first cell a button. */
  onPick?(row: number): void;
  isChosen?(row: number): boolean;
}

/** For each column of quantities, the shade of a value. Columns of one unit share a scale. */
function shading(columns: Column[], rows: Cell[][]) {
  const isShaded = (at: number) => at > 0 && columns[at].kind === "quantity";
  const units = new Set(columns.map(({ unit }) => unit));
  const of = (unit: string) =>
    rows.flatMap((row) => row.map((cell, at) => (isShaded(at) && columns[at].unit === unit ? numberOf(cell) : null)));
  const scales = new Map([...units].map((unit) => [unit, shades(of(unit), 0.04, 0.45).fill]));
  return columns.map(({ unit }, at) => (isShaded(at) ? scales.get(unit) : undefined));
}

const shownText = (cell: Cell, column: Column) => (cell === null ? "–" : cellText(cell, column));
/** An edit names a row by its first cell that is no box, or by a date and the words after it. */
function editedRow(row: Cell[]): string {
  const [first, second] = row.filter((cell) => typeof cell !== "boolean");
  return editedClass(first) || editedClass(`${first} | ${second}`);
}
const total = () => t({ en: "Total", ko: "합계" });

export function Rows(props: Props) {
  const { title, columns, rows, inView = 12, sort, filters, picked, editing, totals, shade, onPick, isChosen } = props;
  const { roles = [], gaps = [] } = props.statement ?? {};
  const order = useMemo(() => props.order ?? range(rows.length), [rows, props.order]);
  const fills = useMemo(() => (shade ? shading(columns, rows) : []), [shade, columns, rows]);
  const sums = useMemo(
    () =>
      totals &&
      columns.map((column, at) =>
        at && editing?.takes[at] === "tick"
          ? `${order.filter((row) => rows[row][at] === true).length} / ${order.length}`
          : at && column.adds && order.some((row) => typeof rows[row][at] === "number")
            ? cellText(
                fsum(order, (row) => (roles[row] ? 0 : numberOf(rows[row][at]))),
                column,
              )
            : "",
      ),
    [totals, columns, rows, order],
  );
  const [scrolled, setScrolled] = useState(0);
  const drawn = inView + 3 * STEP;
  const long = rows.length > (sort || editing ? MAX_WHOLE : drawn);
  const first = long ? Math.max(0, Math.min(scrolled - STEP, order.length - drawn)) : 0;
  const shown = long ? order.slice(first, scrolled + drawn - STEP) : order;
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
          at ? 400 : 600,
        ) + 26,
      ),
    );
  }, [columns, rows, long]);
  // Where a short table cannot fit, each row becomes a block of labelled values.
  const [ref, width] = useWidth<HTMLElement>();
  // A row that has just been added is brought into view, ready to be typed in.
  const counted = useRef(rows.length);
  useLayoutEffect(() => {
    if (editing?.isOn && rows.length > counted.current && ref.current) {
      ref.current.scrollTop = ref.current.scrollHeight;
      if (!long) ref.current.querySelector<HTMLElement>("tbody tr:last-of-type .field")?.focus();
    }
    counted.current = rows.length;
  }, [rows.length]);
  useLayoutEffect(() => void (props.page && ref.current?.scrollTo({ top: 0 })), [props.page]);
  const needed =
    sum(widths, (one, at) => Math.max(one, widest(columns[at].label.split(" "), 12.5, 600) + 40)) + (picked ? 28 : 0);
  const stacked =
    sort &&
    !shade &&
    !props.statement &&
    width > 0 &&
    !props.page &&
    width < Math.min(needed, 480) &&
    columns.length > 2 &&
    rows.length <= inView;
  const scrolls = rows.length > inView || (!stacked && width > 0 && needed > width);
  const caption = [title, props.narrowedBy].filter(Boolean).join(" · ");
  const forPaper = useMemo(() => {
    const write = () => ({
      title: caption,
      headings: columns.map(heading),
      numeric: columns.map((column, at) => column.numeric && at > 0),
      rows: order.map((row) => rows[row].map((cell, at) => shownText(cell, columns[at]))),
      totals: sums ? sums.with(0, total()) : undefined,
    });
    return { cells: order.length * columns.length, write };
  }, [caption, columns, rows, order, sums]);
  useScrolling(ref, scrolls ? forPaper : undefined);
  const chosen = new Set(picked?.[0]);
  const toggle = (row: number) => picked?.[1](chosen.delete(row) ? [...chosen] : [...chosen, row]);
  const isAll = order.length > 0 && order.every((row) => chosen.has(row));
  const all = picked && (
    <input
      type="checkbox"
      checked={isAll}
      aria-label={t({ en: "Select all", ko: "모두 선택" })}
      onChange={() => picked[1](isAll ? [] : order)}
    />
  );
  const nameOf = (row: number) =>
    rows[row].find((cell) => typeof cell === "string") ?? t({ en: `row ${row + 1}`, ko: `${row + 1}행` });
  const spacer = (count: number) => count > 0 && <tr inert style={{ height: `${count * ROW_HEIGHT}px` }} />;

  const remarks = gaps.flatMap(([row, at, summed]) => {
    const [given, column] = [rows[row]?.[at] ?? summed, columns[at]];
    return differing(`${rows[row]?.[0]}, ${column.label}`, cellText(given, column), cellText(summed, column));
  });

  return (
    <>
      <section
        ref={ref}
        class={`rows${long ? " long" : stacked ? " stacked" : ""}${scrolls ? " scrolls" : ""}`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        aria-label={title || t({ en: "Table", ko: "표" })}
        style={
          rows.length > inView
            ? { maxHeight: `${(inView + 0.6 + Number(Boolean(sums))) * ROW_HEIGHT + 2}px` }
            : undefined
        }
        onScroll={(event) => setScrolled(Math.floor(event.currentTarget.scrollTop / ROW_HEIGHT / STEP) * STEP)}
      >
        <table aria-rowcount={order.length + 1}>
          <thead>
            <tr>
              {columns.map((column, at) => (
                <Heading
                  key={at}
                  column={column}
                  at={at}
                  width={stacked ? 0 : widths[at] + (picked && !at ? 28 : 0)}
                  sort={props.statement ? undefined : sort}
                  before={at ? undefined : all}
                />
              ))}
              {editing?.isOn && <td class="remove" />}
            </tr>
            {filters && (
              <tr class="filters">
                {columns.map((column, at) => (
                  <td key={at}>
                    <input
                      aria-label={t({ en: `Filter ${column.label}`, ko: `${column.label} 필터` })}
                      placeholder={
                        column.numeric
                          ? ">5, 5..9"
                          : column.kind === "date" || column.kind === "time"
                            ? ">2025-06"
                            : t({ en: "Contains", ko: "포함" })
                      }
                      value={filters[0][at] ?? ""}
                      onInput={(event) => filters[1]({ ...filters[0], [at]: event.currentTarget.value })}
                    />
                    {isUnclear(filters[0][at] ?? "", column, decimalPoint()) && (
                      <small class="refused" role="status">
                        {t({ en: "Try 5, >5 or 5..9", ko: "예: 5, >5, 5..9" })}
                      </small>
                    )}
                  </td>
                ))}
              </tr>
            )}
          </thead>
          <tbody>
            {spacer(first)}
            {shown.map((row, place) => (
              <tr
                key={row}
                aria-rowindex={first + place + 2}
                class={
                  (chosen.has(row) || isChosen?.(row) ? "picked" : (roles[row] ?? "")) + editedRow(rows[row]) ||
                  undefined
                }
              >
                {rows[row].map((cell, at) => {
                  const text = shownText(cell, columns[at]);
                  return (
                    <td
                      key={at}
                      data-label={stacked && at ? heading(columns[at]) : undefined}
                      class={
                        columns[at].numeric && at
                          ? typeof cell === "string" && numberOf(cell) === null
                            ? "number words"
                            : "number"
                          : columns[at].kind
                      }
                      style={typeof cell === "number" && fills[at] ? { background: fills[at](cell) } : undefined}
                      data-negative={typeof cell === "number" && cell < 0 ? columns[at].negatives : undefined}
                      title={long && text.length > 24 ? text : undefined}
                    >
                      {editing && (editing.isOn ? at < editing.takes.length : editing.takes[at] === "tick") ? (
                        <Field
                          cell={cell}
                          kind={editing.takes[at]}
                          column={columns[at]}
                          label={`${columns[at].label}, ${nameOf(row)}`}
                          set={(next) => editing.set(row, at, next)}
                        />
                      ) : picked && !at ? (
                        <label>
                          <input
                            type="checkbox"
                            checked={chosen.has(row)}
                            aria-label={text.trim() || String(row + 1)}
                            onChange={() => toggle(row)}
                          />
                          <span>{text}</span>
                        </label>
                      ) : onPick && !at ? (
                        <button type="button" aria-pressed={Boolean(isChosen?.(row))} onClick={() => onPick(row)}>
                          {text}
                        </button>
                      ) : (
                        text
                      )}
                    </td>
                  );
                })}
                {editing?.isOn && (
                  <td class="remove">
                    <button
                      type="button"
                      aria-label={t({ en: `Remove ${nameOf(row)}`, ko: `${nameOf(row)} 삭제` })}
                      onClick={() => editing.remove(row)}
                    >
                      <Icon path="m5 5 6 6m0-6-6 6" />
                    </button>
                  </td>
                )}
              </tr>
            ))}
            {spacer(order.length - first - shown.length)}
          </tbody>
          {sums && (
            <tfoot>
              <tr>
                {sums.map((text, at) => (
                  <td
                    key={at}
                    class={at ? "number" : undefined}
                    data-label={stacked && text ? heading(columns[at]) : undefined}
                  >
                    {at ? text : total()}
                  </td>
                ))}
                {editing?.isOn && <td class="remove" />}
              </tr>
            </tfoot>
          )}
        </table>
        {scrolls && <p class="continued">{t({ en: "The table follows.", ko: "표는 아래에 있습니다." })}</p>}
        {order.length === 0 && sort && <p class="empty">{t({ en: "No rows", ko: "행이 없습니다" })}</p>}
      </section>
      {remarks.length > 0 && <p class="gaps">{remarks.join(" ")}</p>}
    </>
  );
}

type HeadingProps = { column: Column; at: number; width: number; sort: Props["sort"]; before: ComponentChildren };

function Heading({ column, at, width, sort, before }: HeadingProps) {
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
      {before}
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
