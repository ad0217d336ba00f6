/** Flashcards. One that is known leaves the pile, and any other goes to its bottom. */
import { range, shuffle } from "d3-array";
import { useMemo, useRef, useState } from "preact/hooks";
import type { ChoiceView } from "../../generated/views";
import { Card } from "../../runtime/card";
import { useScrolling } from "../../runtime/paper";
import { t, useSaved } from "../../runtime/session";

const LONG_FACE = 60;
const IS_KNOWN: Record<string, boolean> = { ArrowLeft: false, ArrowRight: true };

export function Cards({ widget: { title, cards } }: { widget: ChoiceView }) {
  const all = range(cards.length);
  const [saved, setPile] = useSaved("toLearn", all);
  const [isTurned, setTurned] = useState(false);
  const card = useRef<HTMLButtonElement>(null);
  const pile = Array.isArray(saved) ? saved.filter((place) => cards[place]) : all;
  const known = cards.length - pile.length;
  const deal = (next: number[]) => {
    setPile(next);
    setTurned(false);
    card.current?.focus();
  };
  const mark = (isKnown: boolean) => deal([...pile.slice(1), ...(isKnown ? [] : pile.slice(0, 1))]);
  const press = (event: KeyboardEvent) => {
    if (!(event.key in IS_KNOWN) || event.repeat || event.altKey || event.metaKey) return;
    event.preventDefault();
    mark(IS_KNOWN[event.key]);
  };

  const headings = [t({ en: "Front", ko: "앞면" }), t({ en: "Back", ko: "뒷면" })];
  const forPaper = useMemo(() => {
    const rows = cards.map(([front, ...back]) => [front, back.join(" · ")]);
    return { cells: 2 * rows.length, write: () => ({ title, headings, numeric: [], rows }) };
  }, [cards]);
  useScrolling(card, forPaper);

  const restart = t({ en: "Start again", ko: "처음부터" });
  const [front, ...back] = cards[pile[0]] ?? [t({ en: "You know them all.", ko: "모두 외웠습니다." })];
  const [lead, ...rest] = isTurned ? back : [front];
  const footer = (
    <>
      <span role="status">
        {t({ en: `${known} of ${cards.length} known`, ko: `${cards.length}장 중 ${known}장 외움` })}
      </span>
      <button type="button" class="button push" disabled={pile.length < 2} onClick={() => deal(shuffle([...pile]))}>
        {t({ en: "Shuffle", ko: "섞기" })}
      </button>
      <button type="button" class="button" disabled={!known} onClick={() => deal(all)}>
        {restart}
      </button>
    </>
  );
  return (
    <Card title={title} footer={footer}>
      <div class="flashcards unprinted">
        <button
          type="button"
          class="flashcard"
          ref={card}
          aria-live="polite"
          onKeyDown={press}
          onClick={() => (pile.length ? setTurned(!isTurned) : deal(all))}
        >
          <span key={`${pile[0]} ${isTurned}`} class={isTurned ? "face back" : "face"}>
            {isTurned && <small>{front}</small>}
            <b class={lead.length > LONG_FACE ? "long" : undefined}>{lead}</b>
            {rest.map((line) => (
              <span key={line}>{line}</span>
            ))}
            {!isTurned && <small>{pile.length ? t({ en: "Press to turn over", ko: "눌러서 뒤집기" }) : restart}</small>}
          </span>
        </button>
        <button type="button" class="button" disabled={!pile.length} onClick={() => mark(false)}>
          <span aria-hidden="true">←</span> {t({ en: "Again", ko: "다시" })}
        </button>
        <button type="button" class="button primary" disabled={!pile.length} onClick={() => mark(true)}>
          {t({ en: "Known", ko: "외웠어요" })} <span aria-hidden="true">→</span>
        </button>
      </div>
    </Card>
  );
}
