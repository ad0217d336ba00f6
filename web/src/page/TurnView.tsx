/** A question and all that answers it. */

import type { Message } from "@ag-ui/client";
import { ChevronRight, CircleAlert, Printer, RefreshCcwDot, RotateCw, Share2 } from "lucide";
import type { ComponentChildren } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { Payload } from "../bridge";
import { prepare } from "../paper/printing";
import { AnswerNotes, AnswerProse, aboutsOf, drivesQueries, type Followers, useTurnFollowers } from "./AnswerProse";
import { Approval } from "./Approval";
import { download, type Failure, failureOf, threadPath } from "./api";
import { CopyButton, Icon, IconButton } from "./buttons";
import { explain, isTheirsToMend } from "./failures";
import { Markdown } from "./Markdown";
import { Question, Versions } from "./Question";
import { reasonOf } from "./recomputing";
import { type Format, SaveMenu } from "./SaveMenu";
import { ShareDialog } from "./Sharing";
import { Surroundings } from "./surroundings";
import { t } from "./text";
import { idOfAnswer, type Thread, type Turn } from "./thread";
import { Widget } from "./Widget";

type Props = { turn: Turn; thread: Thread; last: boolean; busy: boolean };

const isWidget = (message: Message) =>
  message.role === "activity" && message.activityType === "touchable-widget" && !message.content.removed;

function AnswerPart({ message, followers, ...props }: Props & { message: Message; followers: Followers }) {
  if (isWidget(message)) {
    const follower = [...followers.values()].find((one) => one.follows(message.id));
    const own = { id: message.id, content: message.content as Payload, isHidden: message === props.turn.expected };
    return <Widget {...own} thread={props.thread} follower={follower} />;
  }
  if (message.role === "activity" && message.content.note) return <p class="note">{String(message.content.note)}</p>;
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
      {message.content?.trim() && (
        <AnswerProse
          id={message.id}
          text={message.content}
          answer={props.turn.answer}
          thread={props.thread}
          followers={followers}
        />
      )}
      {approvals?.map((call) => (
        <Approval key={call.id} call={call} {...props} />
      ))}
    </>
  );
}

/** The answer as a file, with its controls as they are now. */
async function saved(turn: Turn, thread: Thread, format: Format) {
  await thread.saveControls();
  return thread.server.request(
    "GET",
    `${threadPath(thread.id)}/answers/${encodeURIComponent(idOfAnswer(turn))}?format=${format}`,
  );
}

/** An answer that was not stored has only its prose to copy. */
const markdownOf = (turn: Turn, thread: Thread) =>
  saved(turn, thread, "md").then(
    async (response) => (await response.text()).trim(),
    () => turn.answer.flatMap((message) => (message.role === "assistant" && message.content) || []).join("\n\n"),
  );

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

const PATIENCE_MS = 15_000;

/** Once nothing has come for a while, it says so. A slow model may need minutes, so the person decides when to stop. */
function Working({ words, answer }: { words: string; answer: Message[] }) {
  const [silentAt, setSilentAt] = useState<Message[]>();
  useEffect(() => {
    const timer = setTimeout(() => setSilentAt(answer), PATIENCE_MS);
    return () => clearTimeout(timer);
  }, [answer]);
  const text = silentAt === answer ? t.silent : words;
  return text ? <p class="note working">{text}</p> : null;
}

function Refresh({ turn, thread, busy }: Omit<Props, "last">) {
  const [isRunning, setRunning] = useState(false);
  const [failure, setFailure] = useState("");
  async function run() {
    if (isRunning) return;
    setRunning(true);
    setFailure("");
    await thread.refreshAnswer(turn).catch((error) => setFailure(reasonOf(error)));
    setRunning(false);
  }
  return (
    <>
      <button type="button" class="quiet refresh" title={t.refreshNote} disabled={busy} onClick={run}>
        <Icon of={RefreshCcwDot} />
        {isRunning ? t.refreshing : t.refresh}
      </button>
      {failure && <p role="alert">{failure}</p>}
    </>
  );
}

function Ending({ turn, thread, last, busy }: Props) {
  const { answer, failure, step, tool } = turn;
  const { place, notify } = useContext(Surroundings);
  const [sharing, setSharing] = useState(false);
  if (thread.isCopy) return null;
  const shown = answer.some((message) => isWidget(message) || (message.role === "assistant" && message.content));
  if (step === "reconnect") return <p class="note working">{t.reconnecting}</p>;
  if (step && tool) return <p class="note working">{t.using(tool)}</p>;
  if (step) return <Working words={shown ? "" : step === "route" ? t.routing : t.filling} answer={answer} />;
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
  const saveAs = async (format: Format) => {
    await download(await saved(turn, thread, format));
    if (format === "html" && drivesQueries(answer)) notify(t.savedWithResults, "status");
  };
  const versioned = answer.findLast(({ id }) => id in thread.versions);
  return (
    <>
      {(shown || versioned) && (
        <div class="actions">
          {versioned && <Versions of={versioned.id} thread={thread} label={t.answerVersions} />}
          {!failure && aboutsOf(answer).some(({ canRefresh }) => canRefresh) && (
            <Refresh turn={turn} thread={thread} busy={busy} />
          )}
          <CopyButton text={() => markdownOf(turn, thread)} />
          {!failure && (
            <SaveMenu
              class="revealed"
              label={t.saveAnswer}
              onPick={(format) => saveAs(format).catch((error) => notify(explain(failureOf(error))))}
            />
          )}
          {!failure && !place.element && (
            <IconButton class="revealed" icon={Share2} label={t.shareAnswer} onClick={() => setSharing(true)} />
          )}
          {!failure && !place.element && (
            <IconButton
              class="revealed"
              icon={Printer}
              label={t.printAnswer}
              onClick={({ currentTarget }) => prepare(currentTarget.closest(".turn") as Element)}
            />
          )}
          {!failure && !busy && (
            <IconButton class="revealed" icon={RotateCw} label={t.retry} onClick={() => thread.retry(turn)} />
          )}
        </div>
      )}
      {sharing && <ShareDialog title={t.shareAnswer} thread={thread} turn={turn} onClose={() => setSharing(false)} />}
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

export function AnswerParts({ children, ...props }: Props & { children?: ComponentChildren }) {
  const { answer, expected, step } = props.turn;
  const followers = useTurnFollowers(answer, props.thread);
  // It has the key of the widget to come, which so finds its frame loaded.
  const isAwaited = step && expected && !answer.some(({ id }) => id === expected.id);
  return (
    <div class="answer reveals">
      {(isAwaited ? [...answer, expected] : answer).map((message) => (
        <AnswerPart key={message.id} message={message} followers={followers} {...props} />
      ))}
      <AnswerNotes answer={answer} thread={props.thread} followers={followers} />
      {children}
    </div>
  );
}

export function TurnView(props: Props) {
  return (
    <article class="turn" aria-busy={props.turn.step !== undefined}>
      <Question {...props} />
      <AnswerParts {...props}>
        <Ending {...props} />
      </AnswerParts>
    </article>
  );
}
