import type { Config } from "./api";
import { t } from "./text";

/** Says that a local model is on its way, or why it is not. */
export function ModelStatus({ model }: Pick<Config, "model">) {
  const { name, state, progress = 0, detail } = model;
  if (state === "ready") return null;
  if (state === "failed")
    return (
      <div class="panel model-status" role="alert">
        <b>{t.modelFailed(name)}</b>
        <p class="note">{detail}</p>
      </div>
    );
  return (
    <div class="panel model-status">
      <p>
        <b role="status">{t.preparing(name)}</b>
        <span class="note">
          {detail} · {Math.floor(progress * 100)}%
        </span>
      </p>
      <progress aria-label={t.preparing(name)} value={progress} />
      <p class="note">{t.askAnyway}</p>
    </div>
  );
}
