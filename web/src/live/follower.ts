/**
 * Keeps one answer in step with its controls. Formulas are worked out here, and the server is asked for queries.
 *
 * An input that a query reads counts only once its reply has come, so no number ever mixes two settings.
 */
import type { Json } from "../bridge";
import { session, t } from "../runtime/session";
import {
  type Figure,
  type Graph,
  type Inputs,
  inputsOf,
  isSame,
  type Patch,
  type Reply,
  type States,
  withInputs,
} from "./answer";
import { Blocks } from "./blocks";
import { textOf } from "./figures";

/** The least time from one request to the next, which keeps a dragged slider within the server's limit. */
const GAP_MS = 100;

export interface Surroundings {
  /** Sends the body of a `recompute` request. A refusal gives its `message`. With none, no query can run. */
  recompute?(request: Json): Promise<Json | undefined>;
  onChange(): void;
  /** Gives a widget another state. */
  setState?(widget: string, state: Json): void;
}

export class Follower {
  /** Why the newest values are not shown. */
  failure = "";
  private states: States = {};
  private settled: Inputs = {};
  private reply?: Reply;
  private isAsking = false;
  private worked?: Blocks;

  constructor(
    private readonly graph: Graph,
    private readonly host: Surroundings,
  ) {}

  /** Says that a source had changed, and that the whole answer was worked out again. */
  get note(): string {
    return this.reply?.note ?? "";
  }

  /** The ids of the widgets whose inputs are not where they started. */
  get moved(): string[] {
    const isMoved = (name: string) => !isSame(this.inputsOf(name), this.graph.models[name].inputs);
    return this.names.filter(isMoved).map((name) => this.graph.models[name].widget);
  }

  /** The same states again try once more what has failed. */
  update(states: States): void {
    this.states = { ...states };
    this.failure = "";
    if (this.host.recompute) this.ask();
    else this.lookUp();
    this.changed();
  }

  /** The name of the widget with this id, if it is in the graph. */
  follows(widget: string): string | undefined {
    return this.names.find((name) => this.graph.models[name].widget === widget);
  }

  /** Whether a widget reads no other and no input through a query, and has its first data. */
  isAlone(widget: string): boolean {
    const name = this.follows(widget) ?? "";
    const { links = {}, waits = [] } = this.graph.models[name] ?? {};
    return Object.keys(links).length + waits.length === 0 && !this.reply?.views[name];
  }

  patch(widget: string): Patch | undefined {
    const name = this.follows(widget);
    if (!name) return undefined;
    const { asks, waits } = this.graph.models[name];
    const settled = this.settledOf(name);
    return {
      view: this.isAsFirstShown ? {} : this.blocks.view(name),
      settled: Object.fromEntries(asks.map((input) => [input, settled[input]])),
      isWaiting: this.isWaiting(waits),
      failure: asks.length > 0 && this.isWaiting([name]) ? this.failure : "",
      offers: this.host.recompute ? undefined : Object.fromEntries(asks.map((one) => [one, this.offer(name, one)])),
    };
  }

  figure(figure: Figure): { text: string; isWaiting: boolean } {
    const { text, live } = this.reply?.figures[figure.at] ?? figure;
    const isWaiting = this.isWaiting(figure.waits);
    if (!live || this.isAsFirstShown) return { text, isWaiting };
    session.language = this.graph.language;
    return { text: textOf(live, this.blocks.linked(live.links)), isWaiting };
  }

  get canAsk(): boolean {
    return Boolean(this.host.recompute);
  }

  /** The rows behind a mark of a dashboard, or a page of a table, at the values that it shows. */
  behind(mark: Json): Promise<Json | undefined> | undefined {
    return this.host.recompute?.({ inputs: this.settled, behind: mark });
  }

  /** What a copy that runs no queries must carry, to start where this is now. */
  get carried(): Graph["carried"] {
    return this.graph.carried ?? (this.reply ? [{ inputs: this.settled, reply: this.reply }] : []);
  }

  private get names(): string[] {
    return Object.keys(this.graph.models);
  }

  private get isAsFirstShown(): boolean {
    return !this.reply && this.names.every((name) => isSame(this.settledOf(name), this.graph.models[name].inputs));
  }

