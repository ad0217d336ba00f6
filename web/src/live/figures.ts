/** The figures of an answer's prose, worked out again where a person has moved its controls. */
import { figures, type Model } from "../engine/figures";
import { Failure, type Scalar } from "../engine/values";
import { exact, format } from "../runtime/format";
import { type Answer, type Figure, inputsOf, type LiveFigure, type States } from "./answer";

function written(value: Scalar | Scalar[], look: LiveFigure): string {
  if (Array.isArray(value)) return value.map((one) => written(one, look)).join(look.joint);
  const label = look.labels.find(([option]) => option === value)?.[1];
  if (label !== undefined || value === null) return label ?? "–";
  if (typeof value !== "number") return format(value);
  if (look.plain && Number.isInteger(value)) return String(value);
  return look.given ? exact(value, look.unit, look.bare) : format(value, look.unit, look.digits, look.bare);
}

/** The text of each figure, in their order. */
export function texts(all: Figure[], models: Answer["models"], states: States): string[] {
  const entries = Object.entries(models).map(([place, model]) => [
    place,
    { code: model.code, values: inputsOf(model.values, states[model.widget]) },
  ]);
  const moved: Record<string, Model> = Object.fromEntries(entries);
  const live = all.flatMap((figure) => figure.live ?? []);
  for (const [place, { values }] of live.flatMap(({ columns }) => Object.entries(columns)))
    moved[place] = { values: { ...moved[place]?.values, ...values } };
  const results = figures(
    moved,
    live.map(({ tree }) => tree),
  );
  return all.map((figure) => {
    if (!figure.live) return figure.text;
    const result = results[live.indexOf(figure.live)];
    return result instanceof Failure ? "–" : written(result, figure.live);
  });
}
