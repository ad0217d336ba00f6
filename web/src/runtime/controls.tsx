/** The controls of a calculator or a scene. */
import { useRef, useState } from "preact/hooks";
import { isoOf, serialOf } from "../engine/dates";
import { CLOCK, isTime, SECONDS, timeOf, timeText } from "../engine/times";
import type { InputView } from "../generated/views";
import { inputsOf, isSame } from "../live/answer";
import { Icon, useMoved } from "./card";
import { currencyOf, exact } from "./format";
import { editedClass, session, t, useSaved } from "./session";
import { parse } from "./typing";
import "./controls.css";

type Value = InputView["value"];
export type Values = Record<string, Value>;

const MAX_LISTED = 500;

/** Each input's value by name, a function that sets one, and one that puts all back. */
export function useInputs(inputs: InputView[], asked: string[] = []) {
  const [changed, save] = useSaved<Values>("inputs", {});
  const starting: Values = Object.fromEntries(inputs.map(({ name, value }) => [name, value]));
  const values = inputsOf(starting, { inputs: changed });
  const { settled, offers = {} } = session.patch ?? {};
  // Where no query can run, an input that one reads takes only the values that were worked out, one input at a time.
  const set = (name: string, value: Value) => {
    if (!Object.hasOwn(offers, name)) return save({ ...changed, [name]: value });
    const rests = Object.entries(offers).map(([other, { rest }]) => [other, rest as Value]);
    const others = rests.filter(([other, rest]) => !isSame(values[other as string], rest));
    save({ ...changed, ...Object.fromEntries(others), [name]: nearest(offers[name].values as Value[], value) });
  };
  /** Until a query's reply has come, results are those of the values for which it last ran. */
  const counted = {
    ...values,
    ...Object.fromEntries(asked.map((name) => [name, starting[name]])),
    ...settled,
  } as Values;
  return {
    values,
    counted,
    isWaiting: !isSame(counted, values),
    /** An input is assumed until the person sets it, even to the same value. */
    inputs: inputs.map((input) => (Object.hasOwn(changed, input.name) ? { ...input, isSet: true } : input)),
    set,
    /** Sets several at once, as a point that is dragged does. */
    setAll: (some: Values) => {
      const offered = Object.keys(some).find((name) => Object.hasOwn(offers, name));
      return offered ? set(offered, some[offered]) : save({ ...changed, ...some });
    },
    reset: () => save({}),
    moved: !isSame(values, starting),
  };
}

function nearest(offered: Value[], value: Value): Value {
  const gap = (other: Value) => (isSame(other, value) ? 0 : Math.abs(Number(other) - Number(value)) || Infinity);
  return offered.reduce((best, other) => (gap(other) < gap(best) ? other : best));
}

const isYear = ({ unit, min }: InputView, value: number) =>
  !unit && Number.isInteger(value) && Number(min) >= 1800 && value <= 2200;

/** An input's value as people read it. */
export function describe(input: InputView, value: Value): string {
  if (Array.isArray(value)) return value.map((one) => describe(input, one)).join(input.kind === "list" ? "; " : " / ");
  if (typeof value === "boolean") return value ? t({ en: "yes", ko: "예" }) : t({ en: "no", ko: "아니요" });
  const label = input.options.find((option) => option.value === value)?.label;
  if (label !== undefined || typeof value === "string") return label ?? String(value);
  return isYear(input, value) ? String(value) : exact(value, input.unit);
}

interface Props {
  inputs: (InputView & { isSet?: boolean })[];
  values: Values;
  set(name: string, value: Value): void;
  scenarios?: string[];
}

