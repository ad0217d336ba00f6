/** One conversation: its turns, and the run that is filling in the last of them. */

import { type Message, randomUUID, type UserMessage } from "@ag-ui/client";
import type { Json } from "../bridge";
import { type Failure, failureOf, isOutage, type StoredThread, threadPath } from "./api";
import { Run } from "./run";
import type { Server } from "./server";
import { changeList, recallList } from "./storage";
import { tellTabs } from "./tabs";
import { UnsavedControls } from "./unsaved";

export type Turn = {
  question: UserMessage;
  answer: Message[];
  /** What the server is doing, while it is. */
  step?: string;
  /** The tool that an agent is running. */
  tool?: string;
  /** An empty draft of the widget that will probably come first. */
  expected?: Message;
  failure?: Failure;
  /** The server does not have the question, so the browser keeps it. */
  unsent?: boolean;
  /** The turns that an edit took off the screen. They come back if it is discarded. */
  replaced?: Turn[];
};
export type Unsent = { threadId: string; question: UserMessage; updated: string };

const RECONNECT_MS = 1000;
const STOP_MS = 3000;
const STOPPED = { code: "CANCELLED", message: "" };
const UNSENT = { code: "UNSENT", message: "" };

const isDraft = (message: Message) => message.role === "activity" && "draft" in message.content;
const idsOf = (answer: Message[]) => answer.flatMap(({ role, id }) => (role === "reasoning" ? [] : id)).join();
const placed = <M extends Message>(message: M, place: Json): M => ({ ...message, metadata: { touchable: place } });
const replacedBy = (question: UserMessage): string | undefined => question.metadata?.touchable?.replaces;
const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** A question has one stored failure, but each version of its answer says for itself whether it was cut short. */
function failureOfVersion({ answer, failure }: Turn) {
  const ended: string = answer.map(({ metadata }) => metadata?.["touchable.prose"]?.ended).findLast(Boolean);
  if (ended) return failure?.code === ended ? failure : { code: ended, message: "" };
  return failure?.code === STOPPED.code && answer.at(-1)?.role === "assistant" ? undefined : failure;
}

export const questionsOf = (server: Server, threadId = "") => server.unsent(`questions/${threadId}`);

/** Any of its messages names an answer to the server. */
export const idOfAnswer = ({ answer }: Turn) => answer.findLast(({ role }) => role === "assistant")?.id ?? "";

export class Thread {
  /** A link's copy can only be read. */
  readonly isCopy: boolean = false;
  /** In an app with a chat of its own, only the app does. */
  readonly addsTurns: boolean = true;
  /** Its id is one that a host chose. */
  isNamed = false;
  title = "";
  turns: Turn[] = [];
  versions: StoredThread["versions"] = {};
  approvals: StoredThread["approvals"] = {};
  controls: StoredThread["controls"] = {};
  running = false;
  /** The newest turn is an edit by hand or a refresh that was made here. */
  hasJustEdited = false;
  onStart = () => {};
  onChange = () => {};
  readonly onControls = new Set<(widget: string, isOurs: boolean) => void>();
  onSettled = (_?: Failure) => {};
  /** A retry has failed, and the answer that it was to replace is on show again. */
  onRetryFailed = (_: Failure) => {};
  private run?: Run;
  private stopping = false;
  /** It has had shared state, so the host is told of that whenever it is read, even if it is now empty. */
  private hasState = false;
  /** The id of each question that this tab has shown. */
  private readonly known = new Set<string>();
  /** Counts changes made here, so that a reply that was asked for before one of them is not believed. */
  private changes = 0;
  readonly unsaved: UnsavedControls;

  constructor(
    readonly server: Server,
    readonly id: string = randomUUID(),
  ) {
    this.unsaved = UnsavedControls.of(server, id);
  }

  static async open(server: Server, id: string) {
    const thread = new Thread(server, id);
    const kept = await recallList<Unsent>(questionsOf(server, id));
    thread.turns = kept.map(({ question }) => ({ question, answer: [], unsent: true, failure: UNSENT }));
    await thread.refresh().catch((error) => (kept.length ? undefined : Promise.reject(error)));
    return thread;
  }

