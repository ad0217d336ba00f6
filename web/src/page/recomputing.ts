/** What the page asks the server about an answer's widgets. It names them itself, so a frame reaches no other. */

import type { Json } from "../bridge";
import { failureOf, threadPath } from "./api";
import { explain } from "./failures";
import type { Thread } from "./thread";

const RETRY_MS = 100;

/** An answer is stored when its turn ends, and may be touched before that. */
export async function ofStored(thread: Thread, method: string, route: string, body?: Json): Promise<Response> {
  const wasRunning = thread.running;
  const send = () => thread.server.request(method, `${threadPath(thread.id)}/${route}`, body);
  return send().catch(async (error) => {
    if (!wasRunning) throw error;
    while (thread.running) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    return send();
  });
}

export const reasonOf = (error: unknown) => failureOf(error).message || explain(failureOf(error));

export const recompute = (thread: Thread, body: Json): Promise<Json> =>
  ofStored(thread, "POST", "recompute", body)
    .then((response) => response.json())
    .catch((error) => ({ message: reasonOf(error) }));
