/** What the browser remembers: preferences, and where each widget's controls were left. */

const prefix = `touchable:${location.pathname}:`;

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
    localStorage.setItem(prefix + key, JSON.stringify(value));
  } catch {}
}

export function forget(start: string) {
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(prefix + start)) localStorage.removeItem(key);
  } catch {}
}

export const STATES = "state/";
export const statesOf = (threadId: string) => `${STATES}${threadId}/`;
