/** A question and all that answers it. */

import type { Message, ToolCall } from "@ag-ui/client";
import { ChevronRight, CircleAlert, RotateCw, ShieldCheck } from "lucide";
import type { ComponentChildren } from "preact";
import type { Payload } from "../bridge";
import { type Failure, request } from "./api";
import { CopyButton, Icon, IconButton } from "./buttons";
import { explain, isTheirsToMend } from "./failures";
import { Markdown } from "./Markdown";
import { Question, Versions } from "./Question";
import { t } from "./text";
import type { Thread, Turn } from "./thread";
import { Widget } from "./Widget";

type Props = { turn: Turn; thread: Thread; last: boolean; busy: boolean };

function parse(json: unknown) {
  try {
    return JSON.parse(json as string);
  } catch {
    return undefined; // still streaming
  }
}

function Approval({ call, turn, thread, last, busy }: Props & { call: ToolCall }) {
  const wanted = parse(call.function.arguments);
  if (!wanted) return null;
  const verdict = turn.answer.find((message) => message.role === "tool" && message.toolCallId === call.id);
  const outcome = verdict ? (parse(verdict.content)?.approved ? t.approved : t.declined) : !last && t.notDecided;
  return (
    <div class="panel approval">
      <h2>
        <Icon of={ShieldCheck} />
        {outcome || t.approvalQuestion}
        <code>{wanted.tool}</code>
      </h2>
      <dl>
        {Object.entries(parse(wanted.arguments) ?? wanted.arguments ?? {}).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{typeof value === "string" ? value : JSON.stringify(value)}</dd>
          </div>
        ))}
      </dl>
      {!outcome && (
        <div class="row">
          <button type="button" class="primary" disabled={busy} onClick={() => thread.decide(call.id, true)}>
            {t.approve}
          </button>
          <button type="button" disabled={busy} onClick={() => thread.decide(call.id, false)}>
            {t.decline}
          </button>
        </div>
      )}
    </div>
  );
}

const isWidget = (message: Message) =>
  message.role === "activity" && message.activityType === "touchable-widget" && !message.content.removed;

function AnswerPart({ message, ...props }: Props & { message: Message }) {
  if (isWidget(message)) return <Widget id={message.id} content={message.content as Payload} thread={props.thread} />;
  if (message.role === "reasoning")
    return (
      <details class="reasoning">
        <summary>
          <Icon of={ChevronRight} />
          {t.reasoning}
        </summary>
        <Markdown text={message.content} />
      </details>
    );
  if (message.role !== "assistant") return null;
  const approvals = message.toolCalls?.filter((call) => call.function.name === "touchable_approve");
  return (
    <>
      {message.content && <Markdown text={message.content} />}
      {approvals?.map((call) => (
        <Approval key={call.id} call={call} {...props} />
      ))}
    </>
  );
}

/** The whole answer as Markdown, with its widget's numbers. */
async function markdownOf(answer: Message[]) {
  const sentences = answer.flatMap((message) => (message.role === "assistant" && message.content) || []);
  const [spec] = answer.flatMap((message) => (message.role === "activity" && message.content.spec) || []);
  const exported = spec && (await request("POST", "export", { spec, format: "md" }).catch(() => undefined));
  const widget: string | undefined = (await exported?.text())?.trim();
  return [widget, ...sentences.filter((sentence) => !widget?.includes(sentence))].filter(Boolean).join("\n\n");
}

function Problem({ failure, last, children }: { failure: Failure; last: boolean; children: ComponentChildren }) {
  return (
    <div class="panel failure" role={last ? "alert" : undefined}>
      <Icon of={CircleAlert} />
      <div>
        <p>{explain(failure)}</p>
        {failure.message && (
          <details open={isTheirsToMend(failure)}>
            <summary>{t.details}</summary>
            <span>{failure.message}</span> <small>{failure.code}</small>
          </details>
        )}
      </div>
      <div class="row">{children}</div>
    </div>
  );
}

function Ending({ turn, thread, last, busy }: Props) {
  const { answer, failure, step } = turn;
  const shown = answer.some((message) => isWidget(message) || (message.role === "assistant" && message.content));
  if (step === "reconnect") return <p class="note working">{t.reconnecting}</p>;
  if (step) return shown ? null : <p class="note working">{step === "route" ? t.routing : t.filling}</p>;
  const stopped = failure?.code === "CANCELLED";
  const buttons = (
    <>
      {turn.unsent && (
        <button type="button" disabled={busy} onClick={() => thread.discard(turn)}>
          {t.discard}
        </button>
      )}
      <button type="button" disabled={busy} onClick={() => thread.retry(turn)}>
        <Icon of={RotateCw} />
        {t.retry}
      </button>
    </>
  );
  const versioned = answer.findLast(({ id }) => id in thread.versions);
  return (
    <>
      {(shown || versioned) && (
        <div class="actions">
          {versioned && <Versions of={versioned.id} thread={thread} label={t.answerVersions} />}
          <CopyButton text={() => markdownOf(answer)} />
          {!failure && !busy && (
            <IconButton class="revealed" icon={RotateCw} label={t.retry} onClick={() => thread.retry(turn)} />
          )}
        </div>
      )}
      {failure && !stopped && (
        <Problem failure={failure} last={last}>
          {buttons}
        </Problem>
      )}
      {(stopped || (!failure && answer.length === 0)) && (
        <div class="row note">
          {stopped ? t.stopped : t.unanswered} {buttons}
        </div>
      )}
    </>
  );
}

export function TurnView(props: Props) {
  const { answer, step } = props.turn;
  return (
    <article class="turn" aria-busy={step !== undefined}>
      <Question {...props} />
      <div class="answer reveals">
        {answer.map((message) => (
          <AnswerPart key={message.id} message={message} {...props} />
        ))}
        <Ending {...props} />
      </div>
    </article>
  );
}
