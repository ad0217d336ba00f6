/** The turns of a thread. It scrolls when the person asks, and never because an answer grew. */

import { ArrowDown } from "lucide";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { IconButton } from "./buttons";
import { TurnView } from "./TurnView";
import { t } from "./text";
import type { Thread } from "./thread";

function SettledTurn(props: Parameters<typeof TurnView>[0]) {
  return useMemo(
    () => <TurnView {...props} />,
    [props.turn, props.last, props.busy, props.thread.versions, props.thread.approvals],
  );
}

export function Transcript({ thread }: { thread: Thread }) {
  const scroller = useRef<HTMLDivElement>(null);
  const end = useRef<HTMLDivElement>(null);
  const opened = useRef(false);
  const [atEnd, setAtEnd] = useState(true);
  const { turns, running } = thread;

  // The last turn is at least as tall as the view, so its question can stand at the top while the answer fills in below.
  // A link's copy is read from its start.
  useLayoutEffect(() => {
    const element = scroller.current as HTMLElement;
    if (running || thread.hasJustEdited || !(opened.current || thread.isCopy))
      element.scrollTop = (element.querySelector(".turn:last-of-type") as HTMLElement).offsetTop;
    opened.current = true;
    thread.hasJustEdited = false;
  }, [turns.length]);

  useEffect(() => {
    const observer = new IntersectionObserver((entries) => setAtEnd(entries[entries.length - 1].isIntersecting), {
      root: scroller.current,
      rootMargin: "80px",
    });
    observer.observe(end.current as HTMLElement);
    return () => observer.disconnect();
  }, []);

  const { failure } = turns[turns.length - 1];
  return (
    <div class="stage">
      <div class="transcript" ref={scroller}>
        {turns.map((turn, place) => (
          <SettledTurn
            key={turn.question.id}
            turn={turn}
            thread={thread}
            last={place === turns.length - 1}
            busy={running}
          />
        ))}
        <div ref={end} />
      </div>
      <p class="unseen" role="status">
        {running ? t.filling : !failure && t.answered}
      </p>
      {!atEnd && (
        <IconButton
          class="latest"
          icon={ArrowDown}
          label={t.latest}
          onClick={() => scroller.current?.scrollTo(0, scroller.current.scrollHeight)}
        />
      )}
    </div>
  );
}
