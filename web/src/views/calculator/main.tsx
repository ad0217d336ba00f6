import { useMemo } from "preact/hooks";
import { drawing } from "../../charts/chart";
import type { Result } from "../../engine/scope";
import type { CalculatorView, OutputView } from "../../generated/views";
import { sendPrompt } from "../../runtime/actions";
import { Card, Icon } from "../../runtime/card";
import { Controls, DraftControls, describe, useInputs } from "../../runtime/controls";
import { format } from "../../runtime/format";
import { Failure, load, reason } from "../../runtime/formulas";
import { type Drafted, mount } from "../../runtime/mount";
import { pictureSaves } from "../../runtime/picture";
import { t, useSaved } from "../../runtime/session";
import { Plot, Schedule } from "./sweeps";
import "./calculator.css";

function View({ widget }: { widget: CalculatorView }) {
  const { title, inputs, outputs, plot, schedule } = widget;
  const run = useMemo(() => load(widget.code), [widget.code]);
  const { values, set, reset, moved } = useInputs(inputs);
  const scope = run(values);
  const results = outputs.flatMap((output, place) =>
    output.hidden ? [] : { ...output, result: scope.formula(place) },
  );

  const [sent, setSent] = useSaved("sent", "");
  const settings = JSON.stringify(values);
  const send = async () => {
    const lines = [
      t({ en: `Continue with these values for “${title}”:`, ko: `“${title}”을(를) 이 값으로 계속해 줘:` }),
      ...inputs.map((input) => `- ${input.label}: ${describe(input, values[input.name])}`),
    ];
    setSent(settings);
    if (!(await sendPrompt(lines.join("\n")))) setSent("");
  };

  const undo = t({ en: "Reset", ko: "처음 값으로" });
  const actions = moved && (
    <button type="button" class="button icon" onClick={reset} aria-label={undo} title={undo}>
      <Icon path="M3.2 6A5 5 0 1 1 3 9M3 2.5V6h3.5" />
    </button>
  );
  const footer = (
    <>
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
  return (
    <Card
      title={title}
      actions={actions}
      formats={["xlsx", "csv"]}
      saves={plot ? pictureSaves(title, drawing) : []}
      footer={footer}
    >
      <Results results={results} />
      <Controls inputs={inputs} values={values} set={set} />
      {plot && <Plot title={title} sweep={plot} scope={scope} />}
      {schedule && <Schedule sweep={schedule} scope={scope} limit={widget.limit} open={!plot} />}
      <Formulas widget={widget} />
    </Card>
  );
}

type Shown = Partial<OutputView> & { label: string; result?: Result };

/** A draft's results have only their labels. */
function Results({ results: [answer, ...others] }: { results: Shown[] }) {
  const line = ({ label, unit, digits, result }: Shown) => {
    const text = result === undefined ? "\u00a0" : result instanceof Failure ? "–" : format(result, unit, digits);
    return (
      <>
        <span>{label}</span>
        <strong class={result === undefined ? "skeleton" : undefined} style={{ "--length": text.length }}>
          {text}
          {result instanceof Failure && <small>{reason(result)}</small>}
        </strong>
      </>
    );
  };
  return (
    <div class="results" role={answer.result === undefined ? undefined : "status"}>
      <p class="answer">{line(answer)}</p>
      <div class="others">
        {others.map((other) => (
          <p key={other.name ?? other.label}>{line(other)}</p>
        ))}
      </div>
    </div>
  );
}

function Formulas({ widget: { inputs, outputs, plot, schedule, prebuilt } }: { widget: CalculatorView }) {
  const [open, setOpen] = useSaved("formulas", !prebuilt);
  const sweeps = [plot, schedule].filter((sweep) => sweep !== null);
  const lines = [
    ...outputs.map(({ label, name, formula }) => [label, `${name} = ${formula.replace(/^=/, "")}`]),
    ...sweeps.flatMap(({ series }) => series.map(({ label, text }) => [label, text])),
  ];
  // A name that only repeats its label needs no explaining.
  const names = [...inputs, ...sweeps.map(({ label }) => ({ name: "x", label }))]
    .filter(({ name, label }) => name.toLowerCase() !== label.toLowerCase())
    .map(({ name, label }) => `${name}: ${label}`);
  return (
    <details
      class="formulas"
      open={open}
      onToggle={({ currentTarget }) => currentTarget.open !== open && setOpen(currentTarget.open)}
    >
      <summary>{t({ en: "Formulas", ko: "수식" })}</summary>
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
    </details>
  );
}

function Draft({ draft }: { draft: Drafted<{ inputs: { label: string }[]; outputs: string[] }> }) {
  return (
    <Card title={draft.title} draft>
      <Results results={(draft.outputs?.length ? draft.outputs : ["\u00a0"]).map((label) => ({ label }))} />
      <DraftControls inputs={draft.inputs} />
      <div class="skeleton fill" />
    </Card>
  );
}

mount(View, Draft);
