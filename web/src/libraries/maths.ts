import katex from "katex";
import "katex/dist/katex.css";

/** With `trust` off, as it is by default, no command can make a link or load anything. */
const library = (tex: string, into: HTMLElement, displayMode: boolean) =>
  katex.render(tex, into, { displayMode, throwOnError: false, errorColor: "inherit", strict: false, maxSize: 30 });

export type Maths = typeof library;
Object.assign(window, { touchable_maths: library });