  /** Shows what the server has now, and joins the turn that it is running. */
  async refresh() {
    if (this.running) return;
    const changes = this.changes;
    const stored = await this.read();
    if (changes !== this.changes) return;
    this.load(stored);
    if (stored.running) this.answer();
  }

  /** Starts a turn, unless one is running. Resolves to whether the server took the question. */
  ask(content: UserMessage["content"]) {
    return this.send({ id: randomUUID(), role: "user", content });
  }

  /** The new wording is another version of the question, and what followed the old one stays with that. */
  edit({ question, unsent }: Turn, content: UserMessage["content"]) {
    if (unsent) return this.send({ ...question, content });
    return this.send(placed({ id: randomUUID(), role: "user", content }, { replaces: question.id }));
  }

  /** Sends the last thing that the person sent again, under the same id, so that the server starts a branch. */
  retry(turn: Turn) {
    const at = turn.answer.findLastIndex((message) => message.role === "tool");
    if (turn.unsent) this.send(turn.question);
    else if (at < 0) this.send(placed(turn.question, { replaces: turn.question.id }));
    else this.goOn(turn, turn.answer.slice(0, at), placed(turn.answer[at], { replaces: turn.answer[at].id }));
  }

  decide(toolCallId: string, approved: boolean) {
    const turn = this.turns.findLast(({ unsent }) => !unsent) as Turn;
    const verdict: Message = { id: randomUUID(), role: "tool", toolCallId, content: JSON.stringify({ approved }) };
    this.goOn(turn, turn.answer, placed(verdict, { after: this.newestId }));
  }

  discard(turn: Turn) {
    const isHidden = ({ question }: Turn) => !this.turns.some((shown) => shown.question.id === question.id);
    const others = this.turns.filter((other) => other !== turn);
    const [sent, waiting] = [others.filter(({ unsent }) => !unsent), others.filter(({ unsent }) => unsent)];
    this.show([...sent, ...(turn.replaced ?? []).filter(isHidden), ...waiting]);
    this.keepUnsent();
  }

  async showVersion(version: string) {
    await this.server.request("PATCH", threadPath(this.id), { version });
    this.changes++;
    await this.refresh();
  }

  /** Adds the answer that a changed copy of a widget's lines gives. */
  editByHand(widget: string, lines: string) {
    return this.addTurn("answers", { widget, lines });
  }

  /** Adds a new version of an answer, from today's data. */
  refreshAnswer(turn: Turn) {
    return this.addTurn("refresh", { answer: idOfAnswer(turn) });
  }

  private async addTurn(route: string, body: Json) {
    await this.saveControls();
    await this.server.request("POST", `${threadPath(this.id)}/${route}`, body);
    this.changes++;
    this.hasJustEdited = true;
    await this.refresh();
    this.onSettled();
    tellTabs({ type: "thread", id: this.id });
  }

  /** Only this cancels a turn. If the server does not answer, the page at least stops waiting. */
  stop() {
    const { run } = this;
    if (!run) return;
    this.stopping = true;
    if (run.accepted) this.server.request("POST", `${threadPath(this.id)}/stop`).catch(() => run.hangUp());
    setTimeout(() => run.hangUp(), STOP_MS);
  }

  /** `isOurs` says that the page has changed them, and not the widget itself, which must then be told. */
  keepControls(widget: string, state: Json, isOurs = false) {
    this.controls[widget] = state;
    for (const listener of this.onControls) listener(widget, isOurs);
    this.moved(widget, state);
  }

  /** Whatever has the server read the controls waits for this, and fails with it. */
  saveControls() {
    return this.unsaved.save();
  }

  protected moved(widget: string, state: Json) {
    this.unsaved.add(widget, state);
  }

  private get newestId() {
    const said = this.turns.flatMap((turn) => (turn.unsent ? [] : [turn.question, ...turn.answer]));
    return said.findLast(({ role }) => role !== "activity" && role !== "reasoning")?.id;
  }

