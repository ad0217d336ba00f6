import { createContext } from "preact";
import type { Config } from "./api";
import type { Server } from "./server";
import type { Thread } from "./thread";

export type Scheme = "light" | "dark";
export type Look = { scheme: Scheme; tokens?: Record<string, string> };

/** Where the chat stands: in our own page, whose address names the thread, or in an element of someone else's. */
export interface Place {
  /** The custom element. Our own page has none. */
  element?: HTMLElement;
  /** What holds the theme's tokens. */
  root: HTMLElement;
  thread(): string;
  link(): string | null;
  /** Records which thread is open. `isStep` says that Back should undo it. */
  note(thread: string, isStep?: boolean): void;
  /** Hears when someone else names another thread. Returns the function that stops listening. */
  listen(follow: () => void): () => void;
  show(thread: Thread | undefined, config: Config): void;
  /** Someone else is here now, and must see nothing of the last person's. */
  startAfresh(): void;
}

/** An `alert` says that something failed, and a `status` that it worked. */
export type NoticeRole = "alert" | "status";

/** What every part of the page may need. `notify` shows a passing message. */
export const Surroundings = createContext(
  {} as Look & { config: Config; server: Server; place: Place; notify(message: string, role?: NoticeRole): void },
);
