/** Where a unit is written. */
import { currencyOf } from "../runtime/format";

/** Money and percent signs are short enough for every tick and cell. Other units stand once, in a caption. */
export const tickUnit = (unit: string) => (unit === "%" ? unit : (currencyOf(unit) ?? ""));

export function caption(label: string, unit: string): string {
  return unit && unit !== tickUnit(unit) ? (label ? `${label} (${unit})` : unit) : label;
}
