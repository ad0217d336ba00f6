/** The small controls above a table or a chart. */
import type { ChartType } from "../charts/panel";
import { t } from "../runtime/session";

export const typeName = (type: ChartType) => {
  const [en, ko] = NAMES[type];
  return t({ en, ko });
};

const NAMES: Record<ChartType, string[]> = {
  bar: ["Bars", "막대"],
  stacked: ["Stacked", "누적 막대"],
  percent: ["Shares", "100% 누적"],
  line: ["Line", "선"],
  area: ["Area", "영역"],
  pie: ["Pie", "원형"],
  scatter: ["Scatter", "산점도"],
  dots: ["Dots", "점"],
  bubble: ["Bubbles", "버블"],
  histogram: ["Histogram", "히스토그램"],
  box: ["Box plot", "상자 그림"],
  heatmap: ["Heat map", "히트맵"],
  waterfall: ["Waterfall", "폭포"],
  funnel: ["Funnel", "퍼널"],
  treemap: ["Treemap", "트리맵"],
  sankey: ["Flows", "흐름"],
  radar: ["Radar", "레이더"],
  gantt: ["Gantt", "간트"],
  timeline: ["Timeline", "타임라인"],
  regions: ["Map", "지도"],
};

type Choice<T> = { label: string; value: T; options: [T, string][]; set(value: T): void };

/** Nothing, where there is nothing to choose between. */
export const Choose = <T,>(choice: Choice<T>) => (choice.options.length < 2 ? null : <Select {...choice} />);

export function Select<T>({ label, value, options, set }: Choice<T>) {
  return (
    <select
      class="button"
      aria-label={label}
      title={label}
      onChange={(event) => set(options[event.currentTarget.selectedIndex][0])}
    >
      {options.map(([one, text], at) => (
        <option key={at} selected={one === value}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Toggle({ label, state: [isOn, set] }: { label: string; state: [boolean, (isOn: boolean) => void] }) {
  return (
    <button type="button" class="button" aria-pressed={isOn} onClick={() => set(!isOn)}>
      {label}
    </button>
  );
}