export function Controls({ inputs, values, set, scenarios = [] }: Props) {
  // An input that differs between scenarios is a slider for each.
  const controls = inputs.flatMap((input) => {
    const value = values[input.name];
    if (input.kind !== "scenarios") return { input, value, name: "", set: (next: Value) => set(input.name, next) };
    return scenarios.map((name, at) => ({
      input: { ...input, kind: "slider" as const, value: (input.value as number[])[at] },
      value: (value as number[])[at],
      name,
      set: (next: Value) => set(input.name, (value as number[]).with(at, next as number)),
    }));
  });
  useMoved(inputs.some((input) => !isSame(values[input.name], input.value)));
  return (
    <div class="controls">
      {controls.map(({ input, value, name, set }, index) => {
        const Control = { slider: Slider, scenarios: Slider, toggle: Toggle, select: Select, date: Entry, list: List }[
          input.kind
        ];
        return (
          <div
            class={`control ${input.kind}${name === scenarios[0] ? " first-case" : ""}${editedClass(input.name)}`}
            key={input.name + name}
          >
            <span class="name">
              <label for={`input-${index}`}>
                {input.label} {name && <span class="case">{name}</span>}
              </label>
              {input.assumed && (
                <span
                  class="badge assumed"
                  style={{ visibility: input.isSet ? "hidden" : "visible" }}
                  title={t({ en: "You did not state this", ko: "말씀하지 않은 값입니다" })}
                >
                  {t({ en: "assumed", ko: "가정" })}
                </span>
              )}
            </span>
            <Control
              id={`input-${index}`}
              input={name ? { ...input, label: `${input.label} ${name}` } : input}
              value={value}
              set={set}
            />
          </div>
        );
      })}
    </div>
  );
}

/** The same rows while the spec streams, with nothing to move. */
export function DraftControls({ inputs = [] }: { inputs?: { label: string }[] }) {
  return (
    <div class="controls">
      {inputs.map(({ label }) => (
        <div class="control slider" key={label}>
          <span class="name">{label}</span>
          <span class="skeleton entry" />
          <span class="skeleton track" />
        </div>
      ))}
    </div>
  );
}

type ControlProps = { id: string; input: InputView; value: Value; set(value: Value): void };

/** A typed number or date. What cannot be read is refused: the value goes back to what it was before the typing. */
function Entry({ id, input, value, set, label, onDrop }: ControlProps & { label?: string; onDrop?(): void }) {
  const [typed, setTyped] = useState<{ text: string; before: Value }>();
  const [number, money, isDate] = [Number(value), currencyOf(input.unit), input.unit === "date"];
  const type = isDate ? "date" : input.unit === CLOCK ? "time" : "text";
  const [write, readOwn] = isDate ? [isoOf, serialOf] : isTime(input.unit) ? [timeText, timeOf] : [];
  const text =
    typed?.text ?? write?.(number, input.unit) ?? (isYear(input, number) ? String(number) : exact(number, money));
  const read = (written: string) => (readOwn ? (readOwn(written) ?? Number.NaN) : parse(written, input.unit));
  const unit = write ? "" : money ? input.unit.slice(3) : input.unit;
  const refused = typed !== undefined && !Number.isFinite(read(typed.text));
  return (
    <span class="entry">
      <input
        id={id}
        type={type as "text"}
        aria-label={label}
        autocomplete="off"
        value={text}
        style={type !== "text" ? undefined : { width: `${Math.max(3, text.length) + 0.75}ch` }}
        aria-invalid={refused}
        title={
          refused
            ? t({ en: "This cannot be read, so it is not used", ko: "읽을 수 없는 값이라 쓰지 않습니다" })
            : undefined
        }
        onFocus={(event) => type === "text" && event.currentTarget.select()}
        onInput={({ currentTarget }) => {
          const before = typed?.before ?? value;
          setTyped({ text: currentTarget.value, before });
          set(Number.isFinite(read(currentTarget.value)) ? read(currentTarget.value) : before);
        }}
        onBlur={() => setTyped(undefined)}
        onKeyDown={({ key }) => key === "Enter" && !refused && setTyped(undefined)}
      />
      {unit && <span class="unit">{unit}</span>}
      {typed && !refused && read(typed.text) !== number && <span class="unit">→ {describe(input, value)}</span>}
      {onDrop && (
        <button type="button" class="drop" aria-label={`${t({ en: "Remove", ko: "삭제" })} ${label}`} onClick={onDrop}>
          <Icon path="m5 5 6 6m0-6-6 6" />
        </button>
      )}
    </span>
  );
}

