/** Fetches a map's street tiles and photos for it: its frame has no network, and OpenStreetMap needs a Referer. */

import type { Picture, PictureRequest } from "../views/map/pictures";

const PHOTO_REACH = "10km";

async function load(url: string) {
  const response = await fetch(url, { credentials: "omit", referrerPolicy: "origin" });
  if (!response.ok) throw new Error(`${response.status} from ${url}`);
  return response;
}

async function wikipedia(language: string, query: Record<string, string>) {
  const search = new URLSearchParams({ action: "query", format: "json", formatversion: "2", origin: "*", ...query });
  const reply = await (await load(`https://${language}.wikipedia.org/w/api.php?${search}`)).json();
  return reply.query.pages[0];
}

const plain = (html = "") => new DOMParser().parseFromString(html, "text/html").body.textContent.trim();

/** The freely licensed lead image of the nearby article that best matches the name, with its credit. */
async function photo(name: string, lat: number, lon: number, language: string): Promise<Picture> {
  const { pageimage } = await wikipedia(language, {
    generator: "search",
    gsrsearch: `${name.replace(/[^\p{L}\p{N}]+/gu, " ")} nearcoord:${PHOTO_REACH},${lat},${lon}`,
    gsrlimit: "1",
    prop: "pageimages",
    piprop: "name",
    pilicense: "free",
  });
  if (!pageimage) throw new Error(`No photo of ${name}`);
  const { imageinfo } = await wikipedia(language, {
    titles: `File:${pageimage}`,
    prop: "imageinfo",
    iiprop: "url|extmetadata",
    iiurlwidth: "330",
  });
  const [{ thumburl, descriptionurl, extmetadata }] = imageinfo;
  const credit = [extmetadata.Artist, extmetadata.LicenseShortName].map((field) => plain(field?.value));
  return {
    image: await (await load(thumburl)).blob(),
    credit: credit.filter(Boolean).join(", "),
    link: descriptionurl,
  };
}

export async function fetchPicture(wanted: PictureRequest, language: string): Promise<Picture> {
  if (wanted.type === "photo")
    return photo(wanted.name, wanted.lat, wanted.lon, /^[a-z]{2}\b/.exec(language)?.[0] ?? "en");
  return { image: await (await load(`https://tile.openstreetmap.org/${wanted.z}/${wanted.x}/${wanted.y}.png`)).blob() };
}
