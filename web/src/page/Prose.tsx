/** Prose whose figures follow the answer's controls, and the notes under an answer. */

import { Info, RotateCcw } from "lucide";
import type { ComponentChildren } from "preact";
import type { Answer, Cite, Figure, Piece } from "../live/answer";
import type { Follower } from "../live/follower";
import { unbroken } from "../runtime/unbroken";
import { Icon } from "./buttons";
import { CitationMark, Footnotes } from "./Citations";
import { Markdown, placeholder } from "./Markdown";
import { t } from "./text";

const TEX: Record<string, string> = { "\\": "\\textbackslash ", "^": "\\textasciicircum ", "~": "\\textasciitilde " };
const asTex = (text: string) => `\\text{${text.replace(/[\\^~$%&#_{}]/g, (sign) => TEX[sign] ?? `\\${sign}`)}}`;

type Props = { answer: Answer; follower?: Follower };

export function Prose({ pieces, answer, follower }: Props & { pieces: Piece[] }) {
  const figures = pieces.filter((piece): piece is Figure => typeof piece !== "string" && "formula" in piece);
  const cites = pieces.filter((piece): piece is Cite => typeof piece !== "string" && "cites" in piece);
  const now = figures.map((figure) => follower?.figure(figure) ?? { text: figure.text, isWaiting: false });
  const source = pieces.map((piece) => {
    if (typeof piece === "string") return piece;
    if ("cites" in piece) return placeholder(figures.length + cites.indexOf(piece));
    const place = figures.indexOf(piece);
    return piece.inMaths ? asTex(now[place].text) : placeholder(place);
  });
  const shown = figures.map(({ text, formula, live, waits }, place) => (
    <span
      key={place}
      class={`figure ${live || waits.length ? "follows" : ""} ${now[place].text === text ? "" : "moved"}`}
      title={`= ${formula}`}
      aria-busy={now[place].isWaiting}
    >
      {unbroken(now[place].text)}
    </span>
  ));
  const marks = cites.map((cite, place) => <CitationMark key={place} cite={cite} footnotes={answer.citations} />);
  return <Markdown text={source.join("")} figures={[...shown, ...marks]} />;
}

function Folded(props: { summary: string; class?: string; children: ComponentChildren }) {
  return (
    <details class={props.class ?? "answer-note"}>
      <summary>
        <Icon of={Info} />
        {props.summary}
      </summary>
      {props.children}
    </details>
  );
}

function Lines({ lines }: { lines: string[] }) {
  return (
    <ul>
      {lines.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}

export function Notes({ answer, follower, onReset }: Props & { onReset(widget: string): void }) {
  const { doubts, queries, notes = [] } = answer;
  // Rows that a person has typed are no setting, and one click must not lose them.
  const isSetting = (id: string) => !Object.values(answer.models).some(({ widget, table }) => widget === id && table);
  const moved = follower?.moved.filter(isSetting) ?? [];
  return (
    <>
      <Footnotes footnotes={answer.citations} />
      {doubts.length > 0 && (
        <Folded
          class="answer-note doubts"
          summary={t.doubts(doubts.length) + (follower?.moved.length ? t.asFirstShown : "")}
        >
          <Lines lines={doubts} />
        </Folded>
      )}
      {notes.length > 0 && (
        <Folded summary={t.notesRead(notes.length)}>
          <Lines lines={notes} />
        </Folded>
      )}
      {queries.length > 0 && (
        <Folded summary={t.queries(queries.length)}>
          <Markdown
            text={queries.map((sql) => `~~~~~~~~sql\n${sql.replaceAll("~~~~~~~~", "~")}\n~~~~~~~~`).join("\n")}
          />
        </Folded>
      )}
      {follower?.note && (
        <p class="answer-note" role="status">
          {follower.note}
        </p>
      )}
      {moved.length > 0 && (
        <p class="answer-note changed" role="status">
          {t.answerMoved}
          <button type="button" onClick={() => moved.forEach(onReset)}>
            <Icon of={RotateCcw} />
            {t.resetAnswer}
          </button>
        </p>
      )}
    </>
  );
}
