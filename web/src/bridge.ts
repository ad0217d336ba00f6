/** The messages between a widget's frame and the chat page. */

import type { Patch } from "./live/answer";

export type Json = Record<string, unknown>;

/** A spec that is still streaming, or a checked and compiled one. */
export type Payload = { form: string; language: string; height: number } & Extras &
  ({ draft: Json } | { widget: Json });

type Extras = { edited?: Edited; definitions?: Json; component?: Layout };

/** For a table that a component of the app's own draws: the place of each of its columns, and the rows' origin. */
export type Layout = { name: string; places: Record<string, number>; source: string };

/** How a widget differs from the one that it is a copy of. The keys are names, titles and first cells. */
type Edited = { note: string; keys: string[] };

export type Outcome = "sent" | "queued" | "refused";

export type Ability = "prompt" | "link" | "download" | "export" | "behind" | "lines" | "remember";

/** A table that scrolls on screen, as the text of its cells. */
export type PaperTable = { title: string; headings: string[]; numeric: boolean[]; rows: string[][]; totals?: string[] };

export type ToFrame =
  /** The frame is about to be printed, or no longer is. It answers the first with `tables`, once it is drawn. */
  | { type: "paper"; isOn: boolean }
  | { type: "show"; payload: Payload; state?: Json; patch?: Patch; lacks?: Ability[] }
  | { type: "patch"; patch?: Patch }
  /** The `rows` behind a mark, or a `message` that says why there are none. */
  | { type: "behind"; id: number; reply: Json }
  /** What became of a prompt. One that is queued gets a second reply. */
  | { type: "reply"; id?: number; outcome: Outcome }
  | { type: "theme"; scheme: "light" | "dark"; tokens?: Record<string, string> };

export type FromFrame =
  | { type: "ready" }
  | { type: "height"; height: number }
  | { type: "tables"; tables: PaperTable[]; isForPaper: boolean }
  | { type: "state"; state: Json }
  | { type: "prompt"; text: string; id?: number }
  | { type: "behind"; id: number; mark: Json }
  /** Stores the card's note. The page takes the text from its own copy of the card. */
  | { type: "remember"; id: number }
  /** Opens the page's own editor for this widget. */
  | { type: "lines" }
  | { type: "link"; url: string }
  | { type: "download"; name: string; mime: string; base64: string }
  | { type: "export"; format: "html" | "xlsx" | "csv" | "md"; state: Json };
