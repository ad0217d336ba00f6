/** Keeps widgets' states on the server, from inside an app's sandbox. Our own page does that for its frames. */
import type { Json } from "../bridge";
import type { States } from "../live/answer";
import { current } from "./actions";
import { t } from "./session";

const GAP_MS = 100;
const RETRY_MS = 3000;
const PATIENCE_MS = 5000;

const pause = (milliseconds: number) => new Promise<undefined>((resolve) => setTimeout(resolve, milliseconds));
const warning = Object.assign(document.createElement("p"), { className: "queued", role: "alert" });
const unsaved = new Map<string, Json>();
let hasRead = false;
let isSaving = false;

async function ask(request: Json) {
  const reply = Promise.resolve(current.host.controls?.(request)).catch(() => undefined);
  return (await Promise.race([reply, pause(PATIENCE_MS)])) as { ok?: boolean; controls?: States } | undefined;
}

function warn(texts: { en: string; ko: string }): void {
  warning.textContent = t(texts);
  document.body.append(warning);
}

/** Where these widgets were left. If that cannot be read, nothing is stored either, since it would be written over. */
export async function storedStates(widgets: string[]): Promise<States> {
  const { controls } = (await ask({})) ?? {};
  hasRead = Boolean(controls);
  if (!hasRead)
    warn({
      en: "Earlier changes could not be loaded, and new ones are not saved.",
      ko: "이전 변경 내용을 불러오지 못해, 새 변경 내용도 저장되지 않습니다.",
    });
  return Object.fromEntries(widgets.map((widget) => [widget, controls?.[widget]]));
}

/** One request at a time, so an older state cannot follow a newer one. */
export async function store(widget: string, state: Json): Promise<void> {
  if (!hasRead) return;
  unsaved.set(widget, state);
  if (isSaving) return;
  isSaving = true;
  // The loop also meets whatever is added while it waits.
  for (const [widget, state] of unsaved) {
    unsaved.delete(widget);
    const isSaved = (await ask({ widget, state }))?.ok;
    if (isSaved) warning.remove();
    else warn({ en: "Your changes are not saved yet.", ko: "변경 내용이 아직 저장되지 않았습니다." });
    if (!isSaved && !unsaved.has(widget)) unsaved.set(widget, state);
    await pause(isSaved ? GAP_MS : RETRY_MS);
  }
  isSaving = false;
}
