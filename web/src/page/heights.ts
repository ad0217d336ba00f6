/** The heights that widgets last had in this browser. The server's estimates are for a wide window. */

import { recall, remember } from "./storage";

const MAX_KEPT = 200;

const kept = () => recall<[string, number][]>("heights") ?? [];
const keyOf = (widget: string) => `${widget} ${innerWidth}`;

export const recallHeight = (widget: string) => new Map(kept()).get(keyOf(widget));

export function rememberHeight(widget: string, height: number) {
  const others = kept().filter(([key]) => key !== keyOf(widget));
  remember("heights", [[keyOf(widget), height], ...others].slice(0, MAX_KEPT));
}
