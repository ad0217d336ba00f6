/** A chart: one panel for each unit, so that no axis mixes two, with a legend that hides series, and a zoom. */
import { groups, range } from "d3-array";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { useWidth } from "../runtime/card";
import type { Cell } from "../runtime/format";
import { rereadFont } from "../runtime/measure";
import { t, useSaved } from "../runtime/session";
import { unbroken } from "../runtime/unbroken";
import { positions } from "./axes";
import { hues, TEXT } from "./colors";
import type { Axis, ChartData, Painter, Series } from "./panel";
import { Surface } from "./surface";
import { fit, fitAll, widthOf } from "./text";
import { caption, tickUnit } from "./units";
import "./chart.css";

export type { ChartData };

const GAP = 28;
/** With fewer rows there is nothing to zoom in on. */
const MIN_ZOOMED = 24;

type Kept<T> = [T, (value: T) => void];

interface Props {
  data: ChartData;
  paint: Painter;
  title: string;
  height: number;
  /** The labels of hidden series, where the owner keeps them. */
  hidden?: Kept<string[]>;
  onPick?(row: number): void;
}

/** What the save menu turns into a picture. */
export const drawing = () => document.querySelector(".panels");

function only(data: ChartData, rows: number[]): ChartData {
  const of = <T,>(values: T[]) => rows.map((row) => values[row]);
  const axis: Axis = { ...data.axis, values: of(data.axis.values) };
  const isChosen = data.isChosen && ((row: number) => Boolean(data.isChosen?.(rows[row])));
  const series = data.series.map(({ values, band, trend, ...one }) => ({
    ...one,
    values: of(values),
    band: band && { ...band, lows: of(band.lows), highs: of(band.highs) },
    trend: trend && of(trend),
  }));
  return { ...data, axis, isChosen, series };
}

/** A host may set its theme after the chart is drawn. Labels must then be measured again, and the hues put in order. */
function useTheme() {
  const read = () => ({ font: rereadFont(), colors: hues() });
  const [theme, setTheme] = useState(read);
  useLayoutEffect(() => {
    const observer = new MutationObserver(() => setTheme(read()));
    observer.observe(document.documentElement, { attributeFilter: ["style"] });
    return () => observer.disconnect();
  }, []);
  return theme;
}

/** The rows from one label to another. Undefined once the data lacks either. */
function between({ axis, type }: ChartData, ends: { row: number; cell: Cell }[] | null) {
  if (!ends?.every(({ row, cell }) => axis.values[row] === cell)) return undefined;
  const all = range(axis.values.length);
  const at = type === "line" || type === "area" ? positions(axis).at : all;
  const [low, high] = ends.map(({ row }) => Number(at[row]));
  const rows = all.filter((row) => at[row] !== null && low <= at[row] && at[row] <= high);
  return rows.length ? rows : undefined;
}

