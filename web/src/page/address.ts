/** An address on the server that this script came from. It is relative, so a path prefix is kept. */
export const address = (path: string) => new URL(path, import.meta.url).href;

/** Keeps apart what the browser holds for each server. */
export const scope = () => `touchable:${address(".").replace(location.origin, "")}`;
