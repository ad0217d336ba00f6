/** The diagram's card. Panning is the browser's own scrolling, so it works by touch and by keys as well. */
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { DiagramView } from "../../generated/views";
import { Card, useWidth } from "../../runtime/card";
import { type Drafted, mount } from "../../runtime/mount";
import { pictureSaves } from "../../runtime/picture";
import { keep, session, t, useSaved } from "../../runtime/session";
import { ZoomTools, zoomOf } from "../../runtime/stage";
import { Drawing } from "./Drawing";
import { layOut } from "./layout";
import "./diagram.css";

const MAX_STAGE = 760;
/** With the buttons above it, this fits a phone's screen. */
const MAX_STEPPED = 460;
/** A diagram starts no smaller than this, even if it then has to be scrolled. */
const LEGIBLE = 0.8;

function Diagram({ widget, draft }: { widget: DiagramView; draft?: boolean }) {
  const [frame, room] = useWidth();
  const scroller = useRef<HTMLElement>(null);
  const svg = useRef<SVGSVGElement>(null);
  const dragged = useRef(0);
  const [picked, pick] = useSaved<number | null>("picked", null);
  const [step, setStep] = useSaved<number | null>("step", null);
  const [chosen, setScale] = useSaved<number | null>("scale", null);
  const layout = useMemo(() => (room ? layOut(widget, room) : undefined), [widget, room]);

  const stage = widget.steps ? MAX_STEPPED : MAX_STAGE;
  const whole = layout ? Math.min(1, room / layout.width, stage / layout.height) : 1;
  const first = Math.max(LEGIBLE, whole);
  const scale = chosen ?? first;

  // The point in the middle of the view stays there while the scale changes.
  const middle = useRef(session.state.middle as [number, number] | undefined);
  function noteMiddle() {
    const box = scroller.current as HTMLElement;
    middle.current = [
      (box.scrollLeft + box.clientWidth / 2) / box.scrollWidth,
      (box.scrollTop + box.clientHeight / 2) / box.scrollHeight,
    ];
    if (!draft) keep("middle", middle.current);
  }
  function rescale(next: number) {
    noteMiddle();
    setScale(Math.max(Math.min(whole, 0.4), Math.min(4, next)));
  }
  useLayoutEffect(() => {
    const [box, start] = [scroller.current as HTMLElement, layout?.nodes[0]];
    if (!layout || !start) return;
    const [x, y] = middle.current ?? [start.x / layout.width, start.y / layout.height];
    box.scrollTo(x * box.scrollWidth - box.clientWidth / 2, y * box.scrollHeight - box.clientHeight / 2);
  }, [scale, layout]);

  function zoomBy(event: KeyboardEvent | WheelEvent) {
    const factor = zoomOf(event);
    if (!factor || draft) return;
    event.preventDefault();
    rescale(scale * factor);
  }

  return (
    <Card
      title={widget.title}
      draft={draft}
      actions={<ZoomTools zoom={(factor) => rescale(scale * factor)} reset={() => rescale(whole)} />}
      saves={pictureSaves(widget.title, () => svg.current)}
    >
      {widget.steps && !draft && (
        <Stepper
          view={widget}
          step={step}
          go={(next) => {
            pick(null);
            setStep(next);
            if (next === null || !layout) return;
            const { label } = layout.edges[next];
            const arrow = svg.current?.querySelectorAll<SVGPathElement>(".edge")[next] as SVGPathElement;
            const { x, y } = label.lines.length ? label : arrow.getPointAtLength(arrow.getTotalLength() / 2);
            const box = scroller.current as HTMLElement;
            box.scrollTo(x * scale - box.clientWidth / 2, y * scale - box.clientHeight / 2);
          }}
        />
      )}
      <div ref={frame}>
        <section
          ref={scroller}
          class={`scroller ${scale > whole ? "pans" : ""}`}
          style={{ height: `${Math.ceil(Math.min(stage, (layout?.height ?? 0) * first))}px` }}
          aria-label={t({ en: "Diagram", ko: "다이어그램" })}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it
          tabIndex={0}
          onWheel={zoomBy}
          onScrollEnd={noteMiddle}
          onKeyDown={(event) => (event.key === "Escape" ? pick(null) : zoomBy(event))}
          onPointerDown={() => (dragged.current = 0)}
          onPointerMove={({ buttons, pointerType, movementX, movementY, currentTarget }) => {
            if (buttons !== 1 || pointerType !== "mouse") return;
            dragged.current += Math.hypot(movementX, movementY);
            currentTarget.scrollBy(-movementX, -movementY);
          }}
          onClickCapture={(event) => {
            if (event.detail && dragged.current > 5) event.stopPropagation();
            else if (!(event.target as Element).closest(".node")) pick(null);
          }}
        >
          {layout && (
            <Drawing
              view={widget}
              layout={layout}
              scale={scale}
              picked={picked}
              step={step}
              pick={draft ? undefined : pick}
              svg={svg}
            />
          )}
        </section>
      </div>
    </Card>
  );
}

function Stepper({
  view: { nodes, edges },
  step,
  go,
}: {
  view: DiagramView;
  step: number | null;
  go(step: number | null): void;
}) {
  const edge = step === null ? undefined : edges[step];
  const [at, count] = [step ?? -1, edges.length];
  const path = edge && `${nodes[edge.source]} → ${nodes[edge.target]}${edge.label && `: ${edge.label}`}`;
  return (
    <div class="stepper">
      <p aria-live="polite">
        <small>
          {edge
            ? t({ en: `Step ${at + 1} of ${count}`, ko: `${count}단계 중 ${at + 1}` })
            : t({ en: `${count} steps`, ko: `${count}단계` })}
          {edge?.note && ` · ${path}`}
        </small>
        {edge ? edge.note || path : t({ en: "Go through it one step at a time.", ko: "한 단계씩 따라가 보세요." })}
      </p>
      <button type="button" class="button" disabled={at < 0} onClick={() => go(at > 0 ? at - 1 : null)}>
        {t({ en: "Back", ko: "이전" })}
      </button>
      <button type="button" class="button primary" onClick={() => go(at + 1 < count ? at + 1 : null)}>
        {at + 1 < count ? t({ en: "Next", ko: "다음" }) : t({ en: "Done", ko: "끝" })}
      </button>
    </div>
  );
}

function Draft({ draft }: { draft: Drafted<DiagramView> }) {
  if (draft.edges) return <Diagram widget={draft as DiagramView} draft />;
  return (
    <Card title={draft.title} draft>
      <div class="skeleton fill" />
    </Card>
  );
}

mount(Diagram, Draft);
