// Cuts Natural Earth's coasts and borders (public domain, from world-atlas) into square cells of a Web Mercator map.
// A cell holds two SVG paths, so that the server only picks cells and the view only draws them.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { geoArea, geoClipRectangle, geoMercator, geoStream } from "d3-geo";
import { feature, mesh } from "topojson-client";

/** A cell's side, in the whole units of its paths. */
const SIDE = 4096;

const LEVELS = [
  { zoom: 0, scale: "110m", file: "src/generated/outlines-0.json" },
  { zoom: 3, scale: "50m", file: "../renderers/static/outlines-3.json" },
  { zoom: 6, scale: "10m", file: "../renderers/static/outlines-6.json" },
];

/** Runs `feed` into a d3 stream, and returns the lines or rings that come out. */
function collect(feed) {
  const lines = [];
  const nothing = () => {};
  const point = (x, y) => lines.at(-1).push([x, y]);
  feed({ point, lineStart: () => lines.push([]), lineEnd: nothing, polygonStart: nothing, polygonEnd: nothing });
  return lines;
}

function clip(lines, closed, left, top, side) {
  return collect((sink) => {
    const stream = geoClipRectangle(left, top, left + side, top + side)(sink);
    if (closed) stream.polygonStart();
    for (const line of lines) {
      stream.lineStart();
      for (const [x, y] of line) stream.point(x, y);
      stream.lineEnd();
    }
    if (closed) stream.polygonEnd();
  });
}

function path(line, left, top, end) {
  const points = line.map(([x, y]) => [Math.round(x - left), Math.round(y - top)]);
  const steps = points.slice(1).map(([x, y], index) => `${x - points[index][0]} ${y - points[index][1]}`);
  const moves = steps.filter((step) => step !== "0 0");
  return moves.length ? `M${points[0].join(" ")}l${moves.join(" ").replaceAll(" -", "-")}${end}` : "";
}

function cut(cells, land, borders, left, top, side) {
  const [rings, lines] = [clip(land, true, left, top, side), clip(borders, false, left, top, side)];
  if (rings.length === 0) return;
  if (side === SIDE) {
    const paths = (all, end) => all.map((line) => path(line, left, top, end)).join("");
    cells[`${left / SIDE},${top / SIDE}`] = [paths(rings, "z"), paths(lines, "")];
    return;
  }
  for (const x of [left, left + side / 2])
    for (const y of [top, top + side / 2]) cut(cells, rings, lines, x, y, side / 2);
}

/** The data never changes, so a file that exists is kept. */
export function buildOutlines() {
  for (const { zoom, scale, file } of LEVELS.filter(({ file }) => !existsSync(file))) {
    const world = JSON.parse(readFileSync(`node_modules/world-atlas/countries-${scale}.json`));
    const side = SIDE * 2 ** zoom;
    const mercator = geoMercator()
      .scale(side / (2 * Math.PI))
      .translate([side / 2, side / 2])
      .precision(0);
    const project = (shape) => collect((sink) => geoStream(shape, mercator.stream(sink)));
    // A few specks of the finest data are wound inside out, and would cover the globe.
    const polygons = feature(world, world.objects.land).features[0].geometry.coordinates;
    const coordinates = polygons.filter((rings) => geoArea({ type: "Polygon", coordinates: rings }) < 2 * Math.PI);
    const borders = mesh(world, world.objects.countries, (one, other) => one !== other);
    const cells = {};
    cut(cells, project({ type: "MultiPolygon", coordinates }), project(borders), 0, 0, side);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, JSON.stringify(cells));
  }
}
