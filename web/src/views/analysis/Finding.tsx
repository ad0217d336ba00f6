/** What an analysis found, with no card around it: the verdict, its key figures, its picture and its rows. */
import { useMemo } from "preact/hooks";
import type { AnalysisView, ChartView, TableView } from "../../generated/views";
import { ChartTile, TableTile } from "../../grid/tiles";
import { t } from "../../runtime/session";
import { unbroken } from "../../runtime/unbroken";
import "./analysis.css";

/** More rows than these are folded away, since the picture has them too. */
const MOST_SHOWN = 12;

export function Finding({ view, height }: { view: AnalysisView; height: number }) {
  const { title, verdict, figures, warnings, caption, method, rows } = view;
  const chart = useMemo(() => view.chart && ({ ...view.chart, title } as unknown as ChartView), [view.chart]);
  const table = <TableTile view={view as unknown as TableView} inView={MOST_SHOWN} />;
  const tall = chart?.type === "dots" ? Math.min(height, 70 + 44 * chart.rows.length) : height;
  return (
    <div class="finding">
      <p class="verdict" aria-live="polite">
        {unbroken(verdict)}
      </p>
      {figures.length > 0 && (
        <dl>
          {figures.map(([label, text]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{unbroken(text)}</dd>
            </div>
          ))}
        </dl>
      )}
      {warnings.length > 0 && (
        <ul class="warnings">
          {warnings.map((warning) => (
            <li key={warning}>{unbroken(warning)}</li>
          ))}
        </ul>
      )}
      {chart && <ChartTile view={chart} first={chart} height={tall} />}
      {caption && <p class="aside">{caption}</p>}
      {rows.length > MOST_SHOWN ? (
        <details>
          <summary>{t({ en: `All ${rows.length.toLocaleString()} rows`, ko: `전체 ${rows.length}행` })}</summary>
          {table}
        </details>
      ) : (
        rows.length > 1 && table
      )}
      {method && <p class="aside">{`${t({ en: "Method", ko: "방법" })}: ${method}.`}</p>}
    </div>
  );
}
