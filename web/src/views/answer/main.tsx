/** Whole answers outside the chat page: in a saved file, or in an MCP host. Each widget has a frame of its own. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Ability, Json, Layout, Payload, ToFrame } from "../../bridge";
import { propsOf } from "../../grid/component";
import { type Answer, type Piece, type States, withInputs } from "../../live/answer";
import type { Follower } from "../../live/follower";
import { useFollowers } from "../../live/followers";
import { listen } from "../../page/host";
import { Notes, Prose } from "../../page/Prose";
import { t } from "../../page/text";
import { Printable, Printer, usePaper } from "../../paper/Printable";
import { prepare } from "../../paper/printing";
import { current, download, recomputeOf } from "../../runtime/actions";
import { standalone } from "../../runtime/copy";
import { store } from "../../runtime/keeping";
import { mount } from "../../runtime/mount";
import { session } from "../../runtime/session";
import { Sentences } from "../../runtime/status";
import "./answer.css";

type Part = { pieces: Piece[] } | { id: string; payload: Payload; outside?: Json };
type Turn = Answer & { question: string; parts: Part[] };
type Saved = { turns: Turn[]; frames: Record<string, string>; libraries: Record<string, { js: string; css: string }> };

const MAX_HEIGHT = 4000;
const supplied = new Set<string>();

function supply(libraries: Saved["libraries"]) {
  for (const [name, { js, css }] of Object.entries(libraries)) {
    if (supplied.has(name)) continue;
    supplied.add(name);
    for (const [tag, textContent] of Object.entries({ style: css, script: js }))
      document.head.append(Object.assign(document.createElement(tag), { textContent }));
  }
}

const titleOf = (payload: Payload) => ("widget" in payload && (payload.widget.title as string)) || payload.form;

type FrameProps = {
  id: string;
  source: string;
  payload: Payload;
  state?: Json;
  resets: number;
  follower?: Follower;
  onState(state: Json): void;
};

function Frame({ id, source, payload, state, resets, follower, onState }: FrameProps) {
  const frame = useRef<HTMLIFrameElement>(null);
  const [ready, setReady] = useState(false);
  const [height, setHeight] = useState(payload.height);
  const paper = usePaper();
  const latest = useRef({ onState, paper, follower });
  latest.current = { onState, paper, follower };
  const patch = follower?.patch(id);
  const post = (message: ToFrame) => frame.current?.contentWindow?.postMessage(message, "*");
  const behind = async (asked: number, mark: Json) =>
    post({ type: "behind", id: asked, reply: (await latest.current.follower?.behind({ ...mark, widget: id })) ?? {} });
  useLayoutEffect(
    () =>
      listen(frame.current as HTMLIFrameElement, (message, touched) => {
        if (message.type === "ready") setReady(true);
        else if (message.type === "height") setHeight(Math.min(MAX_HEIGHT, Math.ceil(message.height)));
        else if (message.type === "state") latest.current.onState(message.state);
        else if (message.type === "tables") latest.current.paper.hear(message);
        else if (message.type === "behind") behind(message.id, message.mark);
        else if (touched && message.type === "prompt") current.host.prompt?.(message.text);
        else if (touched && message.type === "link") current.host.link?.(message.url);
        else if (touched && message.type === "download") current.host.download?.(message);
      }),
    [],
  );
  const { scheme } = document.documentElement.dataset;
  useLayoutEffect(() => {
    const lacks: Ability[] = (["prompt", "link", "download"] as const).filter((name) => !current.host[name]);
    if (!follower?.canAsk) lacks.push("behind");
    if (ready && scheme) post({ type: "theme", scheme: scheme as "light" | "dark" });
    if (ready) post({ type: "show", payload, state, patch, lacks: [...lacks, "export", "lines"] });
  }, [ready, resets, scheme, current.host]);
  useLayoutEffect(() => {
    if (ready) post({ type: "patch", patch });
  }, [JSON.stringify(patch)]);
  useLayoutEffect(() => {
    if (ready) post({ type: "paper", isOn: paper.isWanted });
  }, [ready, paper.isWanted]);
  return (
    <Printable paper={paper} form={payload.form} height={height}>
      <iframe ref={frame} srcdoc={source} sandbox="allow-scripts" title={titleOf(payload)} />
    </Printable>
  );
}

/** A component that the app draws itself, beyond this frame. Its rows are sent there whenever they change. */
function Outside({
  id,
  payload,
  outside,
  follower,
}: Pick<FrameProps, "id" | "payload" | "follower"> & { outside: Json }) {
  const { widget, component, language } = payload as Payload & { widget: Json; component: Layout };
  const view = follower?.patch(id)?.view;
  useLayoutEffect(() => {
    if (!view) return;
    const content = structuredClone(outside);
    const operations = content.a2ui_operations as { updateComponents: { components: Json[] } }[] | undefined;
    const props = propsOf({ ...widget, ...view }, component, language);
    Object.assign(operations?.[1].updateComponents.components[0] ?? content, props);
    current.host.showRows?.({ id, content });
  }, [JSON.stringify(view)]);
  return null;
}

