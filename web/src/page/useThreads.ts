/** The list of threads, and the thread or the link that the address names. */

import { useEffect, useRef, useState } from "preact/hooks";
import { type Failure, failureOf, get, isOutage, request, type ThreadSummary, threadPath } from "./api";
import { textOf } from "./attachments";
import { addressedLink, Copy } from "./link";
import { forget, recallLists, unsent } from "./storage";
import { hearTabs, tellTabs } from "./tabs";
import { questionsOf, Thread, type Unsent } from "./thread";
import { controlsOf, UnsavedControls } from "./unsaved";

const PAGE = 100;
const TYPING_MS = 200;

const addressed = () => new URLSearchParams(`id=${location.hash.slice(1)}`).get("id") as string;
const unique = (threads: ThreadSummary[]) => [...new Map(threads.map((thread) => [thread.id, thread])).values()];

function withoutLink(hash: string) {
  const address = Object.assign(new URL(location.href), { hash });
  address.searchParams.delete("link");
  return address;
}

/** The threads that match the search, a page at a time. Those whose questions are all unsent come first. */
function useList(fail: (error: unknown) => void) {
  const [threads, setThreads] = useState<ThreadSummary[]>([]);
  const [hasMore, setHasMore] = useState(false);
  const [search, setSearch] = useState("");
  const latest = useRef({ search, request: 0 }).current;
  latest.search = search;

  async function read(offset = 0) {
    const number = ++latest.request;
    const query = new URLSearchParams({ limit: `${PAGE}`, offset: `${offset}`, search: latest.search });
    const page = await get<ThreadSummary[]>(`threads?${query}`);
    const kept = offset || latest.search ? [] : await recallLists<Unsent>(questionsOf());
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
  const fail = (error: unknown) => report(failureOf(error));
  const list = useList(fail);
  const [thread, setThread] = useState(() => (addressed() || addressedLink() ? undefined : new Thread()));
  /** Why the link that the address names is not shown. */
  const [refusal, setRefusal] = useState<Failure>();
  const [, redraw] = useState({});
  /** A run goes on when its thread is left, and is found here on the way back. */
  const running = useRef(new Map<string, Thread>()).current;

  function startNew() {
    if (addressed() || addressedLink()) history.pushState(null, "", withoutLink(""));
    setRefusal(undefined);
    setThread(new Thread());
  }

  async function followLink(id: string) {
    try {
      const copy = await Copy.open(id);
      if (addressedLink() === id) setThread(copy);
    } catch (error) {
      if (addressedLink() !== id) return;
      setThread(undefined);
      setRefusal(failureOf(error));
    }
  }

  function open(id: string) {
    location.hash = encodeURIComponent(id);
    list.reread();
  }

  async function follow() {
    const [id, link] = [addressed(), addressedLink()];
    setRefusal(undefined);
    if (link) return followLink(link);
    history.replaceState(null, "", withoutLink(location.hash));
    if (!id) return setThread((shown) => (shown?.turns.length === 0 ? shown : new Thread()));
    try {
      const opened = running.get(id) ?? (await Thread.open(id));
      if (addressed() === id) setThread(opened);
    } catch (error) {
      fail(error);
      history.replaceState(null, "", withoutLink(""));
      setThread(new Thread());
    }
  }

  async function remove(id: string) {
    running.get(id)?.stop();
    try {
      await request("DELETE", threadPath(id));
    } catch (error) {
      if (failureOf(error).code !== "NOT_FOUND") return fail(error);
    }
    await Promise.all([forget(questionsOf(id)), forget(unsent(`draft/${id}/`)), forget(controlsOf(id))]);
    if (addressed() === id) startNew();
    list.setThreads((listed) => listed.filter((other) => other.id !== id));
    tellTabs({ type: "thread", id });
  }

  async function rename(id: string, title: string) {
    try {
      await request("PATCH", threadPath(id), { title });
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
    addEventListener("popstate", follow, leaving);
    for (const event of ["pagehide", "online"]) addEventListener(event, UnsavedControls.saveAll, leaving);
    return () => leaving.abort();
  }, []);

  function leaveIfDeleted(error: unknown) {
    const wasStored = thread?.turns.some((turn) => !turn.unsent);
    if (failureOf(error).code !== "NOT_FOUND" || !wasStored || addressed() !== thread?.id) return;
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
      if (!addressed() && thread.turns.length === 1)
        history.replaceState(null, "", `#${encodeURIComponent(thread.id)}`);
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
