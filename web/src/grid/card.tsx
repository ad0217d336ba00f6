/** The card of a table or a chart. One button turns each into the other, with no model call. */
import { useMemo } from "preact/hooks";
import { positions } from "../charts/axes";
import { Chart, type ChartData, drawing } from "../charts/chart";
import { type ChartType, color } from "../charts/panel";
import type { TableView } from "../generated/views";
import { current, download, offerCopy, sendPrompt } from "../runtime/actions";
import { Card, Icon, type Save } from "../runtime/card";
import type { Cell } from "../runtime/format";
import { pictureSaves } from "../runtime/picture";
import { t, useSaved } from "../runtime/session";
import { type Column, cellText, heading, ordered, Rows, type Sort } from "./rows";

type GridView = Omit<TableView, "plotted"> & Partial<Pick<TableView, "plotted">>;

const CHART_HEIGHT = 300;

/** The first column against each column of numbers. A scatter's first column may name its points. */
export function chartData(type: ChartType | undefined, columns: Column[], rows: Cell[][]): ChartData {
  const cells = (at: number) => rows.map((row) => row[at]);
  const named = type === "scatter" && !columns[0].numeric && columns.length > 2;
  const axis = { ...columns[named ? 1 : 0], values: cells(named ? 1 : 0), names: named ? cells(0) : undefined };
  const series = columns
    .map((column, at) => ({ column, at }))
    .filter(({ at }) => at > (named ? 1 : 0))
    .map(({ column, at }, index) => ({
      ...column,
      color: color(index),
      values: cells(at).map((cell) => (typeof cell === "number" ? cell : null)),
      show: (value: number) => cellText(value, column, column.unit),
    }));
  return { type: type ?? (rows.length > 6 && positions(axis).kind !== "place" ? "line" : "bar"), axis, series };
}

export function GridCard({ widget, type }: { widget: GridView; type?: ChartType }) {
  const { title, columns, rows, source } = widget;
  const sort = useSaved<Sort>("sort", null);
  const picked = useSaved<number[]>("picked", []);
  const [sent, setSent] = useSaved("sent", "");
  const [asChart, setAsChart] = useSaved("chart", type !== undefined);
  const { plotted = [...columns.keys()] } = widget;
  const plottable = plotted.length > 0;
  const order = type ? null : sort[0];
  const data = useMemo(
    () =>
      asChart && plottable
        ? chartData(
            type,
            plotted.map((at) => columns[at]),
            ordered(rows, order).map((row) => plotted.map((at) => rows[row][at])),
          )
        : undefined,
    [asChart, plottable, type, columns, rows, order],
  );

  const chosen = picked[0].filter((row) => row in rows).sort((a, b) => a - b);
  const send = async () => {
    const lines = chosen.map(
      (row) => `- ${columns.map((column, at) => `${heading(column)}: ${rows[row][at] ?? "–"}`).join(", ")}`,
    );
    const lead = t({ en: `Continue with these rows of “${title}”:`, ko: `“${title}”에서 고른 행으로 계속해 줘:` });
    if (await sendPrompt([lead, ...lines].join("\n"))) setSent(chosen.join());
  };
  const flip = (
    <button type="button" class="button" onClick={() => setAsChart(!asChart)}>
      <Icon path={data ? "M2.5 3.5h11v9h-11zm0 3h11m-7 0v6" : "M3.5 13V8M8 13V3m4.5 10V6"} />
      {!data ? t({ en: "Chart", ko: "차트" }) : type ? t({ en: "Data", ko: "데이터" }) : t({ en: "Table", ko: "표" })}
    </button>
  );
  const count = rows.length.toLocaleString();
  const asOf = source?.as_of && new Date(source.as_of).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const footer = (!type || source) && (
    <>
      <span class="count">
        {source?.cut
          ? t({ en: `Only the first ${count} rows`, ko: `처음 ${count}행만 표시` })
          : t({ en: rows.length === 1 ? "1 row" : `${count} rows`, ko: `${count}행` })}
        {source?.recalled &&
          ` · ${t({ en: "From the model's memory, not from a source", ko: "출처 없이 모델이 기억으로 쓴 내용" })}`}
        {source?.origin && ` · ${t({ en: "Source", ko: "출처" })}: ${source.origin}`}
        {asOf && t({ en: `, as of ${asOf}`, ko: `, ${asOf} 기준` })}
      </span>
      {!type && !data && chosen.length > 0 && (
        <button type="button" class="button primary push" disabled={sent === chosen.join()} onClick={send}>
          {sent === chosen.join()
            ? t({ en: "Sent", ko: "보냄" })
            : t({ en: `Continue with ${chosen.length} selected`, ko: `고른 ${chosen.length}개로 계속` })}
        </button>
      )}
      {source?.query && (
        <details class="source">
          <summary>{t({ en: "Query", ko: "쿼리" })}</summary>
          <code>{source.query}</code>
        </details>
      )}
    </>
  );
  const saves = [...(data ? pictureSaves(title, drawing) : []), ...textSaves(widget)];
  return (
    <Card title={title} actions={plottable && flip} formats={["xlsx", "csv"]} saves={saves} footer={footer}>
      {data ? (
        <Chart data={data} title={title} height={CHART_HEIGHT} />
      ) : (
        <Rows
          title={title}
          columns={columns}
          rows={rows}
          inView={type ? 7 : 12}
          sort={sort}
          picked={type ? undefined : picked}
        />
      )}
    </Card>
  );
}

/** For a host with no server of ours behind it: a CSV file if it can save one, and else the cells to paste. */
function textSaves({ title, columns, rows }: GridView): Save[] {
  const quote = (cell: Cell) => {
    const text = typeof cell === "string" ? cell.replace(/^[=+\-@\t\r]/, "'$&") : String(cell ?? "");
    return /[",\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const text = (separator: string) =>
    [columns.map(heading), ...rows].map((row) => `${row.map(quote).join(separator)}\r\n`).join("");
  const hint = t({ en: "Paste this into a spreadsheet.", ko: "스프레드시트에 붙여 넣으세요." });
  if (current.host.export) return [];
  return current.host.download
    ? [
        {
          label: "CSV (.csv)",
          run: () => download(title, "csv", new Blob(["\ufeff", text(",")], { type: "text/csv" })),
        },
      ]
    : [{ label: t({ en: "Copy the data", ko: "데이터 복사" }), run: () => offerCopy(hint, text("\t")) }];
}
