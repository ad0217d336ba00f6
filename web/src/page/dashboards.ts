/** What the page asks the server on a dashboard's behalf. It names the widget itself, so a frame reaches no other. */

import type { Json } from "../bridge";
import { failureOf, request, threadPath } from "./api";
import { explain } from "./failures";
import type { Thread } from "./thread";

const RETRY_MS = 300;

/** A dashboard is stored when its turn ends, and may be touched before that. */
async function post(thread: Thread, route: string, body: Json): Promise<Response> {
  const wasRunning = thread.running;
  const send = () => request("POST", `${threadPath(thread.id)}/${route}`, body);
  return send().catch(async (error) => {
    if (!wasRunning) throw error;
    while (thread.running) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    return send();
  });
}

export const filtered = (thread: Thread, widget: string, asked: Json): Promise<Json> =>
  post(thread, "dashboard", { ...asked, widget })
    .then((response) => response.json())
    .catch((error) => ({ message: failureOf(error).message || explain(failureOf(error)) }));

export const exported = (thread: Thread, widget: string, format: string, state: Json) =>
  post(thread, "dashboard/export", { widget, format, state });
