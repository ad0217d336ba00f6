/** What the server calls in QuickJS. */
import { arranged, understood } from "../grid/arrange";
import { tabulated } from "./rows";
import { type Code, scopesOf, type Values } from "./scope";
import { statement } from "./statement";
import { surveyed } from "./survey";
import { lines, trends } from "./trend";

type Call = [method: "formula" | "value" | "plot" | "schedule", ...args: unknown[]];

/** For each scenario, the result of each call. The trials are only run, to see that they end in time. */
function calls(code: Code, values: Values, wanted: Call[], trials: Values[]) {
  const results = (setting: Values) =>
    scopesOf(code, { ...values, ...setting }).map((scope) =>
      wanted.map(([method, ...args]) => Reflect.apply(scope[method], scope, args)),
    );
  trials.forEach(results);
  return results({});
}

const JOBS = { arranged, calls, lines, statement, surveyed, tabulated, trends, understood };

Object.assign(globalThis, {
  run: (job: keyof typeof JOBS, ...args: unknown[]) => Reflect.apply(JOBS[job], null, args),
});
