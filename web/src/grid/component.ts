/** What a component of the app's own is given. renderers/forms/component.py gives the same for its first rows. */
import type { Json, Layout } from "../bridge";
import type { TableView } from "../generated/views";
import { type Cell, columnDecimals, format } from "../runtime/format";
import { session } from "../runtime/session";

export function propsOf(view: Json, { places, source }: Layout, language: string) {
  const { title, columns, rows } = view as unknown as TableView;
  session.language = language;
  const cells = Object.entries(places).map(([name, at]) => {
    const { plain, unit } = columns[at];
    const values = rows.map((row) => row[at]);
    // Rows that a formula has changed may need more decimals than the first had.
    const digits = columnDecimals(
      values.filter((value) => typeof value === "number"),
      unit,
    );
    const text = (value: Cell) => (plain ? String(value ?? "") : format(value, unit, digits));
    return values.map((value) => [name, { value, text: text(value), unit }]);
  });
  return { title, rows: rows.map((_, row) => Object.fromEntries(cells.map((column) => column[row]))), source };
}
