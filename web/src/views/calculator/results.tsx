/** A calculator's results: the answer first and largest, or the cases side by side. */
import type { Result, Scope } from "../../engine/scope";
import type { OutputView } from "../../generated/views";
import { Failure, reason, shown } from "../../runtime/formulas";
import { editedClass } from "../../runtime/session";

/** A scenario, or the present or the pinned values. */
export type Case = { label: string; scope: Scope; pinned?: boolean };
type Line = Partial<OutputView> & { label: string; result?: Result };

/** A draft's results have only their labels. */
export function Results({ results: [answer, ...others] }: { results: Line[] }) {
  if (!answer) return null;
  const line = ({ label, result, ...look }: Line) => {
    const text = result === undefined ? "\u00a0" : shown(result, look);
    const kind = result === undefined ? "skeleton" : typeof result === "string" ? "words" : undefined;
    return (
      <>
        <span>{label}</span>
        <strong class={kind} style={{ "--length": text.length }}>
          {text}
          {result instanceof Failure && <small>{reason(result)}</small>}
        </strong>
      </>
    );
  };
  return (
    <div class="results" role={answer.result === undefined ? undefined : "status"}>
      <p class={`answer${editedClass(answer.name)}`}>{line(answer)}</p>
      <div class="others">
        {others.map((other) => (
          <p key={other.name ?? other.label} class={editedClass(other.name)}>
            {line(other)}
          </p>
        ))}
      </div>
    </div>
  );
}

export function Compared({ outputs, cases }: { outputs: OutputView[]; cases: Case[] }) {
  const rows = outputs.flatMap((output, place) => (output.hidden ? [] : { output, place }));
  const answers = cases.map(({ scope }) => shown(scope.formula(rows[0].place), rows[0].output));
  return (
    <div class={cases.length > 2 ? "results compared many" : "results compared"} role="status">
      <table style={{ "--length": answers.join("").length }}>
        <tr>
          <td />
          {cases.map(({ label }) => (
            <th key={label} scope="col">
              {label}
            </th>
          ))}
        </tr>
        {rows.map(({ output, place }, row) => (
          <tr key={output.name} class={(row ? "" : "first") + editedClass(output.name)}>
            <th scope="row">{output.label}</th>
            {cases.map(({ label, scope, pinned }) => {
              const result = scope.formula(place);
              return (
                <td key={label} class={pinned ? "pinned" : undefined}>
                  {cases.length > 2 && <span class="own-name">{label}</span>}
                  <strong class={typeof result === "string" ? "words" : undefined}>{shown(result, output)}</strong>
                  {result instanceof Failure && <small>{reason(result)}</small>}
                </td>
              );
            })}
          </tr>
        ))}
      </table>
    </div>
  );
}