  private send(question: UserMessage) {
    const replaces = replacedBy(question);
    const others = this.turns.filter((turn) => !turn.unsent || turn.question.id !== question.id);
    const at = others.findIndex((turn) => turn.question.id === replaces);
    const earlier = at < 0 ? others : others.filter((other, place) => place < at || other.unsent);
    const replacedBefore = this.turns.find((turn) => turn.question.id === question.id)?.replaced;
    const replaced = at < 0 ? replacedBefore : others.filter((other) => !earlier.includes(other));
    const turn = { question, answer: [], unsent: replaces !== question.id, replaced };
    return this.start(earlier, turn, replaces ? question : placed(question, { after: this.newestId }));
  }

  private goOn(turn: Turn, kept: Message[], verdict: Message) {
    const earlier = this.turns.filter((other, place) => place < this.turns.indexOf(turn) || other.unsent);
    this.start(earlier, { question: turn.question, answer: [...kept, verdict] }, verdict);
  }

  private start(earlier: Turn[], turn: Turn, message: Message) {
    return new Promise<boolean>((resolve) => {
      if (this.running) return resolve(false);
      const before = this.turns;
      this.turns = [...earlier, turn];
      this.keepUnsent();
      this.answer({ message, before, onAccepted: () => resolve(true) }).then(() => resolve(false));
    });
  }

  /** Sees the last turn to its end, through any number of lost connections. */
  private async answer(sending?: { message: Message; before: Turn[]; onAccepted(): void }) {
    this.running = true;
    this.stopping = false;
    this.changes++;
    this.onStart();
    this.update({ step: "route", failure: undefined });
    const run = new Run(this.server, this.id, sending?.message);
    this.run = run;
    // The model reads the controls, so a question is not sent while the server has old ones.
    let failure = sending && (await this.saveControls().then(() => undefined, failureOf));
    failure ??= await this.listen(run, sending?.onAccepted);

    const isPlain = sending?.message.role === "user" && !replacedBy(sending.message);
    // Only the stored copy of an answer that was cut short says how its prose and widgets follow the controls.
    const hasWidget = this.last.answer.some((message) => message.role === "activity" && !isDraft(message));
    if (sending && !run.accepted) {
      // What a retry was to replace is still there.
      const { question, unsent } = this.last;
      failure = this.stopping ? STOPPED : failure;
      const isRetried = (turn: Turn) => turn.question.id === question.id;
      const wasAnswered = sending.before.some((turn) => isRetried(turn) && !turn.failure && turn.answer.length > 0);
      if (unsent) this.update({ step: undefined, failure });
      else this.show(sending.before.map((turn) => (isRetried(turn) && !wasAnswered ? { ...turn, failure } : turn)));
      if (failure && !unsent && wasAnswered) this.onRetryFailed(failure);
    } else if (isPlain && (!failure || !(hasWidget || isOutage(failure)))) {
      this.update({ answer: this.last.answer.filter((message) => !isDraft(message)), step: undefined, failure });
    } else {
      const ofRun = failure;
      failure = await this.catchUp();
      if (sending && ofRun && !failure && !isOutage(ofRun)) this.onRetryFailed(ofRun);
    }
    this.running = false;
    this.run = undefined;
    this.onChange();
    this.onSettled(failure);
    if (sending && run.accepted) tellTabs({ type: "thread", id: this.id });
  }

  /** Reads the stored thread until it is running nothing, and gives the last turn's failure. */
  private async catchUp() {
    for (;;) {
      try {
        const stored = await this.read();
        this.load(stored);
        if (!stored.running) return this.last.failure;
        this.update({ step: "fill" });
        this.run = new Run(this.server, this.id);
        await this.listen(this.run);
        await pause(RECONNECT_MS / 10);
      } catch (error) {
        const failure = failureOf(error);
        if (this.stopping || !isOutage(failure)) {
          this.update({ answer: this.last.answer.filter((message) => !isDraft(message)), step: undefined, failure });
          return failure;
        }
        this.update({ step: "reconnect" });
        await pause(RECONNECT_MS);
      }
    }
  }

