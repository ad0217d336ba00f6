/** Works out the figures in an answer's prose, which may use the names of all its blocks. */
import { type Code, type Result, type Scope, scopesOf, single } from "./scope";
import { compile, type Names, type Tree } from "./tree";
import { fail, orElse, type Scalar, type Value } from "./values";

/** What one block offers: a calculator's code and inputs, or the columns of a table. */
export interface Model {
  code?: Code | null;
  values: Record<string, Value>;
}

/** A name in a figure is its block's place, a colon, and its name there. */
export function figures(models: Record<string, Model>, trees: Tree[]): Result[] {
  const scopes = new Map<string, Scope[]>();
  const read = (qualified: string): Value => {
    const [, block, name] = /^(\d+):(.*)$/s.exec(qualified) ?? fail("#N/A");
    const { code, values } = models[block];
    if (!code) return values[name];
    const own = scopes.get(block) ?? scopesOf(code, values);
    scopes.set(block, own);
    return code.scenarios?.names.includes(name) ? own.map((scope) => scope.read(name) as Scalar) : own[0].read(name);
  };
  const names: Names = { read, column: read, previous: () => fail("#N/A") };
  return trees.map((tree) =>
    orElse<Result>(
      () => single(compile(tree)(names)),
      (failure) => failure,
    ),
  );
}
