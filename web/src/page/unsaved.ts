/** Where the person has moved a thread's controls, until the server has it. */

import type { Json } from "../bridge";
import { type Failure, failureOf, threadPath } from "./api";
import type { Server } from "./server";
import { recall, remember } from "./storage";
import { tellTabs } from "./tabs";

const SETTLE_MS = 250;
const LONGEST_WAIT_MS = 15_000;
/** These say that the server will never take this state. Anything else may pass. */
const REFUSED = /^(BAD_REQUEST|NOT_FOUND|TOO_LARGE|HTTP_413)$/;

export const controlsOf = (server: Server, threadId: string) => server.unsent(`controls/${threadId}/`);

export class UnsavedControls {
  /** By widget. The browser keeps them too, through a reload or the end of a session. */
  readonly states: Map<string, Json>;
  /** Hears why a state was refused, and the first failure of several in a row. */
  onFailure = (_: Failure) => {};
  private saving: Promise<unknown> = Promise.resolve();
  private timer?: ReturnType<typeof setTimeout>;
  private failures = 0;

  static of(server: Server, threadId: string) {
    const unsaved = server.unsaved.get(threadId) ?? new UnsavedControls(server, threadId);
    server.unsaved.set(threadId, unsaved);
    return unsaved;
  }

  private constructor(
    private readonly server: Server,
    private readonly threadId: string,
  ) {
    this.states = new Map(Object.entries(this.remembered));
    if (this.states.size) this.saveSoon();
  }

  add(widget: string, state: Json) {
    this.states.set(widget, state);
    this.saveSoon();
  }

  /** Resolves when the server has every move so far. If it rejects, they are tried again by themselves. */
  save() {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.states.size) this.remembered = { ...this.remembered, ...Object.fromEntries(this.states) };
    const saved = this.saving.then(() => this.sendAll());
    this.saving = saved.catch(() => {});
    return saved;
  }

  private saveSoon() {
    this.timer ??= setTimeout(
      () => this.save().catch(() => {}),
      Math.min(SETTLE_MS * 2 ** this.failures, LONGEST_WAIT_MS),
    );
  }

  private async sendAll() {
    if (!this.states.size) return;
    const outcomes = await Promise.allSettled([...this.states].map(([widget, state]) => this.send(widget, state)));
    if (outcomes.some(({ status }) => status === "fulfilled")) tellTabs({ type: "thread", id: this.threadId });
    const failed = outcomes.find((outcome) => outcome.status === "rejected");
    this.failures = failed ? this.failures + 1 : 0;
    if (!failed) return;
    if (this.failures === 1) this.onFailure(failureOf(failed.reason));
    this.saveSoon();
    throw failed.reason;
  }

  private async send(widget: string, state: Json) {
    await this.server.request("PUT", `${threadPath(this.threadId)}/controls`, { widget, state }).catch((error) => {
      if (!REFUSED.test(failureOf(error).code)) throw error;
      this.onFailure(failureOf(error));
    });
    if (this.states.get(widget) !== state) return; // it has moved again meanwhile
    this.states.delete(widget);
    const { [widget]: _, ...others } = this.remembered;
    this.remembered = others;
  }

  private get remembered() {
    return recall<Record<string, Json>>(controlsOf(this.server, this.threadId)) ?? {};
  }

  private set remembered(states) {
    remember(controlsOf(this.server, this.threadId), Object.keys(states).length ? states : undefined);
  }
}
