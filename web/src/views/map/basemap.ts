/** Paints what lies under the pins: sea, land, borders and towns, or street tiles. */
import world from "../../generated/outlines-0.json";
import type { Backdrop, MapCell } from "../../generated/views";
import { type Box, font, inside, overlap, textWidth } from "../../runtime/measure";
import { arrived } from "./pictures";

/** The map's point (0, 0) is at pixel (x, y), and the world is k pixels wide. */
export type Camera = { x: number; y: number; k: number; width: number; height: number };

const SIDE = 4096;
const TILE = 256;
const WORLD: MapCell = { x: 0, y: 0, land: world["0,0"][0], borders: world["0,0"][1] };
const paths = new Map<string, Path2D>();

function pathOf(text: string) {
  if (!paths.has(text)) paths.set(text, new Path2D(text));
  return paths.get(text) as Path2D;
}

/** The squares of a zoom level that the camera sees. Columns repeat round the Earth. */
function squares({ x, y, k, width, height }: Camera, z: number) {
  const [count, side] = [2 ** z, k / 2 ** z];
  const seen = [];
  for (let row = Math.max(0, Math.floor(-y / side)); row < count && y + row * side < height; row++)
    for (let column = Math.floor(-x / side); x + column * side < width; column++)
      seen.push({
        z,
        x: ((column % count) + count) % count,
        y: row,
        left: x + column * side,
        top: y + row * side,
        side,
      });
  return seen;
}

export function tilesOf(camera: Camera) {
  const z = Math.max(0, Math.min(19, Math.round(Math.log2(camera.k / TILE))));
  return squares(camera, z).map(({ z, x, y, ...place }) => ({ tile: { type: "tile" as const, z, x, y }, ...place }));
}

type Colours = Record<"sea" | "land" | "coast" | "border" | "town", string>;

function outlines(context: CanvasRenderingContext2D, camera: Camera, zoom: number, cells: MapCell[], colours: Colours) {
  const snap = (position: number) => Math.round(position * devicePixelRatio) / devicePixelRatio; // or seams would show
  for (const { x, y, left, top, side } of squares(camera, zoom)) {
    const cell = cells.find((one) => one.x === x && one.y === y);
    if (!cell) continue;
    const area = new Path2D();
    area.rect(snap(left), snap(top), snap(left + side) - snap(left), snap(top + side) - snap(top));
    context.save();
    context.clip(area);
    context.fillStyle = colours.sea;
    context.fill(area);
    context.transform(side / SIDE, 0, 0, side / SIDE, left, top);
    Object.assign(context, {
      strokeStyle: colours.coast,
      fillStyle: colours.land,
      lineWidth: SIDE / side,
      lineJoin: "round",
    });
    context.fill(pathOf(cell.land), "evenodd");
    context.stroke(pathOf(cell.land));
    context.strokeStyle = colours.border;
    context.stroke(pathOf(cell.borders));
    context.restore();
  }
}

function towns(context: CanvasRenderingContext2D, camera: Camera, backdrop: Backdrop, taken: Box[], colours: Colours) {
  const boxes = [...taken];
  const most = taken.length + (camera.width * camera.height) / 15_000;
  Object.assign(context, {
    font: font(11),
    fillStyle: colours.town,
    strokeStyle: colours.land,
    lineWidth: 2.5,
    lineJoin: "round",
  });
  for (const town of backdrop.towns) {
    const [x, y] = [camera.x + town.x * camera.k, camera.y + town.y * camera.k];
    const box = { x: x - 10, y: y - 12, width: textWidth(town.name, 11) + 24, height: 24 };
    if (boxes.length > most || !inside(box, camera.width, camera.height) || boxes.some((other) => overlap(box, other)))
      continue;
    boxes.push(box);
    context.fill(new Path2D(`M${x - 1.8} ${y}a1.8 1.8 0 1 0 0-.01`));
    context.strokeText(town.name, x + 6, y + 4);
    context.fillText(town.name, x + 6, y + 4);
  }
}

/** `taken` is where the pins and their names are. */
export function paint(canvas: HTMLCanvasElement, camera: Camera, backdrop: Backdrop, taken: Box[], streets: boolean) {
  // A canvas cannot read light-dark(), so the style sheet hands over its colours as computed properties.
  const style = getComputedStyle(canvas);
  const colours = {
    sea: style.backgroundColor,
    land: style.fill,
    coast: style.stroke,
    border: style.outlineColor,
    town: style.color,
  };
  canvas.width = camera.width * devicePixelRatio;
  canvas.height = camera.height * devicePixelRatio;
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.scale(devicePixelRatio, devicePixelRatio);
  const { zoom, cells } = backdrop;
  const covered = squares(camera, zoom).every(({ x, y }) => cells.some((cell) => cell.x === x && cell.y === y));
  if (!covered) outlines(context, camera, 0, [WORLD], colours);
  if (cells.length) outlines(context, camera, zoom, cells, colours);
  towns(context, camera, backdrop, taken, colours);
  for (const { tile, left, top, side } of streets ? tilesOf(camera) : []) {
    const picture = arrived(tile);
    if (picture)
      context.drawImage(picture.element, Math.floor(left), Math.floor(top), Math.ceil(side) + 1, Math.ceil(side) + 1);
  }
}
