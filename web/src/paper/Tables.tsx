/** Tables that scroll on screen. They are printed outside their widget's frame, where they can run over many pages. */
import type { PaperTable } from "../bridge";
import "./tables.css";

const PAPER_WIDTH = 640;
const SMALLEST = 6;
/** A longer word, such as an address, may be broken. */
const MAX_WORD = 24;

const longestWord = (text = "") => text.split(/\s/).reduce((most, word) => Math.max(most, word.length), 0);

/** The size of type at which no word or number is broken. A digit takes two thirds of it, and a cell's margins all. */
function sizeFor(rows: string[][]): number {
  const letters = rows[0].map((_, at) => rows.reduce((most, row) => Math.max(most, longestWord(row[at])), 0));
  return PAPER_WIDTH / letters.reduce((all, count) => all + 1 + (Math.min(count, MAX_WORD) * 2) / 3, 0);
}

export function Tables({ tables }: { tables: PaperTable[] }) {
  return tables.map(({ title, headings, numeric, rows, totals }, place) => {
    const size = sizeFor([headings, ...rows, totals ?? []]);
    const breaks = (text: string) => size < SMALLEST || longestWord(text) > MAX_WORD;
    const cells = (row: string[]) =>
      row.map((text, at) => (
        <td
          key={at}
          class={numeric[at] ? "number" : undefined}
          style={breaks(text) ? "overflow-wrap: anywhere" : undefined}
        >
          {text}
        </td>
      ));
    return (
      <table key={place} class="paper-table" style={{ fontSize: `${Math.max(SMALLEST, Math.min(12, size))}px` }}>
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
