/** A frame's first chart takes several times as long as a later one. So a draft has one drawn that nobody sees. */
import { useLayoutEffect } from "preact/hooks";
import { format } from "../runtime/format";
import { color, hues } from "./colors";
import type { ChartData, ChartType, Painter } from "./panel";
import { draw, start } from "./surface";

const SIZE = { width: 600, height: 240 };

function rehearse(type: ChartType, paint: Painter) {
  const series = { label: "a", unit: "USD", color: color(0), digits: null, values: [12_000, 30_000, 21_000] };
  const data: ChartData = {
    type,
    axis: { label: "x", unit: "", values: [1, 2, 3] },
    series: [{ ...series, show: (value) => format(value, series.unit) }],
  };
  const chart = start(document.createElement("div"), SIZE);
  draw(chart, paint(data, SIZE));
  chart.dispose();
  hues();
}

/** Each type has a task of its own, so the widget waits for one at most. A hidden frame's timers would come late. */
export function useRehearsal(painters: Partial<Record<ChartType, Painter>>, isWanted = true) {
  useLayoutEffect(() => {
    if (!isWanted) return;
    const steps = Object.entries(painters).map(
      ([type, paint]) =>
        () =>
          rehearse(type as ChartType, paint),
    );
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      steps.shift()?.();
      if (steps.length) port2.postMessage(null);
    };
    port2.postMessage(null);
    return () => port1.close();
  }, [isWanted]);
}
