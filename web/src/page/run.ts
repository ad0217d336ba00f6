/** One connection to a turn: it starts the turn, or follows one that is running, and gathers its events. */

import { HttpAgent, type Message, type RunAgentInput } from "@ag-ui/client";
import type { Json } from "../bridge";
import { type Approval, CONNECTION_LOST, type Failure, failureOf, threadPath } from "./api";
import type { Server } from "./server";

export type Listener = {
  onAccepted(): void;
  onStep(step: string): void;
  onTool(name?: string): void;
  onMessages(messages: Message[]): void;
  onApproval(approval: Approval): void;
  onExpected(widget: Message): void;
};

/** An agent's own tool calls and their results are no part of the answer, and are not stored with it. */
const isOfAnswer = ({ id, role }: Message) => role !== "tool" && !id.endsWith("-agent");

class Follower extends HttpAgent {
  protected requestInit(input: RunAgentInput) {
    return { ...super.requestInit(input), method: "GET", body: undefined };
  }
}

export class Run {
  /** The server has the message. */
  accepted = false;
  private agent: HttpAgent;

  /** With no message, it follows the turn that the thread is running. */
  constructor(
    private readonly server: Server,
    threadId: string,
    newest?: Message,
  ) {
    const { fetch, keys } = server;
    this.agent = newest
      ? new HttpAgent({ url: "conversation", threadId, fetch, headers: keys })
      : new Follower({ url: `${threadPath(threadId)}/events`, threadId, fetch });
    // The client copies its messages on every event, so it is given none: the server has the history.
    if (newest) this.agent.use((input, next) => next.run({ ...input, messages: [newest] }));
  }

  /** The turn itself goes on. */
  hangUp() {
    this.agent.abortRun();
  }

  /** Resolves to the failure, if there was one. */
  async listen(listener: Listener): Promise<Failure | undefined> {
    // A widget's content does not come from the client's copies: its frame is told only when it really changes.
    const contents = new Map<string, Json>();
    const abouts = new Map<string, Json>();
    const withContent = (message: Message) => {
      if (message.role === "activity") return { ...message, content: contents.get(message.id) ?? message.content };
      return abouts.has(message.id) ? { ...message, metadata: abouts.get(message.id) } : message;
    };
    const tools = new Map<string, string>();
    const timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    let failure: Failure | undefined = CONNECTION_LOST;
    await this.agent
      .runAgent(
        { forwardedProps: { touchable: { page: true, rejoin: true, locale: navigator.language, timeZone } } },
        {
          onRunStartedEvent: () => {
            this.accepted = true;
            listener.onAccepted();
          },
          onEvent: ({ event }) => this.server.onEvent(structuredClone(event)),
          onStepStartedEvent: ({ event }) => listener.onStep(event.stepName === "route" ? "route" : "fill"),
          onToolCallStartEvent: ({ event }) => {
            if (!event.parentMessageId?.endsWith("-agent")) return;
            tools.set(event.toolCallId, event.toolCallName);
            listener.onTool(event.toolCallName);
          },
          onToolCallResultEvent: ({ event }) => {
            tools.delete(event.toolCallId);
            listener.onTool([...tools.values()].at(-1));
          },
          onActivitySnapshotEvent: ({ event }) => {
            contents.set(event.messageId, event.content);
          },
          onMessagesChanged: ({ messages }) => listener.onMessages(messages.filter(isOfAnswer).map(withContent)),
          onCustomEvent: ({ event, messages }) => {
            if (event.name === "touchable.approval") listener.onApproval(event.value);
            if (event.name === "touchable.expected")
              listener.onExpected({ ...event.value, role: "activity", activityType: "touchable-widget" });
            if (event.name === "touchable.prose") {
              abouts.set(event.value.id, { [event.name]: event.value });
              listener.onMessages(messages.filter(isOfAnswer).map(withContent));
            }
            if (event.name === "touchable.answer")
              for (const { id, spec } of event.value.parts) Object.assign(contents.get(id) ?? {}, { spec });
          },
          onRunErrorEvent: ({ event }) => {
            // The client reports a connection that it closed itself as an error of the run.
            if (!this.agent.abortController.signal.aborted)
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
    return failure;
  }
}
