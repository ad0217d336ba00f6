import { USUAL } from "../../charts/common";
import { useRehearsal } from "../../charts/rehearsal";
import type { DashboardView, TableView } from "../../generated/views";
import { Card, Icon, useMoved, useWidth } from "../../runtime/card";
import { type Drafted, mount } from "../../runtime/mount";
import { t } from "../../runtime/session";
import { credit } from "../../runtime/status";
import { Filter } from "./Filter";
import { spans } from "./layout";
import { useNarrowing } from "./narrowing";
import { markLabel, Tile } from "./Tile";
import "./dashboard.css";

const WIDE_TABLE = 4;

function View({ widget }: { widget: DashboardView }) {
  const { title, fields, tiles } = widget;
  const narrowing = useNarrowing(widget);
  const { wanted, shown, isBusy } = narrowing;
  const [ref, width] = useWidth();
  const firsts = tiles.map(({ result }) => result.grid as unknown as TableView);
  const results = tiles.map(({ result }, at) => (shown.tiles?.[at]?.is_unchanged === false ? shown.tiles[at] : result));
  const sizes = spans(
    tiles.map(
      ({ is_metrics, result }, at) =>
        is_metrics ||
        result.form === "analysis" ||
        (result.form === "table" && firsts[at].columns.length >= WIDE_TABLE),
    ),
    width,
  );
  const set = [
    ...fields,
    ...tiles.map(({ key, picks_from }, at) => ({ key, table: picks_from ?? "", label: firsts[at].columns[0].label })),
  ].filter(({ key }) => shown.narrowed[key]);
  const picked = tiles.filter(({ key }) => wanted[key]?.values);
  const sources = results.map(({ grid }, at) => ((grid as unknown as TableView | null) ?? firsts[at]).source);
  const isFiltered = set.length > 0;
  useMoved(isFiltered);
  return (
    <Card
      title={title}
      isWaiting={isBusy}
      formats={["xlsx", "csv"]}
      footer={<Footer widget={widget} sources={sources} />}
    >
      {(fields.length > 0 || tiles.some(({ picks_from }) => picks_from)) && (
        <div class="dash-bar">
          {fields.map((field) => (
            <Filter key={field.key} field={field} narrowing={narrowing} />
          ))}
          {picked.map((tile) => {
            const [name, value] = markLabel(tile, wanted[tile.key].values?.[0] ?? null);
            const hint = t({ en: `Clear ${name} ${value}`, ko: `${name} ${value} 해제` });
            return (
              <button
                key={tile.key}
                type="button"
                class="button set"
                aria-label={hint}
                onClick={() => narrowing.choose(tile.key)}
              >
                <span class="of">{name}</span> <span class="is">{value}</span>
                <Icon path="m5 5 6 6m0-6-6 6" />
              </button>
            );
          })}
          {Object.keys(wanted).length > 0 ? (
            <button type="button" class="dash-link unprinted" onClick={narrowing.clear}>
              {t({ en: "Clear filters", ko: "필터 지우기" })}
            </button>
          ) : (
            tiles.some(({ picks_from }) => picks_from) && (
              <span class="dash-note hint unprinted">
                {t({ en: "Click a bar, slice or row to filter by it", ko: "막대, 조각, 행을 누르면 필터가 됩니다" })}
              </span>
            )
          )}
        </div>
      )}
      <div ref={ref} class="dash-grid">
        {tiles.map((tile, at) => (
          <Tile
            key={tile.key}
            at={at}
            tile={tile}
            result={results[at]}
            span={sizes[at]}
            missed={set.flatMap(({ table, label }) => (tile.reach.includes(table) ? [] : label))}
            narrowing={narrowing}
          />
        ))}
      </div>
    </Card>
  );
}

function Footer({ widget, sources }: { widget: DashboardView; sources: TableView["source"][] }) {
  const origin = [...new Set(sources.flatMap((source) => source?.origin?.split(", ") ?? []))].join(", ");
  const [oldest] = sources.flatMap((source) => source?.as_of ?? []).sort();
  return (
    <>
      <span>{credit({ origin, as_of: oldest })}</span>
      <details class="dash-queries">
        <summary>{t({ en: "Queries", ko: "쿼리" })}</summary>
        {widget.tiles.map(({ key, title, query }) => (
          <p key={key}>
            {title}
            <code>{query}</code>
          </p>
        ))}
      </details>
    </>
  );
}

function Draft({
  draft: { title, tiles = [] },
}: {
  draft: Drafted<{ tiles: { title: string; is_metrics: boolean }[] }>;
}) {
  useRehearsal(USUAL);
  const [ref, width] = useWidth();
  const sizes = spans(
    tiles.map(({ is_metrics }) => is_metrics),
    width,
  );
  return (
    <Card title={title} draft>
      <div ref={ref} class="dash-grid">
        {tiles.map((tile, at) => (
          <div key={at} class="dash-tile" style={{ gridColumn: `span ${sizes[at]}` }}>
            <header>{tile.title && <h2>{tile.title}</h2>}</header>
            <div class="skeleton" style={{ height: `${tile.is_metrics ? 110 : 260}px` }} />
          </div>
        ))}
      </div>
      {tiles.length === 0 && <div class="skeleton fill" />}
    </Card>
  );
}

mount(View, Draft);
