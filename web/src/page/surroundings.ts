import { createContext } from "preact";
import type { Config } from "./api";

export type Scheme = "light" | "dark";

/** What every part of the page may need. `notify` shows a passing message. */
export const Surroundings = createContext({} as { config: Config; scheme: Scheme; notify(message: string): void });
