/** A chart: one panel for each unit, so that no axis mixes two, with a legend and a tooltip. */
import { groups, max } from "d3-array";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useWidth } from "../runtime/card";
import { t } from "../runtime/session";
import { caption } from "./axes";
import { bars } from "./bars";
import { lines, scatter } from "./lines";
import type { Axis, ChartType, Panel, Series, Size, Spot } from "./panel";
import { pie } from "./pie";
import { fit, widthOf } from "./text";
import "./chart.css";

const GAP = 28;
const KEYS: Record<string, number> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1, Home: -1e9, End: 1e9 };

export interface ChartData {
  type: ChartType;
  axis: Axis;
  series: Series[];
}

/** The drawing that the save menu turns into a picture. */
export const drawing = () => document.querySelector<SVGSVGElement>(".chart > svg");

function draw({ type, axis }: ChartData, series: Series[], size: Size): Panel {
  if (type === "pie") return pie(axis, series, size);
  if (type === "scatter") return scatter(axis, series, size);
  if (type === "line" || type === "area") return lines(axis, series, size, type);
  return bars(axis, series, size, type === "stacked");
}

function legend(series: Series[], width: number) {
  let [x, y] = [0, 0];
  const marks = series.map((one, index) => {
    const text = fit(index === series.length - 1 ? caption(one.label, one.unit) : one.label, width - 16);
    const length = widthOf(text) + 16;
    if (x && x + length > width) [x, y] = [0, y + 20];
    x += length + 16;
    return (
      <g key={one.label} transform={`translate(${x - length - 16} ${y})`}>
        <rect y={3} width={10} height={10} rx={3} style={{ fill: one.color }} />
        <text class="name" x={16} y={12}>
          {text}
        </text>
      </g>
    );
  });
  return { marks, height: y + 24 };
}

function arrange(data: ChartData, { width, height }: Size) {
  const sets = groups(data.series, (one) => one.unit).map(([, series]) => series);
  const across = Math.max(1, Math.min(sets.length === 4 ? 2 : 3, sets.length, Math.floor((width + GAP) / (195 + GAP))));
  const each = (width + GAP) / across - GAP;
  const tall = across < sets.length ? Math.min(height, 200) : height;
  const placed = [];
  let top = 0;
  for (let first = 0; first < sets.length; first += across) {
    const row = sets.slice(first, first + across).map((series, index) => {
      const key = data.type === "pie" ? { marks: null, height: 0 } : legend(series, each);
      const panel = draw(data, series, { width: each, height: Math.max(120, tall - key.height) });
      return { ...panel, key: key.marks, x: index * (each + GAP), top, y: top + key.height };
    });
    placed.push(...row);
    top = (max(row, (panel) => panel.y + panel.height) ?? 0) + GAP / 2;
  }
  const picture = placed.map((panel) => (
    <g key={`${panel.x} ${panel.top}`}>
      <g transform={`translate(${panel.x} ${panel.top})`}>{panel.key}</g>
      <g transform={`translate(${panel.x} ${panel.y})`}>{panel.marks}</g>
    </g>
  ));
  return { placed, picture, height: top - GAP / 2 };
}

export function Chart({
  data,
  title,
  height,
  onPick,
}: {
  data: ChartData;
  title: string;
  height: number;
  onPick?(row: number): void;
}) {
  const [ref, width] = useWidth();
  const chart = useMemo(() => (width > 80 ? arrange(data, { width, height }) : undefined), [data, width, height]);
  const [picked, setPicked] = useState<{ panel: number; place: number }>();
  const panel = picked && chart?.placed[picked.panel];
  const spot = panel && picked.place < panel.count ? panel.spot(picked.place) : undefined;

  const pick = (index: number, place: (panel: Panel) => number) => {
    const target = chart?.placed[index];
    if (target) setPicked({ panel: index, place: Math.max(0, Math.min(target.count - 1, place(target))) });
  };
  const point = (event: PointerEvent) => {
    const box = ref.current?.getBoundingClientRect();
    if (!box || !chart) return;
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    const index = chart.placed.findLastIndex((one) => x >= one.x && y >= one.top);
    pick(index, (target) => target.find(x - chart.placed[index].x, y - chart.placed[index].y));
  };
  const step = (event: KeyboardEvent) => {
    const by = KEYS[event.key];
    if (event.key === "Escape") setPicked(undefined);
    if (event.key === "Enter" && picked) onPick?.(picked.place);
    if (!by) return;
    event.preventDefault();
    const { panel: index, place } = picked ?? { panel: 0, place: -1 };
    // Past a panel's last place comes the next panel.
    if (by === 1 && place + 1 === panel?.count) pick(index + 1, () => 0);
    else if (by === -1 && place === 0) pick(index - 1, (target) => target.count - 1);
    else pick(index, () => place + by);
  };

  return (
    <div
      class="chart"
      ref={ref}
      role="application"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys move the tooltip
      tabIndex={0}
      aria-label={`${title}. ${t({ en: "Chart. Arrow keys read its values.", ko: "차트. 화살표 키로 값을 읽습니다." })}`}
      style={{ height: `${chart?.height ?? height}px` }}
      onPointerMove={point}
      onPointerDown={point}
      onPointerLeave={(event) => event.pointerType === "mouse" && setPicked(undefined)}
      onBlur={() => setPicked(undefined)}
      onClick={() => picked && onPick?.(picked.place)}
      onKeyDown={step}
    >
      <svg width={width} height={chart?.height ?? height} role="img" aria-label={title}>
        {chart?.picture}
      </svg>
      <svg class="highlight" aria-hidden="true">
        {panel && <g transform={`translate(${panel.x} ${panel.y})`}>{spot?.highlight}</g>}
      </svg>
      <div aria-live="polite">
        {panel && spot && <Tooltip spot={{ ...spot, x: spot.x + panel.x, y: spot.y + panel.y }} />}
      </div>
    </div>
  );
}

function Tooltip({ spot }: { spot: Spot }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const [tip, chart] = [ref.current, ref.current?.offsetParent];
    if (!tip || !chart) return;
    const beside = spot.x + 14 + tip.offsetWidth < chart.clientWidth ? spot.x + 14 : spot.x - 14 - tip.offsetWidth;
    tip.style.translate = `${Math.max(0, beside)}px ${Math.max(0, Math.min(spot.y, chart.clientHeight - tip.offsetHeight))}px`;
  });
  return (
    <div class="tooltip" ref={ref}>
      <b>{spot.title}</b>
      {spot.lines.map(({ label, value, color }) => (
        <p key={label}>
          {color && <i style={{ background: color }} />}
          <span>{label}</span>
          <b>{value}</b>
        </p>
      ))}
    </div>
  );
}
