/** Saves an SVG element, or all those inside an element, as a file that looks the same with none of our style sheets. */
import { current, download } from "./actions";
import type { Save } from "./card";
import { t } from "./session";

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 20;
const HEADING = 36;
const STYLES = `fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray stroke-linecap stroke-linejoin
  opacity font-family font-size font-weight text-anchor dominant-baseline paint-order display`.split(/\s+/);

/** The SVG and PNG entries of the save menu. `find` gives the drawing as it is at that moment. */
export function pictureSaves(title: string, find: () => Element | null | undefined): Save[] {
  const save = (extension: "svg" | "png") => async () => {
    const drawing = find();
    if (!drawing) return;
    const text = new XMLSerializer().serializeToString(selfContained(drawing, title));
    download(title, extension, extension === "svg" ? new Blob([text], { type: "image/svg+xml" }) : await png(text));
  };
  const entries = [
    { label: t({ en: "Picture (.png)", ko: "그림 (.png)" }), run: save("png") },
    { label: t({ en: "Vector (.svg)", ko: "벡터 (.svg)" }), run: save("svg") },
  ];
  return current.host.download ? entries : [];
}

function styled(drawing: SVGSVGElement): SVGSVGElement {
  const copy = drawing.cloneNode(true) as SVGSVGElement;
  const copies = [copy, ...copy.querySelectorAll<SVGElement>("*")];
  copy.removeAttribute("style");
  [drawing, ...drawing.querySelectorAll("*")].forEach((element, index) => {
    const style = getComputedStyle(element);
    for (const name of STYLES) {
      copies[index].style.setProperty(name, style.getPropertyValue(name));
      copies[index].removeAttribute(name); // it may name a token, which the file lacks
    }
  });
  return copy;
}

function selfContained(drawing: Element, title: string): SVGElement {
  const whole = drawing.getBoundingClientRect();
  const isOne = drawing instanceof SVGSVGElement;
  const { width, height } = isOne && drawing.viewBox.baseVal?.width ? drawing.viewBox.baseVal : whole;
  const top = MARGIN + (title ? HEADING : 0);
  const { backgroundColor, color, fontFamily } = getComputedStyle(drawing.closest(".card") ?? document.body);
  const heading = set(document.createElementNS(SVG, "text"), { x: MARGIN, y: MARGIN + 16, fill: color });
  heading.style.font = `600 16px ${fontFamily}`;
  heading.textContent = title;
  const sheet = set(document.createElementNS(SVG, "svg"), { width: width + 2 * MARGIN, height: height + top + MARGIN });
  sheet.append(
    set(document.createElementNS(SVG, "rect"), { width: "100%", height: "100%", fill: backgroundColor }),
    heading,
  );
  if (isOne) sheet.append(set(styled(drawing), { x: MARGIN, y: top, width, height, overflow: "visible" }));
  for (const part of isOne ? [] : drawing.querySelectorAll<SVGSVGElement>("svg:not(.highlight)")) {
    const { x, y } = part.getBoundingClientRect();
    sheet.append(set(styled(part), { x: MARGIN + x - whole.x, y: top + y - whole.y }));
  }
  return sheet;
}

function set(element: SVGElement, attributes: Record<string, string | number>): SVGElement {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

async function png(svg: string): Promise<Blob> {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const scale = Math.min(2, 8000 / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
