/** The time of a scene or a drawing. It starts by itself, unless it was paused or the person wants less motion. */
import { useEffect, useState } from "preact/hooks";
import { keep, session } from "./session";
import { everyFrame, reducedMotion } from "./stage";

/** After `length` seconds it starts again. */
export function useClock(isAnimated: boolean, length = Infinity) {
  const pausedAt = (session.state.paused ?? null) as number | null;
  const [seconds, setSeconds] = useState(pausedAt ?? 0);
  const [playing, setPlaying] = useState(isAnimated && !reducedMotion() && pausedAt === null);
  useEffect(
    () => (playing ? everyFrame((passed) => setSeconds((before) => (before + passed) % length)) : undefined),
    [playing, length],
  );
  const pause = (at: number) => {
    keep("paused", at);
    setSeconds(at);
    setPlaying(false);
  };
  const play = () => {
    keep("paused", null);
    setPlaying(true);
  };
  return { seconds, playing, pause, play, toggle: () => (playing ? pause(seconds) : play()) };
}