  private get blocks(): Blocks {
    const inputs = () => Object.fromEntries(this.names.map((name) => [name, this.settledOf(name)]));
    this.worked ??= new Blocks(this.graph.models, inputs(), this.reply);
    return this.worked;
  }

  /** Those inputs that a query reads, and that are not where they started. */
  private get wanted(): Inputs {
    const entries = this.names.flatMap((name) => {
      const [{ asks, inputs }, now] = [this.graph.models[name], this.inputsOf(name)];
      const moved = asks.filter((input) => !isSame(now[input], inputs[input]));
      return moved.length ? [[name, Object.fromEntries(moved.map((input) => [input, now[input]]))]] : [];
    });
    return Object.fromEntries(entries);
  }

  private inputsOf(name: string): Json {
    const { inputs, widget } = this.graph.models[name];
    return inputsOf(inputs, this.states[widget]);
  }

  private settledOf(name: string): Json {
    const { asks, inputs } = this.graph.models[name];
    const asked = asks.map((input) => [input, this.settled[name]?.[input] ?? inputs[input]]);
    return { ...this.inputsOf(name), ...Object.fromEntries(asked) };
  }

  private isWaiting(blocks: string[]): boolean {
    const { wanted } = this;
    return blocks.some((name) => !isSame(wanted[name], this.settled[name]));
  }

  private changed(): void {
    this.worked = undefined;
    this.host.onChange();
  }

  /** One request at a time, so a late reply cannot follow a newer one. Moves made meanwhile go in the next. */
  private async ask(): Promise<void> {
    if (this.isAsking) return;
    this.isAsking = true;
    for (let inputs = this.wanted; !isSame(inputs, this.settled); inputs = this.wanted) {
      const rest = new Promise((resolve) => setTimeout(resolve, GAP_MS));
      const isFirst = Object.keys(inputs).length === 0 && !this.note;
      const reply = isFirst ? undefined : await this.request(inputs);
      if (isFirst || reply?.views) [this.settled, this.reply] = [inputs, reply as Reply | undefined];
      else if (isSame(inputs, this.wanted)) this.failure = String(reply?.message || this.text("silent"));
      this.changed();
      if (this.failure) break;
      await rest;
    }
    this.isAsking = false;
  }

  /** Once a source has changed, even the first values need their queries run. */
  private request(inputs: Inputs): Promise<Json | undefined> | undefined {
    const named = { ...Object.fromEntries(this.names.map((name) => [name, {}])), ...inputs };
    return this.host.recompute?.({ inputs: named, drawn: true, anew: Boolean(this.note) }).catch(() => undefined);
  }

  /** Inputs were worked out one at a time, so moving one puts those of other widgets back. */
  private lookUp(): void {
    const { carried = [], models } = this.graph;
    const { wanted } = this;
    const found = carried.find(({ inputs }) => isSame(inputs, wanted));
    if (found || Object.keys(wanted).length === 0) {
      [this.settled, this.reply] = [wanted, found?.reply];
      return;
    }
    const rest = carried[0]?.inputs ?? {};
    const isAside = (name: string) => isSame(wanted[name], this.settled[name]) && !isSame(wanted[name], rest[name]);
    const aside = this.names.find(isAside);
    if (!(aside && this.host.setState)) {
      this.failure = this.text("lacking");
      return;
    }
    const { widget, asks } = models[aside];
    const others = Object.entries(this.inputsOf(aside)).filter(([input]) => !asks.includes(input));
    this.host.setState(widget, withInputs(this.states[widget], { ...Object.fromEntries(others), ...rest[aside] }));
  }

  private offer(name: string, input: string) {
    const first = this.graph.models[name].inputs[input];
    const values = (this.graph.carried ?? []).map(({ inputs }) => inputs[name]?.[input] ?? first);
    const apart = new Map([...values, first].map((value) => [JSON.stringify(value), value]));
    return { values: [...apart.values()], rest: values[0] ?? first };
  }

  private text(reason: "silent" | "lacking"): string {
    session.language = this.graph.language;
    return reason === "silent"
      ? t({ en: "The server did not answer.", ko: "서버가 응답하지 않습니다." })
      : t({ en: "This copy holds no result for these values.", ko: "이 사본에는 이 값의 결과가 없습니다." });
  }
}