export function Chart({ data, paint, title, height, hidden, onPick }: Props) {
  const [ref, width] = useWidth();
  const { font, colors } = useTheme();
  const own = useState<string[]>([]);
  const [off, setOff] = hidden ?? own;
  const [zoom, setZoom] = useSaved<Parameters<typeof between>[1]>(`zoom ${title}`, null);
  const rows = useMemo(() => (paint.zooms ? between(data, zoom) : undefined), [data, paint, zoom]);

  const panels = useMemo(() => {
    if (width < 80 || !data.axis.values.length) return [];
    const near = rows ? only(data, rows) : data;
    const unit = (one: Series) => (one.line ? (near.series.find(({ line }) => !line) ?? one) : one).unit;
    const sets = paint.legend ? groups(near.series, unit).map(([, series]) => series) : [near.series];
    const across = Math.max(
      1,
      Math.min(sets.length === 4 ? 2 : 3, sets.length, Math.floor((width + GAP) / (195 + GAP))),
    );
    const size = {
      width: Math.floor((width + GAP) / across - GAP),
      height: across < sets.length ? Math.min(height, 200) : height,
    };
    return sets.map((listed) => {
      const left = listed.filter(({ label }) => !paint.legend || !off.includes(label));
      const series = left.length ? left : listed;
      const hasKey = paint.legend && (data.type !== "scatter" || listed.length > 1 || listed[0].band);
      const panel = paint(
        {
          ...near,
          series,
          marks: near.marks?.filter(
            ({ unit }) => listed === (sets.find((set) => set.some((one) => unit && one.unit === unit)) ?? sets[0]),
          ),
        },
        { ...size, height: size.height - (hasKey ? 24 : 0) },
      );
      return { panel, listed: hasKey ? listed : [], series, width: size.width };
    });
  }, [data, paint, width, height, off, rows, font]);

  const toggle = ({ label }: Series) =>
    setOff(off.includes(label) ? off.filter((one) => one !== label) : [...off, label]);
  const zooms = paint.zooms && data.axis.values.length >= MIN_ZOOMED;
  const rowOf = (row: number) => rows?.[row] ?? row;
  const zoomTo = (ends?: number[]) => setZoom(ends?.map((row) => ({ row, cell: data.axis.values[row] })) ?? null);
  return (
    <div class="charts" ref={ref} style={panels.length ? undefined : { height: `${height}px` }}>
      <div class="panels" style={colors}>
        {panels.map(({ panel, listed, series, width }, index) => (
          <div key={index} style={{ width: `${width}px` }}>
            <Legend listed={listed} drawn={series} width={width} toggle={toggle} type={data.type} />
            {panel.unit && panel.unit !== tickUnit(panel.unit) && (
              <svg class="legend" width={width} height={18} role="img" aria-label={panel.unit}>
                <text y={12}>{panel.unit}</text>
              </svg>
            )}
            <Surface
              panel={panel}
              width={width}
              title={title}
              onPick={onPick && ((row) => onPick(rowOf(row)))}
              onZoom={zooms ? (places) => zoomTo(places?.map((place) => rowOf(panel.spot(place).row ?? 0))) : undefined}
            />
            {panel.note && <p class="remark">{panel.note}</p>}
          </div>
        ))}
      </div>
      {data.note && <p class="remark">{unbroken(data.note)}</p>}
      {rows && (
        <button type="button" class="button whole" onClick={() => zoomTo()}>
          {t({ en: "Show all", ko: "전체 보기" })}
        </button>
      )}
    </div>
  );
}

/** Each entry is SVG, so that a saved picture has it too. */
function Legend({
  listed,
  drawn,
  width,
  toggle,
  type,
}: {
  type: ChartData["type"];
  listed: Series[];
  drawn: Series[];
  width: number;
  toggle(one: Series): void;
}) {
  const names = fitAll(
    listed.map(({ label }) => label),
    width - 18 - widthOf(caption(" ", listed[0]?.unit ?? "")),
  );
  const entries = listed.map((one, at) => {
    const text = one.unit === listed[at + 1]?.unit ? names[at] : caption(names[at], one.unit);
    const isDrawn = drawn.includes(one);
    return (
      <button
        type="button"
        key={at}
        aria-label={one.label}
        aria-pressed={isDrawn}
        disabled={isDrawn && drawn.length === 1}
        onClick={() => toggle(one)}
      >
        <svg width={widthOf(text) + 17} height={24} aria-hidden="true">
          <rect
            x={0.5}
            y={one.line ? 10.5 : 7}
            width={10}
            height={one.line ? 3 : 10}
            rx={3}
            fill={isDrawn ? one.color : "none"}
            stroke={one.color}
          />
          <text class={isDrawn ? "name" : undefined} x={16} y={16}>
            {text}
          </text>
        </svg>
      </button>
    );
  });
  const band = drawn.find((one) => one.band)?.band;
  const bandName = fit(band?.label ?? "", width - 18);
  const interval = band && (
    <svg width={widthOf(bandName) + 17} height={24} role="img" aria-label={band.label}>
      {type === "bar" || type === "dots" ? (
        <path d="M1 8v8m0-4h10m0-4v8" fill="none" stroke={type === "bar" ? TEXT : band.color} stroke-width={1.5} />
      ) : (
        <rect y={7} width={11} height={10} rx={2} fill={band.color} opacity={0.25} />
      )}
      <text class="name" x={16} y={16}>
        {bandName}
      </text>
    </svg>
  );
  return listed.length ? <div class="legend">{[entries, interval]}</div> : null;
}
