/** What the server's routes give. */

import type { Message } from "@ag-ui/client";
import type { Json } from "../bridge";

export type Failure = { code: string; message: string };
export type Starter = { title: string; prompt: string; language?: "en" | "ko" };
export type ThreadSummary = { id: string; title: string; updated: string; local?: boolean };
export type Approval = {
  id: string;
  status: "asked" | "lapsed" | "declined" | "approved" | "sent" | "running" | "done" | "failed";
  result?: string;
};
export type StoredThread = {
  title: string;
  messages: Message[];
  running: boolean;
  state?: Json;
  error: Failure | null;
  /** Each of these is by the id of a message, a widget or a call. */
  errors: Record<string, Failure>;
  versions: Record<string, { all: string[]; current: string }>;
  controls: Record<string, Json>;
  approvals: Record<string, Approval>;
};
export type Config = {
  name: string;
  starters: Starter[] | null;
  theme: { tokens?: Record<string, string>; logo?: string | null } | null;
  model: {
    name: string;
    state: "ready" | "loading" | "failed";
    progress?: number;
    detail?: string;
    offer?: true;
    chosen?: true;
  };
  /** Set only after the page's own sign-in. */
  user: string | null;
  identity: string;
  visitorKeys: boolean;
  mapTiles: boolean;
};

/** Shaped like the HTTP errors of @ag-ui/client, so that `failureOf` reads both. */
type Refusal = { status?: number; payload?: Partial<Failure> };

export const CONNECTION_LOST: Failure = { code: "CONNECTION_LOST", message: "" };

export function failureOf(error: unknown): Failure {
  const { status, payload } = error as Refusal;
  return status ? { code: payload?.code ?? `HTTP_${status}`, message: payload?.message ?? "" } : CONNECTION_LOST;
}

/** The server was not reached, as opposed to having refused. */
export const isOutage = ({ code }: Failure) => /^(CONNECTION_LOST|HTTP_50[234])$/.test(code);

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
