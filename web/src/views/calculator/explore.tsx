/** Two ways to question a calculator: solve for an input, and see which inputs move the answer most. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { type Code, scopesOf } from "../../engine/scope";
import { isTime } from "../../engine/times";
import type { CalculatorView, InputView, OutputView } from "../../generated/views";
import { Select } from "../../grid/tools";
import { isSame } from "../../live/answer";
import { describe, type Values } from "../../runtime/controls";
import { currencyOf, format } from "../../runtime/format";
import { t, useSaved } from "../../runtime/session";
import { parse } from "../../runtime/typing";
import { solve } from "./solving";

type Props = { widget: CalculatorView; values: Values; set(name: string, value: Values[string]): void };

/** One number that can be moved: a slider, or one scenario's value of one. */
type Lever = { input: InputView; label: string; value: number; case?: number };
type Goal = { output: OutputView; label: string; place: number; case: number };

function leversOf({ inputs, scenarios, asked }: CalculatorView, values: Values): Lever[] {
  return inputs.flatMap((input): Lever[] => {
    if (asked.includes(input.name)) return []; // each value that was tried would need a query
    if (isTime(input.unit)) return [];
    const value = values[input.name];
    if (input.kind === "slider") return [{ input, label: input.label, value: value as number }];
    if (input.kind !== "scenarios") return [];
    return scenarios.map((name, at) => ({
      input,
      label: `${input.label}: ${name}`,
      value: (value as number[])[at],
      case: at,
    }));
  });
}

/** The results that are numbers at the starting values. */
function goalsOf({ outputs, scenarios, code, inputs, held }: CalculatorView): Goal[] {
  const starting = Object.fromEntries(inputs.map(({ name, value }) => [name, value]));
  const scopes = scopesOf(code as unknown as Code, { ...(held as Values), ...starting });
  return outputs.flatMap((output, place) => {
    if (output.hidden || /^(date|time:)/.test(output.unit) || typeof scopes[0].formula(place) !== "number") return [];
    if (!output.varies) return { output, place, label: output.label, case: 0 };
    return scenarios.map((name, at) => ({ output, place, label: `${output.label}: ${name}`, case: at }));
  });
}

const withLever = (values: Values, { input, case: at }: Lever, value: number) =>
  at === undefined ? value : (values[input.name] as number[]).with(at, value);

function resultAt(widget: CalculatorView, values: Values, goal: Goal, lever: Lever, value: number): number {
  const moved = { ...(widget.held as Values), ...values, [lever.input.name]: withLever(values, lever, value) };
  const result = scopesOf(widget.code as unknown as Code, moved)[goal.case].formula(goal.place);
  return typeof result === "number" ? result : Number.NaN;
}

const movesByOnes = ({ step, unit }: InputView) => step === 1 && !currencyOf(unit) && unit !== "%";

export function Fold({
  name,
  title,
  open,
  children,
}: {
  name: string;
  title: string;
  open?: boolean;
  children: () => ComponentChildren;
}) {
  const [shown, setShown] = useSaved(name, open ?? false);
  return (
    <details
      class={name}
      open={shown}
      onToggle={({ currentTarget }) => currentTarget.open !== shown && setShown(currentTarget.open)}
    >
      <summary>{title}</summary>
      {shown && children()}
    </details>
  );
}

export function Explore(props: Props) {
  const [goals] = useState(() => goalsOf(props.widget));
  const levers = leversOf(props.widget, props.values);
  if (!goals.length || !levers.length) return null;
  return (
    <>
      <Fold name="solve" title={t({ en: "Solve for a target", ko: "목표값 찾기" })}>
        {() => <Solver {...props} goals={goals} levers={levers} />}
      </Fold>
      {levers.length > 1 && (
        <Fold name="influence" title={t({ en: "What matters most", ko: "영향이 큰 값" })}>
          {() => <Influence {...props} goals={goals} levers={levers} />}
        </Fold>
      )}
    </>
  );
}

type Chosen = Props & { goals: Goal[]; levers: Lever[] };

const listed = (all: { label: string }[]) => all.map(({ label }, at): [number, string] => [at, label]);