/** Linked widgets in an app's frame, as one web page. */
function save(turn: Turn) {
  const shown = session.payload as Payload & { widget: Saved };
  const [title = ""] = turn.parts.flatMap((part) => ("payload" in part ? titleOf(part.payload) : []));
  download(title, "html", standalone(title, { ...shown, widget: { ...shown.widget, turns: [turn] } }));
}

function Whole({ turn, frames }: { turn: Turn; frames: Saved["frames"] }) {
  const states = useRef(session.state as States).current;
  const [resets, setResets] = useState<Record<string, number>>({});
  const keep = (id: string, state: Json) => {
    states[id] = state;
    store(id, state);
    follower?.update(states);
  };
  const setState = (id: string, state: Json) => {
    keep(id, state);
    setResets((all) => ({ ...all, [id]: (all[id] ?? 0) + 1 }));
  };
  const follower: Follower | undefined = useFollowers([turn], { recompute: recomputeOf(turn), setState }).get(turn);
  useLayoutEffect(() => follower?.update(states), [follower]);
  return (
    <article class="whole-answer">
      {turn.question && <h2 class="asked">{turn.question}</h2>}
      {turn.parts.map((part, place) =>
        "pieces" in part ? (
          <Prose key={place} pieces={part.pieces} answer={turn} follower={follower} />
        ) : part.outside && current.host.name === "sandbox" ? (
          <Outside key={place} {...part} outside={part.outside} follower={follower} />
        ) : (
          <Frame
            key={place}
            id={part.id}
            source={frames[part.payload.form]}
            payload={part.payload}
            state={states[part.id]}
            resets={resets[part.id] ?? 0}
            follower={follower?.follows(part.id) ? follower : undefined}
            onState={(state) => keep(part.id, state)}
          />
        ),
      )}
      {turn.sentences && follower ? (
        <>
          <Sentences graph={turn} follower={follower} />
          {current.host.name === "sandbox" && current.host.download && (
            <button type="button" class="button push" onClick={() => save({ ...turn, carried: follower.carried })}>
              {t.saveAnswer}
            </button>
          )}
        </>
      ) : (
        <Notes answer={turn} follower={follower} onReset={(id) => setState(id, withInputs(states[id]))} />
      )}
    </article>
  );
}

function View({ widget: { turns, frames, libraries } }: { widget: Saved }) {
  supply(libraries);
  const answers = turns.map((turn, number) => <Whole key={number} turn={turn} frames={frames} />);
  const isFile = current.host.name === "none";
  return (
    <>
      {answers}
      {isFile && <Printer />}
      {isFile && (
        <button type="button" class="button print" onClick={() => prepare()}>
          {t.print}
        </button>
      )}
    </>
  );
}

mount(View, undefined, true);
