import { EVERY } from "../../charts/every";
import type { ChartView } from "../../generated/views";
import { GridCard } from "../../grid/card";
import { Rows } from "../../grid/rows";
import { Card } from "../../runtime/card";
import { type Drafted, mount } from "../../runtime/mount";

function View({ widget }: { widget: ChartView }) {
  return <GridCard widget={widget} painters={EVERY} />;
}

/** The rows as they arrive. Marks would jump about while their scale is still unknown. */
function Draft({ draft: { title, columns = [], rows = [] } }: { draft: Drafted<ChartView> }) {
  return (
    <Card title={title} draft>
      {columns.length > 0 && <Rows title={title} columns={columns} rows={rows.slice(-5)} />}
      <div class="skeleton fill" />
    </Card>
  );
}

mount(View, Draft);