function Solver({ widget, values, set, goals, levers }: Chosen) {
  const [goalAt, pickGoal] = useState(0);
  const [leverAt, pickLever] = useState(0);
  const [typed, setTyped] = useState("");
  // What was found holds only while the inputs stay as they were left.
  const [said, setSaid] = useState({ text: "", values });
  const say = (text: string, then = values) => setSaid({ text, values: then });
  const [goal, lever] = [goals[goalAt], levers[leverAt]];

  function run() {
    const [{ input, label }, { unit, digits }] = [lever, goal.output];
    const target = parse(typed, unit);
    if (!Number.isFinite(target))
      return say(t({ en: "Type the number that you want.", ko: "원하는 값을 숫자로 입력해 주세요." }));
    const tried = new Map<number, number>();
    const at = (value: number) => {
      if (!tried.has(value)) tried.set(value, resultAt(widget, values, goal, lever, value));
      return tried.get(value) as number;
    };
    const range = { start: lever.value, min: input.min, max: input.max };
    // An input that starts whole may still be a length. So a whole value is tried first, and then any.
    const whole = movesByOnes(input) ? solve(at, target, { ...range, whole: true }) : undefined;
    const any =
      whole?.exact || (input.counts && movesByOnes(input)) ? undefined : solve(at, target, { ...range, whole: false });
    const found = any?.exact ? any : (whole ?? any);
    const wanted = format(target, unit, digits);
    if (!found)
      return say(
        t({
          en: `No value of ${label} gives ${wanted}.`,
          ko: `${label} 값을 바꿔서는 ${wanted}에 이르지 못합니다.`,
        }),
      );
    // The shortest number that shows the same result, or else comes very near it.
    const shows = (value: number) => format(at(value), unit, digits) === format(found.result, unit, digits);
    const isNear = (value: number) => Math.abs(at(value) - target) <= Math.abs(at(lever.value) - target) / 10_000;
    // Where the result goes in steps, the value lies on an edge, and only the number on one side of it gives that result.
    const rounded = [3, 4, 5, 6, 8].flatMap((figures) => {
      const half = 10 ** (Math.floor(Math.log10(Math.abs(found.value))) + 1 - figures) / 2;
      return [0, half, -half].map((shift) => Number((found.value + shift).toPrecision(figures)));
    });
    const short = rounded.find(shows) ?? rounded.find(isNear) ?? Number(found.value.toPrecision(10));
    const value = found === whole ? found.value : short;
    set(input.name, withLever(values, lever, value));
    const isRough = format(at(value), unit, digits) !== wanted;
    const [setting, reached] = [describe(input, value), format(found.result, unit, digits)];
    say(
      found.exact
        ? t({
            en: `${label} of ${setting} gives ${isRough ? "about " : ""}${wanted}.`,
            ko: `${label} 값이 ${setting}이면 ${isRough ? "약 " : ""}${wanted}입니다.`,
          })
        : t({
            en: `No value gives exactly ${wanted}. The nearest is ${label} of ${setting}, which gives ${reached}.`,
            ko: `${wanted}에 정확히 맞는 값은 없습니다. ${label} 값이 ${setting}일 때 가장 가까운 ${reached}입니다.`,
          }),
      { ...values, [input.name]: withLever(values, lever, value) },
    );
  }

  return (
    <>
      <div class="solver">
        <Select label={t({ en: "Result", ko: "결과" })} options={listed(goals)} value={goalAt} set={pickGoal} />
        =
        <input
          type="text"
          aria-label={t({ en: "Target", ko: "목표값" })}
          placeholder={t({ en: "Target", ko: "목표값" })}
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          onKeyDown={({ key }) => key === "Enter" && run()}
        />
        {t({ en: "by changing", ko: "바꿀 값" })}
        <Select
          label={t({ en: "Input to solve for", ko: "바꿀 값" })}
          options={listed(levers)}
          value={leverAt}
          set={pickLever}
        />
        <button type="button" class="button primary" onClick={run}>
          {t({ en: "Solve", ko: "찾기" })}
        </button>
      </div>
      <p aria-live="polite">{isSame(said.values, values) && said.text}</p>
    </>
  );
}

function Influence({ widget, values, goals, levers }: Chosen) {
  const [goalAt, pickGoal] = useState(0);
  const goal = goals[goalAt];
  const now = resultAt(widget, values, goal, levers[0], levers[0].value);
  const effects = levers
    .filter((lever) => lever.case === undefined || lever.case === goal.case)
    .map((lever) => {
      const { input, value } = lever;
      const tenth = Math.abs(value) / 10 || (input.max - input.min) / 10;
      const raised = Number((value + (movesByOnes(input) ? Math.max(1, Math.round(tenth)) : tenth)).toPrecision(12));
      return { ...lever, raised, change: resultAt(widget, values, goal, lever, raised) - now || 0 };
    })
    .sort((a, b) => Number(b.input.assumed) - Number(a.input.assumed) || Math.abs(b.change) - Math.abs(a.change));
  const most = Math.max(...effects.map(({ change }) => Math.abs(change))) || 1;
  return (
    <>
      <p>
        {t({ en: "Raising each value by about a tenth changes ", ko: "각 값을 10%쯤 올렸을 때의 변화: " })}
        {goals.length > 1 ? (
          <Select label={t({ en: "Result", ko: "결과" })} options={listed(goals)} value={goalAt} set={pickGoal} />
        ) : (
          goal.label
        )}
      </p>
      <table>
        {effects.map(({ input, label, raised, change }) => (
          <tr key={label}>
            <th scope="row">
              {label} <small>→ {describe(input, raised)}</small>{" "}
              {input.assumed && <span class="badge assumed">{t({ en: "assumed", ko: "가정" })}</span>}
            </th>
            <td class="effect">
              <i class={change < 0 ? "down" : "up"} style={{ width: `${(50 * Math.abs(change)) / most}%` }} />
            </td>
            <td>{(change > 0 ? "+" : "") + format(change, goal.output.unit, goal.output.digits)}</td>
          </tr>
        ))}
      </table>
    </>
  );
}
