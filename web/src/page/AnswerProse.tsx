/** Joins an answer's prose, widgets and notes to the thread, which knows where the controls are. */

import type { Message } from "@ag-ui/client";
import { useLayoutEffect } from "preact/hooks";
import type { Json } from "../bridge";
import { type Answer, type Graph, type Piece, withInputs } from "../live/answer";
import type { Follower } from "../live/follower";
import { useFollowers } from "../live/followers";
import { Markdown } from "./Markdown";
import { OpensPassages } from "./Passage";
import { Notes, Prose } from "./Prose";
import { recompute } from "./recomputing";
import type { Thread } from "./thread";

export const PROSE = "touchable.prose";
/** It comes with the answer's first message, whose id it has. `prose` is by the id of each message with figures. */
export type About = Answer & { id: string; canRefresh?: boolean; prose: Record<string, Piece[] | undefined> };
export type Followers = Map<Graph, Follower>;

export const aboutsOf = (messages: Message[]) =>
  messages.flatMap((message) => (message.metadata?.[PROSE] as About | undefined) ?? []);

/** A link or a file of such an answer holds results that were not on screen. */
export const drivesQueries = (messages: Message[]) =>
  aboutsOf(messages).some(({ models }) => Object.values(models).some(({ asks }) => asks.length > 0));

export function useTurnFollowers(answer: Message[], thread: Thread): Followers {
  const followers = useFollowers(aboutsOf(answer), {
    recompute: thread.isCopy ? undefined : (request: Json) => recompute(thread, request),
    setState: (widget, state) => thread.keepControls(widget, state, true),
  });
  useLayoutEffect(() => {
    const listener = (changed?: string) => {
      for (const follower of followers.values())
        if (!changed || follower.follows(changed)) follower.update(thread.controls);
    };
    listener();
    thread.onControls.add(listener);
    return () => void thread.onControls.delete(listener);
  }, [followers, thread]);
  return followers;
}

type Props = { answer: Message[]; thread: Thread; followers: Followers };

export function AnswerProse({ id, text, answer, thread, followers }: Props & { id: string; text: string }) {
  const about = aboutsOf(answer).find(({ prose }) => prose[id]);
  if (!about) return <Markdown text={text} />;
  return (
    <OpensPassages thread={thread}>
      <Prose pieces={about.prose[id] ?? []} answer={about} follower={followers.get(about)} />
    </OpensPassages>
  );
}

export function AnswerNotes({ answer, thread, followers }: Props) {
  const reset = (widget: string) => thread.keepControls(widget, withInputs(thread.controls[widget]), true);
  return (
    <OpensPassages thread={thread}>
      {aboutsOf(answer).map((about) => (
        <Notes key={about.id} answer={about} follower={followers.get(about)} onReset={reset} />
      ))}
    </OpensPassages>
  );
}
