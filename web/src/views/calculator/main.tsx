import { drawing } from "../../charts/chart";
import { useRehearsal } from "../../charts/rehearsal";
import { lines } from "../../charts/types/lines";
import { type Code, scopesOf } from "../../engine/scope";
import type { CalculatorView } from "../../generated/views";
import { inputsOf, isSame } from "../../live/answer";
import { sendPrompt } from "../../runtime/actions";
import { Card, Icon } from "../../runtime/card";
import { Controls, DraftControls, describe, useInputs, type Values } from "../../runtime/controls";
import { type Drafted, mount } from "../../runtime/mount";
import { pictureSaves } from "../../runtime/picture";
import { t, useSaved } from "../../runtime/session";
import { credit } from "../../runtime/status";
import { Explore, Fold } from "./explore";
import { type Case, Compared, Results } from "./results";
import { Plot, Schedule } from "./sweeps";
import "../../libraries/live";
import "./calculator.css";

function casesOf({ code, scenarios, held }: CalculatorView, values: Values, pinned?: Values): Case[] {
  const of = (settings: Values, word: string, isPinned: boolean) =>
    scopesOf(code as unknown as Code, { ...(held as Values), ...settings }).map((scope, at) => ({
      scope,
      pinned: isPinned,
      label: scenarios[at] ? scenarios[at] + (isPinned ? ` (${word})` : "") : word,
    }));
  const now = of(values, t({ en: "Now", ko: "현재" }), false);
  return pinned ? [...of(pinned, t({ en: "Pinned", ko: "고정" }), true), ...now] : now;
}

function View({ widget }: { widget: CalculatorView }) {
  const { title, outputs, plot, schedule, scenarios } = widget;
  const { inputs, values, counted, isWaiting, set, reset, moved } = useInputs(widget.inputs, widget.asked);
  const [kept, pin] = useSaved<Values | null>("pinned", null);
  // What it had read from queries and other blocks is pinned with its own values.
  const pinned = kept ? { ...kept, ...inputsOf(values, { inputs: kept }) } : undefined;
  const cases = casesOf(widget, counted, pinned);
  const drawn = plot ?? (schedule?.plotted ? schedule : null);
  const differences = pinned ? inputs.filter(({ name }) => !isSame(pinned[name], values[name])) : [];

  const [sent, setSent] = useSaved("sent", "");
  const settings = JSON.stringify(values);
  const send = async () => {
    const lines = [
      t({ en: `Continue with these values for “${title}”:`, ko: `“${title}” 계산을 이 값으로 계속해 줘:` }),
      ...inputs.map((input) => `- ${input.label}: ${describe(input, values[input.name])}`),
    ];
    if (await sendPrompt(lines.join("\n"))) setSent(settings);
  };

  const undo = t({ en: "Reset", ko: "처음 값으로" });
  const actions = inputs.length > 0 && (
    <>
      {moved && (
        <button type="button" class="button icon" onClick={reset} aria-label={undo} title={undo}>
          <Icon path="M3.2 6A5 5 0 1 1 3 9M3 2.5V6h3.5" />
        </button>
      )}
      <button
        type="button"
        class="button"
        title={t({ en: "Keep these values to compare with", ko: "비교할 수 있게 지금 값을 고정합니다" })}
        onClick={() => pin(pinned ? null : { ...(widget.held as Values), ...counted })}
      >
        <Icon path="M6 2h4l-.5 4 2.5 3H4l2.5-3zm2 7v5" />
        {pinned ? t({ en: "Unpin", ko: "고정 해제" }) : t({ en: "Pin", ko: "고정" })}
      </button>
    </>
  );
  const footer = (widget.prebuilt || widget.origin || inputs.length > 0) && (
    <>
      {widget.origin && <span>{credit(widget)}</span>}
      {widget.prebuilt && (
        <span class="prebuilt">
          <Icon path="m3.5 8.5 3 3 6-7" />
          {t({ en: "Prebuilt and tested formulas", ko: "미리 만들어 검증한 수식" })}
        </span>
      )}
      {inputs.length > 0 && (
        <button type="button" class="button push" disabled={sent === settings} onClick={send}>
          {sent === settings
            ? t({ en: "Sent", ko: "보냄" })
            : t({ en: "Continue with these values", ko: "이 값으로 계속" })}
        </button>
      )}
    </>
  );
  const rows = t({ en: "Schedule", ko: "상세 내역" });
  return (
    <Card
      title={title}
      isWaiting={isWaiting}
      actions={actions}
      formats={["xlsx", "csv"]}
      saves={drawn ? pictureSaves(title, drawing) : []}
      footer={footer}
    >
      {cases.length > 1 && outputs.some(({ hidden }) => !hidden) ? (
        <Compared outputs={outputs} cases={cases} />
      ) : (
        <Results
          results={outputs.flatMap((one, place) =>
            one.hidden ? [] : { ...one, result: cases[0].scope.formula(place) },
          )}
        />
      )}
      {inputs.length > 0 && <Controls inputs={inputs} values={values} set={set} scenarios={scenarios} />}
      {pinned && differences.length > 0 && (
        <p class="pinned-values">
          {t({ en: "Pinned: ", ko: "고정한 값: " })}
          {differences.map((input) => `${input.label} ${describe(input, pinned[input.name])}`).join(" · ")}
        </p>
      )}
      {drawn && <Plot title={title} sweep={drawn} cases={cases} rows={drawn === schedule} />}
      {schedule && (
        <Fold name="schedule" title={rows} open={!plot}>
          {() => <Schedule title={rows} sweep={schedule} cases={cases} />}
        </Fold>
      )}
      <div class="folds">
        <Explore
          widget={{ ...widget, inputs: inputs.map((one) => ("isSet" in one ? { ...one, assumed: false } : one)) }}
          values={counted}
          set={set}
        />
        <Fold name="formulas" title={t({ en: "Formulas", ko: "수식" })}>
          {() => <Formulas widget={widget} />}
        </Fold>
      </div>
    </Card>
  );
}

function Formulas({ widget: { inputs, outputs, plot, schedule } }: { widget: CalculatorView }) {
  const sweeps = [plot, schedule].filter((sweep) => sweep !== null);
  const lines = [...outputs, ...sweeps.flatMap(({ series }) => series)].map(({ label, name, formula }) => [
    label,
    (name.startsWith("#") ? "" : `${name} = `) + formula.replace(/^=/, ""),
  ]);
  // A name that only repeats its label needs no explaining.
  const names = [...inputs, ...sweeps]
    .filter(({ name, label }) => name.toLowerCase() !== label.toLowerCase())
    .map(({ name, label }) => `${name}: ${label}`);
  return (
    <>
      <dl>
        {lines.map(([label, text]) => (
          <div key={label + text}>
            <dt>{label}</dt>
            <dd>
              <code>{text}</code>
            </dd>
          </div>
        ))}
      </dl>
      {names.length > 0 && <p>{[...new Set(names)].join(" · ")}</p>}
    </>
  );
}

function Draft({ draft }: { draft: Drafted<{ inputs: { label: string }[]; outputs: string[]; is_drawn: boolean }> }) {
  useRehearsal({ area: lines }, draft.is_drawn || !draft.inputs?.length); // with nothing written, there is time to spare
  return (
    <Card title={draft.title} draft>
      <Results results={(draft.outputs?.length ? draft.outputs : ["\u00a0"]).map((label) => ({ label }))} />
      <DraftControls inputs={draft.inputs} />
      <div class="skeleton fill" />
    </Card>
  );
}

mount(View, Draft);
