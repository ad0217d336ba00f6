/**
 * Printing, for a document whose widgets are in frames. Frames answer only after a wait, which a browser's own Print
 * command does not allow. So our button and Ctrl+P prepare the frames first, and that command gets them as they are.
 */
import { useLayoutEffect, useState } from "preact/hooks";

/** `only` is the element to print, if it is not the whole document. */
export type Job = { isPrepared: boolean; only?: Element };

/** What fits between the margins of both A4 and Letter, in pixels. */
export const SHEET = { width: 700, height: 950 };

let job: Job | undefined;
const listeners = new Set<(job?: Job) => void>();

export function setJob(next?: Job) {
  job = next;
  for (const listener of listeners) listener(job);
}

export const prepare = (only?: Element) => job || setJob({ isPrepared: true, only });

export function useJob() {
  const [current, set] = useState(job);
  useLayoutEffect(() => {
    listeners.add(set);
    return () => void listeners.delete(set);
  }, []);
  return current;
}

/** Hears the browser's own Print command. Returns the function that stops listening. */
export function hearBrowser() {
  const listening = new AbortController();
  addEventListener("beforeprint", () => job || setJob({ isPrepared: false }), listening);
  addEventListener("afterprint", () => job?.isPrepared || setJob(), listening);
  return () => listening.abort();
}
