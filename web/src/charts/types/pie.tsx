/** A ring, with its total inside and a list of its slices beside or below it. */
import { sum } from "d3-array";
import { PieChart } from "echarts/charts";
import { use } from "echarts/core";
import { t } from "../../runtime/session";
import { colorsOf, SURFACE } from "../colors";
import { wordings } from "../labels";
import { type ChartData, EDGED, fading, leftOut, nameOf, type Panel, type Size, share } from "../panel";
import { fitAll, widest, widthOf } from "../text";

use(PieChart);

const MAX_SLICES = 8;
const LINE = 30;

const namesOf = (slices: { name: string }[]) => slices.map(({ name }) => name);

function largestFirst({ axis, series }: ChartData): { name: string; value: number; row?: number }[] {
  return series[0].values
    .flatMap((value, row) => (value === null ? [] : { name: nameOf(axis, row), value, row }))
    .sort((a, b) => b.value - a.value);
}

export function pie(data: ChartData, size: Size): Panel {
  const [[series], all] = [data.series, largestFirst(data)];
  const note = leftOut(series.values.length - all.length);
  const rest = all.length > MAX_SLICES ? all.splice(MAX_SLICES - 1) : [];
  const other = {
    name: t({ en: `${rest.length} others`, ko: `기타 ${rest.length}개` }),
    value: sum(rest, (one) => one.value),
  };
  const slices: typeof all = rest.length ? [...all, other] : all;
  const earlier = largestFirst(data.unfiltered ?? data).slice(0, MAX_SLICES);
  const colors = colorsOf(namesOf(slices), namesOf(earlier));
  const total = sum(slices, (slice) => slice.value);
  const isShare = series.unit === "%" && Math.abs(total - 100) < 1;

  const wide = size.width >= 520;
  const radius = wide ? Math.min(size.height / 2 - 6, size.width * 0.22) : Math.min(100, size.width / 2 - 6);
  const list = { width: wide ? Math.min(360, size.width - 2 * radius - 52) : size.width, x: 0, y: 2 * radius + 22 };
  const center = { x: size.width / 2, y: radius + 6 };
  if (wide) {
    center.x = (size.width - list.width - 40) / 2;
    Object.assign(list, { x: center.x + radius + 40, y: Math.max(0, center.y - (slices.length * LINE) / 2) });
  }
  const amounts = slices.map((slice) => series.show(slice.value));
  const shares = slices.map((slice) => share(slice.value, total));
  const right = list.x + list.width - (isShare ? 0 : widest(shares, 13) + 14);
  const names = fitAll(namesOf(slices), right - list.x - 30 - widest(amounts, 13, 600), 13);
  const sums = wordings([{ ...series, values: [total] }]).flat();
  const sumText = sums.find((text) => widthOf(text, 20, 650) < radius * 1.15) ?? sums.at(-1);
  const key = [
    !series.lacksTotal && (
      <g key="total" text-anchor="middle">
        <text x={center.x} y={center.y - 10}>
          {t({ en: "Total", ko: "합계" })}
        </text>
        <text x={center.x} y={center.y + 16} class="total">
          {sumText}
        </text>
      </g>
    ),
    names.map((name, place) => (
      <g key={place} transform={`translate(0 ${list.y + place * LINE})`} class="slice">
        {place > 0 && <line x1={list.x} x2={list.x + list.width} />}
        <rect x={list.x} y={10} width={10} height={10} rx={3} fill={colors[place]} />
        <text class="name" x={list.x + 18} y={19.5}>
          {name}
        </text>
        <text class="value" x={right} y={19.5} text-anchor="end">
          {amounts[place]}
        </text>
        {!isShare && (
          <text x={list.x + list.width} y={19.5} text-anchor="end">
            {shares[place]}
          </text>
        )}
      </g>
    )),
  ];
  const ring = {
    type: "pie",
    center: [center.x, center.y],
    radius: [radius * 0.62, radius],
    label: { show: false },
    emphasis: EDGED,
    itemStyle: { borderColor: SURFACE, borderWidth: 2, borderRadius: 4 },
    data: slices.map(({ value, row = -1 }, place) => ({
      value,
      itemStyle: { color: colors[place], opacity: fading(data, row) },
    })),
  };
  return {
    option: { series: [ring] },
    height: Math.max(2 * radius + 12, list.y + slices.length * LINE),
    key,
    note,
    count: slices.length,
    find: (x, y) => ((wide ? x > list.x : y > list.y) ? Math.floor((y - list.y) / LINE) : undefined),
    hit: ({ dataIndex }) => dataIndex,
    spot(place) {
      const { name, row } = slices[place];
      return {
        row,
        title: name,
        lines: [{ label: shares[place], value: amounts[place], color: colors[place] }],
        item: { dataIndex: place },
      };
    },
  };
}
