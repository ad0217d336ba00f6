/** The time of a scene or a drawing. It starts by itself, unless it was paused or the person wants less motion. */
import { useEffect, useState } from "preact/hooks";
import { keep, session } from "./session";
import { everyFrame, reducedMotion } from "./stage";

/** After `length` seconds it starts again. Where it was paused is kept under `key`. */
export function useClock(isAnimated: boolean, length = Infinity, key = "paused") {
  const pausedAt = (session.state[key] ?? null) as number | null;
  const [seconds, setSeconds] = useState(pausedAt ?? 0);
  const [playing, setPlaying] = useState(isAnimated && !reducedMotion() && pausedAt === null);
  useEffect(
    () => (playing ? everyFrame((passed) => setSeconds((before) => (before + passed) % length)) : undefined),
    [playing, length],
  );
  const pause = (at: number) => {
    keep(key, at);
    setSeconds(at);
    setPlaying(false);
  };
  const play = () => {
    keep(key, null);
    setPlaying(true);
  };
  return { seconds, playing, pause, play, toggle: () => (playing ? pause(seconds) : play()) };
}
