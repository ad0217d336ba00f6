/** A figure of an answer's prose, worked out again where a person has moved its controls. */
import { Scope, type Values } from "../engine/scope";
import { Failure, type Scalar } from "../engine/values";
import { exact, format } from "../runtime/format";
import type { LiveFigure } from "./answer";

function written(value: Scalar | Scalar[], look: LiveFigure): string {
  if (Array.isArray(value)) return value.map((one) => written(one, look)).join(look.joint) || "–";
  const label = look.labels.find(([option]) => option === value)?.[1];
  if (label !== undefined || value === null) return label ?? "–";
  if (typeof value !== "number") return format(value);
  if (look.plain && Number.isInteger(value)) return String(value);
  return look.given ? exact(value, look.unit, look.bare) : format(value, look.unit, look.digits, look.bare);
}

export function textOf(figure: LiveFigure, linked: Values): string {
  const result = new Scope(figure.code, { ...figure.held, ...linked }).formula(0);
  return result instanceof Failure ? "–" : written(result, figure);
}
