/** The map itself: it pans and zooms, and shows how far the trip has come. */
import { select } from "d3-selection";
import { zoom, zoomIdentity } from "d3-zoom";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { MapView } from "../../generated/views";
import { useWidth } from "../../runtime/card";
import { format } from "../../runtime/format";
import { keep, session, t } from "../../runtime/session";
import { ARROWS, ZoomTools, zoomOf } from "../../runtime/stage";
import { type Camera, paint, tilesOf } from "./basemap";
import { placeMarkers, RADIUS } from "./markers";
import { arrived, ask, useArrivals } from "./pictures";

const PADDING = 44;
const CLOSEST = 256 * 2 ** 18;
const EQUATOR_KM = 40_075;
const SETTLE_MS = 150;

function fitted({ pins, legs }: MapView, width: number, height: number) {
  const points = [...pins.map(({ x, y }) => [x, y]), ...legs.flat()];
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [west, east, north, south] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const fit = Math.min((width - 2 * PADDING) / (east - west), (height - 2.2 * PADDING) / (south - north));
  const k = Math.min(fit, Number.isFinite(fit) ? CLOSEST / 8 : 256 * 2 ** 7); // a single place is shown with its region
  return zoomIdentity
    .translate(width / 2 - (k * (west + east)) / 2, height / 2 + 8 - (k * (north + south)) / 2)
    .scale(k);
}

/** The route up to a position, which counts legs: 1.5 is half way along the second. */
function travelled(legs: number[][][], position: number): number[][] {
  const leg = legs[Math.floor(position)];
  const done = legs.slice(0, Math.floor(position)).flat();
  if (!leg) return done;
  const along = (position % 1) * (leg.length - 1);
  const [from, to] = leg.slice(Math.floor(along));
  return [
    ...done,
    ...leg.slice(0, Math.floor(along) + 1),
    from.map((part, axis) => part + (to[axis] - part) * (along % 1)),
  ];
}

/** A round distance that is 40 to 100 pixels long in the middle of the view. */
function ScaleBar({ y, k, height }: Camera) {
  const perPixel = EQUATOR_KM / k / Math.cosh(2 * Math.PI * (0.5 - (height / 2 - y) / k));
  const power = 10 ** Math.floor(Math.log10(100 * perPixel));
  const km = [5, 2, 1].map((step) => step * power).find((round) => round <= 100 * perPixel) ?? power;
  return (
    <g class="scale" transform={`translate(10 ${height - 10})`}>
      <path d={`M0-4v4h${km / perPixel}v-4`} />
      <text x={4} y={-5}>
        {km < 1 ? format(km * 1000, "m") : format(km, "km")}
      </text>
    </g>
  );
}

/** Counts changes of theme, which a canvas does not follow by itself. */
function useThemeChanges() {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const changed = () => setCount((before) => before + 1);
    new MutationObserver(changed).observe(document.documentElement, { attributes: true });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", changed);
  }, []);
  return count;
}

type Props = {
  view: MapView;
  position: number | null;
  streets: boolean;
  seek(stop: number): void;
  children: ComponentChildren;
};

