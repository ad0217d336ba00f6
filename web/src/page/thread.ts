/** One conversation: its turns, and the run that is filling in the last of them. */

import { HttpAgent, type Message, randomUUID, type UserMessage } from "@ag-ui/client";
import type { Json } from "../bridge";
import { type Failure, failureOf, get, type StoredThread, threadPath, visitorKeys } from "./api";
import { t } from "./text";

export type Turn = {
  question: UserMessage;
  answer: Message[];
  /** What the server is doing, while it is. */
  step?: string;
  failure?: Failure;
  stopped?: boolean;
};

const isDraft = (message: Message) => message.role === "activity" && "draft" in message.content;

function turnsOf({ messages, error }: StoredThread): Turn[] {
  const turns: Turn[] = [];
  for (const message of messages) {
    if (message.role === "user") turns.push({ question: message, answer: [] });
    else turns.at(-1)?.answer.push(message);
  }
  if (error) Object.assign(turns.at(-1) ?? {}, { failure: error });
  return turns;
}

export class Thread {
  turns: Turn[] = [];
  onStart = () => {};
  onChange = () => {};
  onSettled = (_: Turn) => {};
  private agent?: HttpAgent;

  constructor(readonly id: string = randomUUID()) {}

  static async open(id: string) {
    const thread = new Thread(id);
    thread.turns = turnsOf(await get<StoredThread>(threadPath(id)));
    return thread;
  }

  get running() {
    return this.agent !== undefined;
  }

  /** Starts a turn, unless one is running, and says whether it did. */
  ask(content: UserMessage["content"]) {
    if (this.running) return false;
    const question: UserMessage = { id: randomUUID(), role: "user", content };
    this.turns = [...this.turns, { question, answer: [] }];
    this.run(question, []);
    return true;
  }

  /** Sends the last thing that the person sent again, under the same id, so that the server starts a branch. */
  retry() {
    if (this.running) return;
    const { question, answer } = this.last;
    const verdict = answer.findLastIndex((message) => message.role === "tool");
    const failed = this.last.failure || this.last.stopped;
    if (failed && verdict >= 0) this.run(answer[verdict], answer.slice(0, verdict + 1));
    else this.run(question, []);
  }

  decide(toolCallId: string, approved: boolean) {
    if (this.running) return;
    const verdict: Message = { id: randomUUID(), role: "tool", toolCallId, content: JSON.stringify({ approved }) };
    this.run(verdict, [...this.last.answer, verdict]);
  }

  stop() {
    this.agent?.abortRun();
  }

  private get last() {
    return this.turns[this.turns.length - 1];
  }

  /** Replaces the last turn alone: the others keep their identity, and are not drawn again. */
  private update(change: Partial<Turn>) {
    this.turns = this.turns.with(-1, { ...this.last, ...change });
    this.onChange();
  }

  private async run(newest: Message, kept: Message[]) {
    // The client copies its messages on every event, so it is given none: the server has the history.
    const agent = new HttpAgent({ url: "conversation", threadId: this.id, headers: { ...visitorKeys } });
    agent.use((input, next) => next.run({ ...input, messages: [newest] }));
    this.agent = agent;
    this.onStart();
    this.update({ answer: kept, step: "route", failure: undefined, stopped: false });

    // Nor does a widget's content come from those copies: its frame is told only when it really changes.
    const contents = new Map<string, Json>();
    const withContent = (message: Message) =>
      message.role === "activity" ? { ...message, content: contents.get(message.id) ?? message.content } : message;
    let failure: Failure | undefined = { code: "CONNECTION_LOST", message: t.connectionLost };
    await agent
      .runAgent(
        { forwardedProps: { touchable: { page: true, locale: navigator.language } } },
        {
          onStepStartedEvent: ({ event }) => this.update({ step: event.stepName }),
          onActivitySnapshotEvent: ({ event }) => {
            contents.set(event.messageId, event.content);
          },
          onMessagesChanged: ({ messages }) => this.update({ answer: [...kept, ...messages.map(withContent)] }),
          onCustomEvent: ({ event }) => {
            if (event.name === "touchable.answer")
              Object.assign(contents.get(event.value.id) ?? {}, { spec: event.value.spec });
          },
          onRunErrorEvent: ({ event }) => {
            failure = { code: event.code ?? "RUN_ERROR", message: event.message };
          },
          onRunFinishedEvent: () => {
            failure = undefined;
          },
          onRunFailed: ({ error }) => {
            failure = failureOf(error);
            return { stopPropagation: true } as object;
          },
        },
      )
      .catch(() => {}); // onRunFailed has the reason

    const stopped = failure !== undefined && agent.abortController.signal.aborted;
    const answer = this.last.answer.filter((message) => !isDraft(message));
    this.agent = undefined;
    this.update({ answer, step: undefined, failure: stopped ? undefined : failure, stopped });
    this.onSettled(this.last);
  }
}
