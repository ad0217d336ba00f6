/** Parts of a whole as rectangles. With two columns of names, the first groups and colours them. */
import { groups, range, sum } from "d3-array";
import { hierarchy, treemap as tiling } from "d3-hierarchy";
import { color, mix } from "../colors";
import { wordings } from "../labels";
import { type ChartData, fading, leftOut, nameOf, type Panel, type Size, share } from "../panel";
import { fitAll, widthOf } from "../text";

type Part = { row: number; hue: string; children?: Part[] };

const HEADING = 20;

/** ECharts' own treemap does not tell a rectangle's size, and would cut a number to fit it. */
export function treemap(data: ChartData, size: Size): Panel {
  const { axis, others: [parts] = [], series } = data;
  const [{ values, show, unit }] = series;
  const rows = range(values.length)
    .filter((row) => values[row])
    .sort((a, b) => Number(values[b]) - Number(values[a]));
  const children: Part[] = parts
    ? groups(rows, (row) => axis.values[row]).map(([, own], at) => ({
        row: own[0],
        hue: "",
        children: own.map((row) => ({ row, hue: color(at) })),
      }))
    : rows.map((row, at) => ({ row, hue: color(rows.length > 8 ? 0 : at) }));
  const root = tiling<Part>()
    .size([size.width, size.height])
    .paddingInner(({ depth }) => (parts && !depth ? 6 : 2))
    .paddingTop(({ depth, y0, y1 }) => (depth && y1 - y0 > 2 * HEADING ? HEADING : 0))(
    hierarchy<Part>({ row: 0, hue: "", children }).sum((part) => (part.children ? 0 : Number(values[part.row]))),
  );
  const tiles = rows.length ? root.leaves() : [];
  const boxOf = ({ x0, y0, x1, y1 }: typeof root) => ({ x: x0, y: y0, width: x1 - x0, height: y1 - y0, rx: 3 });
  // A rectangle that is too small for a word has only its tooltip.
  const named = tiles.filter(({ x0, y0, x1, y1 }) => x1 - x0 > 44 && y1 - y0 > 22 && (x1 - x0) * (y1 - y0) > 2500);
  const ways = wordings([{ ...series[0], values: named.map((tile) => values[tile.data.row]) }]);
  const names = named.map((tile) => nameOf(parts ?? axis, tile.data.row));
  const labels = named.map((tile, at) => {
    const { x, y, width, height } = boxOf(tile);
    const amount = ways.map((way) => way[at]).find((text) => widthOf(text) <= width - 12);
    return (
      <text key={at} class="name" transform={`translate(${x + 6} ${y + 16})`}>
        <tspan>{fitAll(names, width - 12)[at]}</tspan>
        <tspan x={0} dy={16}>
          {height > 38 && amount}
        </tspan>
      </text>
    );
  });
  const headed = (parts ? (root.children ?? []) : []).filter(
    ({ x0, y0, x1, y1 }) => y1 - y0 > 2 * HEADING && x1 - x0 > 24,
  );
  const titles = headed.map(({ data: { row } }) => nameOf(axis, row));
  const headings = headed.map(({ x0, y0, x1 }, at) => (
    <text key={at} class="value" x={x0} y={y0 + 14}>
      {fitAll(titles, (x1 - x0) * 0.85)[at]}
    </text>
  ));
  const shapes = tiles.map((tile, at) => (
    <rect key={at} {...boxOf(tile)} fill={mix(tile.data.hue, fading(data, tile.data.row) * 0.42)} />
  ));
  return {
    option: {},
    height: size.height,
    key: [shapes, headings, labels],
    unit,
    note: leftOut(values.filter((value) => value === null).length),
    count: tiles.length,
    find(x, y) {
      const place = tiles.findIndex(({ x0, y0, x1, y1 }) => x0 <= x && x <= x1 && y0 <= y && y <= y1);
      return place < 0 ? undefined : place;
    },
    spot(place) {
      const { row } = tiles[place].data;
      return {
        row,
        title: [axis, ...(parts ? [parts] : [])].map((column) => nameOf(column, row)).join(" · "),
        lines: [{ label: share(Number(values[row]), sum(values)), value: show(Number(values[row])) }],
        highlight: <rect class="edge" {...boxOf(tiles[place])} />,
      };
    },
  };
}
