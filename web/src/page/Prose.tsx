/** Prose whose figures follow the answer's controls, and the notes under an answer. */

import { Info, RotateCcw } from "lucide";
import { type Answer, type Cite, type Figure, movedIn, type Piece, type States } from "../live/answer";
import { Icon } from "./buttons";
import { CitationMark, Footnotes } from "./Citations";
import { useLibrary } from "./libraries";
import { Markdown, placeholder } from "./Markdown";
import { t } from "./text";

const TEX: Record<string, string> = { "\\": "\\textbackslash ", "^": "\\textasciicircum ", "~": "\\textasciitilde " };
const asTex = (text: string) => `\\text{${text.replace(/[\\^~$%&#_{}]/g, (sign) => TEX[sign] ?? `\\${sign}`)}}`;

export function Prose({ pieces, answer, states }: { pieces: Piece[]; answer: Answer; states: States }) {
  const figures = pieces.filter((piece): piece is Figure => typeof piece !== "string" && "formula" in piece);
  const cites = pieces.filter((piece): piece is Cite => typeof piece !== "string" && "cites" in piece);
  const follows = figures.some(({ live }) => live);
  const live = useLibrary("live", follows);
  const moved = follows && movedIn(answer.models, states).length > 0;
  const texts = live && moved ? live(figures, answer, states) : figures.map(({ text }) => text);
  const source = pieces.map((piece) => {
    if (typeof piece === "string") return piece;
    if ("cites" in piece) return placeholder(figures.length + cites.indexOf(piece));
    const place = figures.indexOf(piece);
    return piece.inMaths ? asTex(texts[place]) : placeholder(place);
  });
  const shown = figures.map(({ text, formula, live }, place) => (
    <span
      key={place}
      class={`figure ${live ? "follows" : ""} ${texts[place] === text ? "" : "moved"}`}
      title={`= ${formula}`}
    >
      {texts[place]}
    </span>
  ));
  const marks = cites.map((cite, place) => <CitationMark key={place} cite={cite} footnotes={answer.citations} />);
  return <Markdown text={source.join("")} figures={[...shown, ...marks]} />;
}

export function Notes({ answer, states, onReset }: { answer: Answer; states: States; onReset(widget: string): void }) {
  const { doubts, queries } = answer;
  const moved = movedIn(answer.models, states);
  return (
    <>
      <Footnotes footnotes={answer.citations} />
      {doubts.length > 0 && (
        <details class="answer-note">
          <summary>
            <Icon of={Info} />
            {t.doubts(doubts.length)}
          </summary>
          <ul>
            {doubts.map((doubt) => (
              <li key={doubt}>{doubt}</li>
            ))}
          </ul>
        </details>
      )}
      {queries.length > 0 && (
        <details class="answer-note">
          <summary>
            <Icon of={Info} />
            {t.queries(queries.length)}
          </summary>
          <Markdown
            text={queries.map((sql) => `~~~~~~~~sql\n${sql.replaceAll("~~~~~~~~", "~")}\n~~~~~~~~`).join("\n")}
          />
        </details>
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
