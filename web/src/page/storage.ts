/** What the browser remembers: preferences, and what the person has written but the server does not have yet. */

import { scope } from "./address";

const prefix = `${scope()}:`;

// Storage throws when it is full or switched off. The page works without it.
export function recall<T>(key: string): T | undefined {
  try {
    return JSON.parse(localStorage.getItem(prefix + key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: string, value: unknown) {
  try {
    if (value === undefined) localStorage.removeItem(prefix + key);
    else localStorage.setItem(prefix + key, JSON.stringify(value));
  } catch {}
}

const settled = <T>(request: IDBRequest<T>) =>
  new Promise<T>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let database: Promise<IDBDatabase> | undefined;

/** Lists that may hold files go to IndexedDB, since local storage takes only 5 MB. */
async function inLists<T>(act: (store: IDBObjectStore) => IDBRequest<T>) {
  try {
    database ??= settled(
      Object.assign(indexedDB.open(prefix), {
        onupgradeneeded: ({ target }: Event) => (target as IDBOpenDBRequest).result.createObjectStore("lists"),
      }),
    );
    return await settled(act((await database).transaction("lists", "readwrite").objectStore("lists")));
  } catch {
    return undefined;
  }
}

const under = (start: string) => IDBKeyRange.bound(start, `${start}\uffff`);

export const recallList = async <T>(key: string) => (await inLists<T[]>((store) => store.get(key))) ?? [];
export const recallLists = async <T>(start: string) =>
  (await inLists<T[][]>((store) => store.getAll(under(start))))?.flat() ?? [];
export const rememberList = (key: string, list: unknown[]) =>
  inLists((store) => (list.length ? store.put(list, key) : store.delete(key)) as IDBRequest);

/** Reads and writes in one transaction, so that two tabs lose nothing of each other's. */
export const changeList = <T>(key: string, change: (stored: T[]) => T[]) =>
  inLists((store) => {
    const reading = store.get(key);
    reading.addEventListener("success", () => {
      const list = change(reading.result ?? []);
      if (list.length) store.put(list, key);
      else store.delete(key);
    });
    return reading;
  });

export async function forget(start: string) {
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(prefix + start)) localStorage.removeItem(key);
  } catch {}
  await inLists((store) => store.delete(under(start)));
}
