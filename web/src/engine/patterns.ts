/** A spreadsheet's TEXT. */
import { format } from "numfmt";
import { fail, numberIn, type Scalar, text } from "./values";

const LONGEST_PATTERN = 255;

export function TEXT(value: Scalar, pattern: Scalar): string {
  const written = text(pattern);
  const given = typeof value === "string" ? (numberIn(value) ?? value) : (value ?? 0);
  try {
    // Our dates have no 29 February 1900, and go back past that year.
    if (written.length <= LONGEST_PATTERN)
      return format(written, given, { nbsp: false, leap1900: false, dateErrorThrows: true });
  } catch {}
  return fail("#VALUE!");
}
