import { EVERY } from "../../charts/every";
import type { ChartView } from "../../generated/views";
import { GridCard, GridDraft } from "../../grid/card";
import { type Drafted, mount } from "../../runtime/mount";

function View({ widget }: { widget: ChartView }) {
  return <GridCard widget={widget} painters={EVERY} />;
}

mount(View, ({ draft }: { draft: Drafted<ChartView> }) => <GridDraft draft={draft} last={5} />);
