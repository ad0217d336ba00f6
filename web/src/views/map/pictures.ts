/** Street tiles and photos. A frame has no network, so it asks the chat page, which may refuse. */
import { useEffect, useState } from "preact/hooks";

type Wanted =
  { type: "tile"; z: number; x: number; y: number } | { type: "photo"; name: string; lat: number; lon: number };
export type PictureRequest = Wanted & { id: string };
export type Picture = { image: Blob; credit?: string; link?: string };
export type PictureReply =
  { type: "pictures"; automatic: boolean } | { type: "picture"; id: string; picture: Picture | null | false };

export type Loaded = Picture & { element: HTMLImageElement };

const MAX_KEPT = 400;

/** Whether the host fetches pictures at all, and whether the operator lets them load without a click. */
export const offer = { made: false, automatic: false };

/** Undefined while a picture is on its way, null if there is none, and false if it could not be loaded. */
const kept = new Map<string, Loaded | null | false | undefined>();
const arrivals = new EventTarget();

async function decode(picture: Picture): Promise<Loaded> {
  const element = Object.assign(new Image(), { src: URL.createObjectURL(picture.image) });
  await element.decode();
  return { ...picture, element };
}

addEventListener("message", async ({ source, data }: MessageEvent<PictureReply | null>) => {
  if (source !== parent) return;
  if (data?.type === "pictures") Object.assign(offer, { made: true, automatic: data.automatic });
  if (data?.type !== "picture") return;
  kept.set(data.id, data.picture && (await decode(data.picture).catch(() => false as const)));
  arrivals.dispatchEvent(new Event("picture"));
});

const idOf = (wanted: Wanted) => Object.values(wanted).join("/");

export const arrived = (wanted: Wanted) => kept.get(idOf(wanted));

export function ask(wanted: Wanted) {
  const id = idOf(wanted);
  if (kept.has(id)) return;
  kept.set(id, undefined);
  parent.postMessage({ ...wanted, id }, { targetOrigin: "*", includeUserActivation: true } as WindowPostMessageOptions);
  const oldest = kept.size > MAX_KEPT && [...kept.keys()].find((key) => key.startsWith("tile"));
  if (oldest) {
    const dropped = kept.get(oldest);
    if (dropped) URL.revokeObjectURL(dropped.element.src);
    kept.delete(oldest);
  }
}

/** Lets what failed be asked for again. */
export function forgetFailures() {
  for (const [id, picture] of kept) if (picture === false) kept.delete(id);
}

/** Draws the component again whenever a picture arrives, and counts them. */
export function useArrivals() {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const listener = () => setCount((before) => before + 1);
    arrivals.addEventListener("picture", listener);
    return () => arrivals.removeEventListener("picture", listener);
  }, []);
  return count;
}
