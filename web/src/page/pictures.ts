/** Fetches a map's street tiles and photos for it: its frame has no network, and OpenStreetMap needs a Referer. */

import type { Picture, PictureRequest } from "../views/map/pictures";

const PHOTO_REACH = "10km";
/** One of the few widths that Wikimedia serves. */
const PHOTO_WIDTH = "330";
const TIMEOUT_MS = 15_000;

async function load(url: string, headers: HeadersInit = {}) {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(url, { headers, signal, credentials: "omit", referrerPolicy: "origin" });
  if (!response.ok) throw new Error(`${response.status} from ${url}`);
  return response;
}

/** The first page of a query. An error comes with status 200, and a search that finds nothing has no `query`. */
async function wikipedia(language: string, query: Record<string, string>) {
  const search = new URLSearchParams({ action: "query", format: "json", formatversion: "2", origin: "*", ...query });
  const client = { "Api-User-Agent": `Touchable (${location.origin})` };
  const reply = await (await load(`https://${language}.wikipedia.org/w/api.php?${search}`, client)).json();
  if (reply.error) throw new Error(reply.error.info);
  return reply.query?.pages?.[0];
}

function plain(field?: { value: string }) {
  const { body } = new DOMParser().parseFromString(field?.value ?? "", "text/html");
  for (const unseen of body.querySelectorAll("style, [style*='display:none'], [style*='display: none']"))
    unseen.remove();
  return body.textContent.trim();
}

/** The freely licensed lead image of the nearby article that best matches the name, with its credit. */
async function photo(name: string, lat: number, lon: number, language: string): Promise<Picture | null> {
  // In lower case, since AND, OR and NOT are operators.
  const words = name.replace(/[^\p{L}\p{M}\p{N}]+/gu, " ").toLowerCase();
  const article = await wikipedia(language, {
    generator: "search",
    gsrsearch: `${words} nearcoord:${PHOTO_REACH},${lat},${lon}`,
    gsrlimit: "1",
    prop: "pageimages",
    piprop: "name",
    pilicense: "free",
  });
  if (!article?.pageimage) return language === "en" ? null : photo(name, lat, lon, "en");
  const file = await wikipedia(language, {
    titles: `File:${article.pageimage}`,
    prop: "imageinfo",
    iiprop: "url|extmetadata",
    iiextmetadatafilter: "Attribution|Artist|LicenseShortName",
    iiurlwidth: PHOTO_WIDTH,
  });
  const { thumburl, descriptionurl, extmetadata: about } = file?.imageinfo?.[0] ?? {};
  if (!thumburl) return null;
  // `Attribution` is the wording that the author asks for.
  const credit = [plain(about?.Attribution) || plain(about?.Artist), plain(about?.LicenseShortName)];
  return {
    image: await (await load(thumburl)).blob(),
    credit: credit.filter(Boolean).join(", "),
    link: descriptionurl,
  };
}

/** Null if there is no such picture. Throws if it could not be loaded. */
export async function fetchPicture(wanted: PictureRequest, language: string): Promise<Picture | null> {
  if (wanted.type === "photo")
    return photo(wanted.name, wanted.lat, wanted.lon, /^[a-z]{2}\b/.exec(language)?.[0] ?? "en");
  return { image: await (await load(`https://tile.openstreetmap.org/${wanted.z}/${wanted.x}/${wanted.y}.png`)).blob() };
}
