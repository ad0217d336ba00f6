/** What a frame knows about the one widget that it shows: its language and the state that a person left it in. */
import { useState } from "preact/hooks";
import type { Json, Payload } from "../bridge";
import { type Graph, inputsOf, type Patch } from "../live/answer";
import type { Follower } from "../live/follower";

export const session = {
  payload: undefined as Payload | undefined,
  /** The widget's id, where the frame itself asks the server about it. */
  widget: "",
  language: "en",
  state: {} as Json,
  patch: undefined as Patch | undefined,
  /** Set where the frame follows its own graph. */
  following: undefined as { graph: Graph; follower: Follower; widget: string } | undefined,
  /** Set by the host adapter, to hear of each change. */
  onState: (_state: Json) => {},
  /** Set where the frame itself has its state stored. */
  store: (_state: Json) => {},
};

/** The text in the widget's language, else the English one. */
export function t(texts: { en: string } & Record<string, string>): string {
  return texts[session.language.split("-")[0]] ?? texts.en;
}

/** Stores a value that is to survive a reload and go into saved files, with no redraw. It must be JSON. */
export function keep(key: string, value: unknown): void {
  session.state = { ...session.state, [key]: value };
  session.onState(session.state);
  session.store(session.state);
}

/** Like `useState`, but the value survives a reload and goes into saved files. It must be JSON. */
export function useSaved<T>(key: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState<T>((session.state[key] as T | undefined) ?? initial);
  const save = (next: T) => {
    setValue(next);
    keep(key, next);
  };
  return [value, save];
}

/** The same for a widget's only input: a dashboard's `narrowed`, or a table's `rows`. */
export function useInput<T>(name: string, starting: T): [T, (value: T) => void] {
  const [, save] = useSaved("inputs", {});
  return [inputsOf({ [name]: starting }, session.state)[name], (value) => save({ [name]: value })];
}

/** The class of a line, a row or a tile that differs from the earlier widget's. */
export const editedClass = (key: unknown) =>
  session.payload?.edited?.keys.some((edited) => edited.toLowerCase() === String(key).toLowerCase()) ? " edited" : "";
