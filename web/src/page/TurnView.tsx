/** A question and all that answers it. */

import type { Message, ToolCall, UserMessage } from "@ag-ui/client";
import { ChevronRight, CircleAlert, FileSpreadsheet, RotateCw, ShieldCheck } from "lucide";
import type { Payload } from "../bridge";
import { request } from "./api";
import { nameOf, type Part, partsOf, previewOf, textOf } from "./attachments";
import { CopyButton, Icon, IconButton } from "./buttons";
import { Markdown } from "./Markdown";
import { t } from "./text";
import type { Thread, Turn } from "./thread";
import { Widget } from "./Widget";

type Props = { turn: Turn; thread: Thread; last: boolean; busy: boolean };

export function FileChip({ part }: { part: Part }) {
  const preview = previewOf(part);
  return (
    <>
      {preview ? <img src={preview} alt="" /> : <Icon of={FileSpreadsheet} />}
      <span>{nameOf(part)}</span>
    </>
  );
}

function Question(question: UserMessage) {
  const text = textOf(question);
  const files = partsOf(question).filter((part) => part.type !== "text");
  return (
    <div class="question reveals">
      {files.length > 0 && (
        <ul class="files">
          {files.map((part, place) => (
            <li key={place}>
              <FileChip part={part} />
            </li>
          ))}
        </ul>
      )}
      {text && (
        <div class="row">
          <CopyButton text={text} />
          <p dir="auto">{text}</p>
        </div>
      )}
    </div>
  );
}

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

function Ending({ turn, thread, last }: Props) {
  const { answer, failure, step, stopped } = turn;
  const shown = answer.some((message) => isWidget(message) || (message.role === "assistant" && message.content));
  if (step) return shown ? null : <p class="note working">{step === "route" ? t.routing : t.filling}</p>;
  const retry = last && (
    <button type="button" onClick={() => thread.retry()}>
      <Icon of={RotateCw} />
      {t.retry}
    </button>
  );
  if (failure)
    return (
      <div class="panel failure" role={last ? "alert" : undefined}>
        <Icon of={CircleAlert} />
        <p>
          {failure.message} <small>{failure.code}</small>
        </p>
        {retry}
      </div>
    );
  if (stopped || answer.length === 0)
    return (
      <div class="row note">
        {stopped ? t.stopped : t.unanswered} {retry}
      </div>
    );
  if (!shown) return null;
  return (
    <div class="actions">
      <CopyButton text={() => markdownOf(answer)} />
      {last && <IconButton class="revealed" icon={RotateCw} label={t.retry} onClick={() => thread.retry()} />}
    </div>
  );
}

export function TurnView(props: Props) {
  const { question, answer, step } = props.turn;
  return (
    <article class="turn" aria-busy={step !== undefined}>
      <Question {...question} />
      <div class="answer reveals">
        {answer.map((message) => (
          <AnswerPart key={message.id} message={message} {...props} />
        ))}
        <Ending {...props} />
      </div>
    </article>
  );
}
