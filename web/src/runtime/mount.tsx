/** Starts a form's bundle: defines `window.Touchable`, finds the host, and draws what it is given. */
import { type ComponentType, render } from "preact";
import type { Json, Payload } from "../bridge";
import type { Graph, Patch } from "../live/answer";
import { printAlone } from "../paper/alone";
import { current } from "./actions";
import { Card } from "./card";
import { follow } from "./following";
import { connect, type Host, setTheme } from "./host";
import { store, storedStates } from "./keeping";
import { setPaper, tellWhenDrawn } from "./paper";
import { session } from "./session";
import "./tokens.css";
import "./base.css";

declare global {
  interface Window {
    Touchable: {
      show(payload: Payload, state?: Json, patch?: Patch): void;
      resume(payload: Payload, widgets: string[]): void;
      follow(graph: Graph): void;
      theme: typeof setTheme;
    };
  }
}

/** A draft has a title, and whatever its form's `sketch` adds. */
export type Drafted<D> = { title: string } & Partial<D>;

function Waiting({ draft }: { draft: { title: string } }) {
  return (
    <Card title={draft.title} draft>
      <div class="skeleton fill" />
    </Card>
  );
}

export function mount<W, D>(
  View: ComponentType<{ widget: W }>,
  Draft: ComponentType<{ draft: Drafted<D> }> = Waiting,
  printsItself = false,
): void {
  const root = document.getElementById("touchable") ?? document.body.appendChild(document.createElement("main"));
  root.id = "touchable";
  let version = 0;
  // A view keeps its identity until it changes, so that a chart is not drawn again for nothing.
  let patched = { key: "", widget: {} };
  const withPatch = (widget: Json) => {
    const key = version + JSON.stringify(session.patch?.view ?? {});
    if (key !== patched.key) patched = { key, widget: { ...widget, ...session.patch?.view } };
    return patched.widget as W;
  };

  const draw = () => {
    const shown = session.payload;
    if (!shown) return;
    root.style.setProperty("--planned", `${shown.height}px`);
    const view =
      "widget" in shown ? (
        <View key={version} widget={withPatch(shown.widget)} />
      ) : shown.draft.note ? (
        <p class="lost">{String(shown.draft.note)}</p>
      ) : (
        <Draft draft={shown.draft as Drafted<D>} />
      );
    render(view, root);
  };
  const report = () => session.payload && current.host.resize?.(Math.ceil(root.getBoundingClientRect().height));

  const show = (payload: Payload, state?: Json, patch = session.patch) => {
    session.patch = patch;
    session.payload = payload;
    version += 1;
    session.language = document.documentElement.lang = payload.language;
    session.state = state ?? session.state;
    draw();
    report();
    setTimeout(report); // it is drawn again once it knows its width, which a frame that is out of view does not observe
  };
  /** Shows a widget, or linked ones, where they were left. It waits for that, so first values never flash by. */
  const resume = async (payload: Payload, widgets: string[]) => {
    session.widget = widgets[0];
    if (!current.host.controls) return show(payload);
    session.language = payload.language;
    const states = await storedStates(widgets);
    if (payload.form === "answer") return show(payload, states);
    session.store = (state) => store(widgets[0], state);
    show(payload, states[widgets[0]]);
    session.onState(session.state);
  };
  const adopt = (host: Host) => {
    if (host === current.host) return;
    current.host = host;
    document.documentElement.dataset.host = host.name;
    draw();
    report();
  };

  const patch = (next?: Patch) => {
    session.patch = next;
    draw();
  };

  const paper = (isOn: boolean) => {
    setPaper(isOn);
    if (isOn) tellWhenDrawn();
  };

  window.Touchable = { show, resume, follow: (graph) => follow(graph, draw), theme: setTheme };
  new ResizeObserver(report).observe(root);
  connect({ show, patch, adopt, paper });
  if (parent === window && !printsItself) printAlone(root);
}
