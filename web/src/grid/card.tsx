/** The card of a table or a chart. One button turns each into the other, with no model call. */
import { sum } from "d3-array";
import { useMemo, useState } from "preact/hooks";
import { Chart, drawing } from "../charts/chart";
import type { Painters } from "../charts/common";
import type { ChartType } from "../charts/panel";
import { sendPrompt } from "../runtime/actions";
import { Card, Icon } from "../runtime/card";
import { decimalPoint } from "../runtime/format";
import type { Drafted } from "../runtime/mount";
import { pictureSaves } from "../runtime/picture";
import { t, useSaved } from "../runtime/session";
import { credit } from "../runtime/status";
import { arranged, type Sort } from "./arrange";
import { heading, rowCount, someRows } from "./cells";
import { type GridView, useEditing } from "./editing";
import { Pager, rangeOf, usePages, usePicksByCells } from "./pages";
import { chartData, closing, grouped, SHARES, spaced, suited } from "./plotting";
import { Rows } from "./rows";
import { textSaves } from "./saves";
import { Choose, Toggle, typeName } from "./tools";

const CHART_HEIGHT = 300;
/** A shorter table needs no search. */
const MIN_SEARCHED = 13;
const NO_ROWS: GridView["rows"] = [];

type DraftProps = { draft: Drafted<GridView>; last?: number };

/** The chart of these rows, and the controls that pick its type and its columns. */
function usePlot(widget: GridView, order: number[] | undefined, painters: Painters, isShown: boolean) {
  const { columns, rows, source, plotted = [...columns.keys()] } = widget;
  const [type, setType] = useSaved<ChartType | null>("type", null);
  const [across, setAcross] = useSaved("across", plotted[0]);
  const [up, setUp] = useSaved<number | null>("up", null);
  const plot = useMemo(() => {
    if (!isShown) return undefined;
    const places = [across, ...(up === null ? plotted.slice(1) : [up])];
    const picked = order ? order.map((row) => places.map((at) => rows[row][at])) : rows;
    const view = { ...widget, columns: places.map((at) => columns[at]), rows: picked };
    // A sum or a share of rows that were cut, or that hold their own totals, would be a wrong figure.
    const isWhole = !source?.cut && !widget.has_totals && !widget.statement;
    const byLabel = isWhole ? grouped(view) : view;
    const isAlong = view.columns[0].numeric || ["date", "time"].includes(view.columns[0].kind);
    const usual = widget.type ?? (byLabel.rows.length > 6 && isAlong ? "line" : "bar");
    const hasShares = isWhole && (byLabel === view || view.columns.slice(1).every(({ adds }) => adds));
    const types = suited(usual, view).filter(
      (kind) => kind === usual || (painters[kind] && (hasShares || !SHARES.includes(kind))),
    );
    const drawn = type && types.includes(type) ? type : usual;
    const isGrouped = widget.type ? SHARES.includes(drawn) : drawn !== "scatter";
    return { types, data: chartData(drawn, spaced(drawn, isGrouped ? byLabel : view)) };
  }, [widget, order, isShown, type, across, up]);
  const named = (test: (at: number) => boolean) =>
    columns.flatMap((column, at) => (test(at) ? [[at, column.label] as [number, string]] : []));
  const quantities = named((at) => columns[at].kind === "quantity" && at !== across);
  const series = plotted.slice(1).map((at) => columns[at].label);
  const usual: [null, string][] = series.length > 1 ? [[null, series.join(", ")]] : [];
  const controls = plot && (
    <>
      <Choose
        label={t({ en: "Type of chart", ko: "차트 종류" })}
        value={plot.data.type}
        options={plot.types.map((one) => [one, typeName(one)])}
        set={setType}
      />
      {!widget.type && (
        <>
          <Choose
            label={t({ en: "Values", ko: "값" })}
            value={up ?? (usual.length ? null : plotted[1])}
            options={[...usual, ...quantities]}
            set={setUp}
          />
          <Choose
            label={t({ en: "Across", ko: "가로축" })}
            value={across}
            options={named((at) => (up === null ? !plotted.slice(1).includes(at) : at !== up))}
            set={setAcross}
          />
        </>
      )}
    </>
  );
  return { data: plot?.data, controls };
}

