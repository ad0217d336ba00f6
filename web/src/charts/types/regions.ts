/** Countries shaded by a value. The map closes in on those that have one. */
import { extent, greatest, range } from "d3-array";
import { MapChart } from "echarts/charts";
import { registerMap, use } from "echarts/core";
import { t } from "../../runtime/session";
import { BORDER, mix, SURFACE, TEXT } from "../colors";
import { type ChartData, fading, linesAt, nameOf, type Panel, type Size } from "../panel";
import { shades } from "../shades";

use(MapChart);

const KEY = 26;

function pointsOf(steps: number[]): number[][] {
  let [x, y] = [0, 0];
  return range(0, steps.length, 2).map((at) => {
    [x, y] = [x + steps[at], y - steps[at + 1]];
    return [x, y];
  });
}

export function regions(data: ChartData, size: Size): Panel {
  const {
    axis,
    others: [codes] = [],
    outlines = [],
    series: [one],
  } = data;
  const shapes = new Map(outlines.map(({ code, rings }) => [code, rings.map(pointsOf)]));
  const features = [...shapes].map(([name, rings]) => ({
    type: "Feature",
    properties: { name },
    geometry: { type: "MultiPolygon", coordinates: rings.map((ring) => [ring]) },
  }));
  registerMap("countries", { type: "FeatureCollection", features } as Parameters<typeof registerMap>[1]);

  const code = (row: number) => String(codes.values[row]);
  const valued = range(one.values.length).filter((row) => one.values[row] !== null);
  const [rows, missed] = [true, false].map((wanted) => valued.filter((row) => shapes.has(code(row)) === wanted));
  // Only a country's largest part counts, so that a far island does not widen the view.
  const mainlands = rows.flatMap((row) => greatest(shapes.get(code(row)) ?? [], (ring) => ring.length) ?? []);
  const [[left = 0, right = 2000], [low = -900, high = 0]] = [0, 1].map((at) =>
    extent(mainlands, (point) => point[at]),
  );
  const tall = Math.min(size.height + 40, Math.max(170, (size.width * (high - low)) / (right - left) + 20));
  const unit = Math.max((right - left) / size.width, (high - low) / tall, 0.2) * 0.55;
  const [x, y] = [(left + right) / 2, (low + high) / 2];
  const { fill, key } = shades(one.values, 0.3);
  const series = {
    type: "map",
    map: "countries",
    ...{ left: 0, top: 0, width: size.width, height: tall, aspectScale: 1, selectedMode: false, clip: true },
    boundingCoords: [
      [x - size.width * unit, y + tall * unit],
      [x + size.width * unit, y - tall * unit],
    ],
    itemStyle: { areaColor: mix(BORDER, 0.7), borderColor: SURFACE, borderWidth: 0.6 },
    emphasis: { label: { show: false }, itemStyle: { areaColor: "inherit", borderColor: TEXT, borderWidth: 1 } },
    data: rows.map((row) => ({
      name: code(row),
      value: one.values[row],
      itemStyle: { areaColor: fill(Number(one.values[row])), opacity: fading(data, row) },
    })),
  };
  const names = missed.map((row) => `${nameOf(axis, row)} (${one.show(Number(one.values[row]))})`);
  const listed = names.slice(0, 8).join(", ") + (names.length > 8 ? `, +${names.length - 8}` : "");
  return {
    option: { series },
    height: tall + KEY,
    key: key(one.show, 0, tall + KEY - 14),
    note: listed && t({ en: `Not on this map: ${listed}.`, ko: `지도에 없음: ${listed}.` }),
    count: rows.length,
    hit: ({ dataIndex }) => (dataIndex < rows.length ? dataIndex : undefined),
    spot: (place) => ({
      row: rows[place],
      title: nameOf(axis, rows[place]),
      lines: linesAt([{ ...one, color: "" }], rows[place]),
      item: { dataIndex: place },
    }),
  };
}
