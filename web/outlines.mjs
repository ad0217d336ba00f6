// Cuts Natural Earth's coasts and borders (public domain, from world-atlas) into square cells of a Web Mercator map.
// A cell holds two SVG paths, so that the server only picks cells and the view only draws them.
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { geoArea, geoEqualEarth, geoMercator, geoStream } from "d3-geo";
import { clipPolygon, clipPolyline } from "lineclip";
import { feature, mesh } from "topojson-client";

/** A cell's side, in the whole units of its paths. */
const SIDE = 4096;
/** Paths run this far past their cell, so that the cut is never seen. */
const BLEED = 64;

const LEVELS = [
  { zoom: 0, scale: "110m", file: "src/generated/outlines-0.json" },
  { zoom: 3, scale: "50m", file: "../renderers/static/outlines-3.json" },
  { zoom: 6, scale: "10m", file: "../renderers/static/outlines-6.json" },
];

/** The lines or rings of a shape on the map, cut where they cross the date line. */
function project(shape, projection) {
  const lines = [];
  const nothing = () => {};
  const point = (x, y) => lines.at(-1).push([x, y]);
  const lineStart = () => lines.push([]);
  geoStream(
    shape,
    projection.stream({ point, lineStart, lineEnd: nothing, polygonStart: nothing, polygonEnd: nothing }),
  );
  return lines;
}

function path(line, left, top, end) {
  const points = line.map(([x, y]) => [Math.round(x - left), Math.round(y - top)]);
  const steps = points.slice(1).map(([x, y], index) => `${x - points[index][0]} ${y - points[index][1]}`);
  const moves = steps.filter((step) => step !== "0 0");
  return moves.length ? `M${points[0].join(" ")}l${moves.join(" ").replaceAll(" -", "-")}${end}` : "";
}

function cut(cells, land, borders, left, top, side) {
  const box = [left - BLEED, top - BLEED, left + side + BLEED, top + side + BLEED];
  const rings = land.map((ring) => clipPolygon(ring, box)).filter((ring) => ring.length > 2);
  const lines = borders.flatMap((line) => clipPolyline(line, box));
  if (rings.length === 0) return;
  if (side === SIDE) {
    const paths = (all, end) => all.map((line) => path(line, left, top, end)).join("");
    cells[`${left / SIDE},${top / SIDE}`] = [paths(rings, "z"), paths(lines, "")];
    return;
  }
  for (const x of [left, left + side / 2])
    for (const y of [top, top + side / 2]) cut(cells, rings, lines, x, y, side / 2);
}

const changed = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Each country by itself, for charts that shade them. The projection keeps areas true. */
function writeCountries(file) {
  const world = JSON.parse(readFileSync("node_modules/world-atlas/countries-110m.json"));
  const projection = geoEqualEarth().fitWidth(2000, { type: "Sphere" }).precision(0);
  const steps = (ring) =>
    ring.flatMap((point, at) => point.map((one, axis) => Math.round(one) - Math.round(ring[at - 1]?.[axis] ?? 0)));
  const countries = feature(world, world.objects.countries).features.map((country) => ({
    code: country.id ? new Intl.Locale(`und-${country.id}`).region : country.properties.name,
    name: country.properties.name,
    rings: project(country, projection).map(steps),
  }));
  writeFileSync(file, JSON.stringify(countries.filter(({ code }) => code !== "AQ")));
}

/** It takes some seconds, so a file that is newer than this script is kept. */
export function buildOutlines() {
  for (const { zoom, scale, file } of LEVELS.filter(({ file }) => changed(file) < changed("outlines.mjs"))) {
    const world = JSON.parse(readFileSync(`node_modules/world-atlas/countries-${scale}.json`));
    const side = SIDE * 2 ** zoom;
    const mercator = geoMercator()
      .scale(side / (2 * Math.PI))
      .translate([side / 2, side / 2])
      .precision(0);
    // A few specks of the finest data are wound inside out, and would cover the globe.
    const polygons = feature(world, world.objects.land).features[0].geometry.coordinates;
    const coordinates = polygons.filter((rings) => geoArea({ type: "Polygon", coordinates: rings }) < 2 * Math.PI);
    const borders = mesh(world, world.objects.countries, (one, other) => one !== other);
    const cells = {};
    cut(cells, project({ type: "MultiPolygon", coordinates }, mercator), project(borders, mercator), 0, 0, side);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, JSON.stringify(cells));
  }
  const countries = "../renderers/static/countries.json";
  if (changed(countries) < changed("outlines.mjs")) writeCountries(countries);
}
