import { drawing } from "../../charts/chart";
import type { AnalysisView } from "../../generated/views";
import { Query } from "../../grid/card";
import { heading } from "../../grid/cells";
import { textSaves } from "../../grid/saves";
import { Card } from "../../runtime/card";
import { mount } from "../../runtime/mount";
import { pictureSaves } from "../../runtime/picture";
import { credit } from "../../runtime/status";
import { Finding } from "./Finding";

const CHART_HEIGHT = 280;

function View({ widget }: { widget: AnalysisView }) {
  const { title, columns, rows, chart, source } = widget;
  const cells = () => [columns.map(heading), ...rows];
  const footer = (
    <>
      <span>{source?.origin && credit(source)}</span>
      <Query source={source} />
    </>
  );
  const saves = [...(chart ? pictureSaves(title, drawing) : []), ...textSaves(title, cells)];
  return (
    <Card title={title} formats={["xlsx", "csv"]} saves={saves} footer={footer}>
      <Finding view={widget} height={CHART_HEIGHT} />
    </Card>
  );
}

mount(View);
