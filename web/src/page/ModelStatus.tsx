import type { Config } from "./api";
import { t } from "./text";

export const isPreparing = ({ state }: Config["model"]) => state !== "ready" && state !== "failed";

/** Says that a local model is on its way, or why it is not. */
export function ModelStatus({ model }: Pick<Config, "model">) {
  const { name, state, progress, detail } = model;
  if (state === "ready") return null;
  const heading = { downloading: t.downloading, failed: t.modelFailed }[state] ?? t.loading;
  const known = state === "downloading" && typeof progress === "number";
  return (
    <div class="panel model-status">
      <p>
        <b role="status">{heading(name)}</b>
        {known && <span>{Math.floor(progress * 100)}%</span>}
      </p>
      {isPreparing(model) && <progress key={known} aria-label={heading(name)} {...(known && { value: progress })} />}
      <p class="note">{isPreparing(model) ? t.askAnyway : detail}</p>
    </div>
  );
}
