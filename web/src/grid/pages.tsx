/** A table that holds only its first rows is sorted, searched and read on by the server, a page at a time. */
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { askBehind, canAskBehind } from "../runtime/actions";
import { Icon } from "../runtime/card";
import { type Cell, format } from "../runtime/format";
import { t } from "../runtime/session";
import type { Arrangement } from "./arrange";
import { rowCount } from "./cells";
import type { GridView } from "./editing";

/** Typing rests this long before the server is asked. */
const REST_MS = 200;

type Page = Pick<GridView, "columns" | "rows" | "source"> & { found: number; is_newer: boolean };
/** What came of one request. Its `starts` has the first row of each page up to its own. */
type Outcome = { request: { starts: number[] }; page?: Page; failure?: string };

export type Pages = ReturnType<typeof usePages>;

export function usePages(widget: GridView, arrangement: Arrangement) {
  const { sort, search, filters = {} } = arrangement;
  const isOffered = Boolean(widget.has_pages && widget.source?.cut) && canAskBehind();
  const isNarrowed = Boolean(search?.trim()) || Object.values(filters).some((text) => text.trim());
  const [isOpen, setOpen] = useState(false);
  const subject = useMemo(() => ({}), [widget.rows, sort, search, JSON.stringify(filters)]);
  const [turned, setTurned] = useState({ subject, starts: [0] });
  const isOn = isOffered && (isOpen || isNarrowed || Boolean(sort));
  const request = useMemo(() => (turned.subject === subject ? turned : { subject, starts: [0] }), [subject, turned]);
  const [outcome, setOutcome] = useState<Outcome>();
  const line = useRef<{ last?: Promise<void>; search?: string }>({}).current;

  useEffect(() => {
    if (!isOn) return setOutcome(undefined);
    let isWanted = true;
    const ask = async () => {
      if (!isWanted) return;
      const reply = await askBehind({ ...arrangement, start: request.starts.at(-1) });
      if (!isWanted) return;
      setOutcome(reply.rows ? { request, page: reply as Page } : { request, failure: String(reply.message) });
    };
    const typed = JSON.stringify([search, filters]);
    // One at a time, so that a slow query is not run again for each letter.
    const timer = setTimeout(
      () => (line.last = (line.last ?? Promise.resolve()).then(ask)),
      typed === (line.search ?? typed) ? 0 : REST_MS,
    );
    line.search = typed;
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [isOn, request]);

  const { page, failure, request: answered } = (isOn && outcome) || {};
  return {
    page,
    failure,
    starts: answered?.starts ?? [0],
    isOffered,
    isNarrowed,
    /** The rows on show are the server's, or stand in until those come. */
    isOn: isOn && !failure,
    isWaiting: isOn && answered !== request,
    open: () => setOpen(true),
    turnTo: (next: number[]) => setTurned({ subject, starts: next }),
  };
}

/** A pick is kept by its cells, since its row may be on another page or at another place. */
export function usePicksByCells(rows: Cell[][]) {
  const [chosen, setChosen] = useState<Cell[][]>([]);
  const keys = useMemo(() => rows.map((row) => JSON.stringify(row)), [rows]);
  const known = new Set(chosen.map((row) => JSON.stringify(row)));
  const here = [...keys.keys()].filter((at) => known.has(keys[at]));
  const set = (places: number[]) =>
    setChosen([...chosen.filter((row) => !keys.includes(JSON.stringify(row))), ...places.map((at) => rows[at])]);
  return { chosen, picked: [here, set] as [number[], typeof set] };
}

export function rangeOf({ rows, found }: Page, { starts, isNarrowed }: Pages): string {
  const start = starts.at(-1) ?? 0;
  const all = isNarrowed ? t({ en: `${format(found)} found`, ko: `${format(found)}행 찾음` }) : rowCount(found);
  const range = `${format(start + 1)}–${format(start + rows.length)}`;
  return rows.length === found ? all : t({ en: `${range} of ${all}`, ko: `${all} 중 ${range}` });
}

export function Pager({ pages }: { pages: Pages }) {
  const { page, starts, turnTo } = pages;
  if (!pages.isOffered) return null;
  if (pages.failure || !pages.isOn)
    return (
      <button type="button" class="button" onClick={pages.failure ? () => turnTo(starts) : pages.open}>
        {pages.failure ? t({ en: "Try again", ko: "다시 시도" }) : t({ en: "All rows", ko: "전체 보기" })}
      </button>
    );
  if (!page || page.rows.length === page.found) return null;
  const end = (starts.at(-1) ?? 0) + page.rows.length;
  const button = (label: string, path: string, next: number[], isThere: boolean) => (
    <button
      type="button"
      class="button icon"
      aria-label={label}
      title={label}
      disabled={!isThere}
      onClick={() => pages.isWaiting || turnTo(next)}
    >
      <Icon path={path} />
    </button>
  );
  return (
    <div class="tools">
      {button(t({ en: "Previous page", ko: "이전 페이지" }), "m10 4-4 4 4 4", starts.slice(0, -1), starts.length > 1)}
      {button(t({ en: "Next page", ko: "다음 페이지" }), "m6 4 4 4-4 4", [...starts, end], end < page.found)}
    </div>
  );
}
