/** What the server calls in QuickJS. */
import { arranged } from "../grid/arrange";
import { figures } from "./figures";
import { type Code, scopesOf } from "./scope";
import type { Value } from "./values";

type Values = Record<string, Value>;
type Call = [method: "formula" | "plot" | "schedule", ...args: unknown[]];

/** For each scenario, the result of each call. The trials are only run, to see that they end in time. */
function calls(code: Code, values: Values, wanted: Call[], trials: Values[]) {
  const results = (setting: Values) =>
    scopesOf(code, { ...values, ...setting }).map((scope) =>
      wanted.map(([method, ...args]) => Reflect.apply(scope[method], scope, args)),
    );
  trials.forEach(results);
  return results({});
}

const JOBS = { arranged, calls, figures };

Object.assign(globalThis, {
  run: (job: keyof typeof JOBS, ...args: unknown[]) => Reflect.apply(JOBS[job], null, args),
});
