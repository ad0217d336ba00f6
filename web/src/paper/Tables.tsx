/** Tables that scroll on screen. They are printed outside their widget's frame, where they can run over many pages. */
import type { PaperTable } from "../bridge";
import "./tables.css";

export function Tables({ tables }: { tables: PaperTable[] }) {
  return tables.map(({ title, headings, numeric, rows, totals }, place) => {
    const cells = (row: string[]) =>
      row.map((text, at) => (
        <td key={at} class={numeric[at] ? "number" : undefined}>
          {text}
        </td>
      ));
    return (
      <table
        key={place}
        class="paper-table"
        style={{ fontSize: `${Math.max(6, Math.min(12, 100 / headings.length))}px` }}
      >
        <caption>{title}</caption>
        <thead>
          <tr>{cells(headings)}</tr>
        </thead>
        <tbody>
          {rows.map((row, at) => (
            <tr key={at}>{cells(row)}</tr>
          ))}
          {totals && <tr class="totals">{cells(totals)}</tr>}
        </tbody>
      </table>
    );
  });
}
