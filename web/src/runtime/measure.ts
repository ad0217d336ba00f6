/** The room that text takes in the widget's font, for drawings that place their own labels. */

let context: CanvasRenderingContext2D | undefined;
let family = "";

/** Reads the font again, after a change of theme. */
export function rereadFont(): string {
  family = getComputedStyle(document.body).fontFamily;
  return family;
}

export const fontFamily = () => family || rereadFont();

export function font(size: number, weight = 400): string {
  return `${weight} ${size}px ${fontFamily()}`;
}

export function textWidth(text: string, size: number, weight = 400): number {
  context ??= document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  context.font = font(size, weight);
  return context.measureText(text).width;
}

export type Box = { x: number; y: number; width: number; height: number };

export const overlap = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export const inside = (box: Box, width: number, height: number) =>
  box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height;
