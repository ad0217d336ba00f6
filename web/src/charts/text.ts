/** Measures labels, so that none is clipped or overlaps another. */
import { textWidth } from "../runtime/measure";

/** Tabular figures are all as wide as a zero. */
export const widthOf = (text: string, size = 12, weight = 400) => textWidth(text.replace(/\d/g, "0"), size, weight);

export const widest = (texts: string[], size = 12, weight = 400) =>
  texts.reduce((most, text) => Math.max(most, widthOf(text, size, weight)), 0);

/** The text, cut with an ellipsis if it is wider than this. */
export function fit(text: string, width: number, size = 12): string {
  if (widthOf(text, size) <= width + 0.5) return text;
  const letters = [...text].slice(0, width / 3);
  while (letters.length > 1 && widthOf(`${letters.join("")}…`, size) > width) letters.pop();
  return `${letters.join("").trimEnd()}…`;
}

/** At most two lines, broken between words. */
export function wrap(text: string, width: number): string[] {
  const words = text.split(" ").slice(0, 40);
  let taken = words.length;
  while (taken > 1 && widthOf(words.slice(0, taken).join(" ")) > width + 0.5) taken--;
  return [words.slice(0, taken), words.slice(taken)]
    .filter((line) => line.length)
    .map((line) => fit(line.join(" "), width));
}
