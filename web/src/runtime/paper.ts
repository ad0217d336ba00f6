/** A widget's own side of printing: it hands its host the tables that scroll, and sheds its buttons when asked. */
import { useLayoutEffect } from "preact/hooks";
import type { PaperTable } from "../bridge";
import { current } from "./actions";

/** A larger table is written out only when it is about to be printed. */
const READY_CELLS = 20_000;
const REST_MS = 400;
/** How long a widget's height must stand still before it counts as drawn, and how often that is tried. */
const STILL_MS = 200;
const TRIES = 15;

export type Scrolling = { cells: number; write(): PaperTable };

const scrolling = new Map<object, Scrolling>();
const root = document.documentElement;
let resting: number | undefined;
let screen: { scheme?: string } | undefined;

export const isOnPaper = () => "paper" in root.dataset;
export const tablesOf = (mostCells = Number.POSITIVE_INFINITY) =>
  [...scrolling.values()].filter(({ cells }) => cells <= mostCells).map(({ write }) => write());

function tellSoon() {
  clearTimeout(resting);
  resting = setTimeout(() => isOnPaper() || current.host.tables?.(tablesOf(READY_CELLS), false), REST_MS);
}

/** `table` is undefined while all of it is in view. */
export function useScrolling(key: object, table?: Scrolling) {
  useLayoutEffect(() => {
    if (!table) return;
    scrolling.set(key, table);
    tellSoon();
    return () => {
      scrolling.delete(key);
      tellSoon();
    };
  }, [table]);
}

/** The style sheet is light on paper by itself, but a canvas is drawn again only when the scheme is set. */
function setLight(isOn: boolean) {
  if (isOn) {
    screen ??= { scheme: root.dataset.scheme };
    root.dataset.scheme = "light";
  } else if (screen) {
    if (screen.scheme) root.dataset.scheme = screen.scheme;
    else delete root.dataset.scheme;
    screen = undefined;
  }
}
addEventListener("beforeprint", () => setLight(true));
addEventListener("afterprint", () => setLight(isOnPaper()));

export function setPaper(isOn: boolean) {
  root.toggleAttribute("data-paper", isOn);
  setLight(isOn);
}

export async function tellWhenDrawn() {
  for (let [tried, height] = [0, -1]; tried < TRIES; tried++) {
    const before = height;
    await new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), before < 0 ? 0 : STILL_MS));
    height = document.body.offsetHeight;
    if (height === before && !document.querySelector("[aria-busy=true]")) break;
  }
  if (isOnPaper()) current.host.tables?.(tablesOf(), true);
}
