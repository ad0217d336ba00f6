/** The side of printing that holds the frames: the chat page, or a saved answer. */
import type { ComponentChildren, RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { FromFrame, PaperTable } from "../bridge";
import { t } from "../page/text";
import { hearBrowser, type Job, prepare, SHEET, setJob, useJob } from "./printing";
import { Tables } from "./Tables";
import "./paper.css";

const POLL_MS = 100;
/** A widget that is shrunk further cannot be read, so it goes on over the page. */
const MIN_SCALE = 0.5;

/** One widget's part in printing. Its frame is to be told `isWanted`, and what the frame says goes to `hear`. */
export function usePaper() {
  const box = useRef<HTMLDivElement>(null);
  const job = useJob();
  const [tables, setTables] = useState<PaperTable[]>([]);
  const [settled, setSettled] = useState<Job>();
  const isIncluded = Boolean(job && (!job.only || job.only.contains(box.current)));
  const isWanted = isIncluded && Boolean(job?.isPrepared);
  function hear(message: Extract<FromFrame, { type: "tables" }>) {
    setTables(message.tables);
    if (message.isForPaper) setSettled(job);
  }
  return { box, tables: isIncluded ? tables : [], isIncluded, isWanted, isWaiting: isWanted && settled !== job, hear };
}

type Props = {
  paper: ReturnType<typeof usePaper>;
  form: string;
  height: number;
  isHidden?: boolean;
  children: ComponentChildren;
};

/** A frame cannot lay itself out again while it is printed. So it keeps its size, and is scaled to fit the sheet. */
export function Printable({ paper, form, height, isHidden, children }: Props) {
  const { box, tables, isIncluded, isWanted, isWaiting } = paper;
  const width = isIncluded && !isWanted ? widthOf(box) : SHEET.width;
  const scale = Math.min(1, SHEET.width / width, Math.max(MIN_SCALE, SHEET.height / height));
  // A frame that was not prepared still has a table's first rows, and the whole of that table follows.
  const isReplaced = !isWanted && tables.length > 0 && form === "table";
  return (
    <>
      <div
        ref={box}
        class={`${isHidden ? "expected" : "widget"}${isWanted ? " prepared" : ""}${isWaiting ? " waiting" : ""}${isReplaced ? " unprinted" : ""}`}
        style={{ "--height": `${height}px`, "--width": `${width}px`, "--scale": scale }}
      >
        {children || (isIncluded && <p class="unloaded">{t.notPrinted}</p>)}
      </div>
      <Tables tables={tables} />
    </>
  );
}

const widthOf = (box: RefObject<HTMLElement | null>) => box.current?.offsetWidth || SHEET.width;

/** Covers the document while its frames are prepared, and then opens the browser's dialog. */
export function Printer() {
  const job = useJob();
  useEffect(hearBrowser, []);
  useEffect(() => {
    const press = (event: KeyboardEvent) => {
      if (event.code !== "KeyP" || !(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey) return;
      event.preventDefault();
      prepare();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
  return job?.isPrepared ? <Cover job={job} /> : null;
}

function Cover({ job: { only } }: { job: Job }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [waiting, setWaiting] = useState<number>();
  useLayoutEffect(() => {
    const cover = dialog.current;
    const others = [...(only?.parentElement?.children ?? [])].filter((other) => other !== only);
    for (const other of others) other.toggleAttribute("data-unprinted", true);
    cover?.showModal();
    const timer = setInterval(() => setWaiting(document.querySelectorAll(".widget.waiting").length), POLL_MS);
    return () => {
      clearInterval(timer);
      cover?.close();
      for (const other of others) other.removeAttribute("data-unprinted");
    };
  }, []);
  // A browser may say that it has printed while it is still drawing the frames. So they stay until the person is back.
  const [isPrinted, setPrinted] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    addEventListener("afterprint", () => setPrinted(true), listening);
    if (isPrinted) addEventListener("pointermove", ({ pointerType }) => pointerType === "mouse" && setJob(), listening);
    return () => listening.abort();
  }, [isPrinted]);
  useEffect(() => {
    if (waiting === 0) document.fonts.ready.then(() => dialog.current?.open && print());
  }, [waiting === 0]);
  return (
    <dialog ref={dialog} class="paper-cover" aria-label={t.print} onCancel={() => setJob()}>
      <p role="status">{waiting === 0 ? t.readyToPrint : t.preparingToPrint(waiting)}</p>
      <button type="button" onClick={() => setJob()}>
        {t.dismiss}
      </button>
      <button type="button" onClick={() => print()}>
        {t.print}
      </button>
    </dialog>
  );
}
