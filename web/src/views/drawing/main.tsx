/** The drawing's card: the picture, its time, its results and its controls. */
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { atFrame, framesOf } from "../../engine/marks";
import { type Code, type Values as Held, Scope } from "../../engine/scope";
import type { Space } from "../../engine/space";
import type { DrawingView } from "../../generated/views";
import { Card, useWidth } from "../../runtime/card";
import { Controls, DraftControls, useInputs, type Values } from "../../runtime/controls";
import { shown } from "../../runtime/formulas";
import { type Drafted, mount } from "../../runtime/mount";
import { pictureSaves } from "../../runtime/picture";
import { keep, session, t } from "../../runtime/session";
import { type Bounds, boundsOf, frameOf, isToScale, union } from "./frame";
import { Handle } from "./Handle";
import { Picture, tidied } from "./Picture";
import { usePlayer } from "./Player";
import "../../libraries/live";
import "./drawing.css";

function Drawing({ widget: view }: { widget: DrawingView }) {
  const { values, counted, set, setAll, reset, moved } = useInputs(view.inputs);
  const startOf = (changed: Values) =>
    (new Scope(view.code as unknown as Code, { ...(view.held as Held), ...counted, ...changed }).space as Space).start;
  const start = useMemo(() => startOf({}), [JSON.stringify([counted, view.held])]);
  const times = useMemo(() => framesOf(view, start), [start]);
  const player = usePlayer(view.clock, times);
  const position = atFrame(view, start, player.now);

  // The view grows to hold what a slider makes larger, and never closes in, since growth must show.
  const [isHeld, setHeld] = useState(false);
  const first = useMemo(() => {
    const at = startOf(Object.fromEntries(view.inputs.map(({ name, value }) => [name, value])));
    return boundsOf(view, at, framesOf(view, at).length);
  }, []);
  const bounds = useRef<Bounds>(first);
  useMemo(() => {
    if (isHeld) return;
    const own = moved || Object.keys(view.held).length ? boundsOf(view, start, times.length) : first;
    bounds.current = union(first, own).map((ends, at) => ([view.x, view.y][at].ends.length ? own[at] : ends)) as Bounds;
  }, [start, isHeld]);
  const [stage, width] = useWidth();
  const frame = useMemo(
    () => frameOf(view, bounds.current, isToScale(view, first), width, stage.current?.clientHeight ?? 0),
    [JSON.stringify(bounds.current), width],
  );

  const wasPlaying = useRef(false);
  const onHold = (movesWithTime: boolean) => (isOn: boolean) => {
    setHeld(isOn);
    if (movesWithTime && isOn) {
      wasPlaying.current = player.playing;
      player.show(0);
    } else if (movesWithTime && wasPlaying.current) player.play();
  };
  const readouts = view.readouts.map((readout) => {
    const texts = readout.formulas.map((formula) => shown(tidied(position.formula(formula)), readout));
    return [readout.label, texts.length > 1 ? `(${texts.join(", ")})` : texts[0]];
  });
  // The model is told what the paused frame shows, for a question about it.
  const isPaused = !player.playing && typeof session.state.playhead === "number";
  const paused = isPaused ? [[player.name, player.text], ...readouts].map((own) => own.join(" ")) : [];
  useEffect(() => {
    if (String(paused) !== String(session.state.paused_at ?? [])) keep("paused_at", paused);
  }, [String(paused)]);
  const sliders = view.inputs.filter(({ name }) => !view.handles.includes(name));
  const actions = moved && (
    <button type="button" class="button" onClick={reset}>
      {t({ en: "Reset", ko: "처음 값으로" })}
    </button>
  );
  return (
    <Card
      title={view.title}
      actions={actions}
      saves={pictureSaves(view.title, () => document.querySelector(".picture"))}
    >
      <div class="stage" ref={stage}>
        {width > 0 && <Picture view={view} start={start} frames={times.length} now={player.now} frame={frame} />}
        {width > 0 &&
          view.marks.map(
            (mark, at) =>
              mark.drag.length > 0 && (
                <Handle
                  key={at}
                  {...{ view, mark, frame, position, values, startOf }}
                  onMove={setAll}
                  onHold={onHold(mark.moves)}
                />
              ),
          )}
      </div>
      {player.bar}
      {view.readouts.length > 0 && (
        <dl class="readouts">
          {readouts.map(([label, text]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{text}</dd>
            </div>
          ))}
        </dl>
      )}
      {sliders.length > 0 && <Controls inputs={sliders} values={values} set={set} />}
    </Card>
  );
}

function Draft({ draft }: { draft: Drafted<{ inputs: { label: string }[] }> }) {
  return (
    <Card title={draft.title} draft>
      <div class="stage skeleton" />
      <DraftControls inputs={draft.inputs} />
    </Card>
  );
}

mount(Drawing, Draft);