  private async listen(run: Run, onAccepted?: () => void) {
    // All up to the person's last verdict is stored. What follows it, the run sends again from its start.
    const kept = this.last.answer.slice(0, this.last.answer.findLastIndex(({ role }) => role === "tool") + 1);
    const hangUp = () => run.hangUp(); // a browser may wait for minutes on a connection that has gone
    addEventListener("offline", hangUp);
    const failure = await run.listen({
      onAccepted: () => {
        if (this.last.unsent) this.update({ unsent: false, replaced: undefined });
        this.keepUnsent();
        if (this.stopping) this.stop();
        onAccepted?.();
      },
      onStep: (step) => this.update({ step }),
      onTool: (tool) => this.update({ tool }),
      onExpected: (expected) => this.update({ expected }),
      onMessages: (messages) => this.update({ answer: [...kept, ...messages] }),
      onApproval: (approval) => {
        this.approvals = { ...this.approvals, [approval.id]: approval };
        this.onChange();
      },
    });
    removeEventListener("offline", hangUp);
    return failure;
  }

  protected read() {
    return this.server.get<StoredThread>(`${threadPath(this.id)}?as_written=true`);
  }

  protected load(stored: StoredThread) {
    const turns: Turn[] = [];
    for (const message of stored.messages) {
      if (message.role === "user") turns.push({ question: message, answer: [], failure: stored.errors[message.id] });
      else turns.at(-1)?.answer.push(message);
    }
    for (const turn of turns) turn.failure = failureOfVersion(turn);
    const last = turns.at(-1);
    if (last && stored.running) last.failure = undefined;
    else if (last?.answer.length === 0) last.failure ??= stored.error ?? undefined;

    // An answer that is on show stays as it is, so that its widgets are not drawn again.
    const shown = new Map(this.turns.map((turn) => [turn.question.id, turn]));
    for (const turn of turns) {
      const { answer = [] } = shown.get(turn.question.id) ?? {};
      const isSame = idsOf(answer) === idsOf(turn.answer) && !shown.get(turn.question.id)?.step;
      if (isSame || (turn === last && stored.running && answer.length > turn.answer.length)) turn.answer = answer;
      shown.delete(turn.question.id);
    }
    const waiting = [...shown.values()].filter((turn) => turn.unsent);
    const before = this.controls;
    this.controls = { ...stored.controls, ...Object.fromEntries(this.unsaved.states) };
    // Another tab may have moved them.
    for (const [widget, state] of Object.entries(this.controls))
      if (JSON.stringify(state) !== JSON.stringify(before[widget]))
        for (const listener of this.onControls) listener(widget, true);
    this.hasState ||= Object.keys(stored.state ?? {}).length > 0;
    if (this.hasState) this.server.onEvent({ type: "STATE_SNAPSHOT", snapshot: stored.state });
    this.title = stored.title;
    this.versions = stored.versions;
    this.approvals = stored.approvals;
    // The turn that is running is always the last.
    this.show(stored.running ? turns.toSpliced(-1, 0, ...waiting) : [...turns, ...waiting]);
    this.keepUnsent();
  }

  /** Another tab may have unsent questions of its own in the list, which stay. */
  private keepUnsent() {
    const updated = new Date().toISOString();
    const kept = this.turns.flatMap(({ question, unsent }) => (unsent ? { threadId: this.id, question, updated } : []));
    for (const { question } of this.turns) this.known.add(question.id);
    const isOthers = ({ question }: Unsent) => !this.known.has(question.id);
    changeList<Unsent>(questionsOf(this.server, this.id), (stored) => [...stored.filter(isOthers), ...kept]);
  }

  private get last() {
    return this.turns[this.turns.length - 1];
  }

  /** Replaces the last turn alone: the others keep their identity, and are not drawn again. */
  private update(change: Partial<Turn>) {
    this.show(this.turns.with(-1, { ...this.last, ...change }));
  }

  private show(turns: Turn[]) {
    this.turns = turns;
    this.onChange();
  }
}
