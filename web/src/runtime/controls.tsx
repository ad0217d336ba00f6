/** The sliders, toggles and selects of a calculator or a scene. */
import { useRef, useState } from "preact/hooks";
import type { InputView } from "../generated/views";
import { currencyOf, exact, parse } from "./format";
import { t, useSaved } from "./session";
import "./controls.css";

export type Values = Record<string, number | boolean>;

/** Each input's value by name, a function that sets one, and one that puts all back. */
export function useInputs(inputs: InputView[]) {
  const [changed, save] = useSaved<Values>("inputs", {});
  const kept = (input: InputView) =>
    Object.hasOwn(changed, input.name) && typeof changed[input.name] === typeof input.value;
  const values: Values = Object.fromEntries(inputs.map((one) => [one.name, kept(one) ? changed[one.name] : one.value]));
  return {
    values,
    set: (name: string, value: number | boolean) => save({ ...changed, [name]: value }),
    reset: () => save({}),
    moved: inputs.some((input) => values[input.name] !== input.value),
  };
}

/** An input's value as people read it. */
export function describe(input: InputView, value: number | boolean): string {
  if (typeof value === "boolean") return value ? t({ en: "yes", ko: "예" }) : t({ en: "no", ko: "아니요" });
  return input.options.find((option) => option.value === value)?.label ?? exact(value, input.unit);
}

interface Props {
  inputs: InputView[];
  values: Values;
  set(name: string, value: number | boolean): void;
}

export function Controls({ inputs, values, set }: Props) {
  return (
    <div class="controls" data-moved={inputs.some((input) => values[input.name] !== input.value) || undefined}>
      {inputs.map((input, index) => {
        const Control = { slider: Slider, toggle: Toggle, select: Select }[input.kind];
        const value = values[input.name];
        return (
          <div class={`control ${input.kind}`} key={input.name}>
            <span class="name">
              <label for={`input-${index}`}>{input.label}</label>
              {input.assumed && (
                <span
                  class="badge assumed"
                  style={{ visibility: value === input.value ? "visible" : "hidden" }}
                  title={t({ en: "You did not state this", ko: "말씀하지 않은 값입니다" })}
                >
                  {t({ en: "assumed", ko: "가정" })}
                </span>
              )}
            </span>
            <Control id={`input-${index}`} input={input} value={value} set={(next) => set(input.name, next)} />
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

type ControlProps = { id: string; input: InputView; value: number | boolean; set(value: number | boolean): void };

function Slider({ id, input, value, set }: ControlProps) {
  const [typed, setTyped] = useState<string>();
  const number = Number(value);
  // A typed value may lie beyond the slider, which then grows to hold it.
  const reach = useRef([input.min, input.max]);
  const [min, max] = [Math.min(reach.current[0], number), Math.max(reach.current[1], number)];
  if (typed === undefined) reach.current = number === input.value ? [input.min, input.max] : [min, max];
  const money = currencyOf(input.unit);
  const text = typed ?? exact(number, money);
  const unit = money ? input.unit.slice(3) : input.unit;
  const read = (written: string) =>
    parse(money ? written.replace(exact(0, money).replace("0", "").trim(), "") : written);
  const snap = (position: number) => {
    const stepped = Number((Math.round(position / input.step) * input.step).toPrecision(12));
    set(position <= min || stepped < min ? min : position >= max || stepped > max ? max : stepped);
  };
  return (
    <>
      <span class="entry">
        <input
          id={id}
          type="text"
          inputMode={min < 0 ? "text" : "decimal"}
          autocomplete="off"
          value={text}
          style={{ width: `${Math.max(3, text.length) + 0.75}ch` }}
          aria-invalid={typed !== undefined && !Number.isFinite(read(typed))}
          onFocus={(event) => event.currentTarget.select()}
          onInput={({ currentTarget }) => {
            setTyped(currentTarget.value);
            if (Number.isFinite(read(currentTarget.value))) set(read(currentTarget.value));
          }}
          onBlur={() => setTyped(undefined)}
          onKeyDown={({ key }) => key === "Enter" && setTyped(undefined)}
        />
        {unit && <span class="unit">{unit}</span>}
      </span>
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
          snap(number + steps * input.step);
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
