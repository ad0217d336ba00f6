/** For a host with no server of ours behind it: a CSV file if it can save one, and else the cells to paste. */
import { current, download, offerCopy } from "../runtime/actions";
import type { Save } from "../runtime/card";
import type { Cell } from "../runtime/format";
import { t } from "../runtime/session";

// A spreadsheet would run text that starts like a formula. renderers/output/export.py has the same two patterns.
const STARTS_A_FORMULA = /^(\s*[=+@]|\s*-.|[\t\r])/s;
const HARMLESS = /^([+-]\d+|\+\d{1,3} [\d ().-]+|[+-] \p{L}[\p{L}\p{N}_ ,.]*)$/u;

function quote(cell: Cell): string {
  const isLive = typeof cell === "string" && STARTS_A_FORMULA.test(cell) && !HARMLESS.test(cell);
  const text = isLive ? `'${cell}` : String(cell ?? "");
  return /[",\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function textSaves(title: string, rows: () => Cell[][]): Save[] {
  const text = (separator: string) =>
    rows()
      .map((row) => `${row.map(quote).join(separator)}\r\n`)
      .join("");
  const hint = t({ en: "Paste this into a spreadsheet.", ko: "스프레드시트에 붙여 넣으세요." });
  const file = () => download(title, "csv", new Blob(["\ufeff", text(",")], { type: "text/csv" }));
  if (current.host.export) return [];
  return current.host.download
    ? [{ label: "CSV (.csv)", run: file }]
    : [{ label: t({ en: "Copy the data", ko: "데이터 복사" }), run: () => offerCopy(hint, text("\t")) }];
}
