/** Loads the JavaScript that the server made from a spec's formulas. */
import { type Code, Scope } from "../engine/scope";
import { Failure, type Value } from "../engine/values";
import { t } from "./session";

export { Failure };

/** It goes in as a script element, because hosts' policies allow inline scripts but not `eval`. */
export function load(source: string): (values: Record<string, Value>) => Scope {
  const script: HTMLScriptElement & { code?: Code } = document.createElement("script");
  script.textContent = `document.currentScript.code=${source}`;
  document.head.appendChild(script).remove();
  return (values) => new Scope(script.code as Code, values);
}

/** Why there is a dash in place of a number. */
export function reason({ error }: Failure): string {
  return t(
    {
      "#DIV/0!": { en: "Divides by zero", ko: "0으로 나눌 수 없습니다" },
      "#NUM!": { en: "No answer for these values", ko: "이 값으로는 계산할 수 없습니다" },
      "#VALUE!": { en: "Needs a number", ko: "숫자가 필요합니다" },
      "#N/A": { en: "No case fits these values", ko: "해당하는 값이 없습니다" },
    }[error],
  );
}