export function Stage({ view, position, streets, seek, children }: Props) {
  const [surface, width] = useWidth();
  const height = surface.current?.clientHeight ?? 0;
  const canvas = useRef<HTMLCanvasElement>(null);
  const [transform, setTransform] = useState(zoomIdentity);
  const selection = () => select(surface.current as HTMLDivElement);
  const mover = useMemo(
    () =>
      zoom<HTMLDivElement, unknown>()
        .scaleExtent([128, CLOSEST])
        .duration(0)
        .clickDistance(4)
        // One finger and a bare wheel scroll the chat.
        .filter((event) => (event.touches ? event.touches.length > 1 : event.type !== "wheel" && !event.button))
        .on("zoom", (event) => setTransform(event.transform)),
    [],
  );
  const reset = () => {
    mover.transform(selection(), fitted(view, width, height));
    if (session.state.camera) keep("camera", null);
  };
  const zoomBy = (factor: number, at?: [number, number]) => mover.scaleBy(selection(), factor, at);
  useLayoutEffect(() => {
    if (!width) return;
    // The view is kept by its middle, so that it comes back at any width.
    const left = session.state.camera as number[] | null | undefined;
    selection().call(mover.on("end", null));
    if (left)
      mover.transform(selection(), zoomIdentity.translate(left[0] + width / 2, left[1] + height / 2).scale(left[2]));
    else reset();
    mover.on("end", ({ transform: { x, y, k } }) => keep("camera", [x - width / 2, y - height / 2, k]));
  }, [width]);

  const camera: Camera = useMemo(
    () => ({ x: transform.x, y: transform.y, k: transform.k, width, height }),
    [transform, width],
  );
  const { markers, taken } = useMemo(() => {
    const taken = [
      { x: 0, y: 0, width: 170, height: 40 },
      { x: width - 104, y: 0, width: 104, height: 42 },
      { x: 0, y: height - 28, width: 112, height: 28 },
    ];
    return { markers: placeMarkers(view.pins, camera, taken), taken };
  }, [camera]);

  const [arrivals, themes] = [useArrivals(), useThemeChanges()];
  const fit = width > 0 && transform !== zoomIdentity;
  useLayoutEffect(() => {
    if (fit) paint(canvas.current as HTMLCanvasElement, camera, view.backdrop, taken, streets);
  }, [camera, streets, arrivals, themes]);

  const tiles = streets && fit ? tilesOf(camera).map(({ tile }) => tile) : [];
  useEffect(() => {
    const timer = setTimeout(() => tiles.forEach(ask), SETTLE_MS); // only what is looked at, as the tile policy asks
    return () => clearTimeout(timer);
  }, [camera, streets]);

  const onScreen = ([x, y]: number[]) => [camera.x + x * camera.k, camera.y + y * camera.k];
  const trail = position === null ? [] : travelled(view.legs, position);
  const pin = position === null ? undefined : view.pins[Math.floor(position)];
  const here = trail.at(-1) ?? (pin && [pin.x, pin.y]);
  useEffect(() => {
    if (!here || !fit) return;
    const [x, y] = onScreen(here);
    if (Math.min(x, y, width - x, height - y) < RADIUS) mover.translateTo(selection(), here[0], here[1]);
  }, [position]);

  return (
    <div class="stage">
      <div
        ref={surface}
        class="surface"
        role="application"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the arrow keys
        tabIndex={0}
        aria-label={t({
          en: "Map. Arrow keys move it; plus and minus zoom.",
          ko: "지도. 화살표 키로 옮기고 +, - 키로 확대하거나 축소합니다.",
        })}
        onWheel={(event) => {
          const factor = zoomOf(event);
          if (!factor) return;
          event.preventDefault();
          zoomBy(factor, [event.offsetX, event.offsetY]);
        }}
        onKeyDown={(event) => {
          const [factor, arrow] = [zoomOf(event), ARROWS[event.key]];
          if (factor || arrow) event.preventDefault();
          if (factor) zoomBy(factor);
          if (arrow) mover.translateBy(selection(), (-60 * arrow[0]) / camera.k, (-60 * arrow[1]) / camera.k);
        }}
      >
        <canvas ref={canvas} />
        <svg aria-hidden="true">
          {fit && camera.k > 2000 && <ScaleBar {...camera} />}
          <polyline class="casing" points={view.legs.flat().map(onScreen).join(" ")} />
          <polyline class="route" points={view.legs.flat().map(onScreen).join(" ")} />
          <polyline class="trail" points={trail.map(onScreen).join(" ")} />
          {here && trail.length > 0 && <circle class="traveller" r={6} transform={`translate(${onScreen(here)})`} />}
          {markers.map(({ x, y, spot }, index) => (
            <path key={index} class="leader" d={`M${spot}L${x} ${y}`} />
          ))}
          {markers.map(({ x, y, name, label }, index) => (
            // biome-ignore lint/a11y/noStaticElementInteractions: the list has a button for each pin
            <g
              key={index}
              class={`pin ${view.pins[index].confirmed ? "" : "unconfirmed"} ${pin === view.pins[index] ? "current" : ""}`}
              onClick={() => seek(index)}
            >
              <circle cx={x} cy={y} r={RADIUS} />
              <text x={x} y={y + 4}>
                {index + 1}
              </text>
              {label && (
                <text class="place" x={label.x} y={label.y + 12}>
                  {name}
                </text>
              )}
            </g>
          ))}
        </svg>
      </div>
      <ZoomTools zoom={zoomBy} reset={reset} />
      {children}
      {tiles.length > 0 && tiles.every((tile) => arrived(tile) === false) && (
        <p class="trouble" role="status">
          {t({ en: "The street map could not be loaded.", ko: "도로 지도를 불러오지 못했습니다." })}
        </p>
      )}
    </div>
  );
}
