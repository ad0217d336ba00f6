/** The page's side of the host bridge. A frame is not trusted, so each message is checked here. */

import type { FromFrame } from "../bridge";
import type { PictureRequest } from "../views/map/pictures";

export type Incoming = FromFrame | PictureRequest;

const MAX_PROMPT = 4000;
const MAX_URL = 2000;
const MAX_STATE = 100_000;
const MAX_DOWNLOAD = 20_000_000;
const MESSAGES_PER_SECOND = 200;
/** How long a browser counts a click or key press as fresh. */
export const GESTURE_MS = 5000;

const DOWNLOADS: Record<string, string> = { "image/png": ".png", "image/svg+xml": ".svg", "text/csv": ".csv" };

type Fields = Record<string, unknown>;
const text = (value: unknown, most: number): value is string =>
  typeof value === "string" && value.length <= most && value.trim() !== "";
const between = (value: unknown, least: number, most: number) =>
  typeof value === "number" && value >= least && value <= most;
const state = (value: unknown) => value?.constructor === Object && JSON.stringify(value).length <= MAX_STATE;

const list = (value: unknown, each: (item: unknown) => boolean) => Array.isArray(value) && value.every(each);
const cells = (row: unknown) => list(row, (cell) => typeof cell === "string");
function table(value: unknown) {
  const { title, headings, numeric, rows, totals = [] } = value as Fields;
  return cells([title]) && Array.isArray(numeric) && list([headings, totals], cells) && list(rows, cells);
}

const RULES: Record<Incoming["type"], (message: Fields) => boolean> = {
  ready: () => true,
  height: ({ height }) => between(height, 0, Number.MAX_VALUE),
  state: (message) => state(message.state),
  tables: ({ tables }) => list(tables, table),
  prompt: (message) => text(message.text, MAX_PROMPT),
  behind: ({ id, mark }) => Number.isInteger(id) && state(mark),
  lines: () => true,
  remember: ({ id }) => Number.isInteger(id),
  link: ({ url }) => text(url, MAX_URL) && new URL(url).protocol === "https:",
  download: ({ name, mime, base64 }) =>
    text(name, 200) && text(mime, 50) && name.endsWith(DOWNLOADS[mime] ?? "\0") && text(base64, MAX_DOWNLOAD),
  export: (message) => ["html", "xlsx", "csv", "md"].includes(message.format as string) && state(message.state),
  tile: ({ id, z, x, y }) => text(id, 200) && [z, x, y].every(Number.isInteger) && between(z, 0, 19),
  photo: ({ id, name, lat, lon }) =>
    text(id, 200) && text(name, 200) && between(lat, -90, 90) && between(lon, -180, 180),
};

function valid(data: unknown): data is Incoming {
  try {
    const { type } = data as Incoming;
    return Object.hasOwn(RULES, type) && RULES[type](data as Fields);
  } catch {
    return false; // no object, no address, or a state that JSON cannot hold
  }
}

let lastOwnGesture = -GESTURE_MS;
for (const type of ["pointerup", "keydown"])
  addEventListener(type, ({ timeStamp }) => (lastOwnGesture = timeStamp), { capture: true });

/** Whether a person has just clicked or pressed a key in a frame. */
export type Touch = "yes" | "perhaps" | "no";

/**
 * Focus alone would not prove it: a frame can take the focus while the Enter that asked for it is still fresh.
 * Chromium vouches for the sending frame itself. Elsewhere only a gesture that the page did not see is sure.
 */
function touched(event: MessageEvent, frame: HTMLIFrameElement): Touch {
  if ("userActivation" in event) return (event.userActivation as UserActivation | null)?.isActive ? "yes" : "no";
  if (!navigator.userActivation?.isActive || (frame.getRootNode() as Document).activeElement !== frame) return "no";
  return performance.now() - lastOwnGesture > GESTURE_MS ? "yes" : "perhaps";
}

/** Hands on the valid messages of this frame alone, and returns the function that stops listening. */
export function listen(frame: HTMLIFrameElement, receive: (message: Incoming, touch: Touch) => void) {
  let second = 0;
  let count = 0;
  const listener = (event: MessageEvent) => {
    if (event.source === null || event.source !== frame.contentWindow) return;
    const now = Math.floor(performance.now() / 1000);
    count = now === second ? count + 1 : 1;
    second = now;
    if (count <= MESSAGES_PER_SECOND && valid(event.data)) receive(event.data, touched(event, frame));
  };
  addEventListener("message", listener);
  return () => removeEventListener("message", listener);
}

/** Frames may hold our widget documents and nothing else, so that one cannot navigate itself to another route. */
export function confineFrames() {
  const { hostname, href } = new URL("frames/", location.href);
  if (hostname.startsWith("[")) return; // A policy cannot name an IPv6 address. The server's own 'self' still holds.
  const policy = { httpEquiv: "Content-Security-Policy", content: `frame-src ${href}` };
  document.head.append(Object.assign(document.createElement("meta"), policy));
}
