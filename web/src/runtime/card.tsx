/** The frame around every widget: its title, its buttons and the menu that saves it. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { current, download } from "./actions";
import { standalone } from "./copy";
import type { ExportFormat } from "./host";
import { session, t } from "./session";
import { Definitions, Edited, Failure, Offline, Sentences } from "./status";

/** An entry of the save menu. */
export type Save = { label: string; run(): void };

interface Props {
  title: string;
  draft?: boolean;
  /** Its results are those of earlier values. */
  isWaiting?: boolean;
  /** Buttons beside the title. */
  actions?: ComponentChildren;
  /** What the server can save it as, besides HTML and Markdown. */
  formats?: ExportFormat[];
  /** What the view can save by itself. */
  saves?: Save[];
  footer?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, draft, isWaiting, actions, formats = [], saves = [], footer, children }: Props) {
  const names = {
    html: t({ en: "Web page (.html)", ko: "웹 페이지 (.html)" }),
    xlsx: t({ en: "Excel (.xlsx)", ko: "엑셀 (.xlsx)" }),
    csv: "CSV (.csv)",
    md: t({ en: "Markdown (.md)", ko: "마크다운 (.md)" }),
  };
  const served: ExportFormat[] = current.host.export ? ["html", ...formats, "md"] : [];
  const entries = [...served.map((one) => ({ label: names[one], run: () => current.host.export?.(one) })), ...saves];
  // A host of our own takes pictures and CSV from a frame, and no HTML.
  if (current.host.name !== "page" && current.host.download) {
    entries.unshift({ label: names.html, run: () => download(title, "html", standalone(title)) });
  }
  const lines = t({ en: "Show its lines", ko: "원문 보기" });
  return (
    <article class={draft ? "card draft" : "card"} aria-busy={draft || isWaiting || session.patch?.isWaiting}>
      <header>
        {title ? <h1>{title}</h1> : <span class={draft ? "skeleton heading" : "heading"} />}
        {draft ? <span class="badge">{t({ en: "Draft", ko: "작성 중" })}</span> : actions}
        {!draft && current.host.lines && (
          <button type="button" class="button icon" aria-label={lines} title={lines} onClick={current.host.lines}>
            <Icon path="m5.5 4.5-3.5 3.5 3.5 3.5m5-7 3.5 3.5-3.5 3.5" />
          </button>
        )}
        {!draft && entries.length > 0 && <SaveMenu entries={entries} />}
      </header>
      <Edited />
      <Failure />
      {children}
      {session.following && <Sentences {...session.following} />}
      <Offline />
      <Definitions />
      {footer && <footer>{footer}</footer>}
    </article>
  );
}

function SaveMenu({ entries }: { entries: Save[] }) {
  const label = t({ en: "Save", ko: "저장" });
  const menu = useRef<HTMLDivElement>(null);
  return (
    <>
      <button type="button" class="button icon" popovertarget="saves" aria-label={label} title={label}>
        <Icon path="M8 2v8m-3-3 3 3 3-3M3 13h10" />
      </button>
      <div id="saves" class="menu" popover="auto" ref={menu}>
        {entries.map((entry) => (
          <button
            type="button"
            key={entry.label}
            onClick={() => {
              menu.current?.hidePopover();
              entry.run();
            }}
          >
            {entry.label}
          </button>
        ))}
      </div>
    </>
  );
}

/** A line drawing on a 16 by 16 grid. */
export function Icon({ path }: { path: string }) {
  return (
    <svg class="glyph" viewBox="0 0 16 16" aria-hidden="true">
      <path d={path} />
    </svg>
  );
}

/** Marks the document while a control is away from its first value. A `:has` there would restyle it at each change. */
export function useMoved(isMoved: boolean) {
  useLayoutEffect(() => void document.body.toggleAttribute("data-moved", isMoved), [isMoved]);
}

/** A ref for an element, and its width, which is known before the first paint. */
export function useWidth<E extends HTMLElement = HTMLDivElement>() {
  const ref = useRef<E>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const measure = () => setWidth(ref.current?.clientWidth ?? 0);
    const observer = new ResizeObserver(measure);
    if (ref.current) observer.observe(ref.current);
    measure();
    addEventListener("beforeprint", measure); // a frame that is out of view observes nothing
    return () => {
      observer.disconnect();
      removeEventListener("beforeprint", measure);
    };
  }, []);
  return [ref, width] as const;
}
