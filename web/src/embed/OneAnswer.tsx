/** One stored answer, live, in a chat that is the host's own. */

import { useContext, useEffect, useState } from "preact/hooks";
import type { Given } from "../page/App";
import { type Failure, failureOf } from "../page/api";
import { explain } from "../page/failures";
import { Surroundings } from "../page/surroundings";
import { AnswerParts } from "../page/TurnView";
import { Thread } from "../page/thread";

/** The host runs the turns, so it is handed a widget's prompt to send. */
class HostsThread extends Thread {
  override readonly addsTurns = false;
  onPrompt = (_: string) => {};

  override async refresh() {
    this.load({ ...(await this.read()), running: false });
  }

  override async ask(text: string) {
    this.onPrompt(text);
    return true;
  }
}

type Props = Given & { threadId: string; id: string; onPrompt(text: string): void };

export function OneAnswer({ threadId, id, model, onPrompt, onFailure }: Props) {
  const { server, notify } = useContext(Surroundings);
  const [thread] = useState(() => new HostsThread(server, threadId));
  const [read, setRead] = useState<{ failure?: Failure }>();
  const fail = (failure: Failure) => {
    setRead({ failure });
    if (failure.code !== read?.failure?.code) onFailure(failure);
  };
  // An answer's messages have its id, or that and a suffix.
  const partsOf = () =>
    thread.turns.flatMap(({ answer }) => answer.filter((message) => `${message.id}-`.startsWith(`${id}-`)));

  // A new token brings a new `model`, and with it another try.
  useEffect(() => {
    if (read && !read.failure) return;
    thread.refresh().then(
      () => (partsOf().length ? setRead({}) : fail({ code: "NOT_FOUND", message: "The thread has no such answer." })),
      (error) => fail(failureOf(error)),
    );
  }, [model]);
  thread.onPrompt = onPrompt;
  thread.unsaved.onFailure = (failure) => notify(explain(failure));

  if (!read) return null;
  if (read.failure) return <p class="note">{read.failure.message || explain(read.failure)}</p>;
  return <AnswerParts turn={{ ...thread.turns[0], answer: partsOf() }} thread={thread} last={false} busy />;
}
