/** The list of threads, and the one that the address names. */

import { useEffect, useRef, useState } from "preact/hooks";
import { type Failure, failureOf, get, request, type ThreadSummary, threadPath } from "./api";
import { textOf } from "./attachments";
import { forget, statesOf } from "./storage";
import { Thread } from "./thread";

const addressed = () => new URLSearchParams(`id=${location.hash.slice(1)}`).get("id") as string;

export function useThreads(report: (failure: Failure) => void, onTurnFailed: (failure: Failure) => void) {
  const [threads, setThreads] = useState<ThreadSummary[]>([]);
  const [thread, setThread] = useState(() => (addressed() ? undefined : new Thread()));
  const [, redraw] = useState({});
  /** A run goes on when its thread is left, and is found here on the way back. */
  const running = useRef(new Map<string, Thread>()).current;

  const fail = (error: unknown) => report(failureOf(error));
  const list = () => get<ThreadSummary[]>("threads").then(setThreads, fail);

  function startNew() {
    if (addressed()) history.pushState(null, "", location.pathname + location.search);
    setThread(new Thread());
  }

  async function follow() {
    const id = addressed();
    if (!id) return setThread((shown) => (shown?.turns.length === 0 ? shown : new Thread()));
    try {
      const opened = running.get(id) ?? (await Thread.open(id));
      if (addressed() === id) setThread(opened);
    } catch (error) {
      fail(error);
      history.replaceState(null, "", location.pathname + location.search);
      setThread(new Thread());
    }
  }

  async function remove(id: string) {
    running.get(id)?.stop();
    try {
      await request("DELETE", threadPath(id));
    } catch (error) {
      return fail(error);
    }
    forget(statesOf(id));
    if (addressed() === id) startNew();
    await list();
  }

  useEffect(() => {
    follow();
    list();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);

  if (thread) {
    thread.onChange = () => redraw({});
    thread.onStart = () => {
      running.set(thread.id, thread);
      const started = { id: thread.id, title: textOf(thread.turns[0].question), updated: new Date().toISOString() };
      setThreads((listed) => (listed.some(({ id }) => id === thread.id) ? listed : [started, ...listed]));
      if (addressed() !== thread.id) history.replaceState(null, "", `#${encodeURIComponent(thread.id)}`);
    };
    thread.onSettled = ({ failure }) => {
      running.delete(thread.id);
      if (failure) onTurnFailed(failure);
      get<ThreadSummary[]>("threads").then(setThreads, () => {}); // the turn shows its own failure
    };
  }
  return { threads, thread, startNew, remove };
}
