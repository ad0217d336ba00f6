/** Places pins and their names on the screen so that none hides another. */
import type { MapPin } from "../../generated/views";
import { type Box, inside, overlap, textWidth } from "../../runtime/measure";
import type { Camera } from "./basemap";

export const RADIUS = 11;
const MAX_NAME = 24;

/** A pin that had to make room stands at (x, y), with a line to its true spot. */
export type Marker = { x: number; y: number; spot: [number, number]; box: Box; name: string; label?: Box };

function freeBox(x: number, y: number, taken: Box[]): Box {
  for (let step = 0; ; step++) {
    const [out, turn] = [step && 16 + 4 * Math.sqrt(step), step * 2.4];
    const box = {
      x: x + out * Math.cos(turn) - RADIUS,
      y: y + out * Math.sin(turn) - RADIUS,
      width: 2 * RADIUS,
      height: 2 * RADIUS,
    };
    if (step === 60 || !taken.some((other) => overlap(box, other))) return box;
  }
}

/** `taken` starts with what covers the map, and gains every pin and name. */
export function placeMarkers(pins: MapPin[], camera: Camera, taken: Box[]): Marker[] {
  const boxes: Box[] = [];
  const markers = pins.map((pin): Marker => {
    const spot: [number, number] = [camera.x + pin.x * camera.k, camera.y + pin.y * camera.k];
    const box = freeBox(...spot, boxes);
    boxes.push(box);
    const letters = [...pin.name.split(",")[0]];
    const name = letters.length > MAX_NAME ? `${letters.slice(0, MAX_NAME - 1).join("")}…` : letters.join("");
    return { x: box.x + RADIUS, y: box.y + RADIUS, spot, box, name };
  });
  taken.push(...boxes);
  for (const marker of markers) {
    const [width, height, gap] = [textWidth(marker.name, 12, 600), 16, RADIUS + 4];
    const sides = [
      [gap, -height / 2],
      [-gap - width, -height / 2],
      [-width / 2, -gap - height + 2],
      [-width / 2, gap - 2],
    ];
    marker.label = sides
      .map(([dx, dy]) => ({ x: marker.x + dx, y: marker.y + dy, width, height }))
      .find((box) => inside(box, camera.width, camera.height) && !taken.some((other) => overlap(box, other)));
    if (marker.label) taken.push(marker.label);
  }
  return markers;
}