function List({ id, input, value, set }: ControlProps) {
  const items = value as number[];
  return (
    <div class="items">
      {items.map((item, at) => (
        <Entry
          key={at}
          id={at ? `${id}-${at}` : id}
          input={input}
          label={`${input.label} ${at + 1}`}
          value={item}
          set={(next) => set(items.with(at, next as number))}
          onDrop={items.length > 1 ? () => set(items.toSpliced(at, 1)) : undefined}
        />
      ))}
      <button
        type="button"
        class="button"
        aria-label={t({ en: `Add to ${input.label}`, ko: `${input.label}에 추가` })}
        disabled={items.length >= MAX_LISTED}
        onClick={() => set([...items, ...items.slice(-1)])}
      >
        {t({ en: "Add", ko: "추가" })}
      </button>
    </div>
  );
}

function Slider({ id, input, value, set }: ControlProps) {
  const number = Number(value);
  // A typed value may lie beyond the slider, which then grows to hold it.
  const reach = useRef([input.min, input.max]);
  const [min, max] = [Math.min(reach.current[0], number), Math.max(reach.current[1], number)];
  if (document.activeElement?.id !== id) reach.current = number === input.value ? [input.min, input.max] : [min, max];
  const snap = (position: number) => {
    if (number > input.max || number < input.min) reach.current = [min, max];
    const near = Math.round(position / input.step) * input.step;
    const stepped = isTime(input.unit) ? Math.round(near * SECONDS) / SECONDS : Number(near.toPrecision(12));
    set(position <= min || stepped < min ? min : position >= max || stepped > max ? max : stepped);
  };
  return (
    <>
      <Entry id={id} input={input} value={value} set={set} />
      <input
        type="range"
        aria-label={input.label}
        aria-valuetext={exact(number, input.unit)}
        min={min}
        max={max}
        step="any"
        value={number}
        style={{ "--filled": max > min ? (number - min) / (max - min) : 0 }}
        onInput={(event) => {
          snap(event.currentTarget.valueAsNumber);
        }}
        onKeyDown={(event) => {
          const steps = STEPS[event.key];
          if (!steps) return;
          event.preventDefault();
          const offered = (session.patch?.offers?.[input.name]?.values ?? []) as number[];
          const beyond = offered.filter((stop) => (stop - number) * steps > 0);
          if (beyond.length) set(nearest(beyond, number));
          else snap(number + steps * input.step);
        }}
      />
    </>
  );
}

/** The browser's own stepping would move a stated value such as 6.125 onto its grid, so we step ourselves. */
const STEPS: Record<string, number> = {
  ArrowRight: 1,
  ArrowUp: 1,
  ArrowLeft: -1,
  ArrowDown: -1,
  PageUp: 10,
  PageDown: -10,
};

function Toggle({ id, value, set }: ControlProps) {
  const on = Boolean(value);
  return <input id={id} type="checkbox" role="switch" checked={on} aria-checked={on} onChange={() => set(!on)} />;
}

function Select({ id, input, value, set }: ControlProps) {
  // Two options may have one value, so the picked one is remembered by its place.
  const [place, setPlace] = useState(-1);
  const picked = input.options[place]?.value === value ? place : input.options.findIndex((one) => one.value === value);
  return (
    <select
      id={id}
      value={picked}
      onChange={({ currentTarget: { selectedIndex } }) => {
        setPlace(selectedIndex);
        set(input.options[selectedIndex].value);
      }}
    >
      {input.options.map((option, index) => (
        <option key={option.label} value={index}>
          {option.label}
        </option>
      ))}
    </select>
  );
}
