import { common, createLowlight } from "lowlight";

const lowlight = createLowlight(common);
const MAX_LENGTH = 50_000;

/** A tree of spans, or nothing for a language that it does not know. */
const library = (language: string, text: string) =>
  lowlight.registered(language) && text.length <= MAX_LENGTH ? lowlight.highlight(language, text).children : undefined;

export type Highlight = typeof library;
Object.assign(window, { touchable_code: library });
