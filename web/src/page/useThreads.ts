/** The list of threads, and the thread or the link that the address names. */

import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { type Failure, failureOf, isOutage, type ThreadSummary, threadPath } from "./api";
import { textOf } from "./attachments";
import { Copy } from "./link";
import { forget, recallLists } from "./storage";
import { Surroundings } from "./surroundings";
import { hearTabs, tellTabs } from "./tabs";
import { questionsOf, Thread, type Unsent } from "./thread";
import { controlsOf } from "./unsaved";

const PAGE = 100;
const TYPING_MS = 200;

const unique = (threads: ThreadSummary[]) => [...new Map(threads.map((thread) => [thread.id, thread])).values()];

/** The threads that match the search, a page at a time. Those whose questions are all unsent come first. */
function useList(fail: (error: unknown) => void) {
  const { server } = useContext(Surroundings);
  const [threads, setThreads] = useState<ThreadSummary[]>([]);
  const [hasMore, setHasMore] = useState(false);
  const [search, setSearch] = useState("");
  const latest = useRef({ search, request: 0 }).current;
  latest.search = search;

  async function read(offset = 0) {
    const number = ++latest.request;
    const query = new URLSearchParams({ limit: `${PAGE}`, offset: `${offset}`, search: latest.search });
    const page = await server.get<ThreadSummary[]>(`threads?${query}`);
    const kept = offset || latest.search ? [] : await recallLists<Unsent>(questionsOf(server));
    if (number !== latest.request) return;
    const local = kept
      .filter(({ threadId }) => !page.some(({ id }) => id === threadId))
      .map(({ threadId, question, updated }) => ({ id: threadId, title: textOf(question), updated, local: true }));
    setThreads((listed) => unique([...(offset ? listed : local), ...page]));
    setHasMore(page.length === PAGE);
  }

  useEffect(() => {
    const timer = setTimeout(() => read().catch(fail), search ? TYPING_MS : 0);
    return () => clearTimeout(timer);
  }, [search]);

  const more = hasMore ? () => read(threads.filter(({ local }) => !local).length).catch(fail) : undefined;
  return { threads, setThreads, search, setSearch, more, reread: () => read().catch(() => {}) };
}

export function useThreads(report: (failure: Failure) => void, onTurnFailed: (failure: Failure) => void) {
  const { server, place } = useContext(Surroundings);
  const { running } = server;
  const fail = (error: unknown) => report(failureOf(error));
  const list = useList(fail);
  const [thread, setThread] = useState(() => (place.thread() || place.link() ? undefined : new Thread(server)));
  /** Why the link that the address names is not shown. */
  const [refusal, setRefusal] = useState<Failure>();
  const [, redraw] = useState({});

  function startNew() {
    if (place.thread() || place.link()) place.note("", true);
    setRefusal(undefined);
    setThread(new Thread(server));
  }

  async function followLink(id: string) {
    try {
      const copy = await Copy.open(server, id);
      if (place.link() === id) setThread(copy);
    } catch (error) {
      if (place.link() !== id) return;
      setThread(undefined);
      setRefusal(failureOf(error));
    }
  }

  function open(id: string) {
    if (id !== place.thread()) place.note(id, true);
    follow();
    list.reread();
  }

  async function follow() {
    const [id, link] = [place.thread(), place.link()];
    setRefusal(undefined);
    if (link) return followLink(link);
    place.note(id);
    if (!id) return setThread((shown) => (shown?.turns.length === 0 && !shown.isNamed ? shown : new Thread(server)));
    try {
      const opened = running.get(id) ?? (await Thread.open(server, id));
      if (place.thread() === id) setThread(opened);
    } catch (error) {
      if (place.thread() !== id || server.hasLeft) return;
      // A host may name a thread that has not begun, such as one for each of its orders.
      if (place.element && failureOf(error).code === "NOT_FOUND")
        return setThread(Object.assign(new Thread(server, id), { isNamed: true }));
      fail(error);
      if (place.element) setRefusal(failureOf(error));
      else place.note("");
      setThread(place.element ? undefined : new Thread(server));
    }
  }

  async function remove(id: string) {
    running.get(id)?.stop();
    try {
      await server.request("DELETE", threadPath(id));
    } catch (error) {
      if (failureOf(error).code !== "NOT_FOUND") return fail(error);
    }
    await Promise.all([
      forget(questionsOf(server, id)),
      forget(server.unsent(`draft/${id}/`)),
      forget(controlsOf(server, id)),
    ]);
    if (place.thread() === id) startNew();
    list.setThreads((listed) => listed.filter((other) => other.id !== id));
    tellTabs({ type: "thread", id });
  }

  async function rename(id: string, title: string) {
    try {
      await server.request("PATCH", threadPath(id), { title });
    } catch (error) {
      return fail(error);
    }
    list.setThreads((listed) => listed.map((other) => (other.id === id ? { ...other, title } : other)));
    if (thread?.id === id) thread.title = title;
    tellTabs({ type: "thread", id });
  }

  useEffect(() => {
    follow();
    const leaving = new AbortController();
    leaving.signal.addEventListener("abort", place.listen(follow));
    for (const event of ["pagehide", "online"]) addEventListener(event, server.saveControls, leaving);
    return () => leaving.abort();
  }, []);

  function leaveIfDeleted(error: unknown) {
    const wasStored = thread?.turns.some((turn) => !turn.unsent);
    if (failureOf(error).code !== "NOT_FOUND" || !wasStored || place.thread() !== thread?.id) return;
    fail(error);
    startNew();
    list.reread();
  }

  useEffect(() => {
    return hearTabs((news) => {
      if (news && news.type !== "thread") return;
      if (news) list.reread();
      if (thread?.turns.length && (!news || news.id === thread.id)) thread.refresh().catch(leaveIfDeleted);
    });
  }, [thread]);

  if (thread) {
    thread.unsaved.onFailure = (failure) => isOutage(failure) || report(failure);
    thread.onRetryFailed = (failure) => failure.code === "CANCELLED" || report(failure);
    thread.onChange = () => redraw({});
    thread.onStart = () => {
      running.set(thread.id, thread);
      thread.title ||= textOf(thread.turns[0].question);
      const started = { id: thread.id, title: thread.title, updated: new Date().toISOString(), local: true };
      list.setThreads((listed) => (listed.some(({ id }) => id === thread.id) ? listed : [started, ...listed]));
      if (!place.thread() && thread.turns.length === 1) place.note(thread.id);
    };
    thread.onSettled = (failure) => {
      running.delete(thread.id);
      if (failure) onTurnFailed(failure);
      list.reread();
    };
  }
  return { list, thread, refusal, open, startNew, remove, rename };
}

export type List = ReturnType<typeof useList>;
