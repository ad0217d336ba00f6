/** The filters that are set, and the tiles under them: from the server, or from the choices that a file carries. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Json } from "../../bridge";
import type { DashboardView, ResultView } from "../../generated/views";
import { current } from "../../runtime/actions";
import type { Cell } from "../../runtime/format";
import { t, useSaved } from "../../runtime/session";

export type Choice = { values?: Cell[]; low?: Cell; high?: Cell };
/** By a field's or a tile's key. */
export type Narrowed = Record<string, Choice>;

const spelled = (narrowed: Narrowed) =>
  JSON.stringify(
    Object.keys(narrowed)
      .sort()
      .map((key) => [key, narrowed[key]?.values, narrowed[key]?.low, narrowed[key]?.high]),
  );

/** Throws an Error whose message is for the person. */
export async function ask<Reply>(request: Json): Promise<Reply> {
  const reply = (await Promise.resolve(current.host.filter?.(request)).catch(() => {})) as Json | undefined;
  if (reply?.tiles || reply?.rows) return reply as Reply;
  throw new Error(String(reply?.message || t({ en: "The server did not answer.", ko: "서버가 응답하지 않습니다." })));
}

export function useNarrowing({ carried }: DashboardView) {
  // A sandbox's functions may arrive after its first drawing. If none were coming, choices would have been carried.
  const isOffline = !current.host.filter && !(current.host.name === "sandbox" && carried.length === 0);
  const [saved, save] = useSaved<Narrowed>("narrowed", {});
  const [wanted, setWanted] = useState(saved);
  const [shown, setShown] = useState<{ narrowed: Narrowed; tiles?: ResultView[] }>({ narrowed: {} });
  const [failure, setFailure] = useState("");
  const [isAsking, setAsking] = useState(false);
  const latest = useRef(wanted);
  latest.current = wanted;
  const find = (narrowed: Narrowed) => carried.find((one) => spelled(one.narrowed as Narrowed) === spelled(narrowed));
  const isBusy = spelled(wanted) !== spelled(shown.narrowed);

  // One request at a time: choices that are made meanwhile go together in the next.
  const settle = async () => {
    setAsking(true);
    try {
      const isSet = Object.keys(wanted).length > 0;
      const found = !isSet ? {} : isOffline ? find(wanted) : await ask<{ tiles: ResultView[] }>({ narrowed: wanted });
      if (!found) throw new Error(t({ en: "This copy lacks that choice.", ko: "이 사본에는 그 선택이 없습니다." }));
      setShown({ ...found, narrowed: wanted });
      save(wanted);
    } catch (error) {
      // The controls go back, so that they never claim a filter that the tiles lack.
      setFailure((error as Error).message);
      if (latest.current === wanted) setWanted(shown.narrowed);
      save(shown.narrowed);
    }
    setAsking(false);
  };
  useLayoutEffect(() => void (isBusy && !isAsking && settle()), [wanted, isAsking]);

  const want = (narrowed: Narrowed) => {
    setFailure("");
    setWanted(narrowed);
  };
  const choose = (key: string, choice?: Choice) => {
    const { [key]: _, ...others } = wanted;
    want(!choice ? others : { ...(isOffline ? {} : others), [key]: choice });
  };
  const offers = (key: string, value: Cell) => !isOffline || Boolean(find({ [key]: { values: [value] } }));
  return { wanted, shown, failure, isBusy, isOffline, choose, offers, clear: () => want({}) };
}

export type Narrowing = ReturnType<typeof useNarrowing>;
