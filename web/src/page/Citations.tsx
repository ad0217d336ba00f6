/** A citation's mark in the prose, and the footnotes under an answer. */

import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Cite, Footnote } from "../live/answer";
import { language } from "./text";
import "./citations.css";

/** Shows a footnote's passage. A saved answer has no server to ask, and so none of this. */
export const Opener = createContext<((footnote: Footnote) => void) | null>(null);

const SOURCES = { en: "Sources", ko: "출처" }[language];

function Opens({ footnote, mark, children }: { footnote: Footnote; mark?: boolean; children: ComponentChildren }) {
  const open = useContext(Opener);
  const [kind, title] = mark ? ["citation", footnote.place] : ["source", undefined];
  return open ? (
    <button
      type="button"
      class={kind}
      title={title}
      aria-label={`${footnote.number}: ${footnote.place}`}
      aria-haspopup="dialog"
      onClick={() => open(footnote)}
    >
      {children}
    </button>
  ) : (
    <span class={kind} title={title}>
      {children}
    </span>
  );
}

export function CitationMark({ cite, footnotes }: { cite: Cite; footnotes: Footnote[] }) {
  const footnote = footnotes.find(({ number }) => number === cite.cites);
  if (!footnote) return null;
  return (
    <Opens footnote={{ ...footnote, quotes: cite.quote ? [cite.quote] : [] }} mark>
      {cite.cites}
    </Opens>
  );
}

export function Footnotes({ footnotes }: { footnotes: Footnote[] }) {
  const opens = useContext(Opener);
  if (!footnotes.length) return null;
  return (
    <ol class="footnotes" aria-label={SOURCES}>
      {footnotes.map((footnote) => (
        <li key={footnote.number}>
          <Opens footnote={footnote}>
            <span class="citation">{footnote.number}</span>
            <span>
              {footnote.place}
              <span class={opens ? "printed" : undefined}>{footnote.quotes.map((quote) => ` “${quote}”`)}</span>
            </span>
          </Opens>
        </li>
      ))}
    </ol>
  );
}
