import { USUAL } from "../../charts/common";
import { EVERY } from "../../charts/every";
import { useRehearsal } from "../../charts/rehearsal";
import type { ChartView } from "../../generated/views";
import { GridCard, GridDraft } from "../../grid/card";
import { type Drafted, mount } from "../../runtime/mount";

function View({ widget }: { widget: ChartView }) {
  return <GridCard widget={widget} painters={EVERY} />;
}

function Draft({ draft }: { draft: Drafted<ChartView> }) {
  useRehearsal(USUAL);
  return <GridDraft draft={draft} last={5} />;
}

mount(View, Draft);
