/** The filters that are set, and the tiles under them. */
import type { DashboardView, ResultView } from "../../generated/views";
import { isSame } from "../../live/answer";
import type { Cell } from "../../runtime/format";
import { session, useInput } from "../../runtime/session";

export type Choice = { values?: Cell[]; low?: Cell; high?: Cell };
/** By a field's or a tile's key. */
export type Narrowed = Record<string, Choice>;

export function useNarrowing(widget: DashboardView) {
  const shown = (widget.shown ?? { narrowed: {} }) as { narrowed: Narrowed; tiles?: ResultView[] };
  const first = (session.payload as { widget: Partial<DashboardView> }).widget.shown?.narrowed ?? {};
  const [wanted, want] = useInput("narrowed", first as Narrowed);
  const offered = session.patch?.offers?.narrowed?.values;
  const isOffline = Boolean(offered);
  const choose = (key: string, choice?: Choice) => {
    const { [key]: _, ...others } = wanted;
    const next = choice ? { ...others, [key]: choice } : others;
    const isHeld = !offered || offered.some((narrowed) => isSame(narrowed, next));
    want(isHeld ? next : choice ? { [key]: choice } : {});
  };
  const offers = (key: string, value: Cell) =>
    !offered || offered.some((narrowed) => isSame(narrowed, { [key]: { values: [value] } }));
  const isBusy = !isSame(wanted, shown.narrowed);
  return { wanted, shown, isBusy, isOffline, choose, offers, clear: () => want({}) };
}

export type Narrowing = ReturnType<typeof useNarrowing>;
