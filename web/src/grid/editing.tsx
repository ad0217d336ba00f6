/** A table's typed rows as a person changes them. */
import { useMemo, useState } from "preact/hooks";
import { serialOf } from "../engine/dates";
import type { ChartView, TableView } from "../generated/views";
import { isSame } from "../live/answer";
import { Icon } from "../runtime/card";
import { type Cell, columnDecimals, currencyOf, exact } from "../runtime/format";
import { session, t, useInput } from "../runtime/session";
import { parse } from "../runtime/typing";
import type { Column } from "./cells";

/** renderers/forms/typed_rows.py has the same limit. */
const MAX_ROWS = 500;
const MAX_CELL_LENGTH = 1000;
/** The rows must fit in a widget's saved state. */
const MAX_CHARACTERS = 95_000;

export type GridView = Pick<TableView, "title" | "columns" | "rows" | "source"> &
  Partial<TableView & ChartView> & {
    /** Where the rows were worked out in the browser: the value of each mark that is a formula, by its place. */
    marked?: [number, number | null][];
  };

export type Editing = {
  takes: string[];
  /** Every cell is a field. Otherwise only boxes can be ticked. */
  isOn: boolean;
  set(row: number, column: number, cell: Cell): void;
  remove(row: number): void;
};

/** The typed cells. A subtotal that was worked out is blank again. */
function asTyped({ rows = [], statement }: Partial<GridView>, width: number): Cell[][] {
  const typed = rows.map((row) => row.slice(0, width));
  for (const [row, at] of statement?.blanks ?? []) typed[row][at] = null;
  return typed;
}

/** The view with the rows that the person has left, and the buttons that change them. */
export function useEditing(given: GridView, onRemove: (row: number) => void) {
  // A column keeps the type that it started with, even while it has no rows.
  const { widget: first } = session.payload as { widget: Partial<GridView> };
  const types = first.takes ?? [];
  const [takes, width] = [session.patch?.offers?.rows ? [] : types, types.length];
  const starting = useMemo(() => (width ? asTyped(first, width) : []), [first.rows]);
  const [typed, save] = useInput<Cell[][]>("rows", starting);
  const [isOn, setOn] = useState(starting.length === 0);
  const [isFull, setFull] = useState(false);
  const widget = useMemo(
    () => redrawn({ ...given, takes: types }, width && typed !== starting ? typed : undefined),
    [given, typed],
  );
  if (takes.length === 0) return { widget };

  const keep = (rows: Cell[][]) => {
    const fits = rows.length <= MAX_ROWS && JSON.stringify(rows).length <= MAX_CHARACTERS;
    setFull(!fits);
    if (fits) save(rows);
  };
  const editing: Editing = {
    takes,
    isOn,
    set: (row, column, cell) => keep(typed.with(row, typed[row].with(column, cell))),
    remove(row) {
      keep(typed.toSpliced(row, 1));
      onRemove(row);
    },
  };
  const toggle = (
    <button type="button" class="button" aria-pressed={isOn} onClick={() => setOn(!isOn)}>
      <Icon path={isOn ? "m3.5 8.5 3 3 6-7" : "m3 13 .6-2.8 7-7 2.2 2.2-7 7z"} />
      {isOn ? t({ en: "Done", ko: "완료" }) : t({ en: "Edit", ko: "편집" })}
    </button>
  );
  const add = () => keep([...typed, takes.map((kind) => (kind === "tick" ? false : null))]);
  const tools = isOn && (
    <div class="tools">
      <button type="button" class="button" onClick={add}>
        <Icon path="M8 3v10M3 8h10" />
        {t({ en: "Add a row", ko: "행 추가" })}
      </button>
      {isFull && <p role="alert">{t({ en: "This table is full.", ko: "표가 가득 찼습니다." })}</p>}
    </div>
  );
  return { widget, editing, toggle, tools, isEdited: !isSame(typed, starting) };
}

/** Computed cells come from the answer's graph a moment after a typed one has changed, and are blank until then. */
function redrawn(view: GridView, typed?: Cell[][]): GridView {
  if (!(typed || view.marked)) return view;
  const known = asTyped(view, view.takes?.length ?? 0);
  const withComputed = (cells: Cell[], row: number) =>
    isSame(cells, known[row]) ? view.rows[row] : view.columns.map((_, at) => cells[at] ?? null);
  const rows = typed?.map(withComputed) ?? view.rows;
  const columns = view.columns.map((column, at) => {
    const numbers = rows.flatMap((row) => (typeof row[at] === "number" ? row[at] : []));
    // A column that started empty becomes one of numbers once it has only those.
    const wasEmpty = ["number", "any"].includes(view.takes?.[at] ?? "") && !column.numeric;
    const areNumbers = wasEmpty && numbers.length > 0 && !rows.some((row) => typeof row[at] === "string");
    const numeric = areNumbers ? { numeric: true, kind: "quantity" as const, adds: !/[%/°]/.test(column.label) } : {};
    return { ...column, ...numeric, digits: columnDecimals(numbers, column.unit) };
  });
  const values = new Map(view.marked);
  const marks = view.marks?.map((mark, at) => (values.has(at) ? { ...mark, value: values.get(at) ?? null } : mark));
  return { ...view, rows, columns, marks };
}

/** Undefined if the text is not what the column takes. */
function read(text: string, kind: string, column: Column): Cell | undefined {
  if (text.trim() === "") return null;
  if (kind === "date") return serialOf(text) === undefined ? undefined : text;
  const isNumeral = kind === "any" && /^-?(0|[1-9][\d,]{0,13})(\.\d*)?$/.test(text.trim());
  const number =
    kind === "number" || isNumeral || (column.numeric && kind !== "any") ? parse(text, column.unit) : Number.NaN;
  return Number.isFinite(number) ? number : kind === "number" ? undefined : text;
}

type FieldProps = { cell: Cell; kind: string; column: Column; label: string; set(cell: Cell): void };

/** What cannot be read is refused: the cell goes back to what it was before the typing. */
export function Field({ cell, kind, column, label, set }: FieldProps) {
  const [typed, setTyped] = useState<{ text: string; before: Cell }>();
  const [refused, setRefused] = useState("");
  if (kind === "tick")
    return <input type="checkbox" aria-label={label} checked={cell === true} onChange={() => set(cell !== true)} />;
  const isFigure = typeof cell === "number" && !column.plain;
  const isRefused = typed !== undefined && read(typed.text, kind, column) === undefined;
  const field = (
    <input
      class="field"
      type={(kind === "date" ? "date" : "text") as "text"}
      aria-label={label}
      aria-invalid={isRefused}
      autocomplete="off"
      maxLength={MAX_CELL_LENGTH}
      value={typed?.text ?? (isFigure ? exact(cell, currencyOf(column.unit)) : String(cell ?? ""))}
      onFocus={({ currentTarget }) => kind === "number" && currentTarget.select()}
      onInput={({ currentTarget: { value: text } }) => {
        const [before, next] = [typed ? typed.before : cell, read(text, kind, column)];
        setTyped({ text, before });
        setRefused("");
        set(next === undefined ? before : next);
      }}
      onBlur={() => {
        if (isRefused) setRefused(typed.text.slice(0, 20));
        setTyped(undefined);
      }}
    />
  );
  const why = t({ en: `“${refused}” does not fit this column`, ko: `이 열에 맞지 않는 값: “${refused}”` });
  return (
    <>
      {field}
      {refused && (
        <small class="refused" role="alert">
          {why}
        </small>
      )}
    </>
  );
}
