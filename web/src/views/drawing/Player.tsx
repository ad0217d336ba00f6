/** A drawing's time: which frame is on show, and the buttons and the scrubber that move it. */
import type { ClockView } from "../../generated/views";
import { useClock } from "../../runtime/clock";
import { format } from "../../runtime/format";
import { t } from "../../runtime/session";
import { PlayButton, Tool } from "../../runtime/stage";

const SECONDS_A_STEP = 1;
const MOST_STEPS = 120;
/** The last frame stays this long before it all starts again. */
const REST = 1.2;

/** Seconds pass as they really do, if that is neither a blink nor a wait. Whole steps are slow enough to follow. */
function paceOf(times: number[], { unit }: ClockView) {
  const span = Math.abs(times[times.length - 1] - times[0]);
  const areSteps = times.length <= MOST_STEPS && times.every(Number.isInteger);
  if (areSteps) return { areSteps, length: Math.min(times.length * SECONDS_A_STEP, 25 + times.length / 6) };
  return { areSteps, length: ["", "s"].includes(unit) && span <= 30 ? Math.max(3, span) : 10 };
}

export function usePlayer(clock: ClockView | null, times: number[]) {
  const { areSteps, length } = clock ? paceOf(times, clock) : { areSteps: false, length: 1 };
  const { seconds, playing, pause, play, toggle } = useClock(clock !== null, length + REST, "playhead");
  const last = Math.max(0, times.length - 1);
  const now = Math.min(last, Math.floor((seconds / length) * times.length));
  const show = (frame: number) => pause(((Math.max(0, Math.min(last, frame)) + 0.01) / times.length) * length);
  const name = clock?.label || t({ en: areSteps ? "Step" : "Time", ko: areSteps ? "단계" : "시간" });
  const text = format(times[now] ?? 0, clock?.unit, areSteps || Math.abs(times[last]) > 100 ? 0 : 2);
  const bar = clock && (
    <div class="player">
      <div class="tools unprinted">
        {areSteps && (
          <Tool label={t({ en: "Back a step", ko: "이전 단계" })} path="m10 3-5 5 5 5" onClick={() => show(now - 1)} />
        )}
        <PlayButton playing={playing} onClick={toggle} />
        {areSteps && (
          <Tool label={t({ en: "On a step", ko: "다음 단계" })} path="m6 3 5 5-5 5" onClick={() => show(now + 1)} />
        )}
      </div>
      <input
        type="range"
        class="unprinted"
        aria-label={name}
        aria-valuetext={text}
        min={0}
        max={last}
        value={now}
        style={{ "--filled": now / (last || 1) }}
        onInput={(event) => show(event.currentTarget.valueAsNumber)}
      />
      <span>
        {name} <b>{text}</b>
      </span>
    </div>
  );
  return { now, bar, playing, show, play, name, text };
}
