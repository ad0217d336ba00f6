/** The scene's card: the picture, the ways to look round it, and its controls. */
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Code, Scope } from "../../engine/scope";
import type { SceneView } from "../../generated/views";
import { Card, useWidth } from "../../runtime/card";
import { useClock } from "../../runtime/clock";
import { Controls, DraftControls, useInputs, type Values } from "../../runtime/controls";
import { type Drafted, mount } from "../../runtime/mount";
import { keep, session, t } from "../../runtime/session";
import { ARROWS, PlayButton, ZoomTools, zoomOf } from "../../runtime/stage";
import { type Anchor, Labels } from "./Labels";
import { type Orbit, type Reader, World } from "./world";
import "../../libraries/live";
import "./scene.css";

/** Uneven, so that no period of a motion slips between them. */
const SAMPLE_SECONDS = Array.from({ length: 24 }, (_, step) => step ** 1.6 * 0.37);
const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(most, value));

/** Dragging turns the view, and two fingers zoom it. */
function useOrbit(start: Orbit) {
  const [moved, setOrbit] = useState((session.state.orbit ?? undefined) as Orbit | undefined);
  useEffect(() => {
    if (moved || session.state.orbit) keep("orbit", moved ?? null);
  }, [moved]);
  const pointers = useRef(new Map<number, PointerEvent>()).current;
  const turn = (right: number, down: number) =>
    setOrbit((was = start) => ({ ...was, around: was.around - right, above: clamp(was.above + down, -1.5, 1.5) }));
  const zoom = (factor: number) => setOrbit((was = start) => ({ ...was, zoom: clamp(was.zoom * factor, 0.3, 8) }));
  const keyOrWheel = (event: KeyboardEvent | WheelEvent) => {
    const [factor, arrow] = [zoomOf(event), "key" in event && ARROWS[event.key]];
    if (factor || arrow) event.preventDefault();
    if (factor) zoom(factor);
    if (arrow) turn(arrow[0] * 0.15, arrow[1] * 0.15);
  };
  const handlers = {
    onKeyDown: keyOrWheel,
    onWheel: keyOrWheel,
    onPointerDown(event: PointerEvent) {
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, event);
    },
    onLostPointerCapture: (event: PointerEvent) => pointers.delete(event.pointerId),
    onPointerMove(event: PointerEvent) {
      const [last, other] = [
        pointers.get(event.pointerId),
        [...pointers.values()].find((one) => one.pointerId !== event.pointerId),
      ];
      if (!last) return;
      pointers.set(event.pointerId, event);
      if (other)
        zoom(Math.hypot(event.x - other.x, event.y - other.y) / (Math.hypot(last.x - other.x, last.y - other.y) || 1));
      else turn((event.x - last.x) / 120, (event.y - last.y) / 120);
    },
  };
  return { moved, zoom, reset: () => setOrbit(undefined), handlers };
}

function Picture({ widget, values }: { widget: SceneView; values: Values }) {
  const [surface, width] = useWidth();
  const height = surface.current?.clientHeight ?? 0;
  const canvas = useRef<HTMLCanvasElement>(null);
  const [world, setWorld] = useState<World | null>();
  const { moved, zoom, reset, handlers } = useOrbit(world?.start ?? { around: 0, above: 0, zoom: 1 });
  const [anchors, setAnchors] = useState<Anchor[]>([]);
  const [whole, setWhole] = useState(true);
  const { seconds, playing, toggle } = useClock(widget.animated);

  function pose(scene: World, inputs: Values, time: number): boolean {
    const scope = new Scope(widget.code as unknown as Code, { t: time, ...(widget.held as Values), ...inputs });
    let complete = true;
    const read: Reader = (terms) => {
      const results = terms.map((term) => (typeof term === "number" ? term : scope.formula(term.formula)));
      const numbers = results.map((result) =>
        typeof result === "number" || typeof result === "boolean" ? Number(result) : Number.NaN,
      );
      complete &&= numbers.every(Number.isFinite);
      return numbers.every(Number.isFinite) ? numbers : undefined;
    };
    scene.pose(read);
    return complete;
  }

  const sweep = (scene: World, inputs: Values) =>
    (widget.animated ? SAMPLE_SECONDS : [0]).flatMap((time) => {
      pose(scene, inputs, time);
      return scene.outline();
    });

  useLayoutEffect(() => {
    const start = () => {
      try {
        const made = new World(canvas.current as HTMLCanvasElement, widget.groups);
        made.frame(sweep(made, Object.fromEntries(widget.inputs.map(({ name, value }) => [name, value]))));
        setWorld(made);
      } catch {
        setWorld(null);
      }
    };
    canvas.current?.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.current?.addEventListener("webglcontextrestored", start);
    start();
  }, []);

  // The camera backs off when a slider makes the model outgrow the view, but never closes in: growth must show.
  const setting = JSON.stringify([values, widget.held]);
  const distance = useMemo(
    () => world && Math.max(world.distance(width / height), world.distance(width / height, sweep(world, values))),
    [world, width, setting],
  );

  useLayoutEffect(() => {
    if (!world || !distance) return;
    setWhole(pose(world, values, seconds));
    setAnchors(world.draw(width, height, moved ?? world.start, distance));
  }, [world, width, setting, seconds, moved]);

  const names = widget.groups.flatMap(({ parts }) => parts.flatMap(({ label }) => label || []));
  const help = t({
    en: "3D view. Arrow keys turn it; plus and minus zoom.",
    ko: "3D 보기. 화살표 키로 돌리고 +, - 키로 확대하거나 축소합니다.",
  });
  return (
    <div class={world?.inSpace ? "stage space" : "stage"}>
      <div
        ref={surface}
        class="surface"
        role="application"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the arrow keys
        tabIndex={0}
        aria-label={`${help} ${names.join(", ")}`}
        {...handlers}
      >
        <canvas ref={canvas} />
        <Labels anchors={anchors} width={width} height={height} />
      </div>
      {widget.animated && (
        <div class="tools clock">
          <PlayButton playing={playing} onClick={toggle} />
        </div>
      )}
      <ZoomTools zoom={zoom} reset={reset} />
      <p class={world && whole ? "hint unprinted" : "hint"} role="status">
        {world === null
          ? t({
              en: "This browser has WebGL switched off, so it cannot show 3D.",
              ko: "이 브라우저는 WebGL이 꺼져 있어 3D를 보여 줄 수 없습니다.",
            })
          : whole
            ? !moved && t({ en: "Drag to look around", ko: "끌어서 둘러보세요" })
            : t({
                en: "A part is hidden: its formula has no value here.",
                ko: "이 값에서는 수식을 계산할 수 없어 일부를 숨겼습니다.",
              })}
      </p>
    </div>
  );
}

function Scene({ widget }: { widget: SceneView }) {
  const { values, counted, set, reset, moved } = useInputs(widget.inputs);
  const actions = moved && (
    <button type="button" class="button" onClick={reset}>
      {t({ en: "Reset", ko: "처음 값으로" })}
    </button>
  );
  const footer = widget.prebuilt && t({ en: "A prebuilt, tested model.", ko: "미리 만들어 검증한 모형입니다." });
  return (
    <Card title={widget.title} actions={actions} footer={footer}>
      <Picture widget={widget} values={counted} />
      {widget.inputs.length > 0 && <Controls inputs={widget.inputs} values={values} set={set} />}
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

mount(Scene, Draft);
