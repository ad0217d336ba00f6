import { COMMON } from "../../charts/common";
import type { TableView } from "../../generated/views";
import { GridCard, GridDraft } from "../../grid/card";
import { mount } from "../../runtime/mount";

function View({ widget }: { widget: TableView }) {
  return <GridCard widget={widget} painters={COMMON} />;
}

mount(View, GridDraft);
