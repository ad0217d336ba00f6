/** The colours of series, which stay apart whatever accent a team has chosen. */
import { range } from "d3-array";

export const [TEXT, MUTED, SURFACE, BORDER] = ["text", "muted", "surface", "border"].map((name) => `var(--${name})`);
export const mix = (color: string, share: number, other = SURFACE) =>
  `color-mix(in srgb, ${color} ${Math.round(share * 100)}%, ${other})`;

/** Black or white, whichever can be read on that colour. */
export const inkOn = (color: string) => `oklch(from ${color} clamp(0, (0.6 - l) * 1000, 1) 0 0)`;

/** Past the eighth, the hues come again, first paler and then deeper. A chart sets them with `hues`. */
export function color(index: number): string {
  const hue = `var(--hue-${(index % 8) + 1}, var(--series-${(index % 8) + 1}))`;
  return [hue, mix(hue, 0.45), mix(hue, 0.5, TEXT)][Math.floor(index / 8) % 3];
}

/** A colour for each name. Those that had one in an `earlier` list keep it, and the others take what is free. */
export function colorsOf<Name>(names: Name[], earlier: Name[]): string[] {
  const kept = names.map((name, at) => (names.indexOf(name) === at ? earlier.indexOf(name) : -1));
  const free = range(names.length).filter((index) => !kept.includes(index));
  return kept.map((index) => color(index < 0 ? Number(free.shift()) : index));
}

/** In Oklab, with lightness at half weight, since a paler green is still taken for the green one. */
const TOO_NEAR = 0.09;

let known: { theme: string; hues: Record<string, string> } | undefined;

/** The theme's series in the order to draw them. A host sets its theme in the root's style. */
export function hues(): Record<string, string> {
  const theme = document.documentElement.style.cssText;
  if (known?.theme !== theme) known = { theme, hues: ordered() };
  return known.hues;
}

/** Any that is like the first, in light or in dark, goes to the end. */
function ordered(): Record<string, string> {
  const probe = document.body.appendChild(document.createElement("i"));
  const measured = (token: string, colorScheme: string) => {
    Object.assign(probe.style, { colorScheme, color: `oklab(from ${token} calc(l / 2) a b)` });
    return getComputedStyle(probe).color.slice("oklab(".length).split(" ", 3).map(Number.parseFloat);
  };
  const [first, ...others] = range(1, 9).map((at) => `var(--series-${at})`);
  const isNear = (token: string) =>
    ["light", "dark"].some((scheme) => {
      const [own, lead] = [measured(token, scheme), measured(first, scheme)];
      return Math.hypot(...own.map((part, at) => part - lead[at])) < TOO_NEAR;
    });
  const near = others.filter(isNear);
  probe.remove();
  const order = [first, ...others.filter((token) => !near.includes(token)), ...near];
  return Object.fromEntries(order.map((token, at) => [`--hue-${at + 1}`, token]));
}
