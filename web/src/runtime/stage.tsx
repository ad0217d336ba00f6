/** The zoom buttons of a drawing that can be moved about: a diagram, a map or a scene. */
import { Icon } from "./card";
import { t } from "./session";
import "./stage.css";

export const ZOOM_STEP = 1.5;

export function Tool({ label, path, onClick }: { label: string; path: string; onClick(): void }) {
  return (
    <button type="button" class="button icon" aria-label={label} title={label} onClick={onClick}>
      <Icon path={path} />
    </button>
  );
}

export function ZoomTools({ zoom, reset }: { zoom(factor: number): void; reset(): void }) {
  return (
    <div class="tools">
      <Tool label={t({ en: "Zoom out", ko: "축소" })} path="M3.5 8h9" onClick={() => zoom(1 / ZOOM_STEP)} />
      <Tool label={t({ en: "Zoom in", ko: "확대" })} path="M3.5 8h9M8 3.5v9" onClick={() => zoom(ZOOM_STEP)} />
      <Tool
        label={t({ en: "Fit to view", ko: "전체 보기" })}
        path="M3 6V3h3m4 0h3v3m0 4v3h-3m-4 0H3v-3"
        onClick={reset}
      />
    </div>
  );
}

export function PlayButton({ playing, onClick }: { playing: boolean; onClick(): void }) {
  if (playing) return <Tool label={t({ en: "Pause", ko: "일시 정지" })} path="M5.5 3.5v9m5-9v9" onClick={onClick} />;
  return <Tool label={t({ en: "Play", ko: "재생" })} path="M5 3v10l8-5z" onClick={onClick} />;
}

export const reducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Calls `tick` with the seconds since the last frame, until the function that it returns is called. */
export function everyFrame(tick: (seconds: number) => void) {
  let last: number | undefined;
  let request = requestAnimationFrame(function frame(now) {
    request = requestAnimationFrame(frame);
    tick(Math.min(0.25, (now - (last ?? now)) / 1000)); // a hidden frame gets no ticks, and must not leap afterwards
    last = now;
  });
  return () => cancelAnimationFrame(request);
}

/** The factor by which a key, or a wheel with Ctrl (a pinch on a touch pad), zooms. A bare wheel scrolls the chat. */
export function zoomOf(event: KeyboardEvent | WheelEvent): number | undefined {
  const held = event.ctrlKey || event.metaKey;
  if ("deltaY" in event) return held ? 2 ** (-Math.max(-50, Math.min(50, event.deltaY)) / 100) : undefined;
  return held ? undefined : { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[event.key];
}

export const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
