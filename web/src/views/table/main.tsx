import { COMMON } from "../../charts/common";
import type { TableView } from "../../generated/views";
import { GridCard } from "../../grid/card";
import { Rows } from "../../grid/rows";
import { Card } from "../../runtime/card";
import { type Drafted, mount } from "../../runtime/mount";

function View({ widget }: { widget: TableView }) {
  return <GridCard widget={widget} painters={COMMON} />;
}

function Draft({ draft: { title, columns = [], rows = [] } }: { draft: Drafted<TableView> }) {
  return (
    <Card title={title} draft>
      {columns.length > 0 && <Rows title={title} columns={columns} rows={rows} />}
      <div class="skeleton fill" />
    </Card>
  );
}

mount(View, Draft);
