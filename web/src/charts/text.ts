/** Measures labels, so that none is clipped or overlaps another. */
import { group } from "d3-array";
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
function wrap(text: string, width: number): string[] {
  const words = text.split(" ");
  let taken = Math.min(words.length, 40);
  while (taken > 1 && widthOf(words.slice(0, taken).join(" ")) > width + 0.5) taken--;
  return [words.slice(0, taken), words.slice(taken)]
    .filter((line) => line.length)
    .map((line) => fit(line.join(" "), width));
}

/** Each name as `cut` writes it. Names that would come out alike lose the start that they share, and keep the rest. */
function keptApart(names: string[], cut: (name: string) => string): string[] {
  const texts = new Map(names.map((name) => [name, cut(name)]));
  for (const alike of group(texts.keys(), (name) => texts.get(name)).values()) {
    const letters = alike.map((name) => [...name]);
    const shared = letters[0].findIndex((letter, at) => letters.some((other) => other[at] !== letter));
    const same = shared < 0 ? letters[0].length : shared;
    if (alike.length < 2 || same < 2) continue;
    const word = letters[0].lastIndexOf(" ", same - 1) + 1;
    const less = (head: number, from: number) =>
      letters.map((name) => `${name.slice(0, Math.min(head, from)).join("")}…${name.slice(from).join("")}`);
    const ways = [16, 8, 4, 0].map((head) => less(head, word).map(cut));
    const chosen = ways.find((way) => new Set(way).size === alike.length) ?? keptApart(less(0, same), cut);
    for (const [at, name] of alike.entries()) texts.set(name, chosen[at]);
  }
  return names.map((name) => texts.get(name) as string);
}

export const fitAll = (names: string[], width: number, size = 12) => keptApart(names, (name) => fit(name, width, size));
export const wrapAll = (names: string[], width: number) => keptApart(names, (name) => wrap(name, width).join("\n"));
