/** What a frame knows about the one widget that it shows: its language and the state that a person left it in. */
import { useState } from "preact/hooks";
import type { Json, Payload } from "../bridge";
import type { Answer, Figure } from "../live/answer";

/** The sentences of the answer that depend on this widget. */
export type Following = { widget: string; models: Answer["models"]; sentences: (string | Figure)[][] };

export const session = {
  payload: undefined as Payload | undefined,
  language: "en",
  state: {} as Json,
  following: undefined as Following | undefined,
  /** Set by the host adapter, to hear of each change. */
  onState: (_state: Json) => {},
};

/** The text in the widget's language, else the English one. */
export function t(texts: { en: string } & Record<string, string>): string {
  return texts[session.language.split("-")[0]] ?? texts.en;
}

/** Stores a value that is to survive a reload and go into saved files, with no redraw. It must be JSON. */
export function keep(key: string, value: unknown): void {
  session.state = { ...session.state, [key]: value };
  session.onState(session.state);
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
