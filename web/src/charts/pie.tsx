/** A ring, with its total inside and a list of its slices beside or below it. */
import { sum } from "d3-array";
import { arc, pie as sectors } from "d3-shape";
import { compact, format } from "../runtime/format";
import { t } from "../runtime/session";
import { type Axis, color, nameOf, type Panel, type Series, type Size } from "./panel";
import { fit, widest, widthOf } from "./text";

const MAX_SLICES = 8;
const LINE = 30;

export function pie(axis: Axis, [series]: Series[], size: Size): Panel {
  const all = axis.values
    .map((cell, row) => ({ name: nameOf(axis, cell), value: series.values[row] ?? 0 }))
    .sort((a, b) => b.value - a.value);
  const rest = all.length > MAX_SLICES ? all.splice(MAX_SLICES - 1) : [];
  const other = {
    name: t({ en: `${rest.length} others`, ko: `기타 ${rest.length}개` }),
    value: sum(rest, (one) => one.value),
  };
  const slices = rest.length ? [...all, other] : all;
  const total = sum(slices, (slice) => slice.value);
  const share = (value: number) => format((value / total) * 100, "%", 1);
  const isShare = series.unit === "%" && Math.abs(total - 100) < 1;

  const wide = size.width >= 520;
  const radius = wide ? Math.min(size.height / 2 - 6, size.width * 0.22) : Math.min(100, size.width / 2 - 6);
  const list = { width: wide ? Math.min(360, size.width - 2 * radius - 52) : size.width, x: 0, y: 2 * radius + 22 };
  const center = { x: size.width / 2, y: radius + 6 };
  if (wide) {
    center.x = (size.width - list.width - 40) / 2;
    Object.assign(list, { x: center.x + radius + 40, y: center.y - (slices.length * LINE) / 2 });
  }
  const angles = sectors<number>().sort(null).sortValues(null)(slices.map((slice) => slice.value));
  const ring = (place: number, outerRadius: number) => (
    <path
      key={place}
      transform={`translate(${center.x} ${center.y})`}
      d={arc().cornerRadius(3)({ ...angles[place], padAngle: 0.012, innerRadius: radius * 0.62, outerRadius }) ?? ""}
      style={{ fill: color(place) }}
    />
  );
  const amounts = slices.map((slice) => series.show(slice.value));
  const right = list.x + list.width - (isShare ? 0 : 58);
  const sumText =
    widthOf(series.show(total), 20, 650) < radius * 1.15 ? series.show(total) : compact(total, series.unit, 3);
  const marks = [
    slices.map((_, place) => ring(place, radius)),
    <g key="total" text-anchor="middle">
      <text x={center.x} y={center.y - 10}>
        {t({ en: "Total", ko: "합계" })}
      </text>
      <text x={center.x} y={center.y + 16} class="total">
        {fit(sumText, radius * 1.2, 20)}
      </text>
    </g>,
    slices.map(({ name, value }, place) => (
      <g key={name} transform={`translate(0 ${list.y + place * LINE})`} class="slice">
        {place > 0 && <line class="rule" x1={list.x} x2={list.x + list.width} />}
        <rect x={list.x} y={10} width={10} height={10} rx={3} style={{ fill: color(place) }} />
        <text class="name" x={list.x + 18} y={19.5}>
          {fit(name, right - list.x - 30 - widest(amounts, 13, 600), 13)}
        </text>
        <text class="value" x={right} y={19.5} text-anchor="end">
          {amounts[place]}
        </text>
        {!isShare && (
          <text x={list.x + list.width} y={19.5} text-anchor="end">
            {share(value)}
          </text>
        )}
      </g>
    )),
  ];
  return {
    height: wide ? Math.max(2 * radius + 12, slices.length * LINE) : list.y + slices.length * LINE,
    marks,
    count: slices.length,
    find(x, y) {
      if (wide ? x > list.x : y > list.y) return Math.floor((y - list.y) / LINE);
      const angle = (Math.atan2(x - center.x, center.y - y) + 2 * Math.PI) % (2 * Math.PI);
      return angles.findIndex((sector) => angle <= sector.endAngle);
    },
    spot(place) {
      const [x, y] = arc().centroid({ ...angles[place], innerRadius: radius, outerRadius: radius });
      const lines = [{ label: share(slices[place].value), value: amounts[place], color: color(place) }];
      return { x: center.x + x, y: center.y + y, title: slices[place].name, lines, highlight: ring(place, radius + 5) };
    },
  };
}
