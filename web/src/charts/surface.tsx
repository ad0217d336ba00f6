/** One panel, drawn by ECharts. The pointer and the arrow keys pick its places, and a tooltip reads them out. */
import { type ECharts, init, use } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { fontFamily } from "../runtime/measure";
import { t } from "../runtime/session";
import type { Panel, Size, Spot } from "./panel";

use(SVGRenderer);

const KEYS: Record<string, number> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1, Home: -1e9, End: 1e9 };
const MIN_DRAG = 12;
/** A longer tooltip has two columns. */
const MAX_LINES = 11;

type Item = Parameters<NonNullable<Panel["hit"]>>[0];

interface Props {
  panel: Panel;
  width: number;
  title: string;
  onPick?(row: number): void;
  /** Called with the first and the last place to show, or with nothing to show all. */
  onZoom?(places?: number[]): void;
}

export const start = (element: HTMLElement | null, size: Size) => init(element, null, { renderer: "svg", ...size });

export function draw(chart: ECharts, { option }: Panel) {
  chart.setOption({ animation: false, textStyle: { fontFamily: fontFamily() }, ...option }, { notMerge: true });
}

export function Surface({ panel, width, title, onPick, onZoom }: Props) {
  const canvas = useRef<HTMLDivElement>(null);
  const chart = useRef<ECharts | undefined>(undefined);
  const under = useRef<Item | undefined>(undefined);
  const [picked, setPicked] = useState<{ place: number; x: number; y: number }>();
  const [drag, setDrag] = useState<{ x: number; place: number }>();
  const { height, count } = panel;
  const spot = picked && picked.place < count ? panel.spot(picked.place) : undefined;

  useLayoutEffect(() => {
    const made = start(canvas.current, { width, height });
    made.on("mousemove", (item) => {
      under.current = item as Item;
    });
    made.on("mouseout", () => {
      under.current = undefined;
    });
    made.getZr().handler.proxy.setCursor = () => {}; // the style sheet sets it
    chart.current = made;
    return () => made.dispose();
  }, []);
  useLayoutEffect(() => {
    if (chart.current?.getWidth() !== width || chart.current.getHeight() !== height) {
      chart.current?.clear();
      chart.current?.resize({ width, height });
    }
    draw(chart.current as ECharts, panel);
  }, [panel, width]);
  useLayoutEffect(() => {
    const send = (type: string) => spot?.item && chart.current?.dispatchAction({ type, seriesIndex: 0, ...spot.item });
    send("highlight");
    return () => void (chart.current?.isDisposed() || send("downplay"));
  }, [panel, spot && picked?.place]);

  const within = (place: number) => Math.max(0, Math.min(count - 1, place));
  const at = ({ clientX, clientY }: MouseEvent) => {
    const box = (canvas.current as Element).getBoundingClientRect();
    const [x, y] = [clientX - box.left, clientY - box.top];
    const place = panel.find?.(x, y) ?? (under.current && panel.hit?.(under.current));
    return place === undefined ? undefined : { place: within(place), x, y };
  };
  const pick = (place?: number) => {
    const row = place === undefined || place >= count ? undefined : panel.spot(place).row;
    if (row !== undefined) onPick?.(row);
  };
  const dragged = drag && picked && Math.abs(picked.x - drag.x) >= MIN_DRAG ? [drag.x, picked.x] : undefined;
  const click = (event: MouseEvent) => {
    const [from, to] = [drag, at(event)];
    setDrag(undefined);
    setPicked(to);
    if (!from || !to || Math.abs(to.x - from.x) < MIN_DRAG) pick(to?.place);
    else if (from.place !== to.place) onZoom?.([from.place, to.place].sort((a, b) => a - b));
  };
  const press = (event: KeyboardEvent) => {
    const place = picked?.place ?? -1;
    const reach = Math.max(2, Math.ceil(count / 4));
    if (event.key in KEYS) setPicked({ place: within(place + KEYS[event.key]), x: 0, y: 0 });
    else if (onPick && (event.key === "Enter" || event.key === " ")) pick(picked?.place);
    else if (onZoom && event.key === "+") onZoom([within(place - reach), within(place + reach)]);
    else if (onZoom && event.key === "-") onZoom();
    else return event.key === "Escape" && setPicked(undefined);
    event.preventDefault();
  };
  const help = t({ en: "Chart. Arrow keys read its values.", ko: "차트. 화살표 키로 값을 읽습니다." });
  const zooming = onZoom ? t({ en: " Plus and minus zoom.", ko: " 더하기와 빼기 키로 확대합니다." }) : "";

  return (
    <div
      class={onPick ? "chart picks" : onZoom ? "chart zooms" : "chart"}
      role="application"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys move the tooltip
      tabIndex={0}
      aria-label={`${title}. ${help}${zooming}`}
      style={{ height: `${height}px` }}
      // ECharts hears of a mouse after the pointer's own event, and only then knows what is under it.
      onMouseMove={(event) => setPicked(at(event))}
      onPointerMove={(event) => event.pointerType !== "mouse" && setPicked(at(event))}
      onPointerDown={(event) => event.pointerType === "mouse" && onZoom && setDrag(at(event))}
      onPointerLeave={(event) => {
        setDrag(undefined);
        if (event.pointerType === "mouse") setPicked(undefined);
      }}
      onClick={click}
      onBlur={() => setPicked(undefined)}
      onKeyDown={press}
    >
      <div ref={canvas} aria-hidden="true" />
      {panel.key && (
        <svg class="key" width={width} height={height} aria-hidden="true">
          {panel.key}
        </svg>
      )}
      <svg class="highlight" aria-hidden="true">
        {dragged ? (
          <rect x={Math.min(...dragged)} width={Math.abs(dragged[1] - dragged[0])} height={height} />
        ) : (
          spot?.highlight
        )}
      </svg>
      <div aria-live="polite">{spot && picked && !dragged && <Tooltip {...picked} {...spot} />}</div>
    </div>
  );
}

function Tooltip({ title, lines, x = 0, y = 0 }: Spot) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const [tip, chart] = [ref.current, ref.current?.offsetParent];
    if (!tip || !chart) return;
    const beside = x + 14 + tip.offsetWidth < chart.clientWidth ? x + 14 : x - 14 - tip.offsetWidth;
    const top = Math.max(-chart.getBoundingClientRect().top, Math.min(y, chart.clientHeight - tip.offsetHeight));
    tip.style.translate = `${Math.max(0, beside)}px ${top}px`;
  });
  return (
    <div class={lines.length > MAX_LINES ? "tooltip long" : "tooltip"} ref={ref}>
      <b>{title}</b>
      {lines.map(({ label, value, color }, at) => (
        <p key={at}>
          {color && <i style={{ background: color }} />}
          <span>{label}</span>
          <b>{value}</b>
        </p>
      ))}
    </div>
  );
}