export function GridCard({ widget: given, painters }: { widget: GridView; painters: Painters }) {
  const places = useSaved<number[]>("picked", []);
  const unpick = (gone: number) =>
    places[1](places[0].flatMap((row) => (row === gone ? [] : row - Number(row > gone))));
  const { widget: own, editing, toggle, tools, isEdited } = useEditing(given, unpick);
  const sort = useSaved<Sort>("sort", null);
  const [search, setSearch] = useSaved("search", "");
  const filters = useSaved<Record<number, string>>("filters", {});
  const arrangement = { sort: sort[0], search, filters: filters[0] };
  const pages = usePages(own, arrangement);
  const widget = useMemo(() => (pages.page ? { ...own, ...pages.page } : own), [own, pages.page]);
  const { title, columns, rows, source, type, statement } = widget;
  const [isFiltering, setFiltering] = useState(Object.values(filters[0]).some(Boolean));
  const totals = useSaved("totals", Boolean(widget.totals));
  const hidden = useSaved<string[]>("hidden", []);
  const [sent, setSent] = useSaved("sent", "");
  const [asChart, setAsChart] = useSaved("chart", type !== undefined);
  const plottable = widget.plotted?.length !== 0;
  // Rows that have changed may no longer suit the type.
  const hasNoShares =
    type && SHARES.includes(type) && rows.some((row) => row.some((cell, at) => at && Number(cell) < 0));
  const isUndrawn = Boolean(type && (widget.is_undrawn || hasNoShares || rows.length === 0));
  const order = useMemo(
    () =>
      arranged(
        columns,
        rows,
        editing?.isOn || statement || pages.isOn ? {} : { ...arrangement, point: decimalPoint() },
      ),
    [columns, rows, sort[0], search, filters[0], editing?.isOn, pages.isOn],
  );
  const { data, controls } = usePlot(widget, type ? undefined : order, painters, asChart && plottable && !isUndrawn);
  const paint = data && painters[data.type];
  const adds = !source?.cut && columns.some((column, at) => at && (column.adds || widget.takes?.[at] === "tick"));

  const byCells = usePicksByCells(pages.isOffered ? rows : NO_ROWS);
  const picked = pages.isOffered ? byCells.picked : places;
  const inOrder = places[0].filter((row) => row in rows).sort((a, b) => a - b);
  const chosen = pages.isOffered ? byCells.chosen : inOrder.map((row) => rows[row]);
  const key = (pages.isOffered ? chosen : inOrder).join();
  const send = async () => {
    const lines = chosen.map(
      (row) => `- ${columns.map((column, at) => `${heading(column)}: ${row[at] ?? "–"}`).join(", ")}`,
    );
    const lead = t({ en: `Continue with these rows of “${title}”:`, ko: `“${title}”에서 고른 행으로 계속해 줘:` });
    if (await sendPrompt([lead, ...lines].join("\n"))) setSent(key);
  };
  const flip = (
    <button type="button" class="button" onClick={() => setAsChart(!asChart)}>
      <Icon path={data ? "M2.5 3.5h11v9h-11zm0 3h11m-7 0v6" : "M3.5 13V8M8 13V3m4.5 10V6"} />
      {!data ? t({ en: "Chart", ko: "차트" }) : type ? t({ en: "Data", ko: "데이터" }) : t({ en: "Table", ko: "표" })}
    </button>
  );
  const cut = pages.page ? rangeOf(pages.page, pages) : someRows(rows.length, source?.sampled_from);
  const counted =
    type === "histogram" || type === "box" ? sum(rows, (row) => Number(row[row.length - 1])) : rows.length;
  const size =
    source?.query && !counted
      ? t({ en: "The query returned no rows", ko: "쿼리 결과에 행이 없습니다" })
      : rowCount(counted);
  const footer = (
    <>
      <span class="count">
        {order.length < rows.length &&
          `${t({ en: `${order.length.toLocaleString()} found`, ko: `${order.length.toLocaleString()}행 찾음` })} · `}
        {source?.cut ? cut : size}
        {source?.recalled &&
          ` · ${t({ en: "From the model's memory, not from a source", ko: "출처 없이 모델이 기억으로 쓴 내용" })}`}
        {source?.origin && ` · ${credit(source)}`}
        {isEdited && ` · ${t({ en: "Edited", ko: "수정함" })}`}
        {isUndrawn &&
          rows.length > 0 &&
          ` · ${t({ en: "These rows do not suit the chart", ko: "차트로 그릴 수 없는 행입니다" })}`}
      </span>
      <Pager pages={pages} />
      {type && <div class="tools push">{controls}</div>}
      {!type && !data && chosen.length > 0 && (
        <button type="button" class="button primary push" disabled={sent === key} onClick={send}>
          {sent === key
            ? t({ en: "Sent", ko: "보냄" })
            : t({ en: `Continue with ${chosen.length} selected`, ko: `고른 ${chosen.length}개로 계속` })}
        </button>
      )}
      <Query source={source} />
    </>
  );
  const end = source?.cut ? [[], [cut]] : closing(widget);
  const cells = () => [columns.map(heading), ...order.map((row) => rows[row]), ...end];
  const saves = [...(data ? pictureSaves(title, drawing) : []), ...textSaves(title, cells)];
  const filter = (isOn: boolean) => {
    setFiltering(isOn);
    filters[1]({});
  };
  const find = t({ en: "Search", ko: "검색" });
  const narrowedBy = [[find, search], ...columns.map(({ label }, at) => [label, filters[0][at]])]
    .flatMap(([name, text]) => (text ? `${name}: ${text}` : []))
    .join(" · ");
  return (
    <Card
      title={title}
      actions={[!data && toggle, plottable && !isUndrawn && !editing?.isOn && flip]}
      formats={["xlsx", "csv"]}
      saves={saves}
      footer={footer}
      isWaiting={pages.isWaiting}
    >
      {!type && data && <div class="tools">{controls}</div>}
      {!type && !data && !editing?.isOn && !statement && own.rows.length >= MIN_SEARCHED && (
        <div class="tools">
          <input
            type="search"
            aria-label={find}
            placeholder={find}
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
          <Toggle label={t({ en: "Filter", ko: "필터" })} state={[isFiltering, filter]} />
          {adds && <Toggle label={t({ en: "Totals", ko: "합계" })} state={totals} />}
        </div>
      )}
      {pages.failure && (
        <p class="status failed" role="alert">
          {pages.failure}
        </p>
      )}
      {pages.page?.is_newer && (
        <p class="gaps">
          {t({
            en: "These rows are read now. The source may have changed since the rest of this answer was made.",
            ko: "이 행은 지금 읽은 것입니다. 답변의 나머지를 만든 뒤에 원본이 바뀌었을 수 있습니다.",
          })}
        </p>
      )}
      {source?.cut && !data && !pages.isOn && (sort[0] || narrowedBy) && (
        <p class="gaps" role="status">
          {t({
            en: `Only the first ${rowCount(rows.length)} are sorted and searched. Ask in the chat to cover them all.`,
            ko: `처음 ${rowCount(rows.length)}만 정렬하고 검색합니다. 전체는 채팅으로 물어보세요.`,
          })}
        </p>
      )}
      {data && paint ? (
        <Chart data={data} paint={paint} title={title} height={CHART_HEIGHT} hidden={hidden} />
      ) : (
        <Rows
          title={title}
          columns={columns}
          rows={rows}
          order={order}
          page={pages.page}
          narrowedBy={narrowedBy}
          inView={type ? 7 : 12}
          sort={editing?.isOn ? undefined : sort}
          filters={isFiltering && !editing?.isOn ? filters : undefined}
          picked={type || statement || editing?.isOn || editing?.takes.includes("tick") ? undefined : picked}
          editing={editing}
          totals={adds && totals[0]}
          shade={widget.shade}
          statement={statement}
        />
      )}
      {!data && tools}
    </Card>
  );
}

/** The SQL behind some rows, folded away. */
export function Query({ source }: Pick<GridView, "source">) {
  if (!source?.query) return null;
  return (
    <details class="source">
      <summary>{t({ en: "Query", ko: "쿼리" })}</summary>
      <code>{source.query}</code>
      {source.bound && <code>{`-- ${t({ en: "as it was run", ko: "실행한 형태" })}\n${source.bound}`}</code>}
    </details>
  );
}

/** The rows as they arrive. Marks would jump about while their scale is still unknown, so a chart shows its `last`. */
export function GridDraft({ draft: { title, columns = [], rows = [] }, last = 0 }: DraftProps) {
  return (
    <Card title={title} draft>
      {columns.length > 0 && <Rows title={title} columns={columns} rows={rows.slice(-last)} />}
      <div class="skeleton fill" />
    </Card>
  );
}
