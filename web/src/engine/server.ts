/** What the server calls in QuickJS. */
import { type Code, Scope } from "./scope";
import type { Value } from "./values";

type Call = [method: "formula" | "plot" | "schedule", ...args: unknown[]];

/** For each setting of the values, the result of each call on its scope. */
function run(source: string, values: Record<string, Value>, settings: Record<string, Value>[], calls: Call[]) {
  const code: Code = new Function(`return ${source}`)();
  return settings.map((setting) => {
    const scope = new Scope(code, { ...values, ...setting });
    return calls.map(([method, ...args]) => Reflect.apply(scope[method], scope, args));
  });
}

Object.assign(globalThis, { run });
