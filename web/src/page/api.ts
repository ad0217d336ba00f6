/** The server's routes. Every address is relative, so the page works under a path prefix. */

import type { Message } from "@ag-ui/client";
import { t } from "./text";

export type Failure = { code: string; message: string };
export type Starter = { title: string; prompt: string };
export type ThreadSummary = { id: string; title: string; updated: string };
export type StoredThread = { id: string; title: string; messages: Message[]; error?: Failure | null };
export type Config = {
  name: string;
  starters: Starter[] | null;
  theme: { tokens?: Record<string, string>; logo?: string | null } | null;
  model: { name: string; state: "ready" | "loading" | "failed"; progress?: number; detail?: string };
  /** Set only after the page's own sign-in. */
  user: string | null;
  visitorKeys: boolean;
  mapTiles: boolean;
};

/** Shaped like the HTTP errors of @ag-ui/client, so that `failureOf` reads both. */
type Refusal = { status?: number; payload?: Partial<Failure> };

/** A proxy's refusals come with no sentence, and the server's for a missing sign-in speaks to programs. */
const OWN_WORDS: Record<string, string | undefined> = {
  SIGN_IN_REQUIRED: t.sessionEnded,
  HTTP_413: t.tooLargeForProxy,
  HTTP_502: t.unreachable,
  HTTP_503: t.unreachable,
  HTTP_504: t.unreachable,
};

export function failureOf(error: unknown): Failure {
  const { status, payload } = error as Refusal;
  if (!status) return { code: "CONNECTION_LOST", message: t.connectionLost };
  const code = payload?.code ?? `HTTP_${status}`;
  return { code, message: OWN_WORDS[code] ?? payload?.message ?? t.refused(status) };
}

export async function request(method: string, path: string, body?: unknown): Promise<Response> {
  const json =
    body === undefined ? {} : { headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, { method, ...json });
  if (response.ok) return response;
  throw Object.assign(new Error(path), { status: response.status, payload: await response.json().catch(() => ({})) });
}

export async function get<T>(path: string): Promise<T> {
  return (await request("GET", path)).json();
}

export const threadPath = (id: string) => `threads/${encodeURIComponent(id)}`;

export function save(name: string, blob: Blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Saves a response under the name that the server gave it. */
export async function download(response: Response) {
  const header = response.headers.get("content-disposition") ?? "";
  const encoded = /filename\*=utf-8''([^;]+)/i.exec(header)?.[1];
  const name = encoded ? decodeURIComponent(encoded) : /filename="?([^";]+)/i.exec(header)?.[1];
  save(name ?? "download", await response.blob());
}

/** A visitor's own keys, by header name. They live in this variable and nowhere else. */
export const visitorKeys: Record<string, string> = {};
