/** A formula's result as people read it. */
import type { Result } from "../engine/scope";
import { Failure } from "../engine/values";
import { format } from "./format";
import { t } from "./session";

export { Failure };

/** Why there is a dash in place of a number. */
export function reason({ error }: Failure): string {
  return t(
    {
      "#DIV/0!": { en: "Divides by zero", ko: "0으로 나눌 수 없습니다" },
      "#NUM!": { en: "No answer for these values", ko: "이 값으로는 계산할 수 없습니다" },
      "#VALUE!": { en: "Needs a number", ko: "숫자가 필요합니다" },
      "#N/A": { en: "No case fits, or lists differ in length", ko: "해당하는 값이 없거나 목록의 길이가 다릅니다" },
      "#REF!": { en: "Depends on itself", ko: "자기 자신을 참조합니다" },
      "#SPILL!": { en: "Too many rows", ko: "행이 너무 많습니다" },
    }[error],
  );
}

export function shown(result: Result, { unit, digits }: { unit?: string; digits?: number | null }): string {
  if (result instanceof Failure) return "–";
  return [result]
    .flat()
    .map((value) => format(value, unit, digits))
    .join(", ");
}
