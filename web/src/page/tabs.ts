/** What this page's other tabs must hear of at once. */

import { scope } from "./address";

type News = { type: "session" } | { type: "signed out" } | { type: "thread"; id: string };

const channel = new BroadcastChannel(scope());

export const tellTabs = (news: News) => channel.postMessage(news);

/** Returns the function that stops listening. A tab that comes back into view hears `undefined`: anything may be new. */
export function hearTabs(receive: (news?: News) => void) {
  const listening = new AbortController();
  channel.addEventListener("message", ({ data }) => receive(data), listening);
  document.addEventListener("visibilitychange", () => document.hidden || receive(), listening);
  return () => listening.abort();
}
