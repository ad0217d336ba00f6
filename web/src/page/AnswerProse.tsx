/** Joins an answer's prose and notes to the thread, which knows where the controls are. */

import type { Message } from "@ag-ui/client";
import { useEffect, useState } from "preact/hooks";
import type { Answer, Piece } from "../live/answer";
import { Markdown } from "./Markdown";
import { OpensPassages } from "./Passage";
import { Notes, Prose } from "./Prose";
import type { Thread } from "./thread";

export const PROSE = "touchable.prose";
/** It comes with the answer's first message, whose id it has. `prose` is by the id of each message with figures. */
export type About = Answer & { id: string; prose: Record<string, Piece[] | undefined> };

export const aboutsOf = (messages: Message[]) =>
  messages.flatMap((message) => (message.metadata?.[PROSE] as About | undefined) ?? []);

function useControls(thread: Thread) {
  const [, changed] = useState({});
  useEffect(() => {
    const listener = () => changed({});
    thread.onControls.add(listener);
    return () => void thread.onControls.delete(listener);
  }, [thread]);
  return thread.controls;
}

export function AnswerProse({
  id,
  text,
  answer,
  thread,
}: {
  id: string;
  text: string;
  answer: Message[];
  thread: Thread;
}) {
  const states = useControls(thread);
  const about = aboutsOf(answer).find(({ prose }) => prose[id]);
  if (!about) return <Markdown text={text} />;
  return (
    <OpensPassages thread={thread}>
      <Prose pieces={about.prose[id] ?? []} answer={about} states={states} />
    </OpensPassages>
  );
}

export function AnswerNotes({ answer, thread }: { answer: Message[]; thread: Thread }) {
  const states = useControls(thread);
  const reset = (widget: string) => thread.keepControls(widget, { ...states[widget], inputs: {} }, true);
  return (
    <OpensPassages thread={thread}>
      {aboutsOf(answer).map((about) => (
        <Notes key={about.id} answer={about} states={states} onReset={reset} />
      ))}
    </OpensPassages>
  );
}
